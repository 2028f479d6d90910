//! Reads the reports in Oclgrind's log.

use std::collections::BTreeSet;

use clkit_host::message;
use clkit_host::message::Message;
use clkit_host::printable::printable;
use clkit_sanitizer::Check;
use serde::{Deserialize, Serialize};

/// Words in Oclgrind's reports, with the id and the check of such a report. The first match counts.
const KINDS: [(&str, &str, Check); 11] = [
    ("uninitialized", "uninitialized-read", Check::Uninit),
    ("data race", "data-race", Check::Races),
    ("divergence", "barrier-divergence", Check::Barriers),
    ("without waiting for events", "unfinished-copy", Check::Barriers),
    ("not aligned", "misaligned-access", Check::Bounds),
    ("unaligned", "misaligned-access", Check::Bounds),
    ("read-only", "forbidden-access", Check::Bounds),
    ("write-only", "forbidden-access", Check::Bounds),
    ("invalid read", "out-of-bounds", Check::Bounds),
    ("invalid write", "out-of-bounds", Check::Bounds),
    ("exceeds static array size", "out-of-bounds", Check::Bounds),
];

fn id_of(report: &str) -> &'static str {
    let report = report.to_lowercase();
    let kind = KINDS.iter().find(|(words, ..)| report.contains(words));
    kind.map_or("simulator-report", |(_, id, _)| id)
}

/// One kind of error at one place in the source, in the form that `violations[]` has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// The kind, with the ids of clkit's own checks.
    pub(crate) id: String,
    /// Oclgrind's description, without the address.
    pub(crate) message: String,
    /// The accesses of the first occurrence. A data race has two.
    pub(crate) accesses: Vec<Access>,
    /// The number of occurrences.
    pub(crate) count: u64,
    /// What the source shows about the error.
    pub(crate) cause: Option<Message>,
    /// The fix. Oclgrind gives none.
    pub(crate) help: Option<Message>,
}

/// One work-item's access to memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Access {
    pub(crate) file: Option<String>,
    pub(crate) line: Option<usize>,
    /// Oclgrind's reports have none.
    pub(crate) column: Option<usize>,
    /// The text of that line.
    pub(crate) source: Option<String>,
    /// The work-item's global id, such as `(4,0,0)`.
    pub(crate) work_item: Option<String>,
}

impl Access {
    /// The file and the line.
    pub(crate) fn place(&self) -> Message {
        match self.file.as_ref().zip(self.line) {
            Some((file, line)) => Message::verbatim(format!("{file}:{line}")),
            None => message!("an unknown line"),
        }
    }
}

impl Summary {
    /// The check that this error belongs to. Any check reports an error with none.
    pub(crate) fn check(&self) -> Option<Check> {
        KINDS.iter().find(|(_, id, _)| *id == self.id).map(|&(.., check)| check)
    }

    fn is_same_error_as(&self, other: &Self) -> bool {
        self.message == other.message && self.places() == other.places()
    }

    fn places(&self) -> BTreeSet<(Option<&str>, Option<usize>)> {
        self.accesses.iter().map(|access| (access.file.as_deref(), access.line)).collect()
    }
}

/// One report in the log.
pub(super) struct Report {
    pub(super) violation: Summary,
    /// The instruction that was simulated, in LLVM's notation.
    pub(super) instruction: String,
    /// Whether the simulation stopped here.
    pub(super) is_fatal: bool,
}

/// Adds `report` to the list, or counts it if the list has the same error.
pub(super) fn add_once(violations: &mut Vec<Summary>, report: Summary) {
    match violations.iter_mut().find(|known| known.is_same_error_as(&report)) {
        Some(known) => known.count += 1,
        None => violations.push(report),
    }
}

/// A report starts with a line that is not indented. The indented lines below it give the accesses.
pub(super) fn parse_reports(log: &str) -> Vec<Report> {
    let mut reports: Vec<Report> = Vec::new();
    let mut lines =
        log.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("Oclgrind:"));
    while let Some(line) = lines.next() {
        if !line.starts_with(char::is_whitespace) {
            // The first line of a fatal error gives only a place in Oclgrind's own source.
            let is_fatal = line.starts_with("OCLGRIND FATAL ERROR");
            let line = if is_fatal { lines.next().unwrap_or(line) } else { line };
            let message = line.split(" address 0x").next().unwrap_or(line).replace(" at ", " in ");
            let violation = Summary {
                id: id_of(&message).to_owned(),
                message: printable(&message),
                accesses: Vec::new(),
                count: 1,
                cause: None,
                help: None,
            };
            reports.push(Report { violation, instruction: String::new(), is_fatal });
            continue;
        }
        let Some(Report { violation: Summary { accesses, .. }, instruction, .. }) =
            reports.last_mut()
        else {
            continue;
        };
        // This matches "Entity:", and in a data race also "First entity:" and "Second entity:".
        if let Some((_, entity)) = line.split_once("ntity:") {
            let id = entity.split_whitespace().find_map(|word| word.strip_prefix("Global"));
            accesses.push(Access { work_item: id.map(str::to_owned), ..Access::default() });
        } else if let Some((number, file)) =
            line.trim().strip_prefix("At line ").and_then(|place| place.split_once(" of "))
        {
            let access = accesses.pop_if(|access| access.line.is_none()).unwrap_or_default();
            accesses.push(Access {
                file: Some(printable(file.trim_end_matches(':'))),
                line: number.split(' ').next().and_then(|number| number.parse().ok()),
                source: lines.next().map(|source| printable(source.trim())),
                ..access
            });
        } else if line.starts_with("\t  ") {
            line.trim().clone_into(instruction);
        }
    }
    reports
}
