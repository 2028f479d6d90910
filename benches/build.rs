//! Compiles the C side of the comparisons.

fn main() {
    let sources = ["src/launch.c", "src/pinned.c"];
    cc::Build::new().files(sources).warnings_into_errors(true).compile("peers");
    sources.iter().for_each(|source| println!("cargo::rerun-if-changed={source}"));
}
