//! Calls of `pow` with a small constant power. Many drivers compute them through a logarithm.

use super::live::varies;
use super::{Lint, LintKind};
use crate::tree::{BinaryOperator, Callee, Expr, ExprKind, UnaryOperator, Unit};
use crate::with_stack;

const REPLACEMENTS: [(f64, &str); 10] = [
    (2.0, "x * x"),
    (3.0, "x * x * x"),
    (4.0, "(x * x) * (x * x)"),
    (-1.0, "1 / x"),
    (-2.0, "1 / (x * x)"),
    (-3.0, "1 / (x * x * x)"),
    (0.5, "sqrt(x)"),
    (1.5, "x * sqrt(x)"),
    (-0.5, "rsqrt(x)"),
    (-1.5, "rsqrt(x) / x"),
];

pub(super) fn find(unit: &Unit, code: &[&Expr]) -> impl Iterator<Item = Lint> {
    code.iter().filter_map(|expr| {
        let ExprKind::Call(Callee::Builtin(name), arguments) = &expr.kind else { return None };
        let ("pow" | "powr", [base, power]) = (&**name, &arguments[..]) else { return None };
        let power = number(unit, power)?;
        let &(_, replacement) = REPLACEMENTS.iter().find(|it| it.0 == power)?;
        let kind = LintKind::ConstantPower { replacement };
        varies(unit, base).then_some(Lint { span: expr.span, kind })
    })
}

fn number(unit: &Unit, expr: &Expr) -> Option<f64> {
    with_stack(|| {
        if !expr.ty.components()?.0.is_float() {
            return unit.constant(expr).map(|it| it as f64);
        }
        match &expr.kind {
            ExprKind::Float(value) => Some(*value),
            ExprKind::Cast(only) => number(unit, only),
            ExprKind::Vector(parts) if parts.len() == 1 => number(unit, &parts[0]),
            ExprKind::Unary(UnaryOperator::Minus, only) => Some(-number(unit, only)?),
            ExprKind::Binary(BinaryOperator::Divide, left, right) => {
                Some(number(unit, left)? / number(unit, right)?)
            }
            _ => None,
        }
    })
}
