//! `clkit setup`, with a stand-in for the package manager so that the system is left alone.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use clkit_testing::{CLOVER, POCL, Vendors, assert_mentions};

use crate::*;

const INSTALL: &str = "install -y --no-install-recommends ocl-icd-libopencl1 pocl-opencl-icd";

/// A machine with no usable driver, whose `apt-get install` runs a given shell command.
struct Bare(Vendors);

impl Bare {
    fn new(on_install: &str) -> Self {
        let vendors = Vendors::empty().with("clover", CLOVER);
        let apt = format!(
            "cd \"$OCL_ICD_VENDORS\"; echo \"$*\" | tee -a log; [ $1 = update ] || {on_install}"
        );
        for (name, body) in [("apt-get", apt.as_str()), ("sudo", "exec \"$@\"")] {
            let path = vendors.path().join(name);
            std::fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
            std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
        }
        Self(vendors)
    }

    fn working() -> Self {
        Self::new(&format!("echo {POCL} > pocl.icd"))
    }

    fn search_path(&self) -> String {
        format!("{}:{}", self.0.path().display(), std::env::var("PATH").unwrap())
    }

    fn clkit(&self, arguments: &str) -> Command {
        let mut command = clkit(&self.0, arguments);
        command.env("PATH", self.search_path());
        command
    }

    fn apt_calls(&self) -> Vec<String> {
        let log = std::fs::read_to_string(self.0.path().join("log")).unwrap_or_default();
        log.lines().map(str::to_owned).collect()
    }
}

#[test]
fn yes_installs_then_verifies_and_a_second_run_only_verifies() {
    let machine = Bare::working();
    let first = json(&mut machine.clkit("setup --yes"), 0);
    assert_eq!(column(&first["steps"], "id"), ["install", "verify"]);
    assert_eq!(column(&first["steps"], "status"), ["done", "done"]);
    assert_eq!(column(&first["results"], "elements"), [1_048_576]);
    assert_mentions(
        text(&mut machine.clkit("setup"), 0).0,
        &["1,048,576 floats, every one correct"],
    );
    assert_eq!(machine.apt_calls(), ["update", INSTALL]);
}

#[test]
fn without_consent_it_only_prints_the_plan() {
    let machine = Bare::working();
    let (plan, error) = text(&mut machine.clkit("setup"), 1);
    assert_mentions(plan, &[&format!("apt-get {INSTALL}")]);
    assert_mentions(error, &["--yes"]);
    assert_eq!(
        column(&json(&mut machine.clkit("setup"), 1)["steps"], "status"),
        ["planned", "planned"]
    );
    assert_mentions(text(&mut machine.clkit("setup --dry-run --yes"), 0).0, &[INSTALL]);
    assert_eq!(machine.apt_calls(), [""; 0]);
}

#[test]
fn on_a_terminal_it_asks() {
    for (typed, status, calls) in [("\n", 1, 0), ("n\n", 1, 0), ("Y\n", 0, 2)] {
        let machine = Bare::working();
        // `script` gives the command a terminal.
        let mut terminal = Command::new("script")
            .args(["-qec", "\"$CLKIT\" setup -d ''", "/dev/null"])
            .env("CLKIT", env!("CARGO_BIN_EXE_clkit"))
            .env("OCL_ICD_VENDORS", machine.0.path())
            .env("CLKIT_CACHE_DIR", machine.0.path().join("cache"))
            .env("PATH", machine.search_path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        terminal.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
        let output = terminal.wait_with_output().unwrap();
        assert_mentions(String::from_utf8_lossy(&output.stdout), &[INSTALL, "Go ahead?"]);
        assert_eq!(
            (output.status.code(), machine.apt_calls().len()),
            (Some(status), calls),
            "{typed:?}"
        );
    }
}

#[test]
fn an_install_that_fails_or_does_not_help_is_reported() {
    let failed = json(&mut Bare::new("exit 100").clkit("setup --yes"), 1);
    assert_eq!(column(&failed["steps"], "status"), ["failed", "planned"]);
    assert_mentions(&failed["error"]["message"], &[INSTALL, "100"]);

    let useless = json(&mut Bare::new("true").clkit("setup --yes"), 1);
    assert_eq!(column(&useless["steps"], "status"), ["done", "failed"]);
    assert_mentions(&useless["error"]["message"], &["OCL_ICD_VENDORS"]);
}

#[test]
fn a_wrong_choice_installs_nothing() {
    let machine = Bare(Bare::working().0.with("pocl", POCL));
    assert_mentions(text(&mut machine.clkit("setup --yes -d radeon"), 1).1, &["`radeon`"]);
    assert_mentions(
        text(&mut machine.clkit("setup --yes --driver /no/such.so"), 2).1,
        &["/no/such.so"],
    );
    assert_eq!(machine.apt_calls(), [""; 0]);
}

#[test]
fn with_no_package_manager_it_says_what_to_install() {
    let (_, err) = text(clkit(&Vendors::empty(), "setup --yes").env("PATH", ""), 1);
    assert_mentions(err, &["no apt-get", "PoCL"]);
}
