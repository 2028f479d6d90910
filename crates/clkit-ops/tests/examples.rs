//! The examples, each of which checks its own result.

use std::process::Command;

use clkit_testing::assert_mentions;

fn assert_prints(example: &str, text: &str) {
    // Cargo builds the examples with the tests, in a sibling folder.
    let program = std::env::current_exe().unwrap().with_file_name("../examples").join(example);
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_mentions(String::from_utf8_lossy(&output.stdout), &[text]);
}

#[test]
fn conjugate_gradient() {
    assert_prints("conjugate_gradient", "solved 500 equations");
}

#[test]
fn neural_network() {
    assert_prints("neural_network", "the classes of 32 samples");
}
