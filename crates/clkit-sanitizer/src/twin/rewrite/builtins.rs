//! The built-in functions that use memory.

use clkit_lang::tree::{Expr, ExprKind, Kind, Scalar, Space, Type, UnaryOperator};

use super::access::Checks;
use super::objects::address;
use super::{Result, Rewriter, sequence};
use crate::twin::model::{Action, Form, Memory, Part};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Builtin {
    Load(Run),
    Store(Run),
    Atomic,
    /// A function such as `sincos`, which gives a second result through its last argument.
    SecondResult,
    ReadImage,
    WriteImage,
    Barrier,
    SubGroupBarrier,
    Fence,
    Copy,
    WaitForCopies,
}

/// The elements that a `vload` or a `vstore` moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Run {
    width: u8,
    /// Whether the elements are `half` in memory, but not in the value.
    converts: bool,
    /// Whether they are aligned like a vector.
    is_aligned: bool,
}

impl Run {
    /// Reads what follows `vload` or `vstore` in a name, such as `4` or `a_half3_rte`.
    fn named(rest: &str) -> Option<Self> {
        let converted = rest.strip_prefix("_half").or(rest.strip_prefix("a_half"));
        let width = match converted.map_or(Some(rest), |it| it.split('_').next())? {
            "" => converted.map(|_| 1)?,
            digits => digits.parse().ok()?,
        };
        Some(Self { width, converts: converted.is_some(), is_aligned: rest.starts_with('a') })
    }
}

impl Builtin {
    pub(super) fn of(name: &str, arguments: &[Expr]) -> Option<Self> {
        let kind = |position: usize| arguments.get(position).map(|it| &it.ty.kind);
        let is_pointer =
            |position| matches!(kind(position), Some(Kind::Pointer(_) | Kind::Array(..)));
        let has_image = matches!(kind(0), Some(Kind::Image(_)));
        let has_sampler = arguments.len() == 3 && !matches!(kind(1), Some(Kind::Vector(..)));
        match (name, arguments.len()) {
            ("barrier" | "work_group_barrier", 1..) => Some(Self::Barrier),
            ("sub_group_barrier", _) => Some(Self::SubGroupBarrier),
            ("mem_fence" | "read_mem_fence" | "write_mem_fence" | "atomic_work_item_fence", _) => {
                Some(Self::Fence)
            }
            ("async_work_group_copy", 4) | ("async_work_group_strided_copy", 5) => Some(Self::Copy),
            ("wait_group_events", 2) => Some(Self::WaitForCopies),
            ("sincos" | "fract" | "frexp" | "modf" | "lgamma_r", 2) | ("remquo", 3) => {
                is_pointer(arguments.len() - 1).then_some(Self::SecondResult)
            }
            (_, 2) if name.starts_with("vload") && is_pointer(1) => {
                Run::named(&name[5..]).map(Self::Load)
            }
            (_, 3) if name.starts_with("vstore") && is_pointer(2) => {
                Run::named(&name[6..]).map(Self::Store)
            }
            _ if name.starts_with("atom") && is_pointer(0) => Some(Self::Atomic),
            (_, count) if name.starts_with("read_image") && has_image => {
                (count == 2 || has_sampler).then_some(Self::ReadImage)
            }
            (_, 3) if name.starts_with("write_image") && has_image => Some(Self::WriteImage),
            _ => None,
        }
    }
}

