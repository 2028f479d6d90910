//! With Oclgrind as the device, `--sanitize` blames no kernel for the simulator's faults.

use clkit_testing::assert_mentions;
use serde_json::{Value, json};

use super::KernelFolder;
use crate::{json, text, with_full_disk};

const FLAGS: &str = "--sanitize --global 1 --arg a=zeros:16";

fn kernel(body: &str) -> KernelFolder {
    KernelFolder::with(&format!("kernel void k(global float *a) {{\n{body}\n}}"))
}

fn sanitized(body: &str, status: i32) -> Value {
    json(&mut kernel(body).run(FLAGS), status)
}

#[test]
fn a_full_disk_hides_no_error() {
    let folder = kernel("a[0] = a[100];");
    assert_mentions(
        text(&mut with_full_disk(&folder.run(FLAGS)), 1).0,
        &["Invalid read", "k.cl:2"],
    );
}

#[test]
fn uninitialised_values_are_errors() {
    let bodies = [
        "local float s[4]; a[0] = s[0];",
        "int i; if (i > 2) a[0] = 1;",
        "local float4 s[4]; *(global float4 *)a = s[get_local_id(0)]; // not a float3",
        "local float s[4]; a[0] = s[0]; // no async_work_group_strided_copy",
    ];
    for body in bodies {
        let violation = &sanitized(body, 1)["violations"][0];
        assert_mentions(&violation["message"], &["ninitialized value"]);
        assert_eq!(violation["accesses"][0]["line"], 2);
    }
}

#[test]
fn an_uninitialised_vector_in_a_built_in_function_is_an_error() {
    for (body, name) in [
        ("float4 v; a[0] = dot(v, v) + v.x;", "`v`"),
        ("float3 v; a[0] = length(v);", "`v`"),
        (
            "float3 sum; for (int i = 0; i < 2; i++) sum += vload3(i, a); vstore3(sum, 0, a);",
            "`sum`",
        ),
        ("local float4 s[4]; vstore2(s[0].xy, 0, a);", "`s`"),
        ("float4 v; v.x = 1; v.yz = 2; vstore4(v, 0, a);", "`v.w`"),
    ] {
        let (out, _) = text(&mut kernel(body).run(FLAGS), 1);
        assert_mentions(out, &["k.cl:2", &format!("nothing gives {name} a value")]);
    }
    let set = "float4 v; v.x = 1; v.yz = 2; a[0] = length(v.xyz); vstore16((float16)a[0], 0, a);";
    assert_eq!(sanitized(set, 0)["undecided"], false);
}

#[test]
fn a_report_that_the_source_does_not_settle_is_called_undecided() {
    let (out, err) =
        text(&mut kernel("float4 v; if (a[0] > 5) v = 0; a[0] = length(v.xy);").run(FLAGS), 0);
    assert_mentions(out, &["undecided: clkit cannot tell"]);
    assert_mentions(err, &["k.cl:2: a value may be uninitialised"]);
}

#[test]
fn false_reports_of_uninitialised_values_are_no_errors() {
    let padding = "typedef struct { float3 p; int n; } S; local S s[2];
        s[0].p = (float3)1; s[0].n = 1; s[1] = s[0]; *(global S *)a = s[1];";
    let exchange = "local int n; atomic_xchg(&n, 0); a[0] = n;";
    let strided = "local float s[4]; event_t e = async_work_group_strided_copy(s, a, 4, 2, 0);
        wait_group_events(1, &e); a[9] = s[3];";
    let call = "float4 v; v.x = 1; v.y = 2; v.z = 3; float4 w = fabs(v); a[0] = w.x;";
    let selection = "float16 w = vload16(0, a); vstore4(w.hi.odd, 0, a);";
    for body in [padding, exchange, strided, call, selection] {
        let report = sanitized(body, 0);
        assert_mentions(&report["warnings"], &["may be uninitialised"]);
        assert_eq!(report["undecided"], true);
    }
}

#[test]
fn a_pixel_that_the_host_gave_is_no_error() {
    let folder = KernelFolder::with(
        "kernel void k(global float *a, read_only image2d_t in, sampler_t sampler) {
            a[0] = read_imagef(in, sampler, (int2)(get_global_id(0), 1)).x;
        }",
    );
    assert_eq!(
        json(&mut folder.run(&format!("{FLAGS} --arg in=random:4x4")), 0)["undecided"],
        true
    );
}

#[test]
fn a_vector_may_be_set_one_component_at_a_time() {
    sanitized("local float4 s[4]; int i = get_local_id(0); s[i].x = a[1]; a[0] = s[i].x;", 0);
}

#[test]
fn a_vector_of_three_may_be_named_outside_the_kernels_file() {
    let body = "T v; v.x = a[0]; v.y = a[1]; v.z = a[2]; *(global T *)a = v;";
    json(&mut kernel(body).run(&format!("{FLAGS} -D T=float3")), 0);
    json(&mut kernel(body).run(&format!("{FLAGS} -D T=float4")), 1);
    let headers = tempfile::tempdir().unwrap();
    std::fs::write(headers.path().join("t.h"), "typedef float3 T;").unwrap();
    json(kernel(&format!("#include <t.h>\n{body}")).run(FLAGS).arg("-I").arg(headers.path()), 0);
}

#[test]
fn the_other_checks_still_run_if_that_for_uninitialised_values_fails() {
    let report = sanitized("float c; a[0] = sincos(a[0], &c) + c;", 0);
    assert_mentions(&report["warnings"], &["uninitialised values were not checked"]);
    assert_eq!(report["undecided"], true);
    let report = sanitized("float c; a[0] = sincos(a[0], &c); a[100] = c;", 1);
    assert_mentions(&report["violations"], &["Invalid write"]);
}

#[test]
fn the_simulators_own_limits_do_not_apply() {
    let folder = KernelFolder::with(
        "kernel void k(constant float *c, global float *a) {
            local float s[10000];
            int i = get_local_id(0);
            s[i] = c[i];
            a[i] = s[i];
        }",
    );
    let flags = "--sanitize --global 2048 --local 2048 --arg c=zeros:300000 --arg a=zeros:2048";
    assert_eq!(json(&mut folder.run(flags), 0)["warnings"], json!([]));
}
