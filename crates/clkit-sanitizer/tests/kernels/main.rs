//! Runs twins on the real drivers.

mod annotated;
mod differential;
mod gaps;
mod generated;
mod harness;
mod help;
mod launches;
