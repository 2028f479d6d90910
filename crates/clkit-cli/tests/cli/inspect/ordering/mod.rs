//! `sanitize`: memory that two things use with nothing to order them.

mod host_memory;
mod mappings;
mod queues;

use serde_json::Value;

use super::Host;

const IDS: [&str; 7] = [
    "unordered-commands",
    "use-while-mapped",
    "unmap-without-map",
    "changed-during-write",
    "freed-during-transfer",
    "used-during-read",
    "read-never-awaited",
];

/// A program that has `functions`, and does each step in a block. A step starts with idle queues,
/// `queue` and `other`, and with a new `buffer` of 1024 bytes.
fn program(functions: &str, steps: &[&str]) -> Host {
    let block = |step| {
        format!("{{\nclFinish(queue), clFinish(other);\nbuffer = BUFFER(1024);\n{step}\n}}\n")
    };
    let steps = String::from_iter(steps.iter().map(block));
    let helpers = include_str!("helpers.h");
    Host::new(&format!(
        "{helpers}static cl_mem buffer;\n{functions}
        int main(void) {{\nset_up();\nother = NEW_QUEUE(0);\n{steps}clFinish(other);\ntear_down();\n}}"
    ))
}

/// The findings of these checks, and all other errors. Checks that `sanitize` exits with `status`.
#[track_caller]
fn findings(host: &Host, status: i32) -> Vec<Value> {
    // A check inside kernels makes each launch wait, which must hide no mistake.
    let report = host.report("sanitize --checks api,barriers", status);
    let all = report["findings"].as_array().unwrap().iter();
    all.filter(|it| it["severity"] == "error" || IDS.iter().any(|id| it["id"] == *id))
        .cloned()
        .collect()
}

/// A finding: the marker of its line, its severity and id, a part of its message, and the marker of
/// another line that it names.
type Expected<'a> = (&'a str, &'a str, &'a str, Option<&'a str>);

/// Checks that there are exactly these findings.
#[track_caller]
fn assert_finds(host: &Host, status: i32, expected: &[Expected<'_>]) {
    let found = findings(host, status);
    let all = Value::from(found.clone());
    for &(marker, label, message, other) in expected {
        let finding = found.iter().find(|it| it["host"]["line"] == host.line_of(marker));
        let finding = finding.unwrap_or_else(|| panic!("nothing at {marker}: {all:#}"));
        let text = |field: &str| finding[field].as_str().unwrap();
        assert_eq!(format!("{}[{}]", text("severity"), text("id")), label, "{finding:#}");
        assert!(text("message").contains(message), "{finding:#}");
        let names = |marker| {
            let mut related = finding["related"].as_array().unwrap().iter();
            related.any(|it| it["host"]["line"] == host.line_of(marker))
        };
        assert!(other.is_none_or(names), "{finding:#}");
    }
    assert_eq!(found.len(), expected.len(), "{all:#}");
}
