//! The parsed texts of a program, and the calls between their functions.

use std::collections::BTreeSet;

use clkit_host::message;
use clkit_host::message::{Message, ToMessage};
use clkit_lang::flow::is_synchronizing;
use clkit_lang::options_without_macros;
use clkit_lang::tree::{Callee, Expr, ExprKind, Function, FunctionId, Statement, Unit};

use crate::front_end::Macros;
use crate::{Device, Source};

/// A program that has been read.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) units: Vec<Unit>,
    /// The options that a twin is built with.
    pub(crate) options: String,
}

/// The definition of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Definition {
    pub(crate) unit: usize,
    pub(crate) id: FunctionId,
}

/// A kernel and the functions that it calls, at any depth.
#[derive(Debug)]
pub(crate) struct Reach {
    pub(crate) kernel: Definition,
    pub(crate) functions: BTreeSet<Definition>,
    /// Those that may come to a barrier or an async copy.
    pub(crate) synchronizing: BTreeSet<Definition>,
}

impl Program {
    pub(crate) fn read(
        sources: &[Source],
        device: &mut dyn Device,
        macros: &mut Macros,
    ) -> Result<Self, Message> {
        let units = sources.iter().map(|source| source.parse_with(device, macros));
        let units = units.collect::<Result<_, _>>().map_err(unreadable)?;
        let options = sources.iter().map(|source| options_without_macros(&source.options));
        let mut distinct_options = BTreeSet::from_iter(options);
        match (distinct_options.pop_first(), distinct_options.is_empty()) {
            (Some(options), true) => Ok(Self { units, options }),
            _ => Err(message!("its parts were compiled with different options")),
        }
    }

    pub(crate) fn function(&self, definition: Definition) -> &Function {
        &self.units[definition.unit][definition.id]
    }

    /// The body of a function that a [`Reach`] has.
    pub(crate) fn body(&self, definition: Definition) -> &Statement {
        let body = self.function(definition).body.as_ref().and_then(|body| body.as_ref().ok());
        body.expect("`reach` has checked the body")
    }

    /// The definition that a declaration stands for. `None` if the driver supplies the function.
    pub(crate) fn resolve(&self, unit: usize, id: FunctionId) -> Option<Definition> {
        let declared = &self.units[unit][id];
        let is_exported = |other: &Function| {
            !other.is_static
                && other.name == declared.name
                && other.parameters.len() == declared.parameters.len()
        };
        declared.definition.map(|id| Definition { unit, id }).or_else(|| self.find(is_exported))
    }

    fn find(&self, is_wanted: impl Fn(&Function) -> bool) -> Option<Definition> {
        self.units.iter().enumerate().find_map(|(unit, parsed)| {
            let wanted = parsed.functions.iter().filter(|it| is_wanted(it));
            wanted.flat_map(|it| it.definition).next().map(|id| Definition { unit, id })
        })
    }

    /// The user's function that `expr` calls.
    pub(crate) fn callee(&self, unit: usize, expr: &Expr) -> Option<Definition> {
        match expr.kind {
            ExprKind::Call(Callee::Function(id), _) => self.resolve(unit, id),
            _ => None,
        }
    }

    pub(crate) fn reach(&self, name: &str) -> Result<Reach, Message> {
        let kernel = self
            .find(|it| it.is_kernel && *it.name == *name)
            .ok_or_else(|| message!("its definition was not found in the source"))?;
        let (functions, synchronizing) = Default::default();
        let mut reach = Reach { kernel, functions, synchronizing };
        self.visit(kernel, &mut Vec::new(), &mut reach)?;
        Ok(reach)
    }

    fn visit(
        &self,
        function: Definition,
        callers: &mut Vec<Definition>,
        reach: &mut Reach,
    ) -> Result<(), Message> {
        const MOST_NESTED_CALLS: usize = 200;
        let Function { name, body, .. } = self.function(function);
        if callers.contains(&function) {
            return Err(message!("`{name}` calls itself", name));
        } else if callers.len() == MOST_NESTED_CALLS {
            return Err(message!("it has over {most} nested calls", most = MOST_NESTED_CALLS));
        } else if let Some(Err(error)) = body {
            return Err(unreadable(error.clone()));
        } else if !reach.functions.insert(function) {
            return Ok(());
        }
        callers.push(function);
        for expr in self.body(function).all_expressions() {
            if let Some(callee) = self.callee(function.unit, expr) {
                self.visit(callee, callers, reach)?;
            }
            if reach.synchronizes(self, function.unit, expr) {
                reach.synchronizing.insert(function);
            }
        }
        callers.pop();
        Ok(())
    }
}

impl Reach {
    /// Whether `expr` is a call that the whole work-group must make.
    pub(crate) fn synchronizes(&self, program: &Program, unit: usize, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Call(Callee::Builtin(name), _) => is_synchronizing(name),
            _ => program.callee(unit, expr).is_some_and(|it| self.synchronizing.contains(&it)),
        }
    }
}

fn unreadable(error: impl ToMessage) -> Message {
    message!("clkit cannot read its source: {error}", error)
}
