//! Pointer casts to a type that needs more alignment than the address has.
//!
//! A host often promises that an offset is aligned, and the source does not show that. So a value
//! from outside gets the benefit of the doubt. Only constants, the ids of work-items and the
//! alignment of variables count against a cast. They do not count once the code has tested them, as
//! in `if (i % 4 == 0)`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lint, LintKind};
use crate::flow::Values;
use crate::tree::{
    BinaryOperator, Callee, Expr, ExprKind, Function, Kind, Scope, Type, UnaryOperator, Unit,
    VariableId,
};
use crate::{Span, with_stack};

/// Each variable on the way to a value is looked up, but no more than this many for one cast.
const MOST_LOOKUPS: u32 = 64;

pub(super) fn find(unit: &Unit, function: &Function, code: &[&Expr]) -> Vec<Lint> {
    let values = Values::of(unit, function);
    let tests = first_tests(unit, &values, code);
    let lint = |cast: &&Expr| {
        let ExprKind::Cast(operand) = &cast.kind else { return None };
        let (from, to) = (operand.ty.target()?, cast.ty.target()?);
        let (needed, had) = (unit.alignment_of(to)?, unit.alignment_of(from).unwrap_or(1));
        let mut walk =
            Walk { unit, function, values: &values, tests: &tests, cast: cast.span, lookups: 0 };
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

/// A variable, or an id of the work-item with its axis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term<'a> {
    Variable(VariableId),
    Id(&'a str, Option<i128>),
}

impl<'a> Term<'a> {
    fn of(unit: &Unit, expr: &'a Expr) -> Option<Self> {
        match &expr.kind {
            ExprKind::Variable(variable) => Some(Self::Variable(*variable)),
            ExprKind::Call(Callee::Builtin(name), arguments) if name.ends_with("_id") => {
                Some(Self::Id(name, unit.constant(arguments.first()?)))
            }
            _ => None,
        }
    }
}

/// The token at which the code first examines the low bits of each term, as `i % 4` does.
fn first_tests<'a>(
    unit: &Unit,
    values: &Values<'a>,
    code: &[&'a Expr],
) -> FxHashMap<Term<'a>, u32> {
    use BinaryOperator::{BitAnd, Equal, NotEqual, Remainder};
    let is_test = |expr: &&&Expr| match expr.kind {
        ExprKind::Binary(Remainder | BitAnd | Equal | NotEqual, ..) => true,
        ExprKind::Unary(UnaryOperator::Not, _) => true,
        ExprKind::Call(Callee::Function(_), _) => expr.ty.kind == Kind::Bool,
        _ => false,
    };
    let (mut found, mut seen) = (FxHashMap::default(), FxHashSet::default());
    for test in code.iter().filter(is_test) {
        let mut waiting = vec![*test];
        while let Some(expr) = waiting.pop() {
            if !seen.insert(std::ptr::from_ref(expr)) {
                continue;
            }
            if let Some(term) = Term::of(unit, expr) {
                found.entry(term).or_insert(test.span.start);
            }
            match &expr.kind {
                ExprKind::Variable(variable) => waiting.extend(values.initial.get(variable)),
                ExprKind::Unary(UnaryOperator::Address, place) => {
                    waiting.extend(place.children().chain([&**place]));
                }
                // A value in memory says nothing of its address.
                ExprKind::Index(..) | ExprKind::Unary(UnaryOperator::Dereference, _) => {}
                _ => waiting.extend(expr.children()),
            }
        }
    }
    found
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
    tests: &'a FxHashMap<Term<'a>, u32>,
    cast: Span,
    lookups: u32,
}

impl Walk<'_> {
    fn is_tested(&self, expr: &Expr) -> bool {
        let first = Term::of(self.unit, expr).and_then(|term| self.tests.get(&term).copied());
        first.is_some_and(|first| first < self.cast.start)
    }

    fn value(&mut self, expr: &Expr) -> Value {
        with_stack(|| {
            if let Some(constant) = self.unit.constant(expr) {
                return Value::constant(constant as u64);
            }
            match &expr.kind {
                _ if self.is_tested(expr) => Value::OUTSIDE,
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
            _ if self.is_tested(place) => Value::OUTSIDE,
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
