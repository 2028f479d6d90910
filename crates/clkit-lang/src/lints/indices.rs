//! Constant indices that are out of range.

use rustc_hash::FxHashSet;

use super::{Lint, LintKind};
use crate::tree::{Expr, ExprKind, Kind, UnaryOperator, Unit};

pub(super) fn find(unit: &Unit, code: &[&Expr]) -> Vec<Lint> {
    let (mut found, mut addresses) = (Vec::new(), FxHashSet::default());
    for expr in code {
        match &expr.kind {
            ExprKind::Unary(UnaryOperator::Address, target) => _ = addresses.insert(target.span),
            ExprKind::Index(base, index) => {
                let (Some(length), Some(index)) = (length(base), unit.constant(index)) else {
                    continue;
                };
                // A pointer may point just past the end.
                let end = i128::from(length) + i128::from(addresses.contains(&expr.span));
                if !(0..end).contains(&index) {
                    let kind = LintKind::IndexOutOfRange { index, length };
                    found.push(Lint { span: expr.span, kind });
                }
            }
            _ => {}
        }
    }
    found
}

fn length(base: &Expr) -> Option<u64> {
    match (&base.ty.kind, &base.kind) {
        // Older C ends a struct with such an array, and allocates more.
        (Kind::Array(_, Some(0 | 1)), ExprKind::Member { .. }) => None,
        (&Kind::Array(_, length), _) => length,
        (&Kind::Vector(_, width), _) => Some(width.into()),
        _ => None,
    }
}
