//! Rewrites calls.

use clkit_host::message;
use clkit_lang::Span;
use clkit_lang::tree::{Callee, Expr, ExprKind, Kind};

use super::builtins::Builtin;
use super::function::has_companion;
use super::lanes::uses_all_lanes;
use super::{Result, Rewriter, sequence};
use crate::Check;
use crate::program::Definition;
use crate::twin::flows::Holder;

impl Rewriter<'_> {
    pub(super) fn call(&mut self, call: &Expr) -> Result<String> {
        let ExprKind::Call(callee, arguments) = &call.kind else {
            unreachable!("the caller has seen a call");
        };
        match (self.program.callee(self.unit_index, call), callee) {
            (Some(definition), _) => self.call_function(definition, arguments),
            (None, Callee::Builtin(name)) => match Builtin::of(name, arguments) {
                Some(builtin) => self.call_builtin(builtin, name, call, arguments),
                None => self.call_unknown(name, call),
            },
            (None, Callee::Function(id)) => self.call_unknown(&self.unit[*id].name, call),
        }
    }

    fn call_function(&mut self, definition: Definition, arguments: &[Expr]) -> Result<String> {
        let (mut steps, mut values, mut objects) = (Vec::new(), Vec::new(), vec!["clkit".into()]);
        let parameters = &self.program.function(definition).parameters;
        for (argument, &parameter) in arguments.iter().zip(parameters) {
            let ty = &self.program.units[definition.unit][parameter].ty;
            if !has_companion(ty) {
                values.push(format!("({})", self.argument(argument, &argument.ty)?));
                continue;
            }
            let pointer = match ty.kind {
                Kind::Pointer(_) => self.pointer_argument(argument)?,
                _ => self.image_or_sampler(argument)?,
            };
            self.model.flows.add(Holder::Variable(definition.unit, parameter), &pointer.origins);
            steps.extend(pointer.steps);
            values.push(format!("({})", pointer.value));
            objects.push(pointer.object);
        }
        values.extend(objects);
        Ok(sequence(&steps, &format!("{}({})", self.function_name(definition), values.join(", "))))
    }

    /// A function of the driver's that has no checks. What it does with a pointer or an image is not seen.
    fn call_unknown(&mut self, name: &str, call: &Expr) -> Result<String> {
        let is_harmless =
            ["printf", "prefetch", "get_fence"].contains(&name) || name.starts_with("get_image_");
        let mut parts = Vec::new();
        for argument in call.children() {
            if uses_all_lanes(name) {
                self.require_lanes(argument);
            }
            let is_image = matches!(argument.ty.kind, Kind::Image(_));
            if is_harmless || !(is_image || argument.ty.target().is_some()) {
                parts.push((argument.span, self.value(argument)?));
                continue;
            }
            self.add_unseen_access(name, call.span);
            parts.push((argument.span, self.lent(argument)?));
        }
        Ok(self.tokens_with(call.span, parts))
    }

    pub(super) fn add_unseen_access(&mut self, name: &str, call: Span) {
        let what = message!("`{name}` uses memory in a way that clkit does not know", name);
        self.add_gap(&[Check::Bounds, Check::Races, Check::Uninit], call, &what);
    }

    /// Code for a pointer or an image whose object the twin then no longer follows.
    pub(super) fn lent(&mut self, argument: &Expr) -> Result<String> {
        let pointer = match argument.ty.kind {
            Kind::Image(_) => self.image_or_sampler(argument)?,
            _ => self.pointer_argument(argument)?,
        };
        self.model.flows.add(Holder::Lent, &pointer.origins);
        Ok(pointer.flattened())
    }
}
