//! `sanitize`: how the checks inside kernels reach a program, and its report.

mod behaviour;
mod programs;
mod report;
mod unchecked;
mod written;

use serde_json::Value;

use super::Host;
use crate::{column, text};

/// A program with `helpers.h` and these functions, which does `body`.
fn program(functions: &str, body: &str) -> Host {
    let helpers = include_str!("helpers.h");
    Host::new(&format!(
        "{helpers}{functions}\nint main(void) {{\nset_up();\n{body}\ntear_down();\n}}"
    ))
}

/// The report's errors.
fn errors(report: &Value) -> Vec<&Value> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|finding| finding["severity"] == "error").collect()
}

/// Runs the program with these flags. Returns what it prints, and the report.
#[track_caller]
fn run(host: &Host, flags: &str, status: i32) -> (String, Value) {
    let (out, _) = text(&mut host.under(&format!("sanitize {flags} --report report.json")), status);
    (out, serde_json::from_slice(&std::fs::read(host.path("report.json")).unwrap()).unwrap())
}

/// Checks that this many launches were checked, and that the others have reasons with these parts.
#[track_caller]
fn assert_coverage(report: &Value, checked: u64, reasons: &[&str]) {
    let found = column(&report["unchecked"], "reason");
    let has = |(found, part): (&&Value, &&str)| found.as_str().unwrap().contains(part);
    assert!(found.len() == reasons.len() && found.iter().zip(reasons).all(has), "{found:#?}");
    assert_eq!(report["checked_launches"], checked);
}
