//! Kernels that do not compile, go out of bounds, race, crash or never end.

use super::*;

#[test]
fn a_write_just_past_either_end_names_its_buffer() {
    let source = "kernel void k(global const float *in, global float *out, global char *bytes, int at, int how) {
        if (how == 0) out[at] = in[at];
        if (how == 1) out[at] += 1;
        if (how == 2) bytes[at] = 0;
    }";
    for driver in [POCL, RUSTICL] {
        let kernel_folder = KernelFolder::on(driver, source);
        let run = |at, how| {
            kernel_folder.run(&format!("--global 1 --arg in=zeros:5 --arg out=zeros:5 --arg bytes=zeros:3 --arg at={at} --arg how={how}"))
        };
        text(&mut run(4, 0), 0);
        assert_mentions(text(&mut run(5, 0), 1).0, &["past the end of `out`", "out[5],"]);
        assert_mentions(text(&mut run(-1, 1), 1).0, &["before the start of `out`", "out[-1],"]);
        let overrun = json!([{ "name": "bytes", "length": 3, "first": 3, "last": 3 }]);
        assert_eq!(json(&mut run(3, 2), 1)["overruns"], overrun);
    }
}

#[test]
fn oclgrind_reports_bad_accesses_and_races_at_the_users_lines() {
    let source = "#include \"get.h\"
        kernel void k(global const int *in, global int *out, int mask) {
            int i = get_global_id(0);
            out[i & mask] = get(in, i) + i;
        }";
    let kernel_folder = KernelFolder::on(POCL, source);
    kernel_folder.write(
        "get.h",
        "// 读取\ninline int get(global const int *from, int i) {\n    return from[i];\n}\n",
    );
    let run = |length, mask| {
        kernel_folder.run(&format!(
            "--sanitize=oclgrind --global 8 --arg in=zeros:{length} --arg out=zeros:8 --arg mask={mask}"
        ))
    };
    text(&mut run(8, 7), 0);
    let expected_text =
        ["Invalid read of size 4 in global memory, 2 times", "get.h:3", "return from[i];"];
    assert_mentions(text(&mut run(6, 7), 1).0, &expected_text);
    assert_mentions(text(&mut run(8, 0), 1).0, &["data race", "k.cl:4"]);
    assert_mentions(text(run(8, 7).env("PATH", ""), 2).1, &["Oclgrind was not found"]);
}

#[test]
fn a_crash_or_an_endless_loop_gets_a_message_and_leaves_the_old_output() {
    let source = "kernel void k(global volatile int *x, long at) { x[at] = 1; while (x[0]) {} }";
    let kernel_folder = KernelFolder::on(POCL, source);
    kernel_folder.write("x.txt", "mine");
    let run = |flags: &str| {
        text(
            &mut kernel_folder.run(&format!("--global 1 --arg x=zeros:2 --save x=x.txt {flags}")),
            1,
        )
        .1
    };
    assert_mentions(run("--arg at=0x100000000000"), &["kernel `k` crashed", "--sanitize"]);
    assert_mentions(run("--arg at=0 --timeout 0.5"), &["kernel `k` timed out", "0.5 s"]);
    assert_eq!(kernel_folder.read("x.txt").unwrap(), b"mine");
}

#[test]
fn a_kernel_that_does_not_compile_gets_its_diagnostics() {
    let kernel_folder = KernelFolder::with(&ADD.replace("b[i]", "d[i]"));
    assert_mentions(text(&mut kernel_folder.run(ADD_ARGUMENTS), 1).0, &["k.cl:3:", "'d'"]);
    assert_eq!(json(&mut kernel_folder.run(ADD_ARGUMENTS), 1)["diagnostics"][0]["line"], 3);
    fs::remove_file(kernel_folder.folder.path().join("k.cl")).unwrap();
    assert_mentions(text(&mut kernel_folder.run(ADD_ARGUMENTS), 2).1, &["cannot read `k.cl`"]);
}

#[test]
fn nothing_is_saved_after_a_bad_access_which_oclgrind_reports_unasked() {
    let kernel_folder = KernelFolder::with("kernel void k(global int *x, int at) { x[at] = 1; }");
    let run = |at, more| {
        kernel_folder
            .run(&format!("--global 1 --arg x=zeros:2 --arg at={at} --save x=x.txt {more}"))
    };
    assert_mentions(text(&mut run(2, ""), 1).0, &["past the end"]);
    assert_mentions(text(&mut run(100_000, ""), 1).0, &["Invalid write", "k.cl:1"]);
    assert_mentions(text(&mut run(0, "--save x=x.txt"), 2).1, &["twice"]);
    assert!(kernel_folder.read("x.txt").is_err());
}

#[test]
fn a_source_that_is_a_pipe_is_read_once() {
    let kernel_folder = KernelFolder::with("");
    let pipe = kernel_folder.folder.path().join("k.cl");
    fs::remove_file(&pipe).unwrap();
    text(Command::new("mkfifo").arg(&pipe), 0);
    std::thread::spawn(move || fs::write(pipe, ADD));
    assert_eq!(kernel_folder.outputs(&format!("{ADD_ARGUMENTS} --print c"))["c"][3], 3.5);
}
