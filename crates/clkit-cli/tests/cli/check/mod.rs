//! `clkit check`.

mod errors;
mod faults;
mod hints;
mod kernels;
mod lints;

use crate::machine::Machine;
use crate::*;

const GOOD: &str = "kernel void clear(global int *out) { *out = 0; }\n";
const BAD: &str = "kernel void k(global int *out) {\n    *out = absent;\n}\n";

/// A folder with `good.cl` and `bad.cl`, and the three real drivers.
fn sample_machine() -> Machine {
    with_samples(Machine::with(real_drivers()))
}

fn with_samples(machine: Machine) -> Machine {
    machine.write("good.cl", GOOD);
    machine.write("bad.cl", BAD);
    machine
}

/// `file:line:column severity` of each diagnostic.
fn places(document: &Value) -> Vec<String> {
    let place = |it: &Value| {
        let [file, severity] = ["file", "severity"].map(|field| it[field].as_str().unwrap());
        format!("{file}:{}:{} {severity}", it["line"], it["column"])
    };
    document["diagnostics"].as_array().unwrap().iter().map(place).collect()
}
