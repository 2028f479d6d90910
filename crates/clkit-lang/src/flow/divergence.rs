//! Barriers that only some work-items of a work-group may reach.
//!
//! A branch on a value that varies splits the work-group, until its paths meet again. A
//! synchronizing call between those two places diverges, and a variable that is set there varies.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{Effect, accesses, truth, whole_of};
use super::graph::{Graph, Step};
use super::ids::Ids;
use super::spread::Spread;
use super::values::Values;
use crate::tree::{
    BinaryOperator, Callee, Expr, ExprKind, Function, FunctionId, Kind, Scope, Space, Statement,
    UnaryOperator, Unit, VariableId,
};
use crate::{Span, with_stack};

/// Calls are followed this deep. Real kernels stay far below it.
const MOST_NESTED_CALLS: usize = 32;

/// A synchronizing call that is not proven to be reached by a whole work-group, or by none of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// The call. It may also be a call of a function whose body could not be followed.
    pub call: Span,
    /// The condition that decides who reaches it, which may be in a caller.
    pub condition: Span,
    /// Whether the condition surely depends on the id of the work-item.
    pub is_sure: bool,
}

/// Whether all work-items of a work-group must call this built-in function, if one does.
pub fn is_synchronizing(name: &str) -> bool {
    matches!(name, "barrier" | "work_group_barrier" | "wait_group_events")
        || name.starts_with("async_work_group_")
}

/// The calls that may diverge in `kernel` and in what it calls, in the order of the source.
///
/// An empty list is a proof for all code in this unit. A function that another unit defines counts
/// as one barrier.
pub fn divergences(unit: &Unit, kernel: FunctionId) -> Vec<Divergence> {
    let group_size = unit[kernel].required_group_size;
    let mut program =
        Program { unit, group_size, summaries: FxHashMap::default(), active: Vec::new() };
    let arguments = vec![Spread::Same; unit[kernel].parameters.len()];
    let summary = program.summary(kernel, arguments, Span::at(unit[kernel].name_token));
    let diverging = summary.calls.iter().filter_map(|(&call, it)| {
        let Split { condition, is_sure } = it.split?;
        Some(Divergence { call, condition, is_sure })
    });
    diverging.collect()
}

/// A condition that may send the work-items of a group different ways.
#[derive(Clone, Copy, PartialEq)]
struct Split {
    condition: Span,
    is_sure: bool,
}

impl Split {
    fn at(condition: &Expr, spread: Spread) -> Option<Self> {
        let split = Self { condition: condition.span, is_sure: spread == Spread::ByItem };
        (spread != Spread::Same).then_some(split)
    }

    /// The one that is better to show.
    fn either(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        first.into_iter().chain(second).min_by_key(|it| !it.is_sure)
    }
}

#[derive(Clone, Copy)]
struct Call {
    /// Whether it is known to synchronize.
    is_known: bool,
    split: Option<Split>,
}

/// What a function does when a whole work-group calls it.
struct Summary {
    result: Spread,
    calls: BTreeMap<Span, Call>,
}

struct Program<'a> {
    unit: &'a Unit,
    group_size: Option<[u64; 3]>,
    summaries: FxHashMap<(FunctionId, Vec<Spread>), Rc<Summary>>,
    active: Vec<FunctionId>,
}

