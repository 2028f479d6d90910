//! Rewrites statements.

use std::mem;

use clkit_host::message;
use clkit_lang::tree::{
    Declaration, Declarator, Expr, ExprKind, Kind, Scope, Space, Statement, StatementKind,
};
use clkit_lang::{Span, with_stack};

use super::place::is_place;
use super::{Result, Rewriter, sequence};
use crate::Check;
use crate::twin::flows::Holder;

impl Rewriter<'_> {
    /// A statement, with the temporaries that it needs.
    pub(super) fn statement(&mut self, statement: &Statement) -> Result<String> {
        self.with_temporaries(statement, Self::bare_statement)
    }

    /// The temporaries go just before their statement, where all its types are in scope.
    pub(super) fn with_temporaries(
        &mut self,
        statement: &Statement,
        rewrite: impl FnOnce(&mut Self, &Statement) -> Result<String>,
    ) -> Result<String> {
        let outer = mem::take(&mut self.temporaries);
        let code = with_stack(|| rewrite(self, statement))?;
        let temporaries = mem::replace(&mut self.temporaries, outer);
        Ok(match &statement.kind {
            StatementKind::Declaration(it) => format!("{temporaries}{code}{}", self.listings(it)),
            _ if temporaries.is_empty() => code,
            _ => format!("{{ {temporaries}{code}}}\n"),
        })
    }

    fn listings(&mut self, declaration: &Declaration) -> String {
        declaration.declarators.iter().map(|it| self.listing(it.variable)).collect()
    }

    fn bare_statement(&mut self, statement: &Statement) -> Result<String> {
        use StatementKind::*;
        if let Some(jump) = self.masked_jump(statement)? {
            return Ok(jump);
        }
        let mut parts = Vec::new();
        match &statement.kind {
            Declaration(declaration) => return self.declaration(declaration, statement.span),
            Return(value) => return self.return_statement(value.as_ref()),
            Assembly { outputs, inputs, changes_memory } => {
                return self.assembly(statement.span, outputs, inputs, *changes_memory);
            }
            Expression(expr) => self.function.discarded = Some(expr.span),
            _ => {}
        }
        for expr in statement.expressions() {
            parts.push((expr.span, self.value(expr)?));
        }
        self.count_plain(statement, 1);
        for child in statement.children() {
            let code = match &statement.kind {
                Loop { body, .. } | DoWhile(body, _) if body.span == child.span => {
                    self.loop_body(statement, body)?
                }
                // A `for` has no room for declarations before its first clause.
                Loop { .. } => self.bare_statement(child)?,
                _ => self.statement(child)?,
            };
            parts.push((child.span, code));
        }
        self.count_plain(statement, -1);
        Ok(self.tokens_with(statement.span, parts))
    }

    /// A loop that runs out of its buffer might never end, and the report would then be lost.
    fn loop_body(&mut self, whole: &Statement, body: &Statement) -> Result<String> {
        let code = self.statement(body)?;
        let is_call = |it: &Expr| self.program.callee(self.unit_index, it).is_some();
        let has_checks = self.model.sites.last().is_some_and(|site| {
            site.unit == self.unit_index && site.span.start >= whole.span.start
        });
        if may_be_jumped_into(body)
            || !(has_checks || whole.all_expressions().any(is_call))
            || self.synchronizes(whole.span)
            || !self.checks.contains(&Check::Bounds)
        {
            return Ok(code);
        }
        let before = self.declare(|name| format!("uint {name} = clkit->bad_accesses"));
        Ok(format!("{{ if (clkit_must_leave(clkit, {before})) break;\n{code}}}\n"))
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration, span: Span) -> Result<String> {
        let mut parts = Vec::new();
        for declarator @ Declarator { variable, initializer } in &declaration.declarators {
            let declared = &self.unit[*variable];
            self.declare_marks(*variable, initializer.is_some());
            let is_constant = declared.scope == Scope::Program
                || declared.ty.space == Space::Constant
                || declared.ty.kind == Kind::Sampler;
            if let Some(initializer) = initializer.as_ref().filter(|_| !is_constant) {
                match self.copying_initializer(*variable, initializer)? {
                    Some(copy) => parts.push((initializer.span, copy)),
                    None => self.initializer(declarator, initializer, &mut parts)?,
                }
            }
        }
        Ok(self.tokens_with(span, parts))
    }

    fn initializer(
        &mut self,
        declarator: &Declarator,
        value: &Expr,
        parts: &mut Vec<(Span, String)>,
    ) -> Result<()> {
        if let ExprKind::List(values) = &value.kind {
            return values.iter().try_for_each(|value| self.initializer(declarator, value, parts));
        }
        let variable = declarator.variable;
        let code = match self.companion(variable) {
            Some(companion) => {
                let (ty, holder) = (&self.unit[variable].ty, self.holder(variable));
                self.if_active(value, ty, |this| {
                    let mut steps = Vec::new();
                    let kept = this.move_pointer(value, ty, &companion, holder, &mut steps)?;
                    Ok(sequence(&steps, &kept))
                })?
            }
            None => self.if_active(value, &value.ty, |this| this.stored_value(value))?,
        };
        parts.push((value.span, code));
        Ok(())
    }

    fn return_statement(&mut self, value: Option<&Expr>) -> Result<String> {
        let definition = self.function.definition.expect("a statement is in a function");
        let result = &self.program.function(definition).result;
        let value = match value {
            Some(value) if matches!(result.kind, Kind::Pointer(_)) => {
                let (mut steps, holder) = (Vec::new(), Holder::Result(definition));
                let kept =
                    self.move_pointer(value, result, "clkit->returned", holder, &mut steps)?;
                sequence(&steps, &kept)
            }
            Some(value) => self.value(value)?,
            None => String::new(),
        };
        Ok(match definition == self.reach.kernel {
            true => format!("{{ {value}; clkit_finish(clkit); return; }}\n"),
            false => format!("return {value};\n"),
        })
    }

    fn assembly(
        &mut self,
        span: Span,
        outputs: &[Expr],
        inputs: &[Expr],
        changes_memory: bool,
    ) -> Result<String> {
        let is_pointer = |it: &Expr| it.ty.target().is_some();
        let is_register = |it: &Expr| is_place(it) && it.ty.space == Space::Private;
        if changes_memory
            || outputs.iter().chain(inputs).any(is_pointer)
            || !outputs.iter().all(is_register)
        {
            return Err(self.reason(span, message!("inline assembly may use memory")));
        }
        let (mut steps, mut parts) = (Vec::new(), Vec::new());
        for output in outputs {
            let place = self.place(output)?;
            let (_, origins) = self.object_of_root(&place.root)?;
            self.model.flows.add(Holder::Lent, &origins);
            steps.extend(place.steps);
            parts.push((output.span, place.text));
        }
        for input in inputs {
            parts.push((input.span, self.value(input)?));
        }
        Ok(format!("{{ {}; {}}}\n", sequence(&steps, "0"), self.tokens_with(span, parts)))
    }
}

/// Such a jump would miss what the twin does before the loop.
fn may_be_jumped_into(body: &Statement) -> bool {
    use StatementKind::*;
    let has =
        |is_wanted: fn(&StatementKind) -> bool| body.descendants().any(|it| is_wanted(&it.kind));
    has(|it| matches!(it, Label(..)))
        || (has(|it| matches!(it, Case(_) | Default(_))) && !has(|it| matches!(it, Switch(..))))
}
