//! The kinds of check that the user can ask for.

use serde::Serialize;

/// A value of `--checks`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Check {
    /// The host's calls
    Api,
    /// Accesses out of bounds in kernels
    Bounds,
    /// Data races in kernels
    Races,
    /// Reads of uninitialised memory in kernels
    Uninit,
    /// Barriers that only some work-items reach
    Barriers,
}

impl Check {
    /// The sanitizer's check, unless this one is of the host's calls.
    pub(super) fn in_kernels(self) -> Option<clkit_sanitizer::Check> {
        use clkit_sanitizer::Check::*;
        match self {
            Self::Api => None,
            Self::Bounds => Some(Bounds),
            Self::Races => Some(Races),
            Self::Uninit => Some(Uninit),
            Self::Barriers => Some(Barriers),
        }
    }
}
