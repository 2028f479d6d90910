//! An error that `--sanitize` has found in the kernel.

use std::fmt;

use clkit_host::printable::{printable, printable_lines};
use clkit_sanitizer::{Finding, Subject};
use serde::{Deserialize, Serialize, Serializer};

use super::oclgrind::{Access, Summary};

/// One kind of error at one place in the source.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Violation {
    /// From clkit's own checks.
    OnDevice(Finding),
    /// From Oclgrind.
    Simulated(Summary),
}

impl Violation {
    /// What a rule of `--suppress` can name.
    pub(super) fn subject(&self, kernel: &str) -> Subject {
        match self {
            Self::OnDevice(finding) => finding.subject(),
            Self::Simulated(Summary { id, accesses, .. }) => Subject {
                id: id.clone(),
                kernel: Some(kernel.to_owned()),
                places: accesses
                    .iter()
                    .filter_map(|it| Some((it.file.clone()?, it.line)))
                    .collect(),
            },
        }
    }

    /// Both kinds have the same form in JSON.
    fn summary(&self) -> Summary {
        let Finding { id, message, help, count, accesses, .. } = match self {
            Self::OnDevice(finding) => finding,
            Self::Simulated(summary) => return summary.clone(),
        };
        let accesses = accesses.iter().map(|access| Access {
            file: Some(printable(&access.file)),
            line: Some(access.line),
            column: Some(access.column()),
            source: Some(printable(access.source.trim())),
            work_item: access.work_item.map(|[x, y, z]| format!("({x},{y},{z})")),
        });
        Summary {
            id: id.clone(),
            message: printable_lines(&message.english()),
            accesses: accesses.collect(),
            count: *count,
            cause: None,
            help: Some(help.clone()),
        }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OnDevice(finding) => writeln!(f, "{}", finding.text(&[])),
            Self::Simulated(summary) => summary.fmt(f),
        }
    }
}

/// Serialises the violations for the user.
pub(super) fn serialize_summaries<S: Serializer>(
    violations: &[Violation],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(violations.iter().map(Violation::summary))
}
