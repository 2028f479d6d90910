//! What may happen must be complete, and what surely happens must be true.

use std::path::Path;

use super::*;
use crate::tree::{FunctionId, Unit};
use crate::{Input, parse, preprocess};

const HELPERS: &str = "int elsewhere(int x);
    int twice(int x) { return 2 * x; }
    int sign_of(int x) { if (x < 0) return -1; return 1; }
    void set(int *x) { *x = get_local_id(0); }
    void wait_if(int x) { if (x) barrier(0); }";

fn kernel(body: &str) -> (Unit, FunctionId) {
    let text = &format!(
        "{HELPERS} kernel void k(global int *a, constant int *c, int n) {{
            int l = get_local_id(0); {body} }}"
    );
    let (folder, files) = (Path::new("."), &clkit_source::Disk);
    let input = Input { name: "a.cl", text, options: "", headers: &[], folder, files };
    let unit = parse(preprocess(&input, 8, &mut []).unwrap()).unwrap();
    let last = FunctionId(unit.functions.len() as u32 - 1);
    assert!(matches!(unit[last].body, Some(Ok(_))), "{body}");
    (unit, last)
}

#[track_caller]
fn assert_divergences(expected: &[bool], bodies: &[&str]) {
    for body in bodies {
        let (unit, kernel) = kernel(body);
        let found = Vec::from_iter(divergences(&unit, kernel).iter().map(|it| it.is_sure));
        assert_eq!(found, expected, "{body}");
    }
}

#[test]
fn ordinary_loops_are_proven_not_to_diverge() {
    assert_divergences(
        &[],
        &[
            "for (int s = get_local_size(0) / 2; s; s >>= 1) { if (l < s) a[l]++; barrier(0); }",
            "int i; for (i = l; i < n; i += 64) a[i] = 0; for (i = 0; i < n; i++) barrier(0);",
            "if (get_group_id(0) >= min(n, c[1])) return; barrier(0); if (l) return;",
            "for (int i = 0; i < n; i++) { barrier(0); if (l > i) continue; a[l]++; }",
            "switch (l) { case 0: a[0] = 1; break; default: a[1] = 1; } barrier(0);",
            "if (l) goto end; a[0] = 1; end: barrier(0);",
            "do { if (l) break; a[0] = 1; } while (0); wait_if(twice(sign_of(n)));",
            "int2 size = (int2)(n, 4); if (size.x > size.y) barrier(0);",
        ],
    );
}

#[test]
fn a_condition_on_the_id_surely_diverges() {
    assert_divergences(
        &[true],
        &[
            "if (n && l % 2) barrier(0);",
            "if (twice(l) > n) return; work_group_barrier(0);",
            "for (int i = 0; i < n; i++) { barrier(0); if (l > i) break; }",
            "while (n--) { if (l) continue; barrier(0); }",
            "again: barrier(0); if (l--) goto again;",
            "switch (l) { case 0: a[0] = 1; case 1: barrier(0); }",
            "wait_if(n); wait_if(l);",
            "l ? wait_if(1) : (void)0;",
        ],
    );
}

#[test]
fn what_is_not_proven_may_diverge() {
    assert_divergences(
        &[false],
        &[
            "if (a[0]) barrier(0);",
            "if (c[l]) barrier(0);",
            "if (atomic_inc(a)) barrier(0);",
            "if (elsewhere(n)) barrier(0);",
            "if (l) elsewhere(n);",
            "if (get_global_id(0) < get_global_size(0)) barrier(0);",
            "int2 p = (int2)(l, n); if (p.y) barrier(0);",
            "if (get_sub_group_id()) barrier(0);",
            "if (get_global_id(0) / get_local_size(0)) barrier(0);",
            "if (get_global_id(0) - l) barrier(0);",
            "if (get_global_id(0) < n / 64 * 64) barrier(0);",
            "if (get_global_id(1) < n) barrier(0);",
            "int x = 0; if (l) x = 1; if (x) barrier(0);",
            "int x = 0; l && (x = 1); if (x) barrier(0);",
            "int x = 0; set(&x); if (x) barrier(0);",
            "int x[2] = {0}; x[l & 1] = 1; if (x[0]) barrier(0);",
            "int x = 0, y = 0; while (n--) { if (y) barrier(0); y = x; x = a[l]; }",
            "wait_if(sign_of(l));",
        ],
    );
}

#[test]
fn a_variable_may_be_unset_unless_every_path_sets_all_of_it() {
    for (body, may_be_unset) in [
        ("int x; x = 1; a[0] = x;", false),
        ("int x; if (n) x = 1; else x = 2; set(&x);", false),
        ("int x; for (;;) { x = 1; if (n) break; } a[0] = x;", false),
        ("int x; switch (n) { case 0: x = 1; break; default: x = 2; } a[0] = x;", false),
        ("int x; switch (n) { case 0: x = 1; } a[0] = x;", true),
        ("int x; while (n--) x = 1; a[0] = x;", true),
        ("int x; n && (x = 1); a[0] = x;", true),
        ("int x; if (n) goto end; x = 1; end: a[0] = x;", true),
        ("while (n--) { int x; if (l) a[0] = x; x = 1; }", true),
        ("int x; set(&x);", true),
        ("int x[2]; x[0] = x[1] = 1; a[0] = x[n];", true),
        ("int2 x; x.x = 1; a[0] = x.y;", true),
    ] {
        let (unit, kernel) = kernel(body);
        assert_eq!(maybe_unset(&unit, &unit[kernel]).len(), usize::from(may_be_unset), "{body}");
    }
}
