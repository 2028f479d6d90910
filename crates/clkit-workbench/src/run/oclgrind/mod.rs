//! Oclgrind, the simulator behind `--sanitize=oclgrind`.
//!
//! It reports invalid accesses, data races and uninitialised values.

mod log;
mod setup;
mod source_facts;
mod unset_variables;
mod verdict;
mod violations;

pub(super) use log::Log;
pub(super) use setup::{Checks, NAME, find};
pub(super) use source_facts::SourceFacts;
pub(super) use verdict::Verdict;
pub(super) use violations::{Access, Summary};
