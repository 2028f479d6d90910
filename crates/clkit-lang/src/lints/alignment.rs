//! Pointer casts to a type that needs more alignment than the address has.
//!
//! A host often promises that an offset is aligned, and the source does not show that. So a value
//! from outside gets the benefit of the doubt. Only constants, the ids of work-items and the
//! alignment of variables count against a cast.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lint, LintKind};
use crate::tree::{
    BinaryOperator, Callee, Expr, ExprKind, Function, Kind, Scope, StatementKind, Type,
    UnaryOperator, Unit, VariableId,
};
use crate::{Span, with_stack};

/// Each variable on the way to a value is looked up, but no more than this many for one cast.
const MOST_LOOKUPS: u32 = 64;

pub(super) fn find(unit: &Unit, function: &Function, code: &[&Expr]) -> Vec<Lint> {
    let values = Values::of(function, code);
    let lint = |cast: &&Expr| {
        let ExprKind::Cast(operand) = &cast.kind else { return None };
        let (from, to) = (operand.ty.target()?, cast.ty.target()?);
        let (needed, had) = (unit.alignment_of(to)?, unit.alignment_of(from).unwrap_or(1));
        let mut walk = Walk { unit, function, values: &values, lookups: 0 };
        let known = (needed > had).then(|| walk.value(operand).alignment())?;
        (known < needed).then(|| {
            let target = unit.describe(&Type { alias: to.alias.clone(), ..to.kind.clone().into() });
            Lint { span: cast.span, kind: LintKind::MisalignedCast { target, needed, known } }
        })
    };
    let harmless = only_cast_again(&values, code);
    code.iter().filter(|it| !harmless.contains(&it.span)).filter_map(lint).collect()
}

/// The values that are not used with the type that they have.
fn only_cast_again(values: &Values, code: &[&Expr]) -> FxHashSet<Span> {
    let (mut found, mut used) = (FxHashSet::default(), FxHashSet::default());
    for expr in code {
        match &expr.kind {
            ExprKind::Cast(inner) | ExprKind::Assign(None, inner, _) => {
                _ = found.insert(inner.span)
            }
            ExprKind::Variable(it) if !found.contains(&expr.span) => _ = used.insert(*it),
            _ => {}
        }
    }
    let unused = values.initial.iter().filter(|(variable, _)| !used.contains(variable));
    found.extend(unused.map(|(_, value)| value.span));
    found
}

/// What a function's variables hold.
struct Values<'a> {
    initial: FxHashMap<VariableId, &'a Expr>,
    changed: FxHashSet<VariableId>,
}

impl<'a> Values<'a> {
    fn of(function: &'a Function, code: &[&Expr]) -> Self {
        let statements = function.body.iter().flatten().flat_map(|body| body.descendants());
        let declarators = statements.flat_map(|statement| match &statement.kind {
            StatementKind::Declaration(it) => &it.declarators[..],
            _ => &[],
        });
        let initial = declarators.filter_map(|it| Some((it.variable, it.initializer.as_ref()?)));
        let targets = code.iter().filter_map(|expr| match &expr.kind {
            ExprKind::Assign(_, target, _)
            | ExprKind::Unary(UnaryOperator::Address | UnaryOperator::Step { .. }, target) => {
                Some(target)
            }
            _ => None,
        });
        let changed = targets.filter_map(|target| match target.kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        });
        Self { initial: initial.collect(), changed: changed.collect() }
    }
}

/// An integer or an address: `constant + stride * n`, where nothing restricts `n`.
#[derive(Clone, Copy)]
struct Value {
    /// `None` if a value from outside is a part of it.
    constant: Option<u64>,
    /// Only the lowest bit that is set matters. It is 0 if there is no such term.
    stride: u64,
}

impl Value {
    const OUTSIDE: Self = Self { constant: None, stride: 0 };

    fn constant(value: u64) -> Self {
        Self { constant: Some(value), stride: 0 }
    }

    fn any_multiple_of(stride: u64) -> Self {
        Self { constant: Some(0), stride }
    }

    fn plus(self, other: Self) -> Self {
        let constant = self.constant.zip(other.constant).map(|(a, b)| a.wrapping_add(b));
        Self { constant, stride: self.stride | other.stride }
    }

    /// Two ids may cancel.
    fn minus(self, other: Self) -> Self {
        if other.stride != 0 {
            return Self::OUTSIDE;
        }
        self.plus(other.times(Self::constant(u64::MAX)))
    }

