//! The fix that a finding gives must fit its cause.

use crate::harness::{Bench, source};
use crate::launches::first_device;

/// The message and the help of the first finding.
fn words(bench: &mut Bench, parameters: &str, body: &str) -> (String, String) {
    let text = format!("kernel void k({parameters}) {{ int i = get_global_id(0);\n{body} }}");
    let findings = bench.check(&[source(&text)], "k").unwrap().findings;
    (findings[0].message.english(), findings[0].help.english())
}

#[test]
fn a_race_gets_the_fix_for_its_pattern() {
    const FIXES: [&str; 3] = ["`mem_fence(", "`volatile`", "only within one work-group"];
    let mut bench = first_device();
    let neighbours = "out[i] = i;\nin[i] = out[i ^ 1];";
    for (items, body, expected) in [
        (16, "while (atomic_xchg(in, 1)) {}\nout[0]++;\natomic_xchg(in, 0);", Some(FIXES[0])),
        (16, "if (i > out[0])\natomic_max(out, i);", Some(FIXES[1])),
        (64, neighbours, Some(FIXES[2])),
        (16, neighbours, None),
    ] {
        bench.range.global = vec![items];
        // In lockstep, a work-item would wait for the lock for ever.
        bench.range.local = vec![if body.contains("xchg") { 1 } else { 16 }];
        let (_, help) = words(&mut bench, "global int *in, global int *out", body);
        let found = FIXES.into_iter().filter(|fix| help.contains(fix));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{help}");
    }
}

#[test]
fn a_race_through_two_arguments_says_that_they_share_memory() {
    let (mut bench, parameters) = (first_device(), "global int *out, global int *same_as_out");
    let (message, help) = words(&mut bench, parameters, "out[i] = same_as_out[i ^ 1] + 1;");
    assert!(message.ends_with("`out` and `same_as_out` share this memory"), "{message}");
    assert!(help.starts_with("pass separate memory"), "{help}");
    let (message, _) = words(&mut bench, parameters, "out[i] = out[i ^ 1] + 1;");
    assert!(!message.contains("share"), "{message}");
}

#[test]
fn a_size_that_looks_like_a_count_of_elements_is_given_in_bytes() {
    let mut bench = first_device();
    for (ints, parameter, body, expected) in [
        (16, "global int *out", "out[i] = 1;", "`out` has 64 bytes, and one element has 4; "),
        (63, "global long *out", "out[i] = 1;", "`out` has 252 bytes, and one element has 8; "),
        (64, "global int *out", "out[i + 2] = 1;", "the last valid index is 63"),
        (16, "global int *out", "if (i <= 16) out[i] = 1;", "the last valid index is 15"),
    ] {
        bench.count = ints;
        let (_, help) = words(&mut bench, parameter, body);
        assert!(help.starts_with(expected), "{help}");
    }
}
