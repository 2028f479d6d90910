//! `clkit draft`, with a real compiler.

use clkit_testing::assert_mentions;
use serde_json::json;

use super::stub::{STREAM_HEAD, Stub, answer, delta, finish, raw};
use super::{User, checked_output};
use crate::{column, json, text};

/// This kernel would never end if it were run.
const GOOD: &str = "kernel void spin(volatile global int *a) {\n    for (;;) a[0]++;\n}\n";
const BAD: &str = "kernel void spin(global int *a) { a[0] = missing; }\n";

#[test]
fn errors_are_fed_back_until_it_compiles() {
    let replies = [BAD, "int helper(void) { return 1; }", &format!("So:\n```c\n{GOOD}```\nDone.")];
    let (user, server) = (User::with_device(), Stub::new(replies.map(answer)));
    let document = json(&mut user.asking(&server, "draft spinning -o out/spin.cl"), 0);
    assert_eq!((&document["source"], &document["kernels"]), (&json!(GOOD), &json!(["spin"])));
    assert_eq!(user.read("out/spin.cl"), GOOD);
    assert_mentions(&document["warnings"], &["no proof of being right"]);

    let requests = server.requests();
    assert_mentions(requests[0].last_message(), &["spinning", crate::POCL_NAME]);
    assert_mentions(requests[1].last_message(), &["undeclared identifier 'missing'"]);
    assert_mentions(requests[2].last_message(), &["no __kernel function"]);
    let roles = column(&requests[2].body["messages"], "role");
    assert_eq!(roles, ["system", "user", "assistant", "user"]);
}

#[test]
fn lints_are_fed_back_and_never_cost_a_kernel_that_compiles() {
    let unset = "kernel void spin(global int *a) { int n; a[0] = n; }\n";
    let (user, server) = (User::with_device(), Stub::new([unset, GOOD, unset, BAD].map(answer)));
    let document = json(&mut user.asking(&server, "draft it"), 0);
    assert_eq!(document["source"], GOOD);
    assert_mentions(server.requests()[1].last_message(), &["`n` is read before", "draft.cl:1:"]);

    let document = json(&mut user.asking(&server, "draft it --attempts 2"), 0);
    assert_eq!(document["source"], unset);
    assert_mentions(&document["warnings"], &["did not fix every lint", "`n` is read before"]);
}

#[test]
fn with_no_file_the_source_alone_is_printed() {
    let reply = format!("<think>\n```c\n{GOOD}```\n</think>\n{BAD}");
    let (user, server) = (User::with_device(), Stub::new([answer(&reply)]));
    let (out, err) = text(&mut user.asking(&server, "draft it -D missing=1"), 0);
    assert_eq!(out, BAD);
    assert_mentions(err, &["no proof of being right"]);
}

#[test]
fn a_file_is_replaced_only_with_force_and_code_that_compiles() {
    let (user, server) = (User::with_device(), Stub::new([BAD, BAD, GOOD].map(answer)));
    user.write("a.cl", "mine");
    assert_mentions(checked_output(&mut user.asking(&server, "draft it -o a.cl"), 2), &["--force"]);
    assert_mentions(
        checked_output(&mut user.asking(&server, "draft it -o . --force"), 2),
        &["not a file"],
    );
    checked_output(&mut user.asking(&server, "draft it -o a.cl --force --dry-run"), 0);
    assert!(server.requests().is_empty());

    let document = json(&mut user.asking(&server, "draft it -o a.cl --force --attempts 2"), 1);
    assert_mentions(&document["error"]["message"], &["no kernel compiled", "missing"]);
    assert_eq!((server.requests().len(), user.read("a.cl").as_str()), (2, "mine"));
    checked_output(&mut user.asking(&server, "draft it -o a.cl --force"), 0);
    assert_eq!(user.read("a.cl"), GOOD);
}

#[test]
fn a_reply_cannot_have_a_local_file_read() {
    let user = User::with_device();
    user.write("private.h", "private_words here;\n");
    let reply = format!("#include \"{}\"\n{GOOD}", user.path("private.h").display());
    let server = Stub::new([answer(&reply)]);
    checked_output(&mut user.asking(&server, "draft it --attempts 2"), 1);
    let feedback = &server.requests()[1];
    assert_mentions(feedback.last_message(), &["may not use `#include"]);
    assert!(!feedback.body.to_string().contains("private_words"));
}

#[test]
fn an_incomplete_reply_is_not_written_even_if_it_compiles() {
    for (ending, expected) in [
        (String::new(), "cut off"),
        (finish("length"), "ai.max_tokens"),
        (finish("sensitive"), "is incomplete"),
    ] {
        let server = Stub::new([raw([STREAM_HEAD, &delta(GOOD), &ending].concat())]);
        let user = User::with_device();
        assert_mentions(
            checked_output(&mut user.asking(&server, "draft it -o a.cl"), 1),
            &[expected],
        );
        assert!(!user.path("a.cl").exists());
    }
}

#[test]
fn with_no_device_nothing_is_sent() {
    let (user, server) = (User::new(), Stub::new([answer(GOOD)]));
    assert_mentions(
        checked_output(&mut user.asking(&server, "draft it"), 1),
        &["no usable OpenCL device"],
    );
    assert!(server.requests().is_empty());
    assert_mentions(
        checked_output(&mut user.clkit("draft transposing --dry-run"), 0),
        &["transposing"],
    );
}
