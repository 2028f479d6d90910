//! Copies a kernel and the functions that it calls, with checks.
//!
//! The parts of an access that have side effects go into temporaries first. What is left can be
//! repeated, once for its address and once for the access itself. So `y[i++] = v` becomes:
//!
//! ```c
//! (t1 = v, t2 = y + i++, clkit_inside7 && clkit_write7 && (*t2 = t1, 1), t1)
//! ```

mod access;
mod builtins;
mod call;
mod expression;
mod function;
mod images;
mod lanes;
mod masked;
mod needs_masks;
mod objects;
mod place;
mod plain_copies;
mod pointer;
mod statement;
mod synchronization;
mod text;

use std::collections::BTreeSet;

use clkit_host::message;
use clkit_host::message::Message;
use clkit_lang::Span;
use clkit_lang::tree::{Expr, Item, Scope, Space, Type, Unit, VariableId};
use rustc_hash::FxHashMap;

use super::model::{Model, ObjectId, Site, SiteKind};
use crate::program::{Program, Reach};
use crate::{Check, Gap};

/// The error is the reason why the kernel cannot be checked.
type Result<T> = std::result::Result<T, Message>;

/// Returns the text of each unit, and what the texts need defined.
pub(super) fn rewrite(
    program: &Program,
    reach: &Reach,
    checks: &[Check],
) -> Result<(Vec<String>, Model)> {
    let mut model = Model::default();
    needs_masks::decide(program, reach, &mut model);
    let (mut texts, mut last_number) = (Vec::new(), 0);
    for (unit_index, unit) in program.units.iter().enumerate() {
        model.features.has_global_variables |= unit.variables.iter().any(|it| {
            it.ty.space == Space::Global && it.ty.target().is_some() && it.scope == Scope::Program
        });
        let mut rewriter = Rewriter {
            program,
            reach,
            checks,
            unit,
            unit_index,
            model: &mut model,
            last_number: &mut last_number,
            new_tags: text::new_tags(unit),
            samplers: images::sampler_values(unit),
            objects: FxHashMap::default(),
            function: function::State::default(),
            temporaries: String::new(),
        };
        let items = unit.items.iter().map(|(item, span)| match item {
            Item::Function(id) => rewriter.function(*id, *span),
            Item::Declaration(_) => Ok(rewriter.tokens(*span)),
        });
        texts.push(items.collect::<Result<_>>()?);
    }
    Ok((texts, model))
}

/// Rewrites one unit.
struct Rewriter<'a> {
    program: &'a Program,
    reach: &'a Reach,
    checks: &'a [Check],
    unit: &'a Unit,
    unit_index: usize,
    model: &'a mut Model,
    last_number: &'a mut u32,
    /// The opening braces of the records that get a tag, so that a temporary can have their type.
    new_tags: BTreeSet<u32>,
    /// The initializer of each sampler variable.
    samplers: FxHashMap<VariableId, &'a Expr>,
    objects: FxHashMap<VariableId, ObjectId>,
    function: function::State,
    /// The declarations that go before the current statement.
    temporaries: String,
}

impl Rewriter<'_> {
    /// A number that the twin has not used, from 1.
    fn new_number(&mut self) -> u32 {
        *self.last_number += 1;
        *self.last_number
    }

    /// Declares a temporary. `declare` gets its name.
    fn declare(&mut self, declare: impl FnOnce(&str) -> String) -> String {
        let name = format!("clkit_t{}", self.new_number());
        self.temporaries += &declare(&name);
        self.temporaries += "; ";
        name
    }

    /// Declares a temporary for a value of type `ty`, which is needed at `span`.
    fn temporary(&mut self, ty: &Type, span: Span) -> Result<String> {
        let (before, after) = self.spell_value(ty, span)?;
        Ok(self.declare(|name| format!("{before} {name}{after}")))
    }

    /// Adds a step to `steps` that puts `value` into a new temporary, and returns the temporary.
    fn keep(
        &mut self,
        value: &str,
        ty: &Type,
        span: Span,
        steps: &mut Vec<String>,
    ) -> Result<String> {
        let name = self.temporary(ty, span)?;
        steps.push(format!("{name} = ({value})"));
        Ok(name)
    }

    fn add_site(&mut self, span: Span, kind: SiteKind) -> usize {
        self.model.sites.push(Site { unit: self.unit_index, span, kind });
        self.model.sites.len() - 1
    }

    /// Notes the first thing that keeps each of `checks` from covering the whole kernel.
    fn add_gap(&mut self, checks: &[Check], span: Span, what: &Message) {
        for &check in checks {
            if self.model.gaps.iter().all(|gap| gap.check != check) {
                self.model.gaps.push(Gap { check, reason: self.reason(span, what.clone()) });
            }
        }
    }

    fn reason(&self, span: Span, what: Message) -> Message {
        message!("{place}: {what}", place = self.program.place(self.unit_index, span), what)
    }

    fn unknown_type(&self, span: Span) -> Message {
        self.reason(span, message!("the type of `{code}` is not known", code = self.quote(span)))
    }
}

/// One expression that does `steps` in order, and then gives `value`.
fn sequence(steps: &[String], value: &str) -> String {
    match steps {
        [] => format!("({value})"),
        // After a cast to a vector, a single pair of parentheses would make this a vector literal.
        _ => format!("(({}, {value}))", steps.join(", ")),
    }
}
