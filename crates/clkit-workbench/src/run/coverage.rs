//! What `--sanitize` has checked, and what it has left out.

use std::fmt;

use clkit_host::message::joined;
use clkit_host::output::{GOOD, WARNING, styled};
use clkit_host::printable::printable_lines;
use clkit_host::{counted, message, say};
use clkit_sanitizer::{Check, Gap};
use serde::{Deserialize, Serialize};

use crate::launch::{SanitizerKind, check_name};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Coverage {
    pub(super) sanitizer: SanitizerKind,
    pub(super) checks: Vec<Check>,
    /// The checks that were dropped, or that did not cover the whole kernel.
    pub(super) gaps: Vec<Gap>,
    /// The number of violations that `--suppress` has left out.
    pub(super) suppressed: usize,
    /// The line of each rule of `--suppress` that matched nothing.
    pub(super) unused_suppressions: Vec<usize>,
}

impl Coverage {
    /// `is_clean` says that the checks found no error, and left no doubt.
    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, is_clean: bool) -> fmt::Result {
        for Gap { check, reason } in &self.gaps {
            let (label, check) = (styled(WARNING, message!("not checked")), check_name(*check));
            let reason = reason.clone().map_verbatim(&printable_lines);
            say!(f, "{label} ({check}): {reason}", label, check, reason)?;
        }
        if self.suppressed > 0 {
            let note = counted!(
                self.suppressed,
                "{count} finding was suppressed.",
                "{count} findings were suppressed."
            );
            writeln!(f, "{}", note.localized())?;
        }
        for line in &self.unused_suppressions {
            say!(f, "The suppression on line {line} matched no finding.", line)?;
        }
        if self.checks.is_empty() {
            say!(f, "The kernel's code was not checked, because --checks names only `api`.")?;
        } else if is_clean {
            let ok = styled(GOOD, message!("ok"));
            let checks = joined(self.checks.iter().map(|&check| check_name(check)));
            say!(f, "{ok} no error was found by the checks: {checks}", ok, checks)?;
        }
        Ok(())
    }
}
