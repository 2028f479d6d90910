//! Lets a value that nothing has written be copied, and finds it where it is used.
//!
//! Correct kernels often load an element before they know whether they need it. So a statement such as
//! `value = tile[i]` only gives `value` the mark of `tile[i]`. `runtime/written.cl` explains marks.

use std::collections::BTreeSet;

use clkit_lang::tree::{
    Callee, Expr, ExprKind, Kind, Scope, Space, Statement, StatementKind, Type, VariableId,
};

use super::builtins::Builtin;
use super::place::{is_place, root_variable};
use super::{Result, Rewriter, sequence};
use crate::Check;
use crate::twin::flows::Origin;
use crate::twin::model::{Action, Stored};

fn is_data(ty: &Type) -> bool {
    matches!(ty.kind, Kind::Bool | Kind::Scalar(_) | Kind::Vector(..) | Kind::Record(_))
}

/// The read in `value`, if `value` is nothing more than one read and casts.
fn only_read(mut value: &Expr) -> Option<&Expr> {
    while is_data(&value.ty) {
        match &value.kind {
            ExprKind::Cast(operand) => value = operand,
            ExprKind::Call(Callee::Builtin(name), arguments) => {
                let is_load = matches!(Builtin::of(name, arguments), Some(Builtin::Load(_)));
                return is_load.then_some(value);
            }
            _ => return is_place(value).then_some(value),
        }
    }
    None
}

/// The variables that `statement` assigns to, whole or in part, with the new values.
fn assigned_by(statement: &Statement) -> Vec<(VariableId, &Expr)> {
    match &statement.kind {
        StatementKind::Declaration(declaration) => {
            let declarators = declaration.declarators.iter();
            declarators.filter_map(|it| Some((it.variable, it.initializer.as_ref()?))).collect()
        }
        StatementKind::Expression(Expr { kind: ExprKind::Assign(None, target, value), .. }) => {
            Vec::from_iter(root_variable(target).map(|variable| (variable, &**value)))
        }
        _ => Vec::new(),
    }
}

/// A value that is on its way to another place.
struct Carried {
    /// The temporaries with the value and with its mark.
    value: String,
    mark: String,
    /// The site of the read.
    site: usize,
}

impl Rewriter<'_> {
    /// Follows each private variable that may get a copy of an unwritten value.
    pub(super) fn follow_copies(&mut self, body: &Statement) {
        let can_have_marks = |&(variable, _): &(VariableId, &Expr)| {
            let declared = &self.unit[variable];
            declared.scope != Scope::Program
                && declared.ty.space == Space::Private
                && (is_data(&declared.ty) || matches!(declared.ty.kind, Kind::Array(..)))
        };
        let mut open =
            Vec::from_iter(body.descendants().flat_map(assigned_by).filter(can_have_marks));
        loop {
            let copies = open.extract_if(.., |(_, value)| self.may_copy_unwritten(value));
            let targets = BTreeSet::from_iter(copies.map(|(variable, _)| variable));
            if targets.is_empty() {
                return;
            }
            self.function.maybe_unset.extend(targets);
        }
    }

    fn may_have_marks(&self, access: &Expr) -> bool {
        root_variable(access).is_none_or(|variable| self.is_followed(variable))
    }

    fn may_copy_unwritten(&self, value: &Expr) -> bool {
        self.checks.contains(&Check::Uninit)
            && only_read(value).is_some_and(|read| self.may_have_marks(read))
    }

    /// Code for `expr`, if it is a whole statement that copies into private or local memory.
    pub(super) fn plain_copy(&mut self, expr: &Expr) -> Result<Option<String>> {
        let ExprKind::Assign(None, target, value) = &expr.kind else { return Ok(None) };
        let can_keep_mark =
            target.ty.space != Space::Global && is_data(&target.ty) && self.may_have_marks(target);
        let is_statement = self.function.discarded == Some(expr.span);
        if !is_statement || !can_keep_mark || !self.may_copy_unwritten(value) {
            return Ok(None);
        }
        let mut steps = Vec::new();
        let Carried { value, mark, site } = self.carry(value, &target.ty, &mut steps)?;
        let place = self.place(target)?;
        let (_, origins) = self.object_of_root(&place.root)?;
        self.model.plain_copies.insert(site, origins);
        let stored = Some(Stored { mark, ..self.stored(&value, &target.ty, 1) });
        let checks = self.check_place(&place, &target.ty, target.span, Action::Write, stored)?;
        let write = self.write_if_allowed(&checks, &format!("{} = {value}", place.text));
        steps.extend(place.steps);
        Ok(Some(sequence(&steps, &write)))
    }

    /// Code for the initializer of a variable with marks, if it is a copy.
    pub(super) fn copying_initializer(
        &mut self,
        variable: VariableId,
        value: &Expr,
    ) -> Result<Option<String>> {
        if !self.is_followed(variable) || !self.may_copy_unwritten(value) {
            return Ok(None);
        }
        let id = self.object_of(variable, value.span)?;
        let code = self.if_active(value, &value.ty, |this| {
            let mut steps = Vec::new();
            let Carried { value, mark, site } = this.carry(value, &value.ty, &mut steps)?;
            this.model.plain_copies.insert(site, vec![Origin::Object(id)]);
            steps.push(format!("clkit_fill{}({mark})", id.0));
            Ok(sequence(&steps, &value))
        });
        code.map(Some)
    }

    /// Adds the steps that read `value` as a `ty`. It must pass [`Self::may_copy_unwritten`].
    fn carry(&mut self, value: &Expr, ty: &Type, steps: &mut Vec<String>) -> Result<Carried> {
        let code = self.value(value)?;
        // The sites of its indices come first.
        let site = self.model.sites.len() - 1;
        let value = self.keep(&code, ty, value.span, steps)?;
        let mark = self.declare(|name| format!("uint {name}"));
        steps.push(format!("{mark} = clkit_take_mark(clkit)"));
        Ok(Carried { value, mark, site })
    }
}
