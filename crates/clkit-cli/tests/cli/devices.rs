//! `clkit devices`, and what every command shares.

use clkit_testing::{POCL, RUSTICL, Vendors, assert_mentions};
use serde_json::Value;

use crate::*;

fn default_of(document: &Value) -> &Value {
    let defaults: Vec<_> = document["devices"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["default"] == true)
        .collect();
    assert_eq!(defaults.len(), 1, "{document:#}");
    defaults[0]
}

#[test]
fn each_device_has_a_line_and_the_best_is_marked() {
    let vendors = real_drivers().with_fake("busy", &["AVAILABLE=0"]);
    let (out, err) = text(&mut clkit(&vendors, "devices"), 0);
    assert_eq!((out.lines().count(), err.as_str()), (4, ""), "{out}");
    let line = |word| out.lines().find(|line| line.contains(word)).unwrap();
    assert_mentions(line("(default)"), &[POCL_NAME, "CPU"]);
    assert_mentions(line("busy"), &["GPU", "unavailable"]);
    assert!(!out.contains('\x1b'));
}

#[test]
fn flags_beat_variables() {
    let vendors = real_drivers();
    let platform = |arguments: &str, variable, value| {
        default_of(&json(clkit(&vendors, arguments).env(variable, value), 0))["platform"].clone()
    };
    assert_eq!(platform("devices", "CLKIT_DEVICE", ""), POCL_NAME);
    assert_eq!(platform("devices", "CLKIT_DRIVER", ""), POCL_NAME);
    assert_eq!(platform("devices", "CLKIT_DEVICE", "LLVMPIPE"), "rusticl");
    assert_eq!(platform("devices -d oclgrind", "CLKIT_DEVICE", "llvmpipe"), "Oclgrind");
    assert_eq!(platform("devices", "CLKIT_DRIVER", RUSTICL), "rusticl");
    assert_eq!(platform(&format!("--driver {POCL} devices"), "CLKIT_DRIVER", RUSTICL), POCL_NAME);
}

#[test]
fn each_listed_index_selects_its_device() {
    let vendors = real_drivers();
    for row in json(&mut clkit(&vendors, "devices"), 0)["devices"].as_array().unwrap() {
        let chosen = json(clkit(&vendors, "devices -d").arg(row["index"].as_str().unwrap()), 0);
        assert_eq!(default_of(&chosen)["name"], row["name"]);
    }
}

#[test]
fn no_match_lists_what_there_is() {
    let (out, err) = text(&mut clkit(&real_drivers(), "devices -d radeon"), 1);
    assert_eq!(out, "");
    assert_mentions(err, &["`radeon`", POCL_NAME, "llvmpipe", "`Clover` has no device", "help:"]);
}

#[test]
fn no_device_is_an_error_with_a_way_out() {
    let error = &json(&mut clkit(&Vendors::empty(), "devices"), 1)["error"];
    assert_mentions(&error["message"], &["no usable OpenCL device", "OCL_ICD_VENDORS"]);
    assert_mentions(&error["help"], &["clkit setup"]);
    assert_mentions(
        text(&mut clkit(&Vendors::empty(), "devices --driver /no/such.so"), 2).1,
        &["/no/such.so"],
    );
}

#[test]
fn wrong_flags_exit_with_2() {
    for arguments in [
        "verify -n 0",
        "verify -n many",
        "devices --timeout 0",
        "devices --timeout nan",
        "nonsense",
    ] {
        assert_mentions(text(&mut clkit(&Vendors::empty(), arguments), 2).1, &["error:"]);
        let document = json(&mut clkit(&Vendors::empty(), arguments), 2);
        assert_mentions(&document["error"]["message"], &[arguments.rsplit(' ').next().unwrap()]);
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(text(clkit(&real_drivers(), "devices").stdout(writer), 0).1, "");
}
