//! `clkit bench`.

mod faults;
mod progress;
mod reports;

use clkit_testing::{OCLGRIND, POCL, Proxy, RUSTICL, Vendors, assert_mentions};

use crate::machine::{Machine, WRAPPER};
use crate::*;

/// Even a very busy machine does not reach this limit.
const LONG_TIMEOUT: &str = "--timeout 300";

fn bench(machine: &Machine, arguments: &str) -> Command {
    machine.clkit(&format!("bench {LONG_TIMEOUT} {arguments}"))
}

fn pocl() -> Machine {
    Machine::with(Vendors::empty().with("pocl", POCL))
}

/// A machine whose driver is PoCL, with the faults that these variables of `faulty_driver.c`
/// select.
fn faulty_pocl(variables: &[(&'static str, &str)]) -> Machine {
    let mut machine = Machine::bare();
    let source = format!("{WRAPPER}{}", include_str!("faulty_driver.c"));
    let arguments = ["-DON_LISTING=void add_faults(void); add_faults()"];
    machine.vendor_file("bad.icd", machine.build("libbad.so", &source, &arguments));
    variables.iter().for_each(|(name, value)| machine.set(name, value));
    machine
}

#[track_caller]
fn result<'a>(run: &'a Value, name: &str) -> &'a Value {
    run["results"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[test]
fn every_benchmark_scores_or_says_why_not() {
    let run = json(&mut bench(&pocl(), "--size 100"), 0);
    assert_eq!((&run["platform"], &run["warnings"]), (&POCL_NAME.into(), &serde_json::json!([])));
    let results = run["results"].as_array().unwrap();
    assert_eq!(results.len(), 20);
    for it in results.iter().filter(|it| it["name"] != "compute-f16") {
        let [min, value, max] = ["min", "value", "max"].map(|field| number(&it[field]));
        assert!(0.0 < min && min <= value && value <= max && number(&it["spread"]) >= 0.0, "{it}");
    }
    for (name, size, unit) in [
        ("memory-copy", 16_384, "GB/s"),
        ("add", 100, "GB/s"),
        ("compute-i32", 112, "GOP/s"),
        ("launch-latency", 100, "us"),
        ("two-way", 100, "GB/s"),
        ("gemm-bf16", 100, "GFLOP/s"),
    ] {
        let it = result(&run, name);
        assert_eq!((&it["size"], &it["unit"]), (&size.into(), &unit.into()), "{name}");
    }

    let (single, double) = (result(&run, "gemm-f32"), result(&run, "gemm-f64"));
    assert!((2e-8..1e-6).contains(&number(&single["error"])), "{single}");
    assert!(number(&double["error"]) < 1e-14, "{double}");
    assert_eq!(single["path"], "portable");
    let share = number(&double["value"]) / number(&result(&run, "compute-f64")["value"]);
    assert!((number(&double["relative_to"]["ratio"]) / share - 1.0).abs() < 1e-9, "{double}");
    assert_eq!(result(&run, "compute-f32")["relative_to"], Value::Null);
}

#[test]
fn gemv_and_transpose_score_on_request() {
    // The matrix is longer than the period of its data, and is not made of whole tiles.
    let run = json(&mut bench(&pocl(), "gemv transpose --size 203"), 0);
    assert_eq!(column(&run["results"], "status"), ["ok"; 2]);
    assert_eq!(column(&run["results"], "size"), [203; 2]);
    let run = json(&mut bench(&pocl(), "gemv transpose --size 18446744073709551615"), 2);
    assert_eq!(column(&run["results"], "status"), ["skipped"; 2]);
}

#[test]
fn sum_scan_and_sort_score_on_request() {
    let run = json(&mut bench(&pocl(), "sum scan sort --size 50000"), 0);
    assert_eq!(column(&run["results"], "status"), ["ok"; 3]);
    assert_eq!(column(&run["results"], "unit"), ["GB/s", "GB/s", "Mkeys/s"]);
    let run = json(&mut bench(&pocl(), "sum scan sort --size 18446744073709551615"), 2);
    assert_eq!(column(&run["results"], "status"), ["skipped"; 3]);
}

#[test]
fn no_other_path_is_measured_as_mma_sync() {
    let run = json(&mut bench(&pocl(), "gemm-f16 gemm-f16-mma --size 32"), 0);
    assert_eq!(column(&run["results"], "status"), ["ok", "skipped"]);
    assert_mentions(&result(&run, "gemm-f16-mma")["reason"], &["no mma.sync path"]);
}

#[test]
fn what_a_device_lacks_is_skipped_with_the_reason() {
    let machine = Machine::with(Vendors::empty().with("rusticl", RUSTICL));
    let mut command = bench(&machine, "memory-read compute-f32 compute-f64 gemm-f64 --size 32");
    let run = json(&mut command, 0);
    assert_eq!(column(&run["results"], "status"), ["ok", "ok", "skipped", "skipped"]);
    assert_eq!(result(&run, "gemm-f64").get("value"), Some(&Value::Null));
    assert_mentions(&result(&run, "gemm-f64")["reason"], &["cl_khr_fp64"]);
}

#[test]
fn oclgrind_finds_no_fault_in_the_kernels() {
    let machine = Machine::with(Vendors::empty().with("oclgrind", OCLGRIND));
    let mut command = bench(&machine, "memory compute-i32 launch upload gemm-f16 --verbose");
    let (_, err) = text(command.env("OCLGRIND_DATA_RACES", "1"), 0);
    assert_mentions(&err, &["gemm-f16 took"]);
    assert!(err.lines().all(|line| line.contains(" took ")), "{err}");
}

#[test]
fn default_sizes_fit_a_small_gpu() {
    let proxy = Proxy::new(&["DISCRETE", "MEMORY=4194304"]);
    let machine = Machine::bare();
    let mut command = bench(&machine, "memory two-way gemm-f32 --driver");
    let run = json(command.arg(proxy.path()), 0);
    let sizes = [1 << 20, 1 << 20, 1 << 19, 1 << 16, 1 << 19, 256];
    assert_eq!(column(&run["results"], "size"), sizes);
}

#[test]
fn known_lanes_give_a_rated_peak() {
    let run = json(&mut bench(&faulty_pocl(&[("HOPPER", "1")]), "compute-f32 --size 16"), 0);
    assert_eq!(run["results"][0]["relative_to"]["value"], 2.0 * 128.0 * 2.0);
}

#[test]
fn a_size_that_does_not_fit_is_refused_and_loses_nothing() {
    let run = json(&mut bench(&pocl(), "add gemm-f32 --size 1000000"), 2);
    assert_eq!(column(&run["results"], "status"), ["ok", "skipped"]);
    assert_mentions(&run["error"]["message"], &["--size is too large for gemm-f32"]);

    let run = json(&mut bench(&pocl(), "--size 18446744073709551615"), 2);
    assert_eq!(column(&run["results"], "status"), ["skipped"; 20]);
}

#[test]
fn a_wrong_name_lists_the_right_ones() {
    assert_mentions(text(&mut bench(&pocl(), "gem-f32"), 2).1, &["gemm-f32", "two-way"]);
}
