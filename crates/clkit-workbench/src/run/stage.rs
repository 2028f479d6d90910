//! What the child is doing, and how long that may take.

use std::time::Duration;

use clkit_host::isolate::{checkpoint, checkpoint_allowing};
use clkit_host::output::Failure;
use serde::{Deserialize, Serialize};

/// The time limit for one launch, unless the user sets `--timeout`.
const LAUNCH_LIMIT: Duration = Duration::from_secs(30);
/// The time limit for every other stage. `--timeout` can only make it longer.
pub(super) const OTHER_LIMIT: Duration = Duration::from_secs(600);

/// What the parent learns even if the child then fails or dies.
#[derive(Serialize, Deserialize)]
pub(super) enum Progress {
    Entered(Stage),
    Warning(Failure),
    /// The checks gave up before they had found an error. The failure that follows says why.
    ChecksFailed,
}

/// Does `work`, and sends the warnings that it adds to the parent.
pub(super) fn with_warnings<T>(work: impl FnOnce(&mut Vec<Failure>) -> T) -> T {
    let mut warnings = Vec::new();
    let result = work(&mut warnings);
    warnings.into_iter().for_each(|warning| checkpoint(&Progress::Warning(warning)));
    result
}

/// A part of the child's work. If the child dies, its last stage tells the parent whom to blame.
#[derive(Serialize, Deserialize)]
pub(super) enum Stage {
    Compiling,
    CompiledWithWarnings,
    MovingData,
    /// Building the kernel with clkit's checks, or reading what they found.
    Checking,
    Launching {
        kernel: String,
    },
}

impl Stage {
    /// Tells the parent that this stage starts. `timeout` is the user's `--timeout`.
    pub(super) fn enter(self, timeout: Option<Duration>) {
        let limit = match self {
            Self::Launching { .. } => timeout.unwrap_or(LAUNCH_LIMIT),
            _ => timeout.unwrap_or_default().max(OTHER_LIMIT),
        };
        checkpoint_allowing(&Progress::Entered(self), limit);
    }
}
