//! Programs of other projects. They give the same output under clkit, and have the launches that a
//! separate layer counts. Their kernels are fully checked, and only their real mistakes are found.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use clkit_testing::{POCL, Vendors};
use serde_json::{Value, json};

use super::other_layer::OtherLayer;
use crate::{clkit, column, text};

const ALL: &str = "api,bounds,races,uninit,barriers";

/// A kernel that breaks a rule of OpenCL, and the id of its finding.
type Mistake = (&'static str, &'static str);

/// Returns the reports of `trace` and `sanitize`. `result` takes from the output what never varies.
fn assert_finds(
    mistakes: &[Mistake],
    command: &[&str],
    checks: &str,
    result: fn(&str) -> &str,
) -> [Value; 2] {
    let (vendors, layer) = (Vendors::empty().with("pocl", POCL), OtherLayer::new(&[]));
    let output_of = |command: &mut Command, status| {
        command.current_dir(vendors.path()).env("OCL_ICD_VENDORS", vendors.path());
        // OpenCV refuses a CPU unless it is named. Filling its cache makes PoCL compile twice.
        command.env("OPENCV_OPENCL_DEVICE", ":CPU:").env("OPENCV_OPENCL_CACHE_ENABLE", "0");
        result(&text(layer.add_to(command), status).0).to_owned()
    };
    let plain = output_of(Command::new(command[0]).args(&command[1..]), 0);
    assert!(!plain.is_empty() && layer.launches() > 0);
    ["trace", "sanitize"].map(|name| {
        let (flags, mistakes) = match name {
            "trace" => (String::new(), &[][..]),
            _ => (format!("--checks {checks}"), mistakes),
        };
        let mut watching = clkit(&vendors, &format!("{name} {flags} --report report.json --"));
        assert_eq!(
            output_of(watching.args(command), (!mistakes.is_empty()).into()),
            plain,
            "{name}"
        );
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
            assert_eq!(report["unchecked"], json!([]));
            assert_eq!(report["checked_launches"], launches);
        }
        let findings = &report["findings"];
        let serious = findings.as_array().unwrap().iter().filter(|it| it["severity"] != "note");
        let found =
            BTreeSet::from_iter(serious.map(|it| (it["kernel"].as_str(), it["id"].as_str())));
        let expected = mistakes.iter().map(|&(kernel, id)| (Some(kernel), Some(id)));
        assert_eq!(found, expected.collect(), "{findings:#}");
        report
    })
}

fn words(command: &str) -> Vec<&str> {
    command.split_whitespace().collect()
}

/// `script` gives its results to `show`. Checks too that each launch is placed at such a line.
fn assert_python_finds(mistakes: &[Mistake], script: &str) {
    let (python, folder) =
        (std::env::var("CLKIT_TEST_PYTHON").unwrap(), tempfile::tempdir().unwrap());
    let file = folder.path().join("script.py");
    let script = format!(
        "import hashlib, numpy
def show(*arrays): print([hashlib.md5(it.get().tobytes()).hexdigest() for it in arrays])
{script}"
    );
    fs::write(&file, &script).unwrap();
    let lines = (1..).zip(script.lines()).filter(|(_, code)| code.starts_with("show("));
    let expected = BTreeSet::from_iter(lines.map(|(line, _)| (file.to_str(), Some(line))));
    for report in assert_finds(mistakes, &[&python, file.to_str().unwrap()], ALL, str::trim) {
        let places = column(&report["kernels"], "host").into_iter();
        let places = places.map(|place| (place["file"].as_str(), place["line"].as_u64()));
        assert_eq!(BTreeSet::from_iter(places), expected);
    }
}

#[test]
#[ignore = "scripts/test-programs installs the program"]
fn ffmpeg() {
    let command = "ffmpeg -v error -init_hw_device opencl=d:0.0 -filter_hw_device d -f lavfi \
        -i testsrc=s=160x128:d=0.2 -vf format=yuv420p,hwupload,unsharp_opencl,avgblur_opencl=3,\
        sobel_opencl,transpose_opencl,pad_opencl=144:176:8:8,hwdownload,format=yuv420p -f md5 -";
    // It is launched with the size of the first plane, and so writes outside the two smaller ones.
    assert_finds(&[("pad", "image-coordinates")], &words(command), ALL, str::trim);
}

#[test]
#[ignore = "scripts/test-programs installs the program"]
fn clpeak() {
    // Its kernel reads a buffer that nothing writes, and 20,002 checked launches take minutes.
    assert_finds(&[], &words("clpeak --kernel-latency"), "api", |out| {
        out.split("latency").next().unwrap()
    });
}

#[test]
#[ignore = "scripts/test-programs installs the program"]
fn clblast() {
    assert_finds(&[], &words("clblast_test_xaxpy -q"), ALL, str::trim);
}

#[test]
#[ignore = "scripts/test-programs installs the program, with the argument `all`"]
fn hashcat() {
    // The MD5 of `abc`.
    let command = "hashcat -m 0 -a 3 -D 1 --force --potfile-disable --quiet \
        900150983cd24fb0d6963f7d28e17f72 ?l?l?l";
    // It loads the binaries of its first run, so its kernels cannot be checked.
    assert_finds(&[], &words(command), "api", str::trim);
}

#[test]
#[ignore = "scripts/test-programs installs the package"]
fn opencv() {
    let script = "import cv2
image = cv2.UMat(numpy.random.default_rng(1).integers(0, 255, (150, 200, 3), dtype='uint8'))
show(gray := cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.resize(image, (61, 47)))
show(cv2.transpose(gray), cv2.integral(gray), cv2.equalizeHist(gray))
show(cv2.Sobel(gray, cv2.CV_32F, 1, 0), cv2.medianBlur(gray, 3), cv2.pyrDown(gray))
show(cv2.Canny(cv2.GaussianBlur(gray, (5, 5), 1.5), 10, 40))";
    // Work-items mark edges in a map while others read it, with no atomics. Any order gives one result.
    assert_python_finds(&[("stage2_hysteresis", "data-race")], script);
}

#[test]
#[ignore = "scripts/test-programs installs the package"]
fn pyopencl() {
    let script = "import pyopencl, pyopencl.array as array, pyopencl.clrandom as random
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
x = array.to_device(queue, numpy.arange(5003, dtype='int32') % 7)
show(2 * x + x, random.PhiloxGenerator(queue.context, seed=1).uniform(queue, 99, 'float32'))
show(array.sum(x), array.cumsum(x))";
    // One work-item reads a sum that another has written to global memory. The barrier between them has
    // only CLK_LOCAL_MEM_FENCE. The scan also copies unwritten local memory, which must not be a finding.
    assert_python_finds(&[("scan_lev1", "data-race")], script);
}
