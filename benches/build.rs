//! Compiles the C side of the comparisons.

fn main() {
    cc::Build::new().file("src/launch.c").warnings_into_errors(true).compile("launch");
    println!("cargo::rerun-if-changed=src/launch.c");
}
