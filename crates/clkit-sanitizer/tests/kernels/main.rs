//! Runs twins on the real drivers.

mod annotated;
mod harness;
