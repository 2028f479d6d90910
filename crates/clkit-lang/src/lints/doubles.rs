//! `double` arithmetic that comes only from a constant with no `f`.
//!
//! A constant is judged by its spelling, not by its type. So a device with no `double` gives the
//! same warnings as one that has it.

use std::rc::Rc;

use super::live::varies;
use super::{Lint, LintKind};
use crate::tree::{
    BinaryOperator, Callee, Expr, ExprKind, Function, Scalar, Type, UnaryOperator, Unit,
};
use crate::with_stack;

pub(super) fn find(unit: &Unit, function: &Function, code: &[&Expr]) -> Vec<Lint> {
    let names_double = code.iter().any(|expr| is_chosen_double(unit, expr))
        || function.parameters.iter().any(|&it| holds(&unit[it].ty, Scalar::Double))
        || holds(&function.result, Scalar::Double);
    let has_floats = holds(&function.result, Scalar::Float)
        || code.iter().any(|it| holds(&it.ty, Scalar::Float) && double_source(unit, it).is_none());
    if names_double || !has_floats {
        return Vec::new();
    }
    let lint = |constant: &Expr| {
        let literal = double_name(unit, constant)?;
        let suffix = if matches!(constant.kind, ExprKind::Float(_)) { "f" } else { "_F" };
        let replacement = format!("{literal}{suffix}");
        Some(Lint { span: constant.span, kind: LintKind::DoubleLiteral { literal, replacement } })
    };
    code.iter().filter_map(|expr| lint(widening_constant(unit, expr)?)).collect()
}

/// The constant that makes this operation a `double` one at run time.
fn widening_constant<'a>(unit: &Unit, operation: &'a Expr) -> Option<&'a Expr> {
    let (ExprKind::Binary(operator, left, right) | ExprKind::Assign(Some(operator), left, right)) =
        &operation.kind
    else {
        return None;
    };
    let widens = |side: &'a Expr, other: &Expr| {
        let constant = double_source(unit, side)?;
        // With a vector, the constant takes the type of the components.
        let is_scalar = other.ty.components()?.1 == 1;
        (is_scalar && varies(unit, other)).then_some(constant)
    };
    is_arithmetic(*operator).then(|| widens(left, right).or_else(|| widens(right, left)))?
}

/// The constant that makes this value a `double`.
fn double_source<'a>(unit: &Unit, expr: &'a Expr) -> Option<&'a Expr> {
    with_stack(|| {
        let first = |list: &'a [Expr]| list.iter().find_map(|it| double_source(unit, it));
        match &expr.kind {
            ExprKind::Unary(UnaryOperator::Plus | UnaryOperator::Minus, only) => {
                double_source(unit, only)
            }
            ExprKind::Binary(operator, left, right) if is_arithmetic(*operator) => {
                double_source(unit, left).or_else(|| double_source(unit, right))
            }
            ExprKind::Conditional(parts) => first(&parts[1..]),
            ExprKind::Call(Callee::Builtin(name), arguments) if !name.contains('_') => {
                first(arguments).filter(|_| expr.ty.components().is_some_and(|it| it.0.is_float()))
            }
            _ => double_name(unit, expr).map(|_| expr),
        }
    })
}

/// The spelling of a literal with no suffix, or of a name such as `M_PI`.
fn double_name(unit: &Unit, expr: &Expr) -> Option<Rc<str>> {
    match &expr.kind {
        ExprKind::Float(_) => {
            let text = &unit.tokens.list[expr.span.start as usize].text;
            text.ends_with(|last: char| last.is_ascii_digit() || last == '.').then(|| text.clone())
        }
        ExprKind::Builtin(name) if name.starts_with("M_") => {
            (!name.ends_with("_F") && !name.ends_with("_H")).then(|| name.clone())
        }
        _ => None,
    }
}

/// Whether the author asked for a `double` here.
fn is_chosen_double(unit: &Unit, expr: &Expr) -> bool {
    let is_from_operands =
        matches!(expr.kind, ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Conditional(_));
    !is_from_operands && holds(&expr.ty, Scalar::Double) && double_source(unit, expr).is_none()
}

fn holds(ty: &Type, scalar: Scalar) -> bool {
    ty.target().map_or(ty.components().is_some_and(|it| it.0 == scalar), |it| holds(it, scalar))
}

fn is_arithmetic(operator: BinaryOperator) -> bool {
    use BinaryOperator::*;
    matches!(operator, Add | Subtract | Multiply | Divide)
}
