//! Follows each pointer back to its object.

use std::rc::Rc;

use clkit_lang::tree::{BinaryOperator, Expr, ExprKind, Kind, Type, UnaryOperator, Unit};
use clkit_lang::{Span, with_stack};

use super::objects::{NULL_OBJECT, UNKNOWN_OBJECT, object_at};
use super::place::is_place;
use super::{Result, Rewriter, sequence};
use crate::twin::flows::{Holder, Origin};

/// A pointer with its companion.
pub(super) struct Pointer {
    /// What must be done first. After that, `value` and `object` may be evaluated in any order.
    pub(super) steps: Vec<String>,
    /// Code that must be evaluated exactly once.
    pub(super) value: String,
    /// Code with no side effects.
    pub(super) object: String,
    pub(super) origins: Vec<Origin>,
}

impl Pointer {
    pub(super) fn new(value: String, object: impl Into<String>, origins: &[Origin]) -> Self {
        Self { steps: Vec::new(), value, object: object.into(), origins: origins.to_vec() }
    }

    fn unknown(value: String) -> Self {
        Self::new(value, UNKNOWN_OBJECT, &[Origin::Unknown])
    }

    /// Code for the pointer alone.
    pub(super) fn flattened(&self) -> String {
        sequence(&self.steps, &self.value)
    }
}

/// Whether `expr` is 0 or `NULL`, perhaps cast to a pointer.
pub(super) fn is_null(unit: &Unit, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Builtin(name) => &**name == "NULL",
        ExprKind::Cast(operand) if expr.ty.target().is_some() => is_null(unit, operand),
        ExprKind::Integer(0) => true,
        ExprKind::Cast(_) => unit.constant(expr) == Some(0),
        _ => false,
    }
}

/// The type that an array has where it is used as a pointer.
pub(super) fn decayed(ty: &Type) -> Type {
    ty.target().map_or_else(|| ty.clone(), |it| Kind::Pointer(Rc::new(it.clone())).into())
}

