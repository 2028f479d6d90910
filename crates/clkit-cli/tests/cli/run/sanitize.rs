//! `--sanitize` with clkit's own checks, and when it turns to Oclgrind.

use super::*;
use crate::column;

const FLAGS: &str = "--global 4 --local 4 --arg a=zeros:16";

fn kernel(body: &str) -> KernelFolder {
    KernelFolder::on(
        POCL,
        &format!("kernel void k(global float *a) {{ int i = get_global_id(0);\n{body}\n}}"),
    )
}

/// Runs with no Oclgrind on the `PATH`. PoCL needs the linker there.
fn without_oclgrind(folder: &KernelFolder, flags: &str) -> Command {
    let bin = folder.folder.path().join("bin");
    if fs::create_dir(&bin).is_ok() {
        std::os::unix::fs::symlink("/usr/bin/ld", bin.join("ld")).unwrap();
    }
    let mut command = folder.run(flags);
    command.env("PATH", bin);
    command
}

#[test]
fn a_bad_access_is_found_on_the_device_with_no_oclgrind() {
    let source = "#include \"get.h\"
        kernel void k(global const int *in, global int *out) {
            int i = get_global_id(0);
            if (i == 0) printf(\"first\\n\");
            out[i] = get(in, i);
        }";
    for driver in [POCL, RUSTICL] {
        let folder = KernelFolder::on(driver, source);
        folder.write(
            "get.h",
            "// 读取\nint get(global const int *from, int i) {\n    return from[i];\n}\n",
        );
        let run = |length| {
            let data = format!("--arg in=iota:{length} --arg out=zeros:8 --save out=out.txt");
            without_oclgrind(&folder, &format!("--sanitize --global 8 {data} --print out"))
        };
        let mut report = json(&mut run(7), 1);
        assert!(folder.read("out.txt").is_err());
        let violation = report["violations"][0].take();
        assert_eq!([&violation["id"], &violation["count"]], [&json!("out-of-bounds"), &json!(1)]);
        assert!(violation["message"].is_string() && violation["help"].is_string());
        let access = json!({"file": "get.h", "line": 3, "column": 12, "source": "return from[i];", "work_item": "(7,0,0)"});
        assert_eq!(violation["accesses"], json!([access]), "{driver}");
        assert_mentions(
            text(&mut run(7), 1).0,
            &["--> get.h:3:12, work-item (7, 0, 0)", "^^^^^^^"],
        );

        let report = json(&mut run(8), 0);
        assert_eq!(report["outputs"]["out"], json!([0, 1, 2, 3, 4, 5, 6, 7]), "{driver}");
        assert_eq!([&report["sanitizer"], &report["printed"]], ["device", "first\n"], "{driver}");
        assert_eq!([&report["gaps"], &report["undecided"]], [&json!([]), &json!(false)]);
    }
}

#[test]
fn both_sanitizers_find_the_same_errors() {
    for (id, body) in [
        ("out-of-bounds", "a[i] = a[100];"),
        ("out-of-bounds", "a[i * 100000 - 1] = 1;"),
        ("out-of-bounds", "local float s[3]; s[i] = 1;"),
        ("out-of-bounds", "float p[3] = {0}; a[i] = p[i];"),
        ("misaligned-access", "if (i == 0) *(global float4 *)(a + 1) = 1;"),
        ("data-race", "a[0] = i;"),
        ("data-race", "local float s[4]; s[i] = i; a[i] = s[0];"),
        ("barrier-divergence", "if (i < 2) barrier(CLK_LOCAL_MEM_FENCE);"),
        ("unfinished-copy", "local float s[4]; async_work_group_copy(s, a, 4, 0);"),
        ("uninitialized-read", "local float s[4]; a[i] = s[i];"),
        ("uninitialized-read", "int n; if (n > 2) a[i] = 1;"),
        ("uninitialized-read", "local float4 s[4]; ((global float4 *)a)[i] = s[i];"),
        ("uninitialized-read", "float4 v; a[i] = dot(v, v) + v.x;"),
        ("uninitialized-read", "float3 v; a[i] = length(v);"),
        ("uninitialized-read", "float3 sum; sum += vload3(i, a); vstore3(sum, i, a);"),
        ("uninitialized-read", "local float4 s[4]; vstore2(s[i].xy, i, a);"),
        ("uninitialized-read", "float4 v; v.x = 1; v.yz = 2; vstore4(v, i, a);"),
        ("uninitialized-read", "float4 v; v.xyz = a[i * 4]; ((global float4 *)a)[i] = v * 2;"),
        ("uninitialized-read", "float4 v; v.xy = a[i]; a[i] = length(v);"),
        ("uninitialized-read", "float4 p[2]; p[i & 1].x = 1; ((global float4 *)a)[i] = p[i & 1];"),
        ("out-of-bounds", "float c; a[i] = sincos(a[i], &c); a[100 + i] = c;"),
    ] {
        for flag in ["--sanitize", "--sanitize=oclgrind"] {
            let report = json(&mut kernel(body).run(&format!("{flag} {FLAGS}")), 1);
            let mut violations = report["violations"].as_array().unwrap().iter();
            assert!(violations.any(|it| it["id"] == id), "{flag} {body}: {report:#}");
            assert_eq!(report["sanitizer"] == "device", flag == "--sanitize", "{body}: {report:#}");
        }
    }
}

#[test]
fn correct_kernels_that_mislead_oclgrind_are_clean() {
    for body in [
        "float4 v; v.x = 1; v.yz = 2; a[0] = length(v.xyz); vstore16((float16)a[0], 0, a);",
        "typedef struct { float3 p; int n; } S; local S s[2];
        s[0].p = (float3)1; s[0].n = 1; s[1] = s[0]; *(global S *)a = s[1];",
        "local int n; atomic_xchg(&n, 0); a[0] = n;",
        "local float s[4]; event_t e = async_work_group_strided_copy(s, a, 4, 2, 0);
        wait_group_events(1, &e); a[9] = s[3];",
        "float4 v; v.x = 1; v.y = 2; v.z = 3; float4 w = fabs(v); a[0] = w.x;",
        "float16 w = vload16(0, a); vstore4(w.hi.odd, 0, a);",
        "local float4 s[4]; s[i].x = a[1]; a[0] = s[i].x;",
        "float3 v; v.x = a[0]; v.y = a[1]; v.z = a[2]; *(global float3 *)a = v;",
        "float c; a[0] = sincos(a[0], &c); a[1] = c;",
    ] {
        let (out, _) = text(&mut kernel(body).run("--sanitize --global 1 --arg a=zeros:16"), 0);
        assert!(
            out.contains("ok no error was found") && !out.contains("Oclgrind"),
            "{body}: {out}"
        );
    }
}

#[test]
fn only_uninit_counts_as_not_written() {
    let folder = kernel("a[i] += 1;");
    let run = |flags| folder.run(&format!("--global 4 {flags}"));
    text(&mut run("--sanitize --arg a=zeros:4"), 0);
    let report = json(&mut run("--sanitize --arg a=uninit:4"), 1);
    assert_eq!(column(&report["violations"], "id"), ["uninitialized-read"]);
    assert_eq!(folder.outputs("--global 1 --arg a=uninit:1 --print a")["a"], json!(["nan"]));
    assert_mentions(text(&mut run("--arg a=zeros:4 --expect a=uninit:4"), 2).1, &["no values"]);
    text(&mut kernel("a[i] = 1; a[i] += 1;").run("--sanitize --global 4 --arg a=uninit:4"), 0);
}

#[test]
fn a_gap_is_shown_and_not_called_ok() {
    let folder = kernel("a[i] += 1;");
    let run = || folder.run("--sanitize=oclgrind --global 4 --arg a=uninit:4");
    let (out, _) = text(&mut run(), 0);
    assert!(out.contains("not checked (uninit): in Oclgrind") && !out.contains("ok "), "{out}");
    let report = json(&mut run(), 0);
    assert_eq!(
        [&report["gaps"][0]["check"], &report["undecided"]],
        [&json!("uninit"), &json!(true)]
    );
}

#[test]
fn a_sanitizer_that_is_named_with_no_equals_sign_gets_a_hint() {
    for name in ["oclgrind", "device"] {
        let (_, errors) = text(&mut kernel("").run(&format!("--sanitize {name} {FLAGS}")), 2);
        assert_mentions(errors, &[&format!("`--sanitize={name}`")]);
    }
}

#[test]
fn an_overrun_names_the_check_that_was_left_out() {
    let folder = kernel("a[16 + i] = 1;");
    let (lines, _) = text(&mut folder.run(&format!("--sanitize --checks uninit {FLAGS}")), 1);
    assert_mentions(lines, &["add `bounds` to --checks"]);
}

#[test]
fn checks_and_suppressions_leave_findings_out() {
    let folder = kernel("a[0] = i;\nvolatile float x = a[16 + i];");
    let rules = "[[suppress]]\nid = 'data-race'\nkernel = 'k'\nplace = 'k.cl:2'\n[[suppress]]\nplace = 'k.cl:9'";
    folder.write("rules.toml", rules);
    for flag in ["--sanitize", "--sanitize=oclgrind"] {
        let report =
            |more, status| json(&mut folder.run(&format!("{flag} {FLAGS} {more}")), status);
        let bounds = report("--checks api,bounds", 1);
        assert_eq!(column(&bounds["violations"], "id"), ["out-of-bounds"], "{flag}");
        assert_eq!(bounds["checks"], json!(["bounds"]));
        assert_eq!(report("--checks barriers", 0)["undecided"], false);
        let rest = report("--suppress rules.toml", 1);
        assert_eq!(column(&rest["violations"], "id"), ["out-of-bounds"], "{flag}");
        assert_eq!([&rest["suppressed"], &rest["unused_suppressions"]], [&json!(1), &json!([5])]);
        let saved = report("--checks races --suppress rules.toml --save a=a.txt", 0);
        assert_eq!(saved["saved"], json!(["a.txt"]));
    }
    assert_mentions(
        text(&mut folder.run(&format!("--sanitize {FLAGS} --checks api")), 0).0,
        &["was not checked"],
    );
    for wrong in [
        "--checks bounds",
        "--sanitize --checks all",
        "--sanitize --suppress k.cl",
        "--sanitize=gpu",
    ] {
        text(&mut folder.run(&format!("{FLAGS} {wrong}")), 2);
    }
}

#[test]
fn the_flag_may_stand_before_the_file_and_joined_files_keep_their_names() {
    let folder = kernel("put(a, i);");
    folder.write("put.cl", "void put(global float *to, int i) {\n to[i + SHIFT] = 1; }");
    let arguments = format!("run --sanitize k.cl --with put.cl -D SHIFT=13 {FLAGS}");
    let report = json(clkit(&folder.vendors, &arguments).current_dir(&folder.folder), 1);
    let access = &report["violations"][0]["accesses"][0];
    assert_eq!([&access["file"], &access["line"]], [&json!("put.cl"), &json!(2)]);
}

#[test]
fn wrong_sizes_get_the_same_error_as_without_checks() {
    let folder = kernel("a[i] = 1;");
    for sizes in
        ["--global 5 --local 2", "--global 4 --local 2,2", "--global 1048576 --local 1048576"]
    {
        let error = |flag| text(&mut folder.run(&format!("{flag} {sizes} --arg a=zeros:8")), 2).1;
        assert_eq!(error("--sanitize"), error(""));
    }
}

#[test]
fn an_endless_loop_times_out() {
    let flags = format!("--sanitize {FLAGS} --timeout 0.5");
    let (_, error) =
        text(&mut kernel("while (!((volatile global float *)a)[0]) {}").run(&flags), 1);
    assert_mentions(error, &["kernel `k` timed out"]);
}

#[test]
fn oclgrind_takes_over_if_there_is_no_device_or_no_twin() {
    let no_twin = kernel(&(unreadable_line() + "a[100] = 1;"));
    let no_device = KernelFolder { vendors: Vendors::empty(), ..kernel("a[100] = 1;") };
    for (folder, reason) in [(no_twin, "levels in a type"), (no_device, "no usable OpenCL device")]
    {
        let flags = format!("--sanitize {FLAGS}");
        let report = json(&mut folder.run(&flags), 1);
        assert_mentions(&report["warnings"], &["uses the simulator Oclgrind", reason]);
        assert_mentions(&report["violations"], &["Invalid write"]);
        assert_mentions(
            text(&mut without_oclgrind(&folder, &flags), 2).1,
            &["needs Oclgrind", reason],
        );
    }
}
