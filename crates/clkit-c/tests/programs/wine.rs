//! `clkit.dll`, in programs from MinGW. They run under Wine, with Khronos's loader and Intel's driver.

use std::fs;

use clkit_testing::{CLibrary, assert_mentions};
use tempfile::TempDir;

use super::*;

const MINGW: &str = "x86_64-w64-mingw32-";

/// A path in one of the folders that `scripts/with-windows` makes.
fn provided(variable: &str, path: &str) -> PathBuf {
    let folder = std::env::var(variable).expect("run this with scripts/test-windows");
    Path::new(&folder.trim_start_matches("Z:").replace('\\', "/")).join(path)
}

fn for_wine(path: impl AsRef<Path>) -> String {
    format!("Z:{}", path.as_ref().display()).replace('/', "\\")
}

fn wine(program: impl AsRef<Path>) -> Command {
    let mut wine = Command::new("wine");
    wine.arg(program.as_ref());
    wine
}

/// Builds a program beside the DLL, and returns the command that runs it.
fn build(library: &CLibrary, file: &str, more_flags: &[&str]) -> Command {
    let mut compiler = compiler(MINGW, file);
    compiler.current_dir(library.prefix()).args([
        "-Iinclude",
        "lib/clkit.lib",
        "-obin/program.exe",
    ]);
    compiler.arg("-isystem").arg(provided("CLKIT_TEST_DLLS", "include"));
    compiler.arg("-L").arg(provided("CLKIT_TEST_NVIDIA", "lib/x64"));
    output_of(compiler.args(more_flags).args(["-static", "-pthread"]));
    wine(library.prefix().join("bin/program.exe"))
}

fn passes(file: &str) {
    output_of(&mut build(&CLibrary::for_windows(), file, &["-lOpenCL"]));
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn products_match_the_host() {
    passes("products.c");
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn a_bad_argument_is_a_status_and_a_message() {
    passes("mistakes.c");
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn threads_share_a_context_and_its_release_frees_all() {
    passes("threads.cpp");
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn no_second_loader_is_loaded() {
    let library = CLibrary::for_windows();
    let private = library.prefix().join("OpenCL-private.dll");
    fs::copy(provided("CLKIT_TEST_INTEL", "OpenCL.dll"), &private).unwrap();
    let driver = provided("CLKIT_TEST_INTEL", "intelocl64.dll");
    for (path, kind) in [(private, "loader"), (driver, "driver")] {
        output_of(build(&library, "loaders.c", &[]).arg(for_wine(path)).arg(kind));
    }
}

/// Like Visual Studio's generators, this one builds each configuration in a folder of its own.
#[test]
#[ignore = "needs scripts/test-windows"]
fn the_example_of_the_docs_builds_with_cmake() {
    let library = CLibrary::for_windows();
    let build = library.prefix().join("build");
    let define = |name: &str, path: &Path| format!("-D{name}={}", path.display());
    output_of(
        Command::new("cmake")
            .args(["-GNinja Multi-Config", "-DCMAKE_SYSTEM_NAME=Windows"])
            .arg(format!("-DCMAKE_C_COMPILER={MINGW}gcc"))
            .arg(define("CMAKE_PREFIX_PATH", library.prefix()))
            .arg(define("OpenCL_ROOT", &provided("CLKIT_TEST_NVIDIA", "")))
            .args(["-S".as_ref(), &*source(""), "-B".as_ref(), &build]),
    );
    output_of(Command::new("cmake").arg("--build").arg(&build).args(["--config", "Release"]));
    assert_eq!(output_of(&mut wine(build.join("Release/example.exe"))).trim(), EXAMPLE_OUTPUT);
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn the_batch_file_installs_what_the_shell_script_does() {
    let folder = TempDir::new().unwrap();
    let prefix = folder.path().join("Program Files (x86)");
    let install = |library: &Path| {
        let mut cmd = wine("cmd");
        cmd.current_dir(Path::new(CRATE).join("../..")).env("CLKIT_PREFIX", for_wine(&prefix));
        cmd.args(["/c", r"scripts\install-c.cmd", "", &for_wine(library)]);
        cmd
    };
    let failed = install(&folder.path().join("clkit.dll")).output().unwrap();
    assert!(!failed.status.success() && !prefix.exists());
    assert_mentions(String::from_utf8_lossy(&failed.stderr), &["cargo build --release -p clkit-c"]);

    // The second run replaces the files of the first.
    for _ in 0..2 {
        output_of(&mut install(&CLibrary::built_dll()));
    }
    let mut compare = Command::new("diff");
    compare.args(["--recursive", "--exclude=pkgconfig"]).arg(&prefix);
    output_of(compare.arg(CLibrary::for_windows().prefix()));
}