impl Rewriter<'_> {
    pub(super) fn call_builtin(
        &mut self,
        builtin: Builtin,
        name: &str,
        call: &Expr,
        arguments: &[Expr],
    ) -> Result<String> {
        match builtin {
            Builtin::Load(run) => self.vector_load(run, name, call, arguments),
            Builtin::Store(run) => self.vector_store(run, name, call, arguments),
            Builtin::Atomic => self.atomic(name, call, arguments),
            Builtin::SecondResult => self.second_result(name, call, arguments),
            Builtin::ReadImage => self.read_image(name, call, arguments),
            Builtin::WriteImage => self.write_image(name, call, arguments),
            Builtin::Barrier => self.barrier(name, call, arguments),
            Builtin::SubGroupBarrier => self.sub_group_barrier(call),
            Builtin::Fence => self.fence(call),
            Builtin::Copy => self.copy(name, call, arguments),
            Builtin::WaitForCopies => self.wait_for_copies(call, arguments),
        }
    }

    /// Adds the site of a `vload` or a `vstore`. Returns its checks, and the pointer to its first element.
    fn run(
        &mut self,
        run: Run,
        call: &Expr,
        [offset, base]: [&Expr; 2],
        value: Option<(&str, &Type)>,
        steps: &mut Vec<String>,
    ) -> Result<(Checks, String)> {
        let target = base.ty.target().expect("`Builtin::of` has seen a pointer");
        let element = self.unit.size_of(target).ok_or_else(|| self.unknown_type(base.span))?;
        let step =
            u64::from(if run.is_aligned { run.width.next_power_of_two() } else { run.width });
        let (offset, pointer) = (self.value(offset)?, self.pointer(base)?);
        steps.extend(pointer.steps);
        let first = format!("({}) + (size_t)({offset}) * {step}", pointer.value);
        let first = self.keep_pointer(&first, &base.ty, base.span, steps)?;
        let size = element * u64::from(run.width);
        let value = value.map(|(name, ty)| {
            let scale = ty.components().map_or(1, |(scalar, _)| scalar.size() as u64 / element);
            self.stored(name, ty, scale.max(1))
        });
        let memory = Memory {
            action: if value.is_some() { Action::Write } else { Action::Read },
            form: Form::Pointer,
            space: target.space,
            object: pointer.object,
            origins: pointer.origins,
            address: address(&first, target.space),
            size,
            alignment: if run.is_aligned { element * step } else { element },
            parts: Part::whole(size),
            value,
        };
        Ok((self.check_memory(call.span, memory), first))
    }

    fn vector_load(
        &mut self,
        run: Run,
        name: &str,
        call: &Expr,
        arguments: &[Expr],
    ) -> Result<String> {
        let mut steps = Vec::new();
        let (checks, first) =
            self.run(run, call, [&arguments[0], &arguments[1]], None, &mut steps)?;
        let load = format!("{name}(0, {first})");
        let value = self.or_zero(&self.may_read(&checks), &load, &call.ty, call.span)?;
        Ok(sequence(&steps, &value))
    }

    fn vector_store(
        &mut self,
        run: Run,
        name: &str,
        call: &Expr,
        arguments: &[Expr],
    ) -> Result<String> {
        let (data, base) = (&arguments[0], &arguments[2]);
        let scalar = match if run.converts { Some(&data.ty) } else { base.ty.target() }
            .and_then(Type::components)
        {
            Some((scalar, _)) if !run.converts || scalar == Scalar::Double => scalar,
            _ => Scalar::Float,
        };
        let ty = Type::from(if run.width == 1 {
            Kind::Scalar(scalar)
        } else {
            Kind::Vector(scalar, run.width)
        });
        let mut steps = Vec::new();
        if base.ty.target().is_some_and(|target| target.space == Space::Global) {
            self.require_lanes(data);
        }
        let value = self.kept_value(data, &ty, &mut steps)?;
        let (checks, first) =
            self.run(run, call, [&arguments[1], base], Some((&value, &ty)), &mut steps)?;
        steps.push(self.write_if_allowed(&checks, &format!("{name}({value}, 0, {first})")));
        Ok(sequence(&steps, "(void)0"))
    }

    fn atomic(&mut self, name: &str, call: &Expr, arguments: &[Expr]) -> Result<String> {
        let base = &arguments[0];
        let mut place = self.target(base, None)?;
        let mut values = vec![format!("&{}", place.text)];
        for argument in &arguments[1..] {
            values.push(match argument.ty.kind {
                // The value that `atomic_compare_exchange_*` expects, and may replace.
                Kind::Pointer(_) | Kind::Array(..) => {
                    if !is_address_of_private_variable(argument) {
                        self.add_unseen_access(name, call.span);
                    }
                    self.lent(argument)?
                }
                // An order or a scope must stay a constant.
                Kind::Scalar(_) if argument.children().next().is_some() => {
                    self.kept_value(argument, &argument.ty, &mut place.steps)?
                }
                _ => self.value(argument)?,
            });
        }
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let action = Action::Atomic {
            reads: !has(&["xchg", "_exchange", "_store", "_init", "_clear"])
                || has(&["cmpxchg", "compare"]),
            writes: !has(&["_load"]),
            tolerates_reads: has(&["xchg", "exchange", "_load"]),
            is_used: call.ty.kind != Kind::Void && self.function.discarded != Some(call.span),
        };
        let mut target = base.ty.target().expect("`Builtin::of` has seen a pointer").clone();
        // The atomics of OpenCL C 2.0 are fences too, unless they are relaxed. A second order is for a
        // comparison that fails.
        let mut texts = arguments.iter().map(|it| self.quote(it.span));
        let order = texts.find(|it| it.starts_with("memory_order_"));
        if matches!(target.kind, Kind::Atomic(_) | Kind::Opaque(_))
            && order.as_deref() != Some("memory_order_relaxed")
        {
            place.steps.push(self.fence_step());
        }
        if matches!(target.kind, Kind::Opaque(_)) {
            target.kind = Kind::Atomic(Scalar::Int);
        }
        let checks = self.check_place(&place, &target, call.span, action, None)?;
        let atomic = format!("{name}({})", values.join(", "));
        let value = self.or_zero(&self.may_read(&checks), &atomic, &call.ty, call.span)?;
        Ok(sequence(&place.steps, &value))
    }

    /// The second result goes into a temporary, and from there through the pointer like any other write.
    fn second_result(&mut self, name: &str, call: &Expr, arguments: &[Expr]) -> Result<String> {
        let (base, inputs) = arguments.split_last().expect("`Builtin::of` has seen a pointer");
        let target = base.ty.target().expect("`Builtin::of` has seen a pointer");
        let inputs = inputs.iter().map(|it| Ok(format!("({})", self.value(it)?)));
        let inputs = inputs.collect::<Result<Vec<_>>>()?.join(", ");
        let (mut steps, second) = (Vec::new(), self.temporary(target, base.span)?);
        let first =
            self.keep(&format!("{name}({inputs}, &{second})"), &call.ty, call.span, &mut steps)?;
        let place = self.target(base, None)?;
        let store = |_: &Self, lvalue: &str| format!("{lvalue} = {second}");
        steps.push(self.change_place(place, target, call.span, false, store)?);
        Ok(sequence(&steps, &first))
    }
}

fn is_address_of_private_variable(pointer: &Expr) -> bool {
    let ExprKind::Unary(UnaryOperator::Address, target) = &pointer.kind else { return false };
    matches!(target.kind, ExprKind::Variable(_)) && target.ty.space == Space::Private
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_a_vload_gives_its_run() {
        let run = |width, converts, is_aligned| Some(Run { width, converts, is_aligned });
        assert_eq!(Run::named("16"), run(16, false, false));
        assert_eq!(Run::named("_half"), run(1, true, false));
        assert_eq!(Run::named("_half_rtz"), run(1, true, false));
        assert_eq!(Run::named("a_half3_rte"), run(3, true, true));
        assert_eq!(Run::named(""), None);
        assert_eq!(Run::named("_mine"), None);
    }
}
