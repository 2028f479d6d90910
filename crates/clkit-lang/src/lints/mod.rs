//! Finds code that compiles, but is wrong or slow.
//!
//! A false alarm costs more than a miss, so each rule reports only what the source shows.

mod alignment;
mod doubles;
mod indices;
mod layout;
mod live;
mod powers;
mod silence;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use self::layout::{Difference, Layout, Member};
use crate::flow::{divergences, unset_reads};
use crate::tree::{FunctionId, Unit};
use crate::{Error, Span};

/// One finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Lint {
    /// The code that it is about.
    pub span: Span,
    /// What is wrong there.
    pub kind: LintKind,
}

/// The kinds of [`Lint`].
#[derive(Clone, Debug, PartialEq)]
pub enum LintKind {
    /// A read of a variable that has no value yet.
    UninitializedVariable {
        /// The variable's name.
        name: Rc<str>,
    },
    /// A constant index outside an array or a vector.
    IndexOutOfRange {
        /// The index.
        index: i128,
        /// The number of elements.
        length: u64,
    },
    /// A synchronizing call that only some work-items reach.
    DivergentBarrier {
        /// The condition that depends on the work-item.
        condition: Span,
    },
    /// A pointer cast to a type that needs more alignment than the address has.
    MisalignedCast {
        /// The type that the new pointer points to.
        target: String,
        /// The alignment of that type, in bytes.
        needed: u64,
        /// The alignment that the address is sure to have.
        known: u64,
    },
    /// A `double` constant in arithmetic that has no other reason to be `double`.
    DoubleLiteral {
        /// The constant, as it is spelled.
        literal: Rc<str>,
        /// The same constant as a `float`.
        replacement: String,
    },
    /// A call of `pow` with a power that a few cheap operations give.
    ConstantPower {
        /// Those operations, on a base `x`.
        replacement: &'static str,
    },
    /// A kernel's parameter has a struct that a host is likely to lay out differently.
    StructLayout(Layout),
}

/// The id of each kind of lint.
pub const IDS: [&str; 7] = [
    "uninitialized-variable",
    "index-out-of-range",
    "divergent-barrier",
    "misaligned-cast",
    "double-literal",
    "constant-power",
    "struct-layout",
];

impl LintKind {
    /// One of [`IDS`].
    pub fn id(&self) -> &'static str {
        IDS[match self {
            Self::UninitializedVariable { .. } => 0,
            Self::IndexOutOfRange { .. } => 1,
            Self::DivergentBarrier { .. } => 2,
            Self::MisalignedCast { .. } => 3,
            Self::DoubleLiteral { .. } => 4,
            Self::ConstantPower { .. } => 5,
            Self::StructLayout(_) => 6,
        }]
    }
}

/// What the lints found in a unit.
#[derive(Debug, Default)]
pub struct Lints {
    /// The findings, in the order of the source. Those that a comment silences are here too.
    pub found: Vec<Lint>,
    /// The name of each function that could not be read, and why.
    pub unread: Vec<(Rc<str>, Error)>,
}

/// Runs all lints on the kernels and the functions that they call. With no kernel, it runs them on
/// all functions.
pub fn find(unit: &Unit) -> Lints {
    let Lints { mut found, mut unread } = Lints::default();
    for (id, code) in live::functions(unit) {
        let function = &unit[id];
        if let Some(Err(error)) = &function.body {
            unread.push((function.name.clone(), error.clone()));
        }
        found.extend(unset_reads(unit, function).into_iter().map(|read| Lint {
            span: read.span,
            kind: LintKind::UninitializedVariable { name: unit[read.variable].name.clone() },
        }));
        found.extend(indices::find(unit, &code));
        found.extend(alignment::find(unit, function, &code));
        found.extend(doubles::find(unit, function, &code));
        found.extend(powers::find(unit, &code));
        if function.is_kernel {
            found.extend(divergent_barriers(unit, id));
        }
    }
    found.extend(layout::find(unit));
    found.sort_by_key(|lint| lint.span);
    // A macro can repeat one mistake on a line, and several kernels can call one function.
    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|Lint { span, kind }| {
        let place = unit.tokens.excerpt(*span);
        let column = (!matches!(kind, LintKind::DoubleLiteral { .. })).then_some(place.part.start);
        seen.insert((kind.id(), place.file, place.line, column))
    });
    Lints { found, unread }
}

/// One lint for each condition, at the first call that it splits.
fn divergent_barriers(unit: &Unit, kernel: FunctionId) -> impl Iterator<Item = Lint> {
    let mut seen = rustc_hash::FxHashSet::default();
    let all = divergences(unit, kernel).into_iter();
    all.filter(move |it| it.is_sure && seen.insert(it.condition)).map(|it| Lint {
        span: it.call,
        kind: LintKind::DivergentBarrier { condition: it.condition },
    })
}
