//! Analyses of the paths through a function. The lints and the sanitizer share them.
//!
//! Each has two answers. What *may* happen is complete, so the sanitizer can leave out all other
//! checks. What *surely* happens is safe to warn of.

mod access;
mod divergence;
mod graph;
mod spread;
mod unset;

pub use divergence::{Divergence, divergences, is_synchronizing};
pub use unset::{UnsetRead, maybe_unset, unset_reads};

use crate::tree::{Expr, ExprKind, Unit};

fn constant(unit: &Unit, expr: &Expr) -> Option<i128> {
    match expr.kind {
        ExprKind::Integer(value) => Some(value),
        ExprKind::Variable(variable) => unit[variable].value,
        _ => None,
    }
}
