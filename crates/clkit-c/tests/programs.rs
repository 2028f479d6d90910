//! Builds the programs in `c/` against the installed library, and runs them on PoCL. Each program
//! checks its own results.

#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};
use std::process::Command;

use clkit_testing::{POCL, Vendors, assert_mentions};
use tempfile::TempDir;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

/// A folder into which the library is installed.
struct Prefix(TempDir);

impl Prefix {
    fn new() -> Self {
        // Cargo builds the examples with the tests, in a sibling folder.
        let tests = std::env::current_exe().unwrap();
        let library = tests.with_file_name("../examples/libclkit_under_test.so");
        let prefix = Self(TempDir::new().unwrap());
        let script = Path::new(CRATE).join("../../scripts/install-c");
        output_of(Command::new(script).arg(prefix.0.path()).arg(library));
        prefix
    }

    fn join(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Builds a program as strict C99 or C++11, with the flags from pkg-config.
    fn build(&self, file: &str, libraries: &[&str]) -> Command {
        let mut pkg_config = Command::new("pkg-config");
        pkg_config.env("PKG_CONFIG_PATH", self.join("lib/pkgconfig"));
        let flags = output_of(pkg_config.args(["--cflags", "--libs", "clkit >= 0.1"]));
        let (compiler, standard) =
            if file.ends_with(".c") { ("cc", "-std=c99") } else { ("c++", "-std=c++11") };
        output_of(
            Command::new(compiler)
                .args([standard, "-pedantic", "-Wall", "-Wextra", "-Werror", "-o"])
                .args([self.join("program"), Path::new(CRATE).join("tests/c").join(file)])
                .args(flags.split_whitespace())
                .args(libraries),
        );
        let mut program = Command::new(self.join("program"));
        program.env("LD_LIBRARY_PATH", self.join("lib"));
        program
    }
}

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let vendors = Vendors::empty().with("pocl", POCL);
    let output = command.env("OCL_ICD_VENDORS", vendors.path()).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{command:?}: {}\n{out}{errors}", output.status);
    out
}

fn passes(file: &str) {
    output_of(&mut Prefix::new().build(file, &["-lOpenCL", "-pthread"]));
}

#[test]
fn products_match_the_host() {
    passes("products.c");
}

#[test]
fn operations_on_arrays_match_the_host() {
    passes("arrays.c");
}

#[test]
fn a_bad_argument_is_a_status_and_a_message() {
    passes("mistakes.c");
}

#[test]
fn wait_lists_and_events_work_in_order_and_out_of_order() {
    passes("events.c");
}

#[test]
fn threads_share_a_context_and_its_release_frees_all() {
    passes("threads.cpp");
}

#[test]
fn no_second_loader_is_loaded() {
    let prefix = Prefix::new();
    let system = output_of(Command::new("cc").arg("-print-file-name=libOpenCL.so.1"));
    let private = prefix.join("libOpenCL-private.so");
    std::fs::copy(system.trim(), &private).unwrap();
    output_of(prefix.build("loaders.c", &["-ldl"]).arg(private).arg("clGetPlatformIDs"));
    output_of(prefix.build("loaders.c", &["-ldl"]).args([POCL, "clIcdGetPlatformIDsKHR"]));
}

#[test]
fn the_example_of_the_docs_builds_with_cmake() {
    let read = |path| std::fs::read_to_string(Path::new(CRATE).join(path)).unwrap();
    let files = [read("tests/c/example.c"), read("tests/c/CMakeLists.txt")];
    assert_mentions(read("../../docs/c.md"), &[&files[0], &files[1]]);

    let prefix = Prefix::new();
    let cmake = || {
        let mut cmake = Command::new("cmake");
        cmake.current_dir(prefix.0.path()).env("CMAKE_PREFIX_PATH", prefix.0.path());
        cmake
    };
    output_of(cmake().args(["-B", "build", "-S"]).arg(Path::new(CRATE).join("tests/c")));
    output_of(cmake().args(["--build", "build"]));
    let mut example = Command::new(prefix.join("build/example"));
    assert_eq!(output_of(&mut example), "14 32 32 77\n");

    let vendors = Vendors::empty().with("pocl", POCL);
    let failed =
        example.env("CLKIT_DEVICE", "no such device").env("OCL_ICD_VENDORS", vendors.path());
    let errors = String::from_utf8(failed.output().unwrap().stderr).unwrap();
    assert_mentions(errors, &["CL_DEVICE_NOT_FOUND", "CLKIT_DEVICE is set to `no such device`"]);
}
