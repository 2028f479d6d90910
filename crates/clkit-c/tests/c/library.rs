//! The library, built as an example for the tests.

#[cfg(all(target_os = "linux", not(test)))]
#[path = "../../src/lib.rs"]
mod library;
