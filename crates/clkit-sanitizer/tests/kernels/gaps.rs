//! What is not checked is named.

use clkit::Context;
use clkit_sanitizer::Check;
use clkit_testing::{Proxy, RUSTICL, device_of};

use crate::harness::{ALL_CHECKS, Bench, Checked, source};
use crate::launches::first_device;

fn gaps(checked: &Checked) -> Vec<(Check, String)> {
    checked.gaps.iter().map(|gap| (gap.check, gap.reason.english())).collect()
}

#[test]
fn a_kernel_that_cannot_have_a_twin_gets_the_reason() {
    let mut bench = first_device();
    for (text, reason) in [
        ("int f(int n) { return f(n); } kernel void k(int n) { f(n); }", "`f` calls itself"),
        (
            "global int count; kernel void k(int n) { count += n; }",
            "k.cl:1: `count` is a global variable of the program",
        ),
        (
            "kernel void j(void) { local int x; } kernel void k(int n) { j(); }",
            "k.cl:1: a kernel with local variables is called as a function",
        ),
        (
            "kernel void k(int n) { __mystery()[n] = 1; }",
            "k.cl:1: the type of `__mystery()` is not known",
        ),
    ] {
        assert_eq!(bench.check(&[source(text)], "k").unwrap_err(), reason);
    }
}

#[test]
fn a_function_that_cannot_be_read_stops_only_its_callers() {
    let text =
        "kernel void j(int n) { n = ({ 1; }); }\nkernel void k(global int *out) { out[64] = 1; }";
    let mut bench = first_device();
    let reason = bench.check(&[source(text)], "j").unwrap_err();
    assert!(reason.starts_with("clkit cannot read its source: k.cl:1: "), "{reason}");
    assert_eq!(bench.check(&[source(text)], "k").unwrap().findings.len(), 1);
}

#[test]
fn barriers_that_masks_cannot_follow_are_a_gap() {
    let text = "kernel void k(global int *in) {
        switch (in[0]) { case 0: barrier(CLK_LOCAL_MEM_FENCE); }
    }";
    let checked = first_device().check(&[source(text)], "k").unwrap();
    let [(Check::Barriers, reason)] = &gaps(&checked)[..] else { panic!("{checked:?}") };
    assert!(reason.starts_with("k.cl:2: barriers are not checked"), "{reason}");
}

#[test]
fn loops_that_rusticl_ends_early_are_a_gap() {
    let text = "kernel void k(global int *out, global int *in, int n) {
        int sum = 0;
        for (int k = 0; k < 2000 * n; k++) sum += in[k % n];
        out[get_global_id(0)] = sum;
    }";
    let mut bench = Bench::new(Context::new(&device_of(RUSTICL)).unwrap());
    let checked = bench.check(&[source(text)], "k").unwrap();
    let reason =
        "the driver ended the loops of the checked kernel early, so its results may be wrong";
    assert_eq!(gaps(&checked), Vec::from_iter(ALL_CHECKS.iter().map(|&it| (it, reason.into()))));
}

#[test]
fn a_loop_that_runs_out_of_its_buffer_is_left_and_what_it_would_write_is_not_missed() {
    let text = "kernel void k(global int *out, global int *fresh, int n) {
        if (get_global_id(0) != 0) return;
        while (out[n] != 7) n++;
        for (int k = 0, seen = 0; seen != 77; k++) seen = out[k];
        for (size_t k = 1; k >= 0; k--) n += out[k];
        for (int k = 0; k < 2000; k++) fresh[k / 1999] = out[64];
        out[0] = fresh[1] + n;
    }";
    let checked = first_device().check(&[source(text)], "k").unwrap();
    let found = Vec::from_iter(checked.findings.iter().map(|it| (&*it.id, it.accesses[0].line)));
    assert_eq!(found, [3, 4, 5, 6].map(|line| ("out-of-bounds", line)));
    let reason = "a loop was left after 1000 bad accesses";
    assert_eq!(gaps(&checked), Vec::from_iter(ALL_CHECKS.iter().map(|&it| (it, reason.into()))));
}

#[test]
fn a_shadow_that_does_not_fit_drops_only_the_races_in_buffers() {
    let text = "kernel void k(global uchar *out, global uchar *in, global uchar *other, local int *scratch) {
        for (int k = 0; k < 256; k++) out[k] += in[k]++ + other[k]++;
        scratch[0] = get_local_id(0);
    }";
    // That is room for the arguments and the report, but not for 24 bytes for each of their bytes.
    let proxy = Proxy::new(&["MEMORY=56000"]);
    let checked =
        Bench::new(Context::new(&proxy.device()).unwrap()).check(&[source(text)], "k").unwrap();
    let reason = "there is no room for 1 MiB of shadow memory, so buffers and images were left out";
    assert_eq!(gaps(&checked), [(Check::Races, reason.into())]);
    assert_eq!(Vec::from_iter(checked.findings.iter().map(|it| it.accesses[0].line)), [3]);
}
