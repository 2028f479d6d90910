//! What the command has asked for.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use crate::format::variables;

/// What is done with calls, besides recording them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Time,
    Check,
    /// No call is checked. A check would change the program's course, and no finding would say so.
    RecordOnly,
}

pub(crate) struct Plan {
    /// The folder for the records.
    pub(crate) records: PathBuf,
    pub(crate) mode: Mode,
    /// Whether the command is asked about each launch.
    pub(crate) checks_kernels: bool,
    /// The value of [`variables::DEVICE`].
    pub(crate) device: Option<String>,
    /// The kernel's name and the number of the launch to capture.
    pub(crate) capture: Option<(String, u64)>,
    /// The value of [`variables::DRIVER`].
    pub(crate) driver: Option<OsString>,
}

impl Plan {
    /// Whether the names and types of kernels' parameters are needed. Getting them changes the
    /// build options, so a driver's cache misses, and a trace would show builds that are too slow.
    pub(crate) fn describes_parameters(&self) -> bool {
        self.mode != Mode::Time || self.capture.is_some()
    }
}

/// `None` in a process that the command did not start.
pub(crate) static PLAN: LazyLock<Option<Plan>> = LazyLock::new(|| {
    Some(Plan {
        records: env::var_os(variables::RECORDS)?.into(),
        mode: match env::var_os(variables::SANITIZE) {
            None => Mode::Time,
            Some(checks) if checks == variables::CHECK_CALLS => Mode::Check,
            Some(_) => Mode::RecordOnly,
        },
        checks_kernels: env::var_os(variables::KERNELS).is_some(),
        device: env::var(variables::DEVICE).ok(),
        capture: env::var(variables::CAPTURE).ok().and_then(|wanted| {
            let (number, kernel) = wanted.split_once(':')?;
            Some((kernel.to_owned(), number.parse().ok()?))
        }),
        driver: env::var_os(variables::DRIVER),
    })
});