impl Program<'_> {
    fn summary(&mut self, function: FunctionId, arguments: Vec<Spread>, call: Span) -> Rc<Summary> {
        let unit = self.unit;
        let opaque = |split| {
            let calls = [(call, Call { is_known: false, split })].into();
            Rc::new(Summary { result: Spread::Unknown, calls })
        };
        let Some(function) = unit[function].definition else { return opaque(None) };
        let key = (function, arguments);
        if let Some(known) = self.summaries.get(&key) {
            return known.clone();
        }
        let can_follow = !self.active.contains(&function) && self.active.len() < MOST_NESTED_CALLS;
        let (Some(Ok(body)), true) = (&unit[function].body, can_follow) else {
            return opaque(Some(Split { condition: call, is_sure: false }));
        };
        self.active.push(function);
        let summary = Rc::new(self.follow(&unit[function], body, &key.1));
        self.active.pop();
        self.summaries.insert(key, summary.clone());
        summary
    }

    fn follow(&mut self, function: &Function, body: &Statement, arguments: &[Spread]) -> Summary {
        let graph = Graph::new(self.unit, body);
        let slots = slots(self.unit, &graph);
        let mut entry = vec![Spread::Unknown; slots.len()];
        for (parameter, &spread) in function.parameters.iter().zip(arguments) {
            slots.get(parameter).iter().for_each(|&&slot| entry[slot] = spread);
        }
        let values = Values::of(self.unit, function);
        let ids = Ids::new(self.unit, function, &values, self.group_size);
        let mut components = FxHashMap::default();
        let meeting_points = graph.meeting_points();
        let mut summary = Summary { result: Spread::Same, calls: BTreeMap::new() };
        // For each block: the split that it makes, and the one that it is under.
        let mut made = vec![None; graph.blocks.len()];
        let mut under = made.clone();
        graph.solve(entry, Spread::max, |block, state| {
            let mut walk = Walk {
                program: self,
                slots: &slots,
                values: &values,
                ids: &ids,
                components: &mut components,
                state,
                summary: &mut summary,
                split: under[block],
                is_optional: false,
            };
            let steps = graph.blocks[block].steps.iter();
            let split = steps.fold(made[block], |it, &step| Split::either(it, walk.step(step)));
            if std::mem::replace(&mut made[block], split) == split {
                return Vec::new();
            }
            let region = graph.between(block, meeting_points[block]);
            region.iter().for_each(|&it| under[it] = Split::either(under[it], split));
            Vec::from_iter(region)
        });
        summary
    }
}

/// Numbers the private variables that no pointer can change.
fn slots(unit: &Unit, graph: &Graph) -> FxHashMap<VariableId, usize> {
    let steps = graph.blocks.iter().flat_map(|block| &block.steps);
    let all: Vec<_> = steps.flat_map(|&step| accesses(unit, step)).collect();
    let escapes = all.iter().filter(|it| it.effect == Effect::Escape);
    let mut seen: FxHashSet<_> = escapes.map(|it| it.variable).collect();
    let variables = all.iter().map(|it| it.variable).filter(|&it| {
        unit[it].ty.space == Space::Private && unit[it].scope != Scope::Program && seen.insert(it)
    });
    variables.zip(0..).collect()
}

/// Whether it has the form `a / b * c`.
fn is_rounded(expr: &Expr) -> bool {
    let ExprKind::Binary(BinaryOperator::Multiply, left, _) = &expr.kind else { return false };
    matches!(left.kind, ExprKind::Binary(BinaryOperator::Divide, ..))
}

/// Takes the spreads of the variables through one block.
struct Walk<'a, 'unit> {
    program: &'a mut Program<'unit>,
    slots: &'a FxHashMap<VariableId, usize>,
    values: &'a Values<'a>,
    ids: &'a Ids<'a>,
    /// The spread of each operand of a vector literal or of a list in braces.
    components: &'a mut FxHashMap<Span, Spread>,
    state: &'a mut [Spread],
    summary: &'a mut Summary,
    split: Option<Split>,
    /// Whether `&&`, `||` or `?:` may skip this expression.
    is_optional: bool,
}

/// An lvalue.
#[derive(Clone, Copy)]
struct Place {
    /// The variable that it is in, if that has a slot.
    slot: Option<usize>,
    /// The spread of its address, or of the indices into the variable.
    address: Spread,
}

