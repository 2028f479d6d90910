//! What the source says of the ids in one work-group.
//!
//! The answers only take warnings away. They ignore overflow, so they prove nothing.

use super::values::Values;
use crate::tree::{BinaryOperator, Callee, Expr, ExprKind, Function, Unit};

/// Values are followed through this many operations and variables.
const MOST_STEPS: usize = 8;

/// The high end of a range that has none.
const ENDLESS: i128 = i128::MAX;

/// The ids and sizes that one function uses.
pub(super) struct Ids<'a> {
    unit: &'a Unit,
    values: &'a Values<'a>,
    /// The kernel's `reqd_work_group_size`.
    group_size: Option<[u64; 3]>,
    /// The argument of each `get_local_id`, if it is a constant.
    local_axes: Vec<Option<i128>>,
}

impl<'a> Ids<'a> {
    pub(super) fn new(
        unit: &'a Unit,
        function: &Function,
        values: &'a Values<'a>,
        group_size: Option<[u64; 3]>,
    ) -> Self {
        let code = function.body.iter().flatten().flat_map(|body| body.all_expressions());
        let calls = code.filter_map(|it| query(unit, it));
        let local_axes = calls.filter(|it| it.0 == "get_local_id").map(|it| it.1).collect();
        Self { unit, values, group_size, local_axes }
    }

    /// Whether `call` gives an id in a direction in which a work-group may be one work-item wide.
    pub(super) fn may_be_flat(&self, call: &Expr) -> bool {
        match query(self.unit, call) {
            Some(("get_local_id" | "get_global_id", axis)) if self.width(axis).is_some() => {
                self.width(axis) == Some(1)
            }
            // The code uses other local ids, and not this one.
            Some(("get_global_id", axis)) => {
                !self.local_axes.is_empty() && !self.local_axes.contains(&axis)
            }
            _ => false,
        }
    }

    /// Whether a comparison of an id is likely to give a whole work-group one result.
    pub(super) fn may_agree(&self, operator: BinaryOperator, left: &Expr, right: &Expr) -> bool {
        use BinaryOperator::*;
        match operator {
            Less | GreaterOrEqual => self.may_agree_on_less(left, right),
            Greater | LessOrEqual => self.may_agree_on_less(right, left),
            Equal | NotEqual => self.is_below(left, right) || self.is_below(right, left),
            _ => false,
        }
    }

    fn may_agree_on_less(&self, left: &Expr, right: &Expr) -> bool {
        let (a, b) = (self.range(left, MOST_STEPS), self.range(right, MOST_STEPS));
        // The first value on the far side of a constant bound, if the other side has no known end.
        let edge = match (a, b) {
            (Some([low, _]), Some([_, high])) if low >= high => return true,
            (None | Some([_, ENDLESS]), Some([low, high])) if low == high => Some(low),
            (Some([low, high]), None | Some([_, ENDLESS])) if low == high => low.checked_add(1),
            _ => None,
        };
        let is_between_groups = edge.zip(self.width(Some(0))).is_some_and(|(a, b)| a % b == 0);
        is_between_groups || self.is_below(left, right) || self.is_last_id(left, right)
    }

    /// Whether `left < right` holds for every work-item.
    fn is_below(&self, left: &Expr, right: &Expr) -> bool {
        let ranges = self.range(left, MOST_STEPS).zip(self.range(right, MOST_STEPS));
        ranges.is_some_and(|([_, high], [low, _])| high < low) || self.is_size_of(right, left)
    }

    /// Whether `last` is the size of the range that `id` counts through, less 1.
    fn is_last_id(&self, last: &Expr, id: &Expr) -> bool {
        matches!(&self.origin(last).kind, ExprKind::Binary(BinaryOperator::Subtract, size, one)
            if self.unit.constant(one) == Some(1) && self.is_size_of(size, id))
    }

    fn is_size_of(&self, size: &Expr, id: &Expr) -> bool {
        let call = |expr| query(self.unit, self.origin(expr));
        call(id).zip(call(size)).is_some_and(|((id, id_axis), (size, size_axis))| {
            id_axis == size_axis
                && matches!(
                    (id, size),
                    ("get_global_id" | "get_local_id", "get_global_size")
                        | ("get_local_id", "get_local_size" | "get_enqueued_local_size")
                )
        })
    }

    /// What is behind casts, components of literals, and variables that never change.
    fn origin<'e>(&'e self, expr: &'e Expr) -> &'e Expr {
        let steps = std::iter::successors(Some(expr), |it| match &it.kind {
            ExprKind::Cast(only) => Some(only),
            ExprKind::Swizzle(vector, lanes) => {
                match (&self.values.definition(vector)?.kind, &lanes[..]) {
                    (ExprKind::Vector(parts) | ExprKind::List(parts), &[lane]) => {
                        let has_one_each = vector.ty.components()?.1 as usize == parts.len();
                        parts.get(usize::from(lane)).filter(|_| has_one_each)
                    }
                    _ => None,
                }
            }
            _ => self.values.definition(it),
        });
        steps.take(MOST_STEPS).last().unwrap_or(expr)
    }

    /// The least and the greatest value.
    fn range(&self, expr: &Expr, steps: usize) -> Option<[i128; 2]> {
        use BinaryOperator::*;
        let (expr, steps) = (self.origin(expr), steps.checked_sub(1)?);
        if let Some(value) = self.unit.constant(expr) {
            return Some([value; 2]);
        }
        let ExprKind::Binary(operator, left, right) = &expr.kind else {
            let ids = |count: Option<i128>| Some([0, count.map_or(ENDLESS, |it| it - 1)]);
            return match query(self.unit, expr)? {
                ("get_local_id", axis) => ids(self.width(axis)),
                ("get_local_linear_id", _) => {
                    ids((0..3).try_fold(1, |all, it| self.width(Some(it))?.checked_mul(all)))
                }
                ("get_global_id" | "get_global_linear_id", _) => ids(None),
                ("get_local_size" | "get_enqueued_local_size", axis) => {
                    Some([self.width(axis)?; 2])
                }
                _ => None,
            };
        };
        let (left, right) = (self.range(left, steps), self.range(right, steps));
        match (operator, left.filter(|it| it[0] >= 0)?, right.filter(|it| it[0] >= 0)?) {
            (Add, [a, b], [c, d]) => Some([a.checked_add(c)?, b.saturating_add(d)]),
            (Multiply, [a, b], [c, d]) => Some([a.checked_mul(c)?, b.saturating_mul(d)]),
            (Remainder, [_, b], [_, d]) => Some([0, b.min(d - 1)]),
            (BitAnd, [_, b], [_, d]) => Some([0, b.min(d)]),
            _ => None,
        }
    }

    /// The size that the kernel requires of a work-group in one direction.
    fn width(&self, axis: Option<i128>) -> Option<i128> {
        let width = *self.group_size?.get(usize::try_from(axis?).ok()?)?;
        (width > 0).then_some(width.into())
    }
}

/// The name of a call such as `get_local_id(0)`, and its axis, if that is a constant.
fn query<'e>(unit: &Unit, expr: &'e Expr) -> Option<(&'e str, Option<i128>)> {
    match &expr.kind {
        ExprKind::Call(Callee::Builtin(name), arguments) if name.starts_with("get_") => {
            Some((name, arguments.first().and_then(|it| unit.constant(it))))
        }
        _ => None,
    }
}
