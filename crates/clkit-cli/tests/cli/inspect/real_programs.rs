//! Correct programs of other projects. They give the same output under clkit, get no error and no
//! warning, and have the launches that a separate layer counts.

use std::fs;
use std::process::Command;

use clkit_testing::{POCL, Vendors};
use serde_json::Value;

use super::other_layer::OtherLayer;
use crate::{clkit, column, text};

const ALL: &str = "api,bounds,races,uninit,barriers";

/// Returns the reports of `trace` and `sanitize`. `result` takes from the output what never varies.
fn assert_clean(command: &[&str], checks: &str, result: fn(&str) -> &str) -> [Value; 2] {
    let (vendors, layer) = (Vendors::empty().with("pocl", POCL), OtherLayer::new(&[]));
    let output_of = |command: &mut Command| {
        command.current_dir(vendors.path()).env("OCL_ICD_VENDORS", vendors.path());
        // OpenCV refuses a CPU unless it is named. Filling its cache makes PoCL compile twice.
        command.env("OPENCV_OPENCL_DEVICE", ":CPU:").env("OPENCV_OPENCL_CACHE_ENABLE", "0");
        result(&text(layer.add_to(command), 0).0).to_owned()
    };
    let plain = output_of(Command::new(command[0]).args(&command[1..]));
    assert!(!plain.is_empty() && layer.launches() > 0);
    ["trace", "sanitize"].map(|name| {
        let flags = if name == "trace" { String::new() } else { format!("--checks {checks}") };
        let mut watching = clkit(&vendors, &format!("{name} {flags} --report report.json --"));
        assert_eq!(output_of(watching.args(command)), plain, "{name}");
        let report = fs::read(vendors.path().join("report.json")).unwrap();
        let report: Value = serde_json::from_slice(&report).unwrap();
        let launches = column(&report["kernels"], "launches").into_iter().filter_map(Value::as_u64);
        let launches = launches.sum::<u64>();
        match name {
            "trace" => assert_eq!(launches, layer.launches()),
            // The checks add launches of their own, which ask the compiler for its macros.
            _ => assert!((1..=layer.launches()).contains(&launches)),
        }
        if name == "sanitize" && checks != "api" {
            assert_eq!(report["checked_launches"], launches, "{:#}", report["unchecked"]);
        }
        let findings = &report["findings"];
        assert!(column(findings, "severity").iter().all(|it| *it == "note"), "{findings:#}");
        report
    })
}

fn words(command: &str) -> Vec<&str> {
    command.split_whitespace().collect()
}

/// Checks too that each launch is placed at the line of `script` that has `marker`.
fn assert_python_is_clean(script: &str, marker: &str) {
    let (python, folder) =
        (std::env::var("CLKIT_TEST_PYTHON").unwrap(), tempfile::tempdir().unwrap());
    let file = folder.path().join("script.py");
    fs::write(&file, script).unwrap();
    let line = 1 + script.lines().position(|line| line.contains(marker)).unwrap();
    // `races` and `uninit` have findings in OpenCV's Canny, and in PyOpenCL's scan.
    let checks = "api,bounds,barriers";
    for report in assert_clean(&[&python, file.to_str().unwrap()], checks, str::trim) {
        for place in column(&report["kernels"], "host") {
            assert_eq!((place["file"].as_str(), &place["line"]), (file.to_str(), &line.into()));
        }
    }
}

#[test]
#[ignore = "scripts/test-programs installs the program"]
fn ffmpeg() {
    let command = "ffmpeg -v error -init_hw_device opencl=d:0.0 -filter_hw_device d -f lavfi \
        -i testsrc=s=320x240:d=1 -vf format=yuv420p,hwupload,unsharp_opencl,hwdownload,format=yuv420p -f md5 -";
    assert_clean(&words(command), ALL, str::trim);
}

#[test]
#[ignore = "scripts/test-programs installs the program"]
fn clpeak() {
    // Its kernel reads a buffer that nothing writes, and 20,002 checked launches take minutes.
    assert_clean(&words("clpeak --kernel-latency"), "api", |out| {
        out.split("latency").next().unwrap()
    });
}

#[test]
#[ignore = "scripts/test-programs installs the program"]
fn clblast() {
    assert_clean(&words("clblast_test_xaxpy -q"), ALL, str::trim);
}

#[test]
#[ignore = "scripts/test-programs installs the program, with the argument `all`"]
fn hashcat() {
    // The MD5 of `abc`.
    let command = "hashcat -m 0 -a 3 -D 1 --force --potfile-disable --quiet \
        900150983cd24fb0d6963f7d28e17f72 ?l?l?l";
    // It loads the binaries of its first run, so its kernels cannot be checked.
    assert_clean(&words(command), "api", str::trim);
}

#[test]
#[ignore = "scripts/test-programs installs the package"]
fn opencv() {
    let script = "import cv2, numpy
image = cv2.UMat(numpy.random.default_rng(1).integers(0, 255, (512, 512, 3), dtype='uint8'))
edges = cv2.Canny(cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (5, 5), 1.5), 10, 40)
print(edges.get().shape)";
    assert_python_is_clean(script, "Canny");
}

#[test]
#[ignore = "scripts/test-programs installs the package"]
fn pyopencl() {
    let script = "import numpy, pyopencl, pyopencl.array as array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
x = array.to_device(queue, numpy.arange(65536, dtype='int32') % 7)
print(array.sum(x).get(), array.cumsum(x).get()[-1])";
    assert_python_is_clean(script, "cumsum");
}