impl Walk<'_, '_> {
    fn step(&mut self, step: Step) -> Option<Split> {
        match step {
            Step::Declare(it) => {
                let value = it.initializer.as_ref().map_or(Spread::Unknown, |it| self.value(it));
                let slot = self.slots.get(&it.variable).copied();
                self.store(Place { slot, address: Spread::Same }, true, value);
            }
            Step::Evaluate(value) | Step::Output(value) => _ = self.value(value),
            Step::Return(value) => {
                let value = self.value(value);
                self.summary.result = self.summary.result.max(self.after_split(value));
            }
            Step::Branch(condition) => return Split::at(condition, self.value(condition)),
        }
        None
    }

    fn value(&mut self, expr: &Expr) -> Spread {
        use ExprKind::*;
        with_stack(|| {
            let unit = self.program.unit;
            match &expr.kind {
                Integer(_) | Float(_) | String | Builtin(_) => Spread::Same,
                Variable(_) | Index(..) | Member { .. } | Swizzle(..) => self.read(expr).1,
                Unary(UnaryOperator::Dereference, _) => self.read(expr).1,
                Unary(UnaryOperator::Address, target) => self.place(target).address,
                Unary(UnaryOperator::Step { .. }, target) => {
                    let (place, value) = self.read(target);
                    self.store(place, false, value)
                }
                Assign(operator, target, source) => {
                    let mut value = self.value(source);
                    let (place, old) = self.read(target);
                    if let Some(operator) = *operator {
                        value = Spread::of_operator(operator, [old, value], unit.constant(source));
                    }
                    self.store(place, matches!(target.kind, Variable(_)), value)
                }
                Binary(operator @ (BinaryOperator::And | BinaryOperator::Or), left, right) => {
                    let first = self.value(left);
                    if truth(unit, left) == Some(*operator == BinaryOperator::Or) {
                        return Spread::Same;
                    }
                    first.max(self.optional(right, Split::at(left, first)))
                }
                Binary(operator, left, right) => {
                    let operands = [self.value(left), self.value(right)];
                    let constant = (operands[0] == Spread::ByItem).then(|| unit.constant(right));
                    let spread = Spread::of_operator(*operator, operands, constant.flatten());
                    // A bound such as `n / TILE * TILE` is meant to fall between two work-groups.
                    let may_agree = spread == Spread::ByItem
                        && (is_rounded(left)
                            || is_rounded(right)
                            || self.ids.may_agree(*operator, left, right));
                    if may_agree { spread.blurred() } else { spread }
                }
                Conditional(parts) => {
                    let [condition, then, otherwise] = &**parts;
                    let choice = self.value(condition);
                    if let Some(holds) = truth(unit, condition) {
                        return self.value(if holds { then } else { otherwise });
                    }
                    let split = Split::at(condition, choice);
                    let values = self.optional(then, split).max(self.optional(otherwise, split));
                    values.max(choice.blurred())
                }
                Call(callee, arguments) => {
                    let spread = self.call(callee, arguments, expr.span);
                    if self.ids.may_be_flat(expr) { spread.blurred() } else { spread }
                }
                Unary(_, only) | Cast(only) => self.value(only),
                CompoundLiteral(_) if expr.ty.target().is_some() => {
                    self.operands(expr).max(Spread::Unknown)
                }
                // A later use may take only the parts that are the same.
                Vector(_) | List(_) => self.parts(expr).blurred(),
                CompoundLiteral(_) => self.operands(expr).blurred(),
            }
        })
    }

    fn operands(&mut self, expr: &Expr) -> Spread {
        expr.children().map(|it| self.value(it)).max().unwrap_or(Spread::Same)
    }

    fn parts(&mut self, literal: &Expr) -> Spread {
        let spreads = literal.children().map(|part| {
            let spread = self.value(part);
            self.components.insert(part.span, spread);
            spread
        });
        spreads.max().unwrap_or(Spread::Same)
    }

