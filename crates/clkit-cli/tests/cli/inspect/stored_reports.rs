//! Scripts depend on the JSON reports. So each field of a released report stays, with its type.

use std::mem::discriminant;

use serde_json::Value;

use super::Host;

/// The samples are reports about a program like this one.
const PROGRAM: &str = "static float x[1000];
    cl_mem buffer = BUFFER(sizeof x);
    cl_kernel scale = scale_of(buffer, 2);
    for (int i = 0; i < 3; i++) WRITE(buffer, sizeof x, x);
    LAUNCH(scale, 1000);
    READ(buffer, 2 * sizeof x, x);
    // This launch is not checked.
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueTask(queue, scale, 1, &gate, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);";

/// Whether `now` has all that `stored` has. Each stored row must be like some row of today's list.
fn covers(now: &Value, stored: &Value) -> bool {
    match (now, stored) {
        (Value::Object(now), Value::Object(stored)) => {
            stored.iter().all(|(name, it)| now.get(name).is_some_and(|now| covers(now, it)))
        }
        (Value::Array(now), Value::Array(stored)) => {
            stored.iter().all(|row| now.iter().any(|now| covers(now, row)))
        }
        _ => stored.is_null() || discriminant(now) == discriminant(stored),
    }
}

#[test]
fn version_1_keeps_its_fields() {
    let host = Host::doing(PROGRAM);
    for (command, status, sample) in [
        ("trace", 0, include_str!("../../stored/trace-1.json")),
        ("sanitize", 1, include_str!("../../stored/sanitize-1.json")),
    ] {
        let (now, stored) = (host.report(command, status), serde_json::from_str::<Value>(sample));
        for (name, field) in stored.unwrap().as_object().unwrap() {
            assert!(now.get(name).is_some_and(|now| covers(now, field)), "{name} in {now:#}");
        }
    }
}
