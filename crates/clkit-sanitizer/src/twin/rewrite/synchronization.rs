//! Rewrites barriers, fences and async copies.

use clkit_host::message;
use clkit_lang::tree::{Expr, Kind, Scalar, Space, Type};

use super::masked::is_constant;
use super::objects::address;
use super::{Result, Rewriter, sequence};
use crate::Check;
use crate::twin::model::{Action, Form, Memory, Part, SiteKind};

impl Rewriter<'_> {
    pub(super) fn barrier(
        &mut self,
        name: &str,
        call: &Expr,
        arguments: &[Expr],
    ) -> Result<String> {
        self.model.features.has_barriers = true;
        let (mut steps, site) = (Vec::new(), self.add_site(call.span, SiteKind::Barrier));
        let flags = match &arguments[0] {
            // Mesa's compiler aborts on flags in a variable.
            flags if is_constant(flags) => self.tokens(flags.span),
            flags => self.kept_value(flags, &Kind::Scalar(Scalar::UInt).into(), &mut steps)?,
        };
        steps.push(format!("clkit_before_barrier(clkit, {site}, {flags})"));
        let scope = arguments.get(1).map(|it| format!(", {}", self.tokens(it.span)));
        Ok(sequence(&steps, &format!("{name}({flags}{})", scope.unwrap_or_default())))
    }

    pub(super) fn sub_group_barrier(&mut self, call: &Expr) -> Result<String> {
        self.model.features.has_sub_group_barriers = true;
        let what = message!("with `sub_group_barrier`, races are found only between work-groups");
        self.add_gap(&[Check::Races], call.span, &what);
        self.with_children(call, Self::value)
    }

    pub(super) fn fence(&mut self, call: &Expr) -> Result<String> {
        Ok(sequence(&[self.fence_step()], &self.with_children(call, Self::value)?))
    }

    pub(super) fn fence_step(&mut self) -> String {
        self.model.features.has_fences = true;
        "clkit_fence(clkit)".into()
    }

    /// The runtime checks the whole copy. After a mistake, the driver is asked to copy nothing.
    pub(super) fn copy(&mut self, name: &str, call: &Expr, arguments: &[Expr]) -> Result<String> {
        self.model.features.has_copies = true;
        let (mut steps, ulong) = (Vec::new(), Type::from(Kind::Scalar(Scalar::ULong)));
        let (event, numbers) = arguments[2..].split_last().expect("`Builtin::of` has counted");
        let numbers = numbers.iter().map(|it| self.kept_value(it, &ulong, &mut steps));
        let numbers = numbers.collect::<Result<Vec<_>>>()?;
        let (count, stride) = (&numbers[0], numbers.get(1).map_or("1", String::as_str));

        let (mut ends, mut values, mut size, mut source) =
            (Vec::new(), Vec::new(), 0, String::new());
        for (end, action) in arguments.iter().zip([Action::Write, Action::Read]) {
            let target = end.ty.target().ok_or_else(|| self.unknown_type(end.span))?;
            size = self.unit.size_of(target).ok_or_else(|| self.unknown_type(end.span))?;
            let pointer = self.pointer_argument(end)?;
            steps.extend(pointer.steps);
            let value = self.keep_pointer(&pointer.value, &end.ty, end.span, &mut steps)?;
            let memory = Memory {
                action,
                form: Form::Copy,
                space: target.space,
                object: pointer.object,
                origins: pointer.origins,
                address: address(&value, target.space),
                size,
                alignment: size,
                parts: Part::whole(size),
                value: None,
            };
            let site = self.add_site(call.span, SiteKind::Memory(Box::new(memory)));
            // The stride is in global memory.
            let step;
            (step, source) = match target.space {
                Space::Local => ("1", format!("0, (local const uchar *){value}")),
                _ => (stride, format!("(global const uchar *){value}, 0")),
            };
            ends.push(format!("clkit_end{site}({step} * {size})"));
            values.push(value);
        }
        let ends = ends.join(", ");
        steps.push(format!("{count} = clkit_copy(clkit, {ends}, {count}, {size}, {source})"));
        values.extend(numbers);
        values.push(self.value(event)?);
        Ok(sequence(&steps, &format!("{name}({})", values.join(", "))))
    }

    pub(super) fn wait_for_copies(&mut self, call: &Expr, arguments: &[Expr]) -> Result<String> {
        let site = self.add_site(call.span, SiteKind::Wait);
        let (count, events) =
            (self.argument(&arguments[0], &arguments[0].ty)?, self.lent(&arguments[1])?);
        let wait = format!("wait_group_events(CLKIT_IS_ACTIVE ? {count} : 0, {events})");
        Ok(sequence(&[wait], &format!("clkit_after_copies(clkit, {site})")))
    }
}
