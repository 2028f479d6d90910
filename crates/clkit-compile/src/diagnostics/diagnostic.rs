//! One error, warning or note.

use clkit_host::counted;
use clkit_host::message::Message;
use clkit_host::printable::printable_source;
use clkit_lang::Excerpt;
use serde::{Deserialize, Serialize};

use super::printable::{printable_message, printable_text};

/// Like a [`clkit::Diagnostic`], but serialisable and with no control characters.
#[derive(Debug, Serialize, Deserialize)]
pub struct Diagnostic {
    /// `None` if this is not from the build log, and the caller has not named the file.
    pub(crate) file: Option<String>,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
    pub(crate) severity: Severity,
    /// The id of a lint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<String>,
    pub(crate) message: Message,
    pub(crate) source_line: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) help: Option<Message>,
    /// How many later errors have the same cause, and are left out.
    #[serde(default)]
    pub(crate) repeats: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
    Note,
}

impl Diagnostic {
    /// A diagnostic of clkit's own, which has no place in the source.
    pub(crate) fn new(severity: Severity, message: Message) -> Self {
        Self {
            file: None,
            line: None,
            column: None,
            severity,
            id: None,
            message: printable_message(message),
            source_line: None,
            help: None,
            repeats: 0,
        }
    }

    /// A diagnostic of clkit's own about a part of a line.
    pub(crate) fn at(
        severity: Severity,
        message: Message,
        Excerpt { file, line, text, part }: Excerpt,
        long_lines: &mut usize,
    ) -> Self {
        let column = text.get(..part.start).map(|before| before.chars().count() + 1);
        let file = Some(printable_source(&file));
        Self { file, line: Some(line), column, ..Self::new(severity, message) }
            .quoting(Some(&text), long_lines)
    }

    /// `long_lines` counts the bytes of the long source lines that the build has quoted so far.
    pub(super) fn from_log(found: &clkit::Diagnostic, long_lines: &mut usize) -> Self {
        let severity = match found.severity() {
            clkit::Severity::Error => Severity::Error,
            clkit::Severity::Warning => Severity::Warning,
            _ => Severity::Note,
        };
        Self::of_compiler(severity, found.message(), found.file(), (found.line(), found.column()))
            .quoting(found.source_line(), long_lines)
    }

    /// Like [`Self::from_log`], for a build that did not go through the library.
    pub(super) fn from_parsed(found: &clkit_source::Diagnostic, long_lines: &mut usize) -> Self {
        let severity = match found.severity {
            clkit_source::Severity::Error => Severity::Error,
            clkit_source::Severity::Warning => Severity::Warning,
            clkit_source::Severity::Note => Severity::Note,
        };
        Self::of_compiler(severity, &found.message, &found.file, (found.line, found.column))
            .quoting(found.source_line.as_deref(), long_lines)
    }

    fn of_compiler(
        severity: Severity,
        message: &str,
        file: &str,
        (line, column): (Option<usize>, Option<usize>),
    ) -> Self {
        let file = Some(printable_source(file));
        Self { file, line, column, ..Self::new(severity, printable_text(message)) }
    }

    fn quoting(self, line: Option<&str>, long_lines: &mut usize) -> Self {
        let line = line.filter(|line| may_quote(line, long_lines));
        Self { source_line: line.map(printable_source), ..self }
    }

    pub(super) fn note_on_repeats(&self) -> Option<Message> {
        (self.repeats > 0).then(|| {
            counted!(
                self.repeats,
                "{count} more error has the same cause",
                "{count} more errors have the same cause"
            )
        })
    }

    pub(super) fn after_place(&self) -> Message {
        let place =
            self.file.as_ref().zip(self.line).map(|(file, line)| format!("{file}:{line}: "));
        Message::verbatim(place.unwrap_or_default()) + self.message.clone()
    }

    pub(crate) fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }
}

/// A table on one line can have thousands of warnings, and a copy of the line for each would need
/// gigabytes. So long lines are quoted only until they add up to a limit.
fn may_quote(line: &str, long_lines: &mut usize) -> bool {
    const LONG_LINE: usize = 500;
    const LIMIT: usize = 1 << 20;
    let has_room = *long_lines < LIMIT;
    if line.len() > LONG_LINE && has_room {
        *long_lines += line.len();
    }
    line.len() <= LONG_LINE || has_room
}
