//! `--sanitize`, and the flags that go with it.

use std::ffi::OsString;

use clap::ValueEnum;
use clap::builder::PossibleValuesParser;
use clkit_sanitizer::Check;
use serde::{Deserialize, Serialize};

/// The checks inside a kernel, by their names in `--checks`.
const CHECKS: [(&str, Check); 4] = [
    ("bounds", Check::Bounds),
    ("races", Check::Races),
    ("uninit", Check::Uninit),
    ("barriers", Check::Barriers),
];

/// `clkit sanitize` has this check too. The library always checks the calls that `run` makes.
const API: &str = "api";

/// Whether a launch is checked, and for what.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
pub(crate) struct SanitizeFlags {
    /// Find invalid accesses, data races, uninitialised values and wrong barriers
    #[arg(
        id = "sanitize",
        long = "sanitize",
        value_name = "WHERE",
        value_enum,
        ignore_case = true
    )]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "device")]
    pub(crate) sanitizer: Option<SanitizerKind>,
    /// What --sanitize checks, separated by commas [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(requires = "sanitize", value_parser = names())]
    checks: Vec<String>,
    /// Leave out the findings of --sanitize that this file lists, by id, kernel and place
    #[arg(long, value_name = "FILE", requires = "sanitize")]
    pub(crate) suppress: Option<OsString>,
}

/// What makes the checks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SanitizerKind {
    /// clkit's own checks, on the chosen device
    Device,
    /// The simulator Oclgrind
    Oclgrind,
}

impl SanitizeFlags {
    pub(crate) fn is_on(&self) -> bool {
        self.sanitizer.is_some()
    }

    pub(crate) fn is_simulated(&self) -> bool {
        self.sanitizer == Some(SanitizerKind::Oclgrind)
    }

    /// Whether `word` may be a value of `--sanitize` that was given with no `=`.
    pub(crate) fn may_have_lost(&self, word: &str) -> bool {
        self.is_on() && SanitizerKind::from_str(word, true).is_ok()
    }

    /// The checks to make inside the kernel.
    pub(crate) fn checks(&self) -> Vec<Check> {
        let is_named = |name| self.checks.iter().any(|given| given.eq_ignore_ascii_case(name));
        let wanted =
            CHECKS.into_iter().filter(|(name, _)| self.checks.is_empty() || is_named(name));
        wanted.map(|(_, check)| check).collect()
    }
}

/// The name that `--checks` has for `check`.
pub(crate) fn check_name(check: Check) -> &'static str {
    CHECKS.into_iter().find(|(_, it)| *it == check).map_or("", |(name, _)| name)
}

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new([API].into_iter().chain(CHECKS.map(|(name, _)| name)))
}
