//! What an expression does to variables.

use super::graph::Step;
use crate::tree::{BinaryOperator, Expr, ExprKind, Kind, UnaryOperator, Unit, VariableId};
use crate::{Span, with_stack};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// The variable begins its life, with no value.
    Declare,
    Read,
    Write,
    WritePart,
    /// A pointer to the variable is made, so anything may happen to it.
    Escape,
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub(super) variable: VariableId,
    pub(super) effect: Effect,
    pub(super) span: Span,
    /// Whether `&&`, `||` or `?:` may skip it.
    pub(super) is_optional: bool,
}

/// The accesses of a step, in the order in which they happen.
pub(super) fn accesses(unit: &Unit, step: Step) -> Vec<Access> {
    let mut walk = Walk { unit, found: Vec::new(), is_optional: false };
    match step {
        Step::Declare(declarator) => {
            let (variable, span) = (declarator.variable, unit[declarator.variable].span);
            walk.note(variable, Effect::Declare, span);
            if let Some(value) = &declarator.initializer {
                walk.value(value);
                walk.note(variable, Effect::Write, span);
            }
        }
        Step::Evaluate(value) | Step::Return(value) | Step::Branch(value) => walk.value(value),
        Step::Output(target) => walk.place(target, &[Effect::Escape]),
    }
    walk.found
}

/// Whether a condition holds, if that is the same in every run.
pub(crate) fn truth(unit: &Unit, condition: &Expr) -> Option<bool> {
    with_stack(|| match &condition.kind {
        ExprKind::Binary(operator @ (BinaryOperator::And | BinaryOperator::Or), left, right) => {
            let decisive = *operator == BinaryOperator::Or;
            match (truth(unit, left), truth(unit, right)) {
                (Some(left), Some(right)) if left == right => Some(left),
                (Some(it), _) | (_, Some(it)) if it == decisive => Some(decisive),
                _ => None,
            }
        }
        _ => unit.constant(condition).map(|value| value != 0),
    })
}

/// The array, struct or vector that `part` is a part of, with the index that chooses it.
pub(super) fn whole_of(part: &Expr) -> Option<(&Expr, Option<&Expr>)> {
    let (whole, index) = match &part.kind {
        ExprKind::Index(base, index) if index.ty.target().is_none() => (base, Some(&**index)),
        ExprKind::Member { base, .. } | ExprKind::Swizzle(base, _) => (base, None),
        _ => return None,
    };
    (!matches!(whole.ty.kind, Kind::Pointer(_) | Kind::Unknown)).then_some((whole, index))
}

struct Walk<'a> {
    unit: &'a Unit,
    found: Vec<Access>,
    is_optional: bool,
}

impl Walk<'_> {
    fn value(&mut self, expr: &Expr) {
        use ExprKind::*;
        with_stack(|| {
            match &expr.kind {
                _ if matches!(expr.kind, Variable(_)) || whole_of(expr).is_some() => {
                    let may_be_array = matches!(expr.ty.kind, Kind::Array(..) | Kind::Unknown);
                    self.place(expr, &[if may_be_array { Effect::Escape } else { Effect::Read }]);
                }
                Unary(UnaryOperator::Address, target) => self.place(target, &[Effect::Escape]),
                Unary(UnaryOperator::Step { .. }, target) => {
                    self.place(target, &[Effect::Read, Effect::Write]);
                }
                Assign(operator, target, value) => {
                    self.value(value);
                    match operator {
                        Some(_) => self.place(target, &[Effect::Read, Effect::Write]),
                        None => self.place(target, &[Effect::Write]),
                    }
                }
                Binary(operator @ (BinaryOperator::And | BinaryOperator::Or), left, right) => {
                    self.value(left);
                    if truth(self.unit, left) != Some(*operator == BinaryOperator::Or) {
                        self.optional(right);
                    }
                }
                Conditional(parts) => {
                    let [condition, then, otherwise] = &**parts;
                    self.value(condition);
                    match truth(self.unit, condition) {
                        Some(holds) => self.value(if holds { then } else { otherwise }),
                        None => [then, otherwise].into_iter().for_each(|it| self.optional(it)),
                    }
                }
                // `(void)x` only says that `x` is not used.
                Cast(only) if expr.ty.kind == Kind::Void && matches!(only.kind, Variable(_)) => {}
                _ => expr.children().for_each(|it| self.value(it)),
            }
        })
    }

    fn optional(&mut self, expr: &Expr) {
        let outer = std::mem::replace(&mut self.is_optional, true);
        self.value(expr);
        self.is_optional = outer;
    }

    fn place(&mut self, place: &Expr, effects: &[Effect]) {
        let mut root = place;
        while let Some((whole, index)) = whole_of(root) {
            index.iter().for_each(|it| self.value(it));
            root = whole;
        }
        let ExprKind::Variable(variable) = root.kind else { return self.value(root) };
        for &effect in effects {
            let is_part = effect == Effect::Write && !std::ptr::eq(root, place);
            self.note(variable, if is_part { Effect::WritePart } else { effect }, place.span);
        }
    }

    fn note(&mut self, variable: VariableId, effect: Effect, span: Span) {
        self.found.push(Access { variable, effect, span, is_optional: self.is_optional });
    }
}
