//! How `trace` and `sanitize` get into a program. Wine counts as elevated, so loaders ignore `OPENCL_LAYERS`.

use std::fs;

use crate::machine::{Loader, Machine, dll, intel, program};
use crate::*;

const APP: &str = include_str!("programs/app.c");

/// A machine with a driver that is quick to load, and the programs in its folder.
fn machine() -> Machine {
    let machine = Machine::new().with(dll("fake"));
    for name in ["linked.exe", "loading.exe"] {
        machine.copy_in(program(name));
    }
    machine
}

#[track_caller]
fn trace(machine: &Machine, arguments: &str, status: i32) -> Value {
    let document = text(&mut machine.clkit(&format!("trace --json {arguments}")), status).0;
    serde_json::from_str(&document).unwrap()
}

#[track_caller]
fn calls<'a>(report: &'a Value, name: &str) -> &'a Value {
    let row = report["calls"].as_array().unwrap().iter().find(|row| row["name"] == name);
    row.unwrap_or_else(|| panic!("no {name} in {report:#}"))
}

fn line_of(source: &str, marker: &str) -> usize {
    source.lines().position(|line| line.ends_with(marker)).unwrap() + 1
}

#[test]
#[ignore = "needs scripts/with-windows"]
fn the_stand_in_sees_each_call_once_with_its_line() {
    let machine = machine();
    let assert_watched = |program| {
        let report = trace(&machine, &format!(r"-- .\{program}"), 0);
        assert_eq!(calls(&report, "clGetPlatformInfo")["count"], 1, "{report:#}");
        assert_eq!(calls(&report, "clFinish")["host"]["line"], line_of(APP, "// fails"));
    };
    assert_watched("linked.exe");
    assert_watched("loading.exe");
    let names = machine.folder().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(Vec::from_iter(names), ["cache", "linked.exe", "loading.exe"]);

    // This loader has no layers, and is beside the program.
    machine.copy_in(dll("old/OpenCL"));
    machine.copy_in(dll("old/khronos"));
    assert_watched("linked.exe");
}

#[test]
#[ignore = "needs scripts/with-windows"]
fn the_layer_works_alone_and_with_the_stand_in() {
    let machine = machine();
    // The loader reads the layer's path in a code page, so this cache has a plain name.
    let cache = tempfile::tempdir().unwrap();
    let count = |arguments: &str| {
        let mut command = machine.clkit(&format!(r"trace --json -- .\linked.exe {arguments}"));
        let document = text(command.env("CLKIT_CACHE_DIR", cache.path()), 0).0;
        calls(&serde_json::from_str(&document).unwrap(), "clGetPlatformInfo")["count"].clone()
    };
    assert_eq!(count(""), 1);
    let folders = cache.path().join("clkit-layers").read_dir().unwrap();
    let layer = folders.map(|it| it.unwrap().path().join("OpenCL.dll")).find(|it| it.exists());
    let layers = machine.key(r"SOFTWARE\Khronos\OpenCL\Layers");
    layers.set_u32(layer.unwrap().to_str().unwrap(), 0).unwrap();
    // The program has both. Under Wine, its child has only the layer.
    assert_eq!(count("run loading.exe"), 2);
}

#[test]
#[ignore = "needs scripts/with-windows"]
fn a_line_comes_from_the_pdb_file_of_the_same_build() {
    let machine = Machine::new();
    machine.copy_in(program("with_pdb.exe"));
    let pdb = machine.copy_in(program("with_pdb.pdb"));
    let place = || calls(&trace(&machine, r"-- .\with_pdb.exe", 0), "clFinish")["host"].clone();
    assert_eq!(place()["line"], line_of(include_str!("programs/with_pdb.rs"), "// call"));
    assert!(place()["file"].as_str().unwrap().ends_with("with_pdb.rs"));

    // The executable names its PDB file by 16 bytes after this word.
    let mut executable = fs::read(program("with_pdb.exe")).unwrap();
    let link = executable.windows(4).rposition(|word| word == b"RSDS").unwrap();
    executable[link + 4] ^= 1;
    fs::write(pdb.with_extension("exe"), executable).unwrap();
    assert_eq!(place()["line"], Value::Null);
}

