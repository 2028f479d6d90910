//! Why a text could not be read.

use std::fmt;

use crate::Excerpt;

/// Something that this crate cannot handle. It shows no mistake in the user's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What went wrong.
    pub problem: Problem,
    /// Where it went wrong, if that is in a file.
    pub place: Option<Box<Excerpt>>,
}

/// The kinds of [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// The grammar needs something else here.
    Expected {
        /// Such as "`;`" or "a type".
        wanted: &'static str,
        /// The token that is there.
        found: String,
    },
    /// A feature that this crate does not have, such as "C++" or "blocks".
    Unsupported(&'static str),
    /// The text is beyond a limit.
    Limit {
        /// What is counted, such as "levels of nesting".
        of: &'static str,
        /// The largest allowed number.
        most: usize,
    },
    /// The driver did not give the values of its macros.
    DeviceMacros(String),
    /// The file with this name is included, but cannot be found or read.
    Include(String),
    /// The text reaches an `#error` with these words.
    ErrorDirective(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}:{}: ", place.file, place.line)?;
        }
        match &self.problem {
            Problem::Expected { wanted, found } => write!(f, "expected {wanted}, found `{found}`"),
            Problem::Unsupported(feature) => write!(f, "clkit cannot read {feature}"),
            Problem::Limit { of, most } => write!(f, "more than {most} {of}"),
            Problem::DeviceMacros(why) => write!(f, "the driver's macros are not known: {why}"),
            Problem::Include(name) => write!(f, "cannot read the included file `{name}`"),
            Problem::ErrorDirective(words) => write!(f, "#error {words}"),
        }
    }
}

impl std::error::Error for Error {}
