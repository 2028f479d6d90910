//! Code that compiles, but is wrong or slow.

use clkit_testing::assert_mentions;

use super::*;

const MISTAKES: &str = "kernel void k(global float *a, int n) {
    local float s[64]; float t;
    int l = get_local_id(0);
    if (l < 32) barrier(CLK_LOCAL_MEM_FENCE);
    a[l] = t + s[64] * 0.5;
}";

const BINS: &str = "kernel void pair_sums(global const float *x, global float *y, int rounds) {
    size_t g = get_global_id(0);
    float acc[2];
    for (int s; s < 2; s++) acc[s] = 0.0f;
    for (int r = 0; r < rounds; r++) {
        acc[0] += x[2 * g];
        acc[1] += x[2 * g + 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[2 * g] = acc[0];
    y[2 * g + 1] = acc[1];
}";

const DECAY: &str = "kernel void decay(global const float *age, global float *left) {
    size_t i = get_global_id(0);
    left[i] = 0.75 * exp(-0.031 * age[i]) + 0.25 * pow(1.0 + age[i], -1.5);
}";

const BODY: &str = "typedef struct { int id; float4 pos; } Body;
kernel void heights(global const Body *b, global float *z) {
    z[get_global_id(0)] = b[get_global_id(0)].pos.z;
}";

fn machine_with(files: &[(&str, &str)]) -> Machine {
    let machine = sample_machine();
    files.iter().for_each(|(name, text)| _ = machine.write(name, text));
    machine
}

/// `file:line id` of each warning.
fn warnings(document: &Value) -> Vec<String> {
    let all = document["diagnostics"].as_array().unwrap().iter();
    let text = |it: &Value| it.as_str().unwrap_or("-").replace('\\', "/");
    let describe = |it: &Value| format!("{}:{} {}", text(&it["file"]), it["line"], text(&it["id"]));
    all.filter(|it| it["severity"] == "warning").map(describe).collect()
}

#[test]
fn every_driver_gives_the_same_lints_once() {
    let machine = machine_with(&[("a.cl", MISTAKES), ("decay.cl", DECAY)]);
    let document = json(&mut machine.clkit("check a.cl decay.cl --all"), 0);
    let devices = document["results"].as_array().unwrap().len() / 2;
    let mistakes = [
        "a.cl:4 divergent-barrier",
        "a.cl:5 uninitialized-variable",
        "a.cl:5 index-out-of-range",
        "a.cl:5 double-literal",
    ];
    let decay = ["decay.cl:3 double-literal", "decay.cl:3 constant-power"];
    assert_eq!(warnings(&document), [mistakes.repeat(devices), decay.repeat(devices)].concat());
}

#[test]
fn a_lint_has_its_place_its_fix_and_its_silencer_in_each_format() {
    let machine = machine_with(&[("bins.cl", BINS), ("body.cl", BODY)]);
    let (out, _) = text(&mut machine.clkit("check bins.cl body.cl"), 0);
    let expected = [
        "warning[uninitialized-variable]: `s` is read before it is given a value\n --> bins.cl:4:17",
        "help: give `s` a value where it is declared",
        "`// clkit: allow(uninitialized-variable)`",
        "`Body` differently; here it takes 32 bytes: `id` at 0, 12 bytes of padding, `pos` at 16\n",
        "`cl_float4`",
    ];
    assert_mentions(&out, &expected);
    assert_eq!(out.matches("1 kernel, 1 warning\n").count(), 2, "{out}");
    let (out, _) = text(&mut machine.clkit("check bins.cl --format msvc"), 0);
    assert_mentions(out, &["a value [uninitialized-variable]\nbins.cl(4,17): note: give `s`"]);
}

#[test]
fn denied_warnings_fail_until_each_is_allowed() {
    let allowed = MISTAKES.replace("0.5;", "0.5; // clkit: allow(index-out-of-range)");
    let machine = machine_with(&[("a.cl", &allowed)]);
    let (out, _) = text(&mut machine.clkit("check a.cl --deny-warnings"), 1);
    assert_mentions(out, &["FAILED a.cl", "1 kernel, 3 warnings"]);
    let command = "check a.cl --deny-warnings --allow divergent-barrier,uninitialized-variable \
                   --options -cl-single-precision-constant";
    assert!(warnings(&json(&mut machine.clkit(command), 0)).is_empty());
    let (_, err) = text(&mut machine.clkit("check a.cl --allow double"), 2);
    assert_mentions(err, &["double-literal"]);
}

#[test]
fn joined_files_includes_and_the_devices_macros_are_followed() {
    let machine = machine_with(&[
        ("my lib/scale.h", "float scale(float x) { return x * SCALE; }"),
        ("my lib/first.cl", "#include \"scale.h\""),
        (
            "raw.cl",
            "R\"(kernel void k(global float *a) {
            #if __OPENCL_VERSION__ >= 110
                *a = pow(scale(*a), 2);
            #else
                float t; *a = t;
            #endif
            })\"",
        ),
    ]);
    let mut command = machine.clkit("check --join");
    let document = json(command.args(["my lib/first.cl", "raw.cl", "-D", "SCALE=(1 + 0.1)"]), 0);
    assert_eq!(warnings(&document), ["my lib/scale.h:1 double-literal", "raw.cl:3 constant-power"]);
}

#[test]
fn a_note_says_what_the_lints_could_not_read() {
    let source = "kernel void k(global int *a) { *a = _Generic(*a, int: 1); }";
    let machine = machine_with(&[("a.cl", source)]);
    let document = json(&mut machine.clkit("check a.cl --deny-warnings"), 0);
    assert_eq!(document["diagnostics"][0]["id"], "lints-not-run");
    assert_mentions(&document["diagnostics"][0]["message"], &["did not run on `k`: a.cl:1"]);
}

#[test]
fn code_that_does_not_compile_gets_no_lints() {
    let machine = machine_with(&[("a.cl", &format!("{DECAY}\n{BAD}"))]);
    assert_eq!(places(&json(&mut machine.clkit("check a.cl"), 1)), ["a.cl:6:12 error"]);
}

#[test]
fn the_kernels_that_users_start_from_have_no_lints() {
    let crates = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = ["clkit-project/templates/kernels", "clkit/examples"];
    let files = folders.iter().flat_map(|it| crates.join(it).read_dir().unwrap());
    let files = files.map(|it| it.unwrap().path());
    let kernels = files.filter(|it| it.extension().is_some_and(|it| it == "cl"));
    let document = json(sample_machine().clkit("check").args(kernels), 0);
    assert_eq!(document["diagnostics"], serde_json::json!([]));
}

#[test]
fn run_warns_of_lints_too() {
    let machine = machine_with(&[("decay.cl", DECAY)]);
    let command = "run decay.cl --global 8 --arg age=zeros:8 --arg left=zeros:8";
    let document = json(&mut machine.clkit(command), 0);
    assert_mentions(&document["warnings"], &["2 lints", "decay.cl:3: `0.75` is a `double`"]);
}
