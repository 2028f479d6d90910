//! Sizes, options and programs of several parts.

use clkit::Context;
use clkit_sanitizer::{Check, Range, Sanitizer, Source};
use clkit_testing::{device_of, drivers};

use crate::harness::{Bench, on_each_device, source};

/// For what does not depend on the driver.
pub(crate) fn first_device() -> Bench {
    Bench::new(Context::new(&device_of(&drivers()[0])).unwrap())
}

#[test]
fn a_million_hits_are_one_finding_with_its_line_and_its_macro() {
    let mut bench = first_device();
    bench.range.global = vec![1_000_064];
    let text = "#define CLEAR(p, i) p[i] = 0\n\
                kernel void k(global int *out) {\n    CLEAR(out, get_global_id(0));\n}\n";
    let findings = bench.check(&[source(text)], "k").unwrap().findings;
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!((finding.count, finding.argument), (1_000_000, Some(0)));
    assert_eq!(finding.help.english(), "the last valid index is 63");
    let access = &finding.accesses[0];
    assert_eq!(
        (access.line, &access.source[access.part.clone()]),
        (3, "CLEAR(out, get_global_id(0))")
    );
    assert_eq!(access.macros, [("CLEAR".into(), "k.cl".into(), 1)]);
}

#[test]
fn both_work_items_of_a_race_have_their_global_ids() {
    let text = "kernel void k(global int *out) {
        int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
        if (x == 15 && y == 21 && z == 30) *out = 1;
        if (x == 11 && y == 25 && z == 33) *out = 2;
    }";
    on_each_device(|bench| {
        for local in [vec![3, 2, 2], Vec::new()] {
            bench.range = Range { offset: vec![10, 20, 30], global: vec![6, 6, 4], local };
            let findings = bench.check(&[source(text)], "k").unwrap().findings;
            let mut accesses =
                Vec::from_iter(findings[0].accesses.iter().map(|it| (it.line, it.work_item)));
            accesses.sort();
            assert_eq!(accesses, [(3, Some([15, 21, 30])), (4, Some([11, 25, 33]))]);
        }
    });
}

#[test]
fn each_check_finds_only_its_own_mistakes() {
    let text = "kernel void k(global int *out, global int *fresh) {
        int i = get_global_id(0), own[2][2] = {{0}};
        own[0][2] = 5;
        out[1 + i % 63] = i + fresh[i];
        if (i == 0) out[0] = ((int *)own)[2];
    }";
    let mut bench = first_device();
    // Only the check of bounds leaves a bad access out.
    for (check, id, first) in [
        (Check::Bounds, "out-of-bounds", 0),
        (Check::Races, "data-race", 5),
        (Check::Uninit, "uninitialized-read", 5),
    ] {
        bench.sanitizer = Sanitizer::new(&[check]);
        let checked = bench.check(&[source(text)], "k").unwrap();
        assert_eq!(Vec::from_iter(checked.findings.iter().map(|it| &it.id)), [id]);
        assert_eq!(checked.out[0], first);
    }
}

#[test]
fn linked_parts_are_checked_together() {
    let main = "void fill(global int *p, local int *shared);
        static int index(void) { return 0; }
        kernel void k(global int *out, local int *scratch) { fill(out + index(), scratch); }";
    let library = "static int index(void) { return get_global_id(0) + OFFSET; }
        void fill(global int *p, local int *shared) {
            shared[get_local_id(0)] = 7;
            barrier(CLK_LOCAL_MEM_FENCE);
            p[index()] = shared[0];
        }";
    let library =
        Source { name: "library.cl".into(), options: "-D OFFSET=1".into(), ..source(library) };
    let checked = first_device().check(&[source(main), library], "k").unwrap();
    let [finding] = &checked.findings[..] else { panic!("{checked:?}") };
    assert_eq!(finding.message.english(), "kernel `k` wrote `out[64]`, but `out` has 64 elements");
    assert_eq!((&*finding.accesses[0].file, finding.accesses[0].line), ("library.cl", 5));
    assert_eq!(checked.out[..3], [0, 7, 7]);
}

#[test]
fn local_memory_too_large_for_a_shadow_beside_it_is_still_checked() {
    on_each_device(|bench| {
        let count = bench.context.device().local_mem_size().unwrap() / 8;
        let text = format!(
            "kernel void k(global int *out) {{
                local int large[{count}];
                int l = get_local_id(0);
                large[{count} - 1 - l] = l;
                barrier(CLK_LOCAL_MEM_FENCE);
                out[get_global_id(0)] = large[{count} - 2 - l];
                large[0] = l;
            }}"
        );
        let checked = bench.check(&[source(&text)], "k").unwrap();
        let found =
            Vec::from_iter(checked.findings.iter().map(|it| (&*it.id, it.accesses[0].line)));
        assert_eq!(found, [("uninitialized-read", 6), ("data-race", 7)]);
        assert_eq!((checked.findings[0].count, checked.gaps.len()), (4, 0));
    });
}

#[test]
fn a_generic_pointer_keeps_its_object_in_each_space() {
    let text = "void put(int *p, int at) { p[at] = 1; }
        kernel void k(global int *out, local int *scratch) {
            int own[4];
            put(out, get_global_id(0) + 1);
            put(scratch, get_local_id(0) + 1);
            put(own, 4);
        }";
    on_each_device(|bench| {
        // NVIDIA's compiler has generic pointers with no option, and older drivers have none at all.
        let candidates = ["", "-cl-std=CL2.0", "-cl-std=CL3.0"].into_iter();
        let builder = |options| bench.context.program_builder().options(options);
        let usable = Vec::from_iter(candidates.filter(|it| builder(it).build(text).is_ok()));
        for options in usable {
            let source = Source { options: options.into(), ..source(text) };
            let findings = bench.check(&[source], "k").unwrap().findings;
            let messages = Vec::from_iter(findings.iter().map(|it| it.message.english()));
            let said = |name, length| {
                format!("kernel `k` wrote `{name}[{length}]`, but `{name}` has {length} elements")
            };
            assert_eq!(
                messages,
                [said("out", 64), said("scratch", 16), said("own", 4)],
                "{options}"
            );
        }
    });
}

#[test]
fn a_very_deep_expression_needs_no_large_stack() {
    let sum = vec!["in[1]"; 1500].join(" + ");
    let text = format!(
        "kernel void k(global int *in, global int *out) {{ out[0] = {sum}; asm(\"\" ::: \"memory\"); }}"
    );
    // The assembly comes last, so all else is rewritten, but the driver need not compile it.
    let reason = first_device().check(&[source(&text)], "k").unwrap_err();
    assert_eq!(reason, "k.cl:1: inline assembly may use memory");
}
