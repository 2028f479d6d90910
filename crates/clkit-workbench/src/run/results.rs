//! What the child sends back after the kernel has run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::coverage::Coverage;
use super::outputs::PrintedMemory;
use super::violation::Violation;
use crate::launch::{Comparison, Overrun, ReplayVerdict};

/// The findings of the first launch, and the times of the later launches.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Results {
    pub(super) kernel: String,
    /// The time of each timed launch. There is at least one.
    pub(super) times: Vec<Duration>,
    pub(super) outputs: Vec<PrintedMemory>,
    pub(super) comparisons: Vec<Comparison>,
    pub(super) replay: Option<ReplayVerdict>,
    pub(super) overruns: Vec<Overrun>,
    pub(super) violations: Vec<Violation>,
    /// With `--sanitize`, what was checked.
    pub(super) coverage: Option<Coverage>,
    /// Whether it is still open if the kernel uses uninitialised values.
    pub(super) is_undecided: bool,
    /// The files that `--save` wrote.
    pub(super) saved: Vec<String>,
}

impl Results {
    /// After such an error, any buffer may be damaged, and the driver's own memory too. So nothing
    /// is saved, and the kernel is not launched again.
    pub(super) fn has_memory_error(&self) -> bool {
        !self.overruns.is_empty() || !self.violations.is_empty()
    }
}
