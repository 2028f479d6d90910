//! `libclkit.so`, with the system's loader.

use std::collections::BTreeSet;
use std::fs;

use clkit_testing::{CLibrary, OCLGRIND, POCL, Proxy, Vendors, assert_mentions};

use super::*;

/// The installed library, on a machine with one driver.
struct Machine {
    library: CLibrary,
    vendors: Vendors,
}

impl Machine {
    fn with(driver: &str) -> Self {
        Self { library: CLibrary::for_linux(), vendors: Vendors::empty().with("only", driver) }
    }

    fn path(&self, path: &str) -> PathBuf {
        self.library.prefix().join(path)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.path(program));
        command.env("OCL_ICD_VENDORS", self.vendors.path());
        command
    }

    /// Builds `program` with the flags from pkg-config, and returns the command that runs it.
    fn build(&self, file: &str, more_flags: &[&str]) -> Command {
        let mut pkg_config = Command::new("pkg-config");
        pkg_config.env("PKG_CONFIG_PATH", self.path("lib/pkgconfig"));
        let flags = output_of(pkg_config.args(["--cflags", "--libs", "clkit >= 0.1"]));
        let mut compiler = compiler("", file);
        compiler.args(flags.split_whitespace()).args(more_flags).args(["-pthread", "-o"]);
        output_of(compiler.arg(self.path("program")));
        let mut program = self.command("program");
        program.env("LD_LIBRARY_PATH", self.path("lib"));
        program
    }

    /// The names of clkit that `nm` lists for `file`.
    fn symbols(&self, flags: &[&str], file: &str) -> BTreeSet<String> {
        let listed = output_of(Command::new("nm").args(flags).arg(self.path(file)));
        listed.split_whitespace().filter(|it| it.starts_with("clkit_")).map(Into::into).collect()
    }
}

fn passes(file: &str, driver: &str) {
    output_of(&mut Machine::with(driver).build(file, &["-lOpenCL"]));
}

#[test]
fn products_match_the_host() {
    passes("products.c", POCL);
}

// The next four programs need many kernels, and Oclgrind builds them fastest.

#[test]
fn products_work_in_each_precision() {
    passes("precisions.c", OCLGRIND);
}

#[test]
fn products_take_a_bias_and_an_activation() {
    passes("fused.c", OCLGRIND);
}

#[test]
fn reductions_work_on_vectors_arrays_and_matrices() {
    passes("reductions.c", OCLGRIND);
}

#[test]
fn operations_on_arrays_match_the_host() {
    passes("arrays.c", OCLGRIND);
}

#[test]
fn a_bad_argument_is_a_status_and_a_message() {
    passes("mistakes.c", POCL);
}

#[test]
fn wait_lists_and_events_work_in_order_and_out_of_order() {
    passes("events.c", POCL);
}

#[test]
fn threads_share_a_context_and_its_release_frees_all() {
    passes("threads.cpp", POCL);
}

#[test]
fn each_function_is_in_the_header_and_has_a_test() {
    let machine = Machine::with(POCL);
    let exported = machine.symbols(&["--dynamic", "--defined-only"], "lib/libclkit.so");
    let header = fs::read_to_string(machine.path("include/clkit.h")).unwrap();
    let declarations = header.lines().filter(|line| !line.starts_with([' ', '/']));
    let declared =
        declarations.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    assert_eq!(exported, declared.map(Into::into).collect());

    // `mistakes.c` is left out, because a refused call shows no result.
    let mut untested = exported;
    for file in [
        "products.c",
        "precisions.c",
        "fused.c",
        "reductions.c",
        "arrays.c",
        "loaders.c",
        "threads.cpp",
    ] {
        machine.build(file, &["-c"]);
        untested = &untested - &machine.symbols(&["--undefined-only"], "program");
    }
    assert!(untested.is_empty(), "call these in tests/c, and check their results: {untested:?}");
}

#[test]
fn no_second_loader_is_loaded() {
    let machine = Machine::with(POCL);
    let system = output_of(Command::new("cc").arg("-print-file-name=libOpenCL.so.1"));
    let private = machine.path("libOpenCL-private.so");
    fs::copy(system.trim(), &private).unwrap();
    output_of(machine.build("loaders.c", &["-ldl"]).arg(private).arg("loader"));
    output_of(machine.build("loaders.c", &["-ldl"]).args([POCL, "driver"]));
}

fn passes_by_proxy(file: &str, options: &[&str]) {
    let machine = Machine::with(POCL);
    // The proxy's queues are PoCL's, so clkit finds it only if it looks like a loader.
    let proxy = machine.path("libOpenCL-proxy.so");
    fs::copy(Proxy::new(options).path(), &proxy).unwrap();
    output_of(machine.build(file, &["-ldl"]).arg(proxy));
}

#[test]
fn a_staged_transfer_follows_earlier_commands_by_proxy() {
    passes_by_proxy("staging.c", &["DISCRETE", "MAJOR=1", "MINOR=2"]);
}

#[test]
fn scratch_memory_makes_room_for_a_buffer_by_proxy() {
    passes_by_proxy("full.c", &["MEMORY=1048576", "MAJOR=1", "MINOR=2"]);
}

#[test]
fn the_example_of_the_docs_builds_with_cmake() {
    let files = ["example.c", "CMakeLists.txt"].map(|it| fs::read_to_string(source(it)).unwrap());
    let docs = fs::read_to_string(Path::new(CRATE).join("../../docs/c.md")).unwrap();
    assert_mentions(docs, &[&files[0], &files[1]]);

    let machine = Machine::with(POCL);
    let cmake = || {
        let mut cmake = Command::new("cmake");
        cmake.current_dir(machine.path("")).env("CMAKE_PREFIX_PATH", machine.path(""));
        cmake
    };
    output_of(cmake().args(["-B", "build", "-S"]).arg(source("")));
    output_of(cmake().args(["--build", "build"]));
    let mut example = machine.command("build/example");
    assert_eq!(output_of(&mut example).trim(), EXAMPLE_OUTPUT);

    let errors = example.env("CLKIT_DEVICE", "no such device").output().unwrap().stderr;
    let errors = String::from_utf8(errors).unwrap();
    assert_mentions(errors, &["CL_DEVICE_NOT_FOUND", "CLKIT_DEVICE is set to `no such device`"]);
}
