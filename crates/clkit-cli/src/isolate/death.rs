//! How a child died, in words.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use crate::output::{Failure, indented};

/// A child that gave no answer.
#[derive(Debug)]
pub struct Death {
    pub(super) cause: Cause,
    /// The end of what it printed.
    pub(super) last_words: String,
}

#[derive(Debug)]
pub(super) enum Cause {
    NotStarted(io::Error),
    Ended(ExitStatus),
    Hung(Duration),
}

impl Death {
    /// "`who` crashed while `doing`", and what it printed.
    pub fn blame(&self, who: &str, doing: &str) -> Failure {
        const REPAIR: &str = "update or reinstall that driver";
        let (what, help) = match &self.cause {
            Cause::NotStarted(error) => {
                let message = format!("clkit could not start a process for {doing}: {error}");
                return Failure::new(message, "check that its own program file is still in place");
            }
            Cause::Ended(status) => (ending(*status), REPAIR.to_owned()),
            Cause::Hung(limit) => (
                format!("did not answer within {} s", limit.as_secs_f64()),
                format!("if it is only slow, allow more with --timeout; otherwise {REPAIR}"),
            ),
        };
        let printable = self.last_words.replace(|c: char| c.is_control() && c != '\n', " ");
        let lines = indented(printable.lines().filter(|line| !line.trim().is_empty()));
        let printed = if lines.is_empty() { "" } else { ", after printing:" };
        Failure::new(format!("{who} {what} while {doing}{printed}{lines}"), help)
    }
}

fn ending(status: ExitStatus) -> String {
    match status.code() {
        // Windows gives a crash as an exception code.
        Some(code) if cfg!(windows) && code < 0 => format!("crashed (exception {code:#X})"),
        Some(code) => format!("ended the process (exit status {code})"),
        None => format!("crashed with {}", status.to_string().replace("signal: ", "signal ")),
    }
}