    /// Whether it is a component that follows the id, of a vector that never changes.
    fn is_component_by_item(&self, expr: &Expr) -> bool {
        let ExprKind::Swizzle(vector, positions) = &expr.kind else { return false };
        let (
            Kind::Vector(_, width),
            &[position],
            Some(ExprKind::Vector(parts) | ExprKind::List(parts)),
        ) = (&vector.ty.kind, &positions[..], self.values.definition(vector).map(|it| &it.kind))
        else {
            return false;
        };
        let part = parts.get(usize::from(position)).filter(|_| parts.len() == usize::from(*width));
        part.is_some_and(|it| self.components.get(&it.span) == Some(&Spread::ByItem))
    }

    fn optional(&mut self, expr: &Expr, split: Option<Split>) -> Spread {
        let outer = (self.split, self.is_optional);
        (self.split, self.is_optional) = (Split::either(self.split, split), true);
        let value = self.value(expr);
        (self.split, self.is_optional) = outer;
        value
    }

    fn place(&mut self, expr: &Expr) -> Place {
        with_stack(|| {
            if let Some((whole, index)) = whole_of(expr) {
                let place = self.place(whole);
                let index = index.map_or(Spread::Same, |it| self.value(it));
                return Place { address: place.address.max(index), ..place };
            }
            let address = match &expr.kind {
                ExprKind::Variable(variable) => match self.slots.get(variable) {
                    Some(&slot) => return Place { slot: Some(slot), address: Spread::Same },
                    None if expr.ty.space == Space::Private => Spread::Unknown,
                    None => Spread::Same,
                },
                ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Swizzle(..) => {
                    self.operands(expr)
                }
                ExprKind::Unary(UnaryOperator::Dereference, pointer) => self.value(pointer),
                _ => self.value(expr).max(Spread::Unknown),
            };
            Place { slot: None, address }
        })
    }

    fn read(&mut self, expr: &Expr) -> (Place, Spread) {
        let place = self.place(expr);
        let value = match place.slot {
            Some(_) if self.is_component_by_item(expr) => Spread::ByItem,
            Some(slot) => self.state[slot].max(place.address.blurred()),
            None if matches!(expr.ty.kind, Kind::Array(..)) => place.address,
            None if expr.ty.space == Space::Constant => place.address.blurred(),
            None if self.program.unit.constant(expr).is_some() => Spread::Same,
            None => Spread::Unknown,
        };
        (place, value)
    }

    fn store(&mut self, place: Place, is_whole: bool, value: Spread) -> Spread {
        if let Some(slot) = place.slot {
            let new = self.after_split(value);
            self.state[slot] = match (is_whole, self.is_optional) {
                (true, false) => new,
                (true, true) => new.max(self.state[slot]),
                (false, _) => new.max(place.address).blurred().max(self.state[slot]),
            };
        }
        value
    }

    /// What only some work-items set is not the same for all.
    fn after_split(&self, value: Spread) -> Spread {
        if self.split.is_some() { Spread::Unknown } else { value }
    }

    fn call(&mut self, callee: &Callee, arguments: &[Expr], span: Span) -> Spread {
        let unit = self.program.unit;
        let spreads: Vec<_> = arguments.iter().map(|it| self.value(it)).collect();
        let name = match *callee {
            Callee::Builtin(ref name) => name,
            Callee::Function(it)
                if unit[it].definition.is_none() && is_synchronizing(&unit[it].name) =>
            {
                &unit[it].name
            }
            Callee::Function(function) => {
                let summary = self.program.summary(function, spreads, span);
                summary.calls.iter().for_each(|(&span, &call)| self.note(span, call));
                return summary.result;
            }
        };
        if is_synchronizing(name) {
            self.note(span, Call { is_known: true, split: None });
        }
        Spread::of_builtin(name, spreads.into_iter().max().unwrap_or(Spread::Same))
    }

    fn note(&mut self, span: Span, call: Call) {
        let outer = self.split.map(|it| Split { is_sure: it.is_sure && call.is_known, ..it });
        let known = self.summary.calls.entry(span).or_insert(call);
        known.split = Split::either(known.split, Split::either(call.split, outer));
    }
}