    fn times(self, other: Self) -> Self {
        match (self, other) {
            (value, Self { constant: Some(factor), stride: 0 })
            | (Self { constant: Some(factor), stride: 0 }, value) => Self {
                constant: value.constant.map(|it| it.wrapping_mul(factor)),
                stride: value.stride.wrapping_mul(factor),
            },
            _ => Self::OUTSIDE,
        }
    }

    /// The alignment that it has with the best values from outside.
    fn alignment(self) -> u64 {
        1 << (self.constant.unwrap_or(0) | self.stride).trailing_zeros().min(63)
    }
}

struct Walk<'a> {
    unit: &'a Unit,
    function: &'a Function,
    values: &'a Values<'a>,
    lookups: u32,
}

impl Walk<'_> {
    fn value(&mut self, expr: &Expr) -> Value {
        with_stack(|| {
            if let Some(constant) = self.unit.constant(expr) {
                return Value::constant(constant as u64);
            }
            match &expr.kind {
                _ if matches!(expr.ty.kind, Kind::Array(..)) => self.address(expr),
                ExprKind::Unary(UnaryOperator::Address, target) => self.address(target),
                ExprKind::Variable(variable) => self.variable(*variable),
                ExprKind::Cast(only) => self.value(only),
                ExprKind::Binary(operator, left, right) => self.operation(*operator, left, right),
                ExprKind::Call(Callee::Builtin(name), arguments) => match (&**name, &arguments[..])
                {
                    ("get_global_id" | "get_local_id", _) => Value::any_multiple_of(1),
                    ("mul24", [a, b]) => self.value(a).times(self.value(b)),
                    ("mad24", [a, b, c]) => self.value(a).times(self.value(b)).plus(self.value(c)),
                    _ => Value::OUTSIDE,
                },
                _ => Value::OUTSIDE,
            }
        })
    }

    fn variable(&mut self, variable: VariableId) -> Value {
        self.lookups += 1;
        let is_buffer = self.function.is_kernel && self.unit[variable].ty.target().is_some();
        match self.values.initial.get(&variable) {
            _ if self.values.changed.contains(&variable) => Value::OUTSIDE,
            Some(value) if self.lookups <= MOST_LOOKUPS => self.value(value),
            // A driver aligns the start of a buffer for every type.
            None if is_buffer && self.unit[variable].scope == Scope::Parameter => {
                Value::constant(0)
            }
            _ => Value::OUTSIDE,
        }
    }

    fn operation(&mut self, operator: BinaryOperator, left: &Expr, right: &Expr) -> Value {
        let (a, b) = (self.value(left), self.value(right));
        let (a, b) = (a.times(self.element_size(right)), b.times(self.element_size(left)));
        match (operator, b) {
            _ if left.ty.target().is_some() && right.ty.target().is_some() => Value::OUTSIDE,
            (BinaryOperator::Add, _) => a.plus(b),
            (BinaryOperator::Subtract, _) => a.minus(b),
            (BinaryOperator::Multiply, _) => a.times(b),
            (BinaryOperator::ShiftLeft, Value { constant: Some(bits @ 0..64), stride: 0 }) => {
                a.times(Value::constant(1 << bits))
            }
            _ => Value::OUTSIDE,
        }
    }

    /// What an integer is multiplied by when it is added to `expr`.
    fn element_size(&self, expr: &Expr) -> Value {
        let size = expr.ty.target().map_or(Some(1), |it| self.unit.size_of(it));
        size.map_or(Value::OUTSIDE, Value::constant)
    }

    fn address(&mut self, place: &Expr) -> Value {
        with_stack(|| match &place.kind {
            ExprKind::Variable(variable) => {
                let variable = &self.unit[*variable];
                let alignment = self.unit.alignment_of(&variable.ty).max(variable.alignment);
                Value::any_multiple_of(alignment.unwrap_or(0))
            }
            ExprKind::Index(base, index) if base.ty.target().is_some() => {
                self.operation(BinaryOperator::Add, base, index)
            }
            ExprKind::Member { base, offset } => {
                let start = match base.ty.target() {
                    Some(_) => self.value(base),
                    None => self.address(base),
                };
                start.plus(Value::constant(*offset))
            }
            ExprKind::Unary(UnaryOperator::Dereference, pointer) => self.value(pointer),
            _ => Value::OUTSIDE,
        })
    }
}
