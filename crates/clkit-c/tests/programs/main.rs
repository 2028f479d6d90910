//! Builds the programs in `../c` against the installed library, and runs them. Each program checks
//! its own results.

#![cfg(target_os = "linux")]

mod linux;
mod wine;

use std::path::{Path, PathBuf};
use std::process::Command;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
/// What `example.c` prints.
const EXAMPLE_OUTPUT: &str = "14 32 32 77";

fn source(file: &str) -> PathBuf {
    Path::new(CRATE).join("tests/c").join(file)
}

/// Compiles `file` as strict C99 or C++11, with the GCC whose programs start with `target`.
fn compiler(target: &str, file: &str) -> Command {
    let (driver, standard) =
        if file.ends_with(".c") { ("gcc", "-std=c99") } else { ("g++", "-std=c++11") };
    let mut compiler = Command::new(format!("{target}{driver}"));
    compiler.args([standard, "-pedantic", "-Wall", "-Wextra", "-Werror"]).arg(source(file));
    compiler
}

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{command:?}: {}\n{out}{errors}", output.status);
    out.into_owned()
}
