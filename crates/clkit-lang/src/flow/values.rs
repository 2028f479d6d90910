//! The variables that keep the value that they are declared with.

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::whole_of;
use super::live::live_expressions;
use crate::tree::{Expr, ExprKind, Function, StatementKind, UnaryOperator, Unit, VariableId};

/// What a function's variables hold.
pub(crate) struct Values<'a> {
    pub(crate) initial: FxHashMap<VariableId, &'a Expr>,
    /// Those that are assigned, in whole or in part, or whose address is taken with `&`.
    pub(crate) changed: FxHashSet<VariableId>,
}

impl<'a> Values<'a> {
    pub(crate) fn of(unit: &Unit, function: &'a Function) -> Self {
        let statements = function.body.iter().flatten().flat_map(|body| body.descendants());
        let declarators = statements.flat_map(|statement| match &statement.kind {
            StatementKind::Declaration(it) => &it.declarators[..],
            _ => &[],
        });
        let initial = declarators.filter_map(|it| Some((it.variable, it.initializer.as_ref()?)));
        let code = live_expressions(unit, function).into_iter();
        let changed = code.filter_map(|expr| match &expr.kind {
            ExprKind::Assign(_, target, _)
            | ExprKind::Unary(UnaryOperator::Address | UnaryOperator::Step { .. }, target) => {
                variable_around(target)
            }
            _ => None,
        });
        Self { initial: initial.collect(), changed: changed.collect() }
    }

    /// The initializer, if `expr` is a variable that never changes.
    pub(super) fn definition(&self, expr: &Expr) -> Option<&'a Expr> {
        let ExprKind::Variable(variable) = &expr.kind else { return None };
        self.initial.get(variable).copied().filter(|_| !self.changed.contains(variable))
    }
}

fn variable_around(mut place: &Expr) -> Option<VariableId> {
    while let Some((whole, _)) = whole_of(place) {
        place = whole;
    }
    match place.kind {
        ExprKind::Variable(variable) => Some(variable),
        _ => None,
    }
}
