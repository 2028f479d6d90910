//! A mistake in an expression, and the error that points at it.

use clkit::Error;

use super::tokens::Token;
use crate::runtime::operands::Call;

/// How many characters an error shows before a mistake, and from its start on.
const SHOWN: usize = 60;

/// What is wrong, and what to do about it.
#[derive(Debug)]
pub(super) struct Problem {
    message: String,
    help: String,
}

/// A problem at a place in the text.
#[derive(Debug)]
pub(super) struct Mistake {
    problem: Problem,
    start: usize,
    len: usize,
}

impl Problem {
    pub(super) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }

    pub(super) fn at(self, token: &Token<'_>) -> Mistake {
        Mistake { problem: self, start: token.start, len: token.text.chars().count() }
    }
}

impl Mistake {
    pub(super) fn error(self, call: Call<'_>, text: &str) -> Error {
        let Self { problem: Problem { message, help }, start, len } = self;
        // Only ASCII can come before the first mistake, so `start` counts characters too.
        let indent = start.min(SHOWN);
        let shown = text.chars().skip(start - indent).take(indent + SHOWN);
        let line: String = shown.map(|it| if it.is_control() { ' ' } else { it }).collect();
        let marks = " ".repeat(indent) + &"^".repeat(len.clamp(1, SHOWN));
        let place = format!("at character {} of the expression", start + 1);
        call.usage_error(format!("{message}, {place}:\n    {line}\n    {marks}"), help)
    }
}
