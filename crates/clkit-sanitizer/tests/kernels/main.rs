//! Runs twins on the real drivers.

mod annotated;
mod gaps;
mod harness;
mod launches;
