//! Analyses of the paths through a function. The lints and the sanitizer share them.
//!
//! Each has two answers. What *may* happen is complete, so the sanitizer can leave out all other
//! checks. What *surely* happens is safe to warn of.

mod access;
mod divergence;
mod graph;
mod ids;
mod live;
mod spread;
#[cfg(test)]
mod tests;
mod unset;
mod values;

pub use divergence::{Divergence, divergences, is_synchronizing};
pub(crate) use live::live_expressions;
pub use unset::{UnsetRead, maybe_unset, unset_reads};
pub(crate) use values::Values;
