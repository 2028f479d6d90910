//! Rewrites expressions that are used for their value.

use clkit_lang::tree::{
    BinaryOperator, Callee, Expr, ExprKind, Kind, Scalar, Space, Type, UnaryOperator,
};
use clkit_lang::with_stack;

use super::place::{Index, is_place};
use super::pointer::is_null;
use super::{Result, Rewriter, sequence};
use crate::Check;
use crate::twin::model::Action;

impl Rewriter<'_> {
    /// Code for the value of `expr`. It can stand where `expr` stood.
    pub(super) fn value(&mut self, expr: &Expr) -> Result<String> {
        with_stack(|| {
            if let Some(result) = self.result_of_earlier_call(expr) {
                return Ok(result);
            }
            match &expr.kind {
                // Any change could make these invalid where a constant is needed.
                ExprKind::String | ExprKind::List(_) if expr.children().next().is_none() => {
                    Ok(self.tokens(expr.span))
                }
                _ if is_null(self.unit, expr) => Ok(self.tokens(expr.span)),
                ExprKind::List(_) => self.with_children(expr, Self::stored_value),
                _ if expr.ty.target().is_some() => Ok(self.pointer(expr)?.flattened()),
                _ if is_place(expr) => self.load(expr),
                ExprKind::Assign(..) | ExprKind::Unary(UnaryOperator::Step { .. }, _) => {
                    self.assignment(expr)
                }
                ExprKind::Call(..) => self.call(expr),
                ExprKind::Cast(_) if !matches!(expr.ty.kind, Kind::Bool | Kind::Void) => {
                    self.with_children(expr, Self::stored_value)
                }
                // After a cast to a vector, parentheses around the base alone would be a vector literal.
                ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Swizzle(..) => {
                    Ok(format!("({})", self.part_of_value(expr)?))
                }
                _ => self.with_children(expr, Self::value),
            }
        })
    }

    /// A member or some components of something that is not an lvalue.
    fn part_of_value(&mut self, expr: &Expr) -> Result<String> {
        let (vector, index, length) = match &expr.kind {
            ExprKind::Index(vector, index) if self.checks.contains(&Check::Bounds) => {
                (vector, index, vector.ty.components().map_or(1, |(_, width)| width.into()))
            }
            _ => return self.with_children(expr, Self::value),
        };
        let (mut steps, long) = (Vec::new(), Kind::Scalar(Scalar::Long).into());
        let value = self.kept_value(index, &long, &mut steps)?;
        let checked = Index { value: value.clone(), length, array: vector.span, span: expr.span };
        let inside = self.check_index(&checked, Action::Read);
        let index = sequence(&steps, &format!("{inside} ? {value} : 0"));
        Ok(format!("({})[{index}]", self.value(vector)?))
    }

    /// Like [`Self::value`], for a value that goes into memory or becomes an integer.
    pub(super) fn stored_value(&mut self, expr: &Expr) -> Result<String> {
        let is_literal = matches!(expr.kind, ExprKind::String | ExprKind::List(_));
        if expr.ty.target().is_none() || is_literal || is_null(self.unit, expr) {
            return self.value(expr);
        }
        let pointer = self.pointer(expr)?;
        self.escape(&pointer.origins);
        Ok(pointer.flattened())
    }

    /// The tokens of `expr`, with its operands rewritten.
    pub(super) fn with_children(
        &mut self,
        expr: &Expr,
        rewrite: fn(&mut Self, &Expr) -> Result<String>,
    ) -> Result<String> {
        let parts = expr.children().map(|child| Ok((child.span, rewrite(self, child)?)));
        let parts = parts.collect::<Result<_>>()?;
        Ok(self.tokens_with(expr.span, parts))
    }

    /// An assignment, `++` or `--`, but not `=` with pointers.
    pub(super) fn assignment(&mut self, expr: &Expr) -> Result<String> {
        if let Some(copy) = self.plain_copy(expr)? {
            return Ok(copy);
        }
        let mut children = expr.children();
        let target = children.next().expect("an assignment has a target");
        let (mut steps, mut parts) = (Vec::new(), Vec::new());
        let reads = !matches!(expr.kind, ExprKind::Assign(None, ..));
        if let Some(value) = children.next() {
            if target.ty.space == Space::Global {
                self.require_lanes(value);
            }
            let mut code = self.value(value)?;
            if reads && must_come_first(value) {
                code = self.keep(&code, &value.ty, value.span, &mut steps)?;
            }
            parts.push((value.span, code));
        }
        let changed = self.change(target, reads, |this, lvalue| {
            parts.push((target.span, lvalue.into()));
            this.tokens_with(expr.span, parts)
        })?;
        Ok(sequence(&steps, &changed))
    }

    /// The value of `expr` in a new temporary of type `ty`.
    pub(super) fn kept_value(
        &mut self,
        expr: &Expr,
        ty: &Type,
        steps: &mut Vec<String>,
    ) -> Result<String> {
        let value = self.argument(expr, ty)?;
        self.keep(&value, ty, expr.span, steps)
    }
}

/// Compilers evaluate the right side of `+=` first, which matters if a function changes the left side.
/// But a product must stay in place, or it would no longer be fused with the addition.
fn must_come_first(value: &Expr) -> bool {
    !matches!(value.kind, ExprKind::Binary(BinaryOperator::Multiply, ..))
        && value.ty.components().is_some()
        && value.descendants().any(|it| matches!(it.kind, ExprKind::Call(Callee::Function(_), _)))
}