impl Rewriter<'_> {
    /// `expr` as a pointer.
    pub(super) fn pointer(&mut self, expr: &Expr) -> Result<Pointer> {
        with_stack(|| {
            use ExprKind::*;
            match &expr.kind {
                _ if is_null(self.unit, expr) => {
                    // Only a plain 0 converts to a pointer to every space.
                    let is_typed = expr.ty.target().is_some_and(|it| it.kind != Kind::Void);
                    let value =
                        if is_typed { self.cast("0", &expr.ty, expr.span)? } else { "0".into() };
                    Ok(Pointer::new(value, NULL_OBJECT, &[]))
                }
                _ if matches!(expr.ty.kind, Kind::Array(..)) => self.address_of(expr, &expr.ty, ""),
                _ if expr.ty.target().is_none() => self.value(expr).map(Pointer::unknown),
                Unary(UnaryOperator::Address, operand) => self.address_of(operand, &expr.ty, "&"),
                _ if is_place(expr) => {
                    let value = self.load(expr)?;
                    Ok(self.held_in(expr, value))
                }
                Assign(None, target, value) => self.pointer_assignment(target, value),
                Assign(_, target, _) | Unary(UnaryOperator::Step { .. }, target) => {
                    let value = self.assignment(expr)?;
                    Ok(self.held_in(target, value))
                }
                Binary(BinaryOperator::Comma, left, right) => {
                    let first = self.value(left)?;
                    let mut pointer = self.pointer(right)?;
                    pointer.steps.insert(0, format!("({first})"));
                    Ok(Pointer { value: format!("({})", pointer.value), ..pointer })
                }
                Conditional(parts) => self.choice(expr, parts),
                Call(..) if self.program.callee(self.unit_index, expr).is_some() => {
                    self.returned_pointer(expr)
                }
                _ => self.derived(expr),
            }
        })
    }

    /// A pointer that was read from the lvalue `source`.
    fn held_in(&self, source: &Expr, value: String) -> Pointer {
        match self.companion_of(source) {
            Some((companion, holder)) => Pointer::new(value, companion, &[Origin::Holder(holder)]),
            None => Pointer::unknown(value),
        }
    }

    fn companion_of(&self, lvalue: &Expr) -> Option<(String, Holder)> {
        let ExprKind::Variable(variable) = lvalue.kind else { return None };
        Some((self.companion(variable)?, self.holder(variable)))
    }

    /// A pointer of type `ty` to `operand`. `operator` is `&`, or nothing for an array.
    fn address_of(&mut self, operand: &Expr, ty: &Type, operator: &str) -> Result<Pointer> {
        if is_place(operand) {
            let place = self.place(operand)?;
            let (object, origins) = self.object_of_root(&place.root)?;
            let value = format!("({operator}{})", place.text);
            return Ok(Pointer { steps: place.steps, value, object, origins });
        }
        let mut steps = Vec::new();
        // Clang gives such a value no address space, and will not cast it to one directly.
        let value = format!("(size_t){operator}({})", self.with_children(operand, Self::value)?);
        let value = self.keep_pointer(&value, ty, operand.span, &mut steps)?;
        let id = self.unnamed_object(&operand.ty, operand.span);
        let object = object_at(id, &value, operand.ty.space);
        Ok(Pointer { steps, value, object, origins: vec![Origin::Object(id)] })
    }

    /// Arithmetic, a cast, or a built-in function such as `to_global`. Each keeps its operand's object.
    fn derived(&mut self, expr: &Expr) -> Result<Pointer> {
        let (mut source, mut parts) = (None, Vec::new());
        for child in expr.children() {
            let code = match child.ty.target() {
                Some(_) if source.is_none() => source.insert(self.pointer(child)?).value.clone(),
                _ => self.value(child)?,
            };
            parts.push((child.span, format!("({code})")));
        }
        let value = self.tokens_with(expr.span, parts);
        Ok(match source {
            Some(source) => Pointer { value, ..source },
            None => Pointer::unknown(value),
        })
    }

    fn choice(&mut self, expr: &Expr, [condition, then, otherwise]: &[Expr; 3]) -> Result<Pointer> {
        let (condition, object) = (self.value(condition)?, self.temporary_object());
        let (mut origins, mut arms) = (Vec::new(), Vec::new());
        for arm in [then, otherwise] {
            let mut pointer = self.pointer(arm)?;
            pointer.steps.push(format!("{object} = {}", pointer.object));
            arms.push(sequence(&pointer.steps, &self.cast(&pointer.value, &expr.ty, expr.span)?));
            origins.extend(pointer.origins);
        }
        let (mut steps, value) = (Vec::new(), format!("({condition}) ? {}", arms.join(" : ")));
        let value = self.keep(&value, &expr.ty, expr.span, &mut steps)?;
        Ok(Pointer { steps, value, object, origins })
    }

    fn pointer_assignment(&mut self, target: &Expr, value: &Expr) -> Result<Pointer> {
        let (object, holder) =
            self.companion_of(target).unwrap_or_else(|| (self.temporary_object(), Holder::Escaped));
        let mut steps = Vec::new();
        let value = self.move_pointer(value, &target.ty, &object, holder, &mut steps)?;
        steps.push(self.change(target, false, |_, lvalue| format!("{lvalue} = {value}"))?);
        Ok(Pointer { steps, value, object, origins: vec![Origin::Holder(holder)] })
    }

    fn returned_pointer(&mut self, call: &Expr) -> Result<Pointer> {
        let (mut steps, object) = (Vec::new(), self.temporary_object());
        let value = self.call(call)?;
        let value = self.keep(&value, &call.ty, call.span, &mut steps)?;
        steps.push(format!("{object} = clkit->returned"));
        let callee = self.program.callee(self.unit_index, call);
        let origins = Vec::from_iter(callee.map(|it| Origin::Holder(Holder::Result(it))));
        Ok(Pointer { steps, value, object, origins })
    }

    /// Adds steps that put `expr` into a new temporary, and its object into `companion`. The object
    /// comes last, because `expr` may still need the old companion.
    pub(super) fn move_pointer(
        &mut self,
        expr: &Expr,
        ty: &Type,
        companion: &str,
        holder: Holder,
        steps: &mut Vec<String>,
    ) -> Result<String> {
        let pointer = self.pointer(expr)?;
        self.model.flows.add(holder, &pointer.origins);
        steps.extend(pointer.steps);
        let kept = self.keep_pointer(&pointer.value, ty, expr.span, steps)?;
        steps.push(format!("{companion} = {}", pointer.object));
        Ok(kept)
    }

    /// Like [`Self::keep`], for a pointer or an array.
    pub(super) fn keep_pointer(
        &mut self,
        value: &str,
        ty: &Type,
        span: Span,
        steps: &mut Vec<String>,
    ) -> Result<String> {
        let ty = decayed(ty);
        self.keep(&self.cast(value, &ty, span)?, &ty, span, steps)
    }

    pub(super) fn temporary_object(&mut self) -> String {
        self.declare(|name| format!("clkit_object {name} = {NULL_OBJECT}"))
    }
}