#[test]
#[ignore = "needs scripts/with-windows"]
fn a_device_or_a_driver_can_be_chosen() {
    let printed = |machine: &Machine, driver, arguments: &str| {
        let mut command = machine.clkit("trace --driver");
        text(command.arg(driver).args(arguments.split(' ')), 0).0
    };
    // Intel's driver is not registered here.
    let machine = machine();
    assert_eq!(printed(&machine, intel(), r"-d cpu -- .\linked.exe gpu"), format!("{INTEL_NAME};"));
    let second = machine.copy_in(dll("fake"));
    let machine = machine.with(second);
    assert_eq!(printed(&machine, dll("fake"), r"-- .\linked.exe"), "fake platform;");
}

#[test]
#[ignore = "needs scripts/with-windows"]
fn kernels_are_checked_over_a_named_pipe() {
    let machine = machine();
    let mut command = machine.clkit("sanitize --json --checks bounds --driver");
    let document = text(command.arg(intel()).args(["--", r".\linked.exe", "overrun"]), 1).0;
    let report: Value = serde_json::from_str(&document).unwrap();
    let finding = &report["findings"][0];
    assert_eq!((&finding["id"], &finding["count"]), (&"out-of-bounds".into(), &2.into()));
    assert_eq!(finding["host"]["line"], line_of(APP, "// overrun"));
}

#[test]
#[ignore = "needs scripts/with-windows"]
fn a_crash_is_named_with_its_call() {
    let (_, report) = text(&mut machine().clkit(r"trace -- .\linked.exe crash"), -0x3FFF_FFFB);
    let call = format!("app.c:{} never returned", line_of(APP, "// crash"));
    assert!(report.contains("STATUS_ACCESS_VIOLATION") && report.contains(&call), "{report}");
}

#[test]
#[ignore = "needs scripts/with-windows"]
fn the_time_limit_stops_children_too() {
    // A child that is left would keep the pipes open, and this would not return.
    let report = trace(
        &Machine::new(),
        &format!("--timeout 2 -- cmd /c {} hang", program("linked.exe").display()),
        124,
    );
    assert_eq!(report["ending"]["kind"], "timed_out");
}

#[test]
#[ignore = "needs scripts/with-windows"]
fn a_program_that_cannot_be_watched_gets_the_reason() {
    let machine = machine();
    let assert_refused = |command: &mut Command, reason: &str| {
        let (_, error) = text(command, 2);
        assert!(error.contains(reason), "{error}");
    };
    // Wine cannot run a 32-bit program here, so only this one's header names that processor.
    let mut executable = fs::read(program("linked.exe")).unwrap();
    let header = executable.windows(4).position(|word| word == b"PE\0\0").unwrap();
    executable[header + 4..header + 6].copy_from_slice(&0x14C_u16.to_le_bytes());
    fs::write(machine.folder().join("x86.exe"), executable).unwrap();
    assert_refused(&mut machine.clkit(r"trace -- .\x86.exe"), "built for 32-bit x86");

    let private = tempfile::Builder::new().suffix("pyopencl.libs").tempdir().unwrap();
    let renamed = private.path().join("opencl-1a2b.dll");
    fs::copy(intel().with_file_name("OpenCL.dll"), &renamed).unwrap();
    let mut python = machine.clkit(r"trace -- .\loading.exe linger");
    assert_refused(python.env("LOADER", renamed), "PyOpenCL has a loader of its own");

    // Only the first process can be kept from a loader that is beside it.
    machine.copy_in(dll("old/OpenCL"));
    machine.copy_in(dll("old/khronos"));
    assert_refused(&mut machine.clkit("trace -- cmd /c linked.exe linger"), "which has no layers");
}

#[test]
#[ignore = "needs scripts/with-windows"]
fn wines_own_loader_keeps_the_layer_out() {
    let machine = machine().with_loader(Loader::Wine);
    let report = trace(&machine, r"-- .\linked.exe", 2);
    assert_eq!(report["unwatched"][0]["cause"]["kind"], "replaced_by_wine");
}
