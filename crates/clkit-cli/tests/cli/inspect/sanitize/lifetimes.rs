//! Use after release, double release, and leaks.

use super::Twins;
use crate::column;
use crate::inspect::Host;

#[test]
fn a_buffer_that_is_used_after_its_release() {
    let mut twins = Twins::new(
        "if (wrong) clReleaseMemObject(buffer); // release
        READ(buffer, sizeof x, x); // here
        if (wrong) buffer = NULL;",
    );
    let finding = twins.find_everywhere("error[use-after-release]", &["`clEnqueueReadBuffer`"]);
    twins.assert_related(&finding, &["// buffer", "// release"]);
}

#[test]
fn an_argument_that_is_released_before_the_launch() {
    let twins = Twins::new(
        "SET(scale, 0, buffer); // set
        SET(scale, 1, factor);
        if (wrong) { clReleaseMemObject(buffer); buffer = BUFFER(8); } // release
        LAUNCH(scale, 1000); // here",
    );
    let finding = twins.find("error[use-after-release]", &["argument 0 `x` of kernel `scale`"]);
    twins.assert_related(&finding, &["// buffer", "// release", "// set"]);
}

#[test]
fn a_second_release() {
    let mut twins = Twins::new(
        "if (!wrong) clRetainMemObject(buffer);
        clReleaseMemObject(buffer); // first
        clReleaseMemObject(buffer); // here
        buffer = NULL;",
    );
    let finding = twins.find_everywhere("error[double-release]", &["the buffer is released again"]);
    twins.assert_related(&finding, &["// buffer", "// first"]);
}

#[test]
fn events_that_are_never_released() {
    let finding = Twins::new(
        "for (int i = 0; i < 500; i++) {
            cl_event done;
            clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, x, 0, NULL, &done); // here
            if (!wrong) clReleaseEvent(done);
        }",
    )
    .find("warning[leak]", &["500 events", "`clReleaseEvent`", "pass NULL"]);
    assert_eq!(finding["count"], 500);
}

#[test]
fn a_buffer_for_each_launch() {
    Twins::new(
        "for (int i = 0; i < 3; i++) {
            cl_mem each = BUFFER(4000); // here
            SET(scale, 0, each); SET(scale, 1, factor);
            LAUNCH(scale, 1000);
            if (!wrong) clReleaseMemObject(each);
        }",
    )
    .find("warning[leak]", &["3 memory objects (12.0 kB)", "`clReleaseMemObject`"]);
}

#[test]
fn objects_that_are_made_once_are_only_a_note() {
    let host = Host::new(&format!(
        "static cl_mem make(void) {{ return BUFFER(4); }}
        int main(void) {{
            set_up();
            for (int i = 0; i < 3; i++) BUFFER(4);
            {}
        }}",
        "make();".repeat(20)
    ));
    let findings = &host.report("sanitize --checks api", 0)["findings"];
    assert_eq!(column(findings, "severity"), ["note"]);
    assert_eq!(
        findings[0]["message"],
        "not released before the exit: 1 context, 1 queue, 23 memory objects"
    );
}

#[test]
fn a_pool_for_later_launches_is_only_a_note() {
    let host = Host::doing(
        "cl_mem pool[40];
        for (int i = 0; i < 40; i++) pool[i] = BUFFER(64);
        LAUNCH(scale_of(pool[0], 2), 16);",
    );
    assert_eq!(
        column(&host.report("sanitize --checks api", 0)["findings"], "id"),
        ["alive-at-exit"]
    );
}

#[test]
fn a_process_that_was_cut_short_has_no_leaks() {
    let host = Host::doing("for (int i = 0; i < 100; i++) BUFFER(4);\nraise(SIGKILL);");
    assert!(column(&host.report("sanitize --checks api", 128 + 9)["findings"], "id").is_empty());
}

#[test]
fn a_librarys_pool_is_no_leak_until_it_keeps_growing() {
    let host = Host::new("int main(void) {}");
    let library = "#include \"prelude.h\"\nvoid grow(cl_context context) { BUFFER(4); }";
    std::fs::write(host.path("pool.c"), library).unwrap();
    for (count, id) in [(100, "alive-at-exit"), (1000, "leak")] {
        let main = format!(
            "#include \"prelude.h\"\nvoid grow(cl_context);
            int main(void) {{ set_up(); for (int i = 0; i < {count}; i++) grow(context); tear_down(); }}"
        );
        std::fs::write(host.path("main.c"), main).unwrap();
        let build = "cc -shared -fPIC pool.c -o libpool.so -lOpenCL && cc -g main.c -o app ./libpool.so -lOpenCL";
        crate::text(
            std::process::Command::new("sh").args(["-c", build]).current_dir(host.path("")),
            0,
        );
        assert_eq!(column(&host.report("sanitize --checks api", 0)["findings"], "id"), [id]);
    }
}
