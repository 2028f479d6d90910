//! How a kernel's finding is shown, counted and suppressed.

use std::fs;

use clkit_testing::assert_mentions;
use serde_json::json;

use super::{Host, errors, program, run};
use crate::text;

/// Launches the kernel of `add.cl` with one work-item too many, three times from two lines.
fn overrun() -> Host {
    let host = program(
        "",
        r#"static char source[999] = "// Made by the host.\n";
        fread(source + strlen(source), 1, 900, fopen("add.cl", "r"));
        cl_mem x = ZEROS(1000); // created
        cl_kernel add = with_arguments(build(source, "add"), x, 1);
        for (int i = 0; i < 2; i++) LAUNCH(add, 1001); // launched
        LAUNCH(add, 1001); // again
        print_first(x);
        clReleaseKernel(add), clReleaseMemObject(x);"#,
    );
    let source = "kernel void add(global int *x, int n) {\n    x[get_global_id(0)] = n;\n}\n";
    fs::write(host.path("add.cl"), source).unwrap();
    host
}

#[test]
fn all_launches_give_one_finding_in_the_users_file() {
    let host = overrun();
    let [created, launched, again] =
        ["// created", "// launched", "// again"].map(|it| host.line_of(it));
    let (out, report) = run(&host, "", 1);
    let [finding] = errors(&report)[..] else { panic!("{report:#}") };
    let access = &finding["accesses"][0];
    assert_eq!(
        json!([out, finding["id"], finding["count"], finding["kernel"], finding["host"]["line"]]),
        json!(["1 ", "out-of-bounds", 3, "add", launched])
    );
    assert_eq!(
        json!([access["kernel"], access["file"], access["line"], access["work_item"]]),
        json!(["add", "add.cl", 2, [1000, 0, 0]])
    );

    let (_, lines) = text(&mut host.under("sanitize --checks bounds"), 1);
    let notes = format!(
        "  = launched at main.c:{launched}\n  = the buffer was created at main.c:{created}\n  \
         = it also happened in a launch at main.c:{again}\n  = this happened 3 times\n"
    );
    let summary =
        "Summary: 1 error, 0 warnings, 0 notes; the calls were not checked; 3 launches checked.";
    let place = "--> add.cl:2:5, work-item (1000, 0, 0)";
    assert_mentions(lines, &[place, "2 |     x[get_global_id(0)] = n;", &notes, summary]);

    for (format, own, launch) in [
        ("gcc", "add.cl:2:5", format!("main.c:{launched}")),
        ("msvc", "add.cl(2,5)", format!("main.c({launched})")),
    ] {
        let (_, lines) = text(&mut host.under(&format!("sanitize --format {format}")), 1);
        assert_mentions(
            lines,
            &[&format!("\n{own}: error: "), &format!("\n{launch}: note: launched")],
        );
    }
}

#[test]
fn a_rule_can_name_the_kernels_line_or_one_launch() {
    let host = overrun();
    for (rule, left) in [
        ("id = 'out-of-bounds'\nkernel = 'add'\nplace = 'add.cl:2'".into(), None),
        ("place = 'add.cl:1'".into(), Some(3)),
        (format!("place = 'main.c:{}'", host.line_of("// launched")), Some(1)),
    ] {
        fs::write(host.path("s.toml"), format!("[[suppress]]\n{rule}")).unwrap();
        let report = run(&host, "--suppress s.toml", left.is_some().into()).1;
        assert_eq!(report["findings"][0]["count"].as_u64(), left, "{rule}");
    }
}

#[test]
fn a_text_with_no_file_is_named_by_the_line_that_gave_it() {
    let host = program("", "LAUNCH(add_to(ZEROS(4), 1), 5);");
    let (_, lines) = text(&mut host.under("sanitize"), 1);
    let given = "`<source>` is the text that was given to the driver at prelude.h:";
    assert_mentions(lines, &["--> <source>:2:5", given]);
}
