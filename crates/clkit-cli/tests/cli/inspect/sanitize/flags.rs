//! The flags of `sanitize`, and the end of its report.

use std::fs;
use std::process::Command;

use clkit_testing::assert_mentions;

use crate::inspect::{Host, row};
use crate::{column, text};

const MISTAKES: &str = "
    cl_mem buffer = BUFFER(4);
    cl_kernel scale = scale_of(buffer, 2);
    LAUNCH(scale, 1);
    clSetKernelArg(scale, 2, 4, \"abc\"); // index
    for (int i = 0; i < 10; i++) BUFFER(4);
    clFinish(queue); clReleaseKernel(scale); clReleaseMemObject(buffer);";

#[test]
fn a_type_that_was_not_checked_is_named() {
    let host = Host::doing(
        "cl_kernel k = build(\"typedef union { int a; } pair; kernel void k(pair p) {}\", \"k\");
        clSetKernelArg(k, 0, 4, \"abc\");
        LAUNCH(k, 1);",
    );
    assert_eq!(
        row(&host.report("sanitize --checks api", 0)["gaps"], "id", "unresolved-types")["names"][0],
        "k"
    );
}

#[test]
fn editors_get_a_compilers_lines() {
    let host = Host::doing(MISTAKES);
    let line = host.line_of("// index");
    for (format, place) in [("gcc", format!("main.c:{line}")), ("msvc", format!("main.c({line})"))]
    {
        let (_, lines) =
            text(&mut host.under(&format!("sanitize --checks api --format {format}")), 1);
        let (error, help) =
            (format!("\n{place}: error: argument 2"), format!("\n{place}: note: count"));
        assert_mentions(lines, &[&error, "[argument-index]\n", &help]);
    }
}

#[test]
fn a_program_with_no_debug_information_is_told_how_to_get_lines() {
    let host = Host::doing(MISTAKES);
    assert!(!text(&mut host.under("sanitize --checks api"), 1).1.contains("`-g`"));
    text(Command::new("strip").arg(host.path("app")), 0);
    assert_mentions(text(&mut host.under("sanitize --checks api"), 1).1, &["--> app+0x", "`-g`"]);
}

#[test]
fn the_stored_suppressions_hide_what_they_name() {
    let host = Host::doing(MISTAKES);
    fs::write(host.path("s.toml"), include_str!("../../../stored/suppressions-1.toml")).unwrap();
    let report = host.report("sanitize --checks api --suppress s.toml", 0);
    assert_eq!((&report["suppressed"], &report["unused_suppressions"][0]), (&2.into(), &12.into()));

    let line = host.line_of("// index");
    for (rule, left) in [
        (format!("place = 'main.c:{line}'"), &["leak"][..]),
        (format!("place = 'ain.c:{line}'"), &["argument-index", "leak"]),
        ("id = 'argument-index'\nkernel = 'blur'".into(), &["argument-index", "leak"]),
        ("place = 'app'".into(), &[]),
    ] {
        fs::write(host.path("s.toml"), format!("[[suppress]]\n{rule}")).unwrap();
        let report =
            host.report("sanitize --checks api --suppress s.toml", i32::from(left.len() == 2));
        assert_eq!(column(&report["findings"], "id"), left, "{rule}");
    }
}

#[test]
fn wrong_suppressions_stop_the_command_before_the_program_runs() {
    let host = Host::new("int main(void) { puts(\"ran\"); }");
    for (content, problem) in [
        ("clkit_suppressions = 2", "its format is 2"),
        ("\n[[suppress]]\nid = leak", "line 3 is not valid TOML"),
        ("\n[[suppress]]\nfile = 'a.c'", "the rule on line 2 has `file`"),
        ("[[suppress]]", "would hide every finding"),
        ("[[suppress]]\nid = 3", "needs some text in quotes for `id`"),
        ("[[suppress]]\nkernel = '['", "has a wrong pattern"),
        ("[suppress]\nid = 'leak'", "`suppress` is not a `[[suppress]]` rule"),
    ] {
        fs::write(host.path("s.toml"), content).unwrap();
        let (out, err) = text(&mut host.under("sanitize --suppress s.toml"), 2);
        assert_eq!(out, "");
        assert_mentions(err, &["`s.toml`", problem]);
    }
}

#[test]
fn no_call_is_refused_if_calls_are_not_checked() {
    // The queue keeps the context alive, so the driver accepts the second release.
    let host = Host::doing(
        "clReleaseContext(context);
        printf(\"%d\", clReleaseContext(context)), fflush(stdout), _exit(0);",
    );
    assert_eq!(text(&mut host.under("sanitize"), 1).0, "-34");
    assert_eq!(text(&mut host.under("sanitize --checks bounds"), 0).0, "0");
}
