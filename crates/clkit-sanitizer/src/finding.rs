//! What a launch has shown.

use clkit_host::message::Message;
use serde::{Deserialize, Serialize};

/// A kind of check inside kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Check {
    /// Accesses outside an object, through null or misaligned pointers, or against a buffer's flags.
    Bounds,
    /// Data races.
    Races,
    /// Reads of memory that nothing has written.
    Uninit,
    /// Barriers and async copies that only some of a work-group reach.
    Barriers,
}

/// The result of [`Sanitizer::launch`](crate::Sanitizer::launch).
#[derive(Debug)]
pub enum Outcome {
    /// The twin has run in place of the kernel.
    Ran {
        /// The mistakes, in the order of their lines.
        findings: Vec<Finding>,
        /// What was not checked.
        gaps: Vec<Gap>,
    },
    /// Nothing has run, for this reason. The caller must launch the kernel as it is.
    NotRun(Message),
}

/// A check that was dropped, or that did not cover the whole kernel.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gap {
    /// The check.
    pub check: Check,
    /// What was left out, and why.
    pub reason: Message,
}

/// One kind of mistake at one place, in one launch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// The kind, such as `out-of-bounds`. Scripts depend on it, so it never changes.
    pub id: String,
    /// What happened the first time, in the kernel's own names and numbers.
    pub message: Message,
    /// The fix.
    pub help: Message,
    /// How often it happened.
    pub count: u64,
    /// The access. A race has two, and the later one is first.
    pub accesses: Vec<Access>,
    /// The position of the kernel's argument that the memory came from.
    pub argument: Option<usize>,
}

/// What one work-item did at one place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Access {
    /// The kernel that was launched.
    pub kernel: String,
    /// The file.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The text of the line.
    pub source: String,
    /// The bytes of `source` that make the access.
    pub part: std::ops::Range<usize>,
    /// The global id. `None` for an async copy, which the whole work-group makes.
    pub work_item: Option<[u64; 3]>,
    /// What was done, such as "read" or "write".
    pub action: Message,
    /// The macros that the access is in, from the innermost: each name, file and line.
    pub macros: Vec<(String, String, usize)>,
}
