//! Work that was not done gets no score, and a fault in one benchmark does not affect the others.

use super::*;

#[track_caller]
fn assert_all_wrong(command: &mut Command, count: usize) {
    let run = json(command, 1);
    assert_eq!(column(&run["results"], "status"), vec!["failed"; count], "{run:#}");
    for it in run["results"].as_array().unwrap() {
        assert_eq!(it["value"], Value::Null);
        assert_mentions(&it["reason"], &["wrong result"]);
    }
}

#[test]
fn a_loop_that_is_one_round_short_scores_nothing() {
    let machine = faulty_pocl(&[("SOURCE_FROM", "done = 0"), ("SOURCE_TO", "done = 1")]);
    assert_all_wrong(&mut bench(&machine, "memory-read compute-f32 compute-i32 --size 2048"), 3);
}

#[test]
fn a_launch_that_is_one_group_short_scores_nothing() {
    let machine = faulty_pocl(&[("FAULT", "short")]);
    for (kernel, arguments) in [
        ("write", "memory-write --size 1000000"),
        ("copy", "memory-copy --size 1000000"),
        ("add", "add --size 1000000"),
        ("count", "launch-latency"),
        ("reduce", "sum --size 100000"),
        ("scan_tiles", "scan --size 100000"),
        ("scatter", "sort --size 100000"),
        ("multiply", "gemm-f32 --size 100"),
        ("multiply", "gemv --size 1000"),
        ("copy_patches", "transpose --size 1000"),
    ] {
        assert_all_wrong(bench(&machine, arguments).env("KERNEL", kernel), 1);
    }
}

#[test]
fn words_out_of_place_score_nothing() {
    let machine = faulty_pocl(&[]);
    for (name, from, to) in [
        ("memory-copy", "to[i] = from[i];", "to[i]=from[i^1];"),
        ("memory-write", "(1, 2, 3, 4)", "(2, 1, 3, 4)"),
    ] {
        let mut command = bench(&machine, &format!("{name} --size 100"));
        assert_all_wrong(command.env("SOURCE_FROM", from).env("SOURCE_TO", to), 1);
    }
}

/// Each benchmark has two variants here, and each variant is broken in turn. So in one of the two
/// runs, the broken variant is the slower one.
#[test]
fn a_wrong_variant_scores_nothing_even_if_it_loses() {
    let machine = faulty_pocl(&[("KERNEL", "read_"), ("FAULT", "short")]);
    for items in ["8", "2"] {
        assert_all_wrong(bench(&machine, "memory-read --size 131072").env("ITEMS", items), 1);
    }
    for (from, to) in [("LANES_1(v) (v)", "LANES_1(v) (0)"), ("+ (v).y", "+ (v).x")] {
        let mut command = bench(&machine, "compute-f32 --size 16");
        assert_all_wrong(command.env("SOURCE_FROM", from).env("SOURCE_TO", to), 1);
    }
}

#[test]
fn a_product_of_other_numbers_scores_nothing() {
    let machine = faulty_pocl(&[("SOURCE_FROM", "= tile[y %"), ("SOURCE_TO", "= tile[1 %")]);
    let (out, _) = text(&mut bench(&machine, "gemm-f32 --size 100"), 1);
    assert_mentions(&out, &["FAILED: wrong result: the portable path's error is", "is allowed"]);
    assert!(!out.contains("NaN") && !out.contains("GFLOP/s"), "{out}");
}

#[test]
fn a_transfer_that_is_one_word_short_scores_nothing() {
    let machine = faulty_pocl(&[("SHORT_TRANSFERS", "50000")]);
    assert_all_wrong(&mut bench(&machine, "transfer --size 50000"), 5);
}

#[test]
fn a_driver_that_skips_even_the_checking_kernels_scores_nothing() {
    let proxy = Proxy::new(&["SKIP_LAUNCHES"]);
    let machine = Machine::bare();
    let mut command = bench(&machine, "add download gemm-f32 --size 100 --driver");
    assert_all_wrong(command.arg(proxy.path()), 3);
}

#[track_caller]
fn assert_only_the_second_failed(run: &Value, reason: &str) {
    assert_eq!(column(&run["results"], "status"), ["ok", "failed", "ok"], "{run:#}");
    assert_mentions(&run["results"][1]["reason"], &[reason]);
}

#[test]
fn a_refusal_or_a_crash_keeps_the_other_results() {
    let machine = faulty_pocl(&[("KERNEL", "count_launch")]);
    for (fault, reason) in
        [("refuse", "CL_OUT_OF_RESOURCES"), ("crash", "SIGSEGV) while running launch-latency")]
    {
        let mut command = bench(&machine, "memory-write launch upload --size 100");
        assert_only_the_second_failed(&json(command.env("FAULT", fault), 1), reason);
    }
}

#[test]
fn a_hang_keeps_the_other_results() {
    let machine = faulty_pocl(&[("KERNEL", "count_launch"), ("FAULT", "hang")]);
    let run_with = |timeout: u32| {
        let arguments = format!("bench memory-write launch upload --size 100 --timeout {timeout}");
        (timeout, json(&mut machine.clkit(&arguments), 1))
    };
    // On a busy machine, healthy steps can reach a short limit too. Then try a longer one.
    let has_one_timeout = |(_, run): &(_, Value)| {
        let timeouts = |value: &Value| value.to_string().matches("did not answer").count();
        timeouts(run) == 1 && timeouts(&run["results"][1]) == 1
    };
    let mut runs = [3, 12, 48, 192].into_iter().map(run_with);
    let (timeout, run) = runs.find(has_one_timeout).expect("only the hang should time out");
    assert_only_the_second_failed(&run, &format!("did not answer within {timeout} s"));
}

#[test]
fn a_crash_while_building_ahead_is_traced_to_its_benchmark() {
    let machine = faulty_pocl(&[("KERNEL", "add"), ("FAULT", "crash")]);
    let (out, err) = text(&mut bench(&machine, "add upload --size 100"), 1);
    assert_mentions(out, &["FAILED", "while running add", "GB/s"]);
    assert_mentions(err, &["warning", "while building"]);
}

#[test]
fn a_device_that_cannot_be_opened_is_one_error() {
    let vendors = Vendors::empty().with_fake("bad", &["ON_CONTEXT=CRASH"]);
    let document = json(&mut clkit(&vendors, "bench"), 1);
    assert_mentions(&document["error"]["message"], &["SIGSEGV", "being opened"]);
}
