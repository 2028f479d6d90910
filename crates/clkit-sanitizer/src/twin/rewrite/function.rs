//! Rewrites the heads of functions, and starts their bodies.

use std::collections::BTreeSet;

use clkit_host::message;
use clkit_lang::Span;
use clkit_lang::flow::maybe_unset;
use clkit_lang::tree::{
    ExprKind, Function, FunctionId, Kind, Scope, Space, Statement, StatementKind, Type,
    UnaryOperator, VariableId,
};

use super::masked::Mask;
use super::objects::{NULL_OBJECT, companion_name};
use super::{Result, Rewriter};
use crate::Check;
use crate::program::Definition;
use crate::twin::flows::Origin;
use crate::twin::usage::can_point_into;

/// What is known of the function that is being rewritten.
#[derive(Default)]
pub(super) struct State {
    pub(super) definition: Option<Definition>,
    /// The variables whose address is taken. A companion could not follow such a pointer.
    pub(super) in_memory: BTreeSet<VariableId>,
    /// The variables that may be read before they are set, or hold a copy of unwritten memory.
    pub(super) maybe_unset: BTreeSet<VariableId>,
    /// The vectors in which every component must be set.
    pub(super) whole_reads: BTreeSet<Span>,
    /// The first tokens of the calls that the whole work-group must make.
    pub(super) synchronizing_calls: BTreeSet<u32>,
    /// The expression whose result the current statement drops.
    pub(super) discarded: Option<Span>,
    pub(super) mask: Option<Mask>,
}

/// Whether a parameter of this type is passed with a companion.
pub(super) fn has_companion(ty: &Type) -> bool {
    matches!(ty.kind, Kind::Pointer(_) | Kind::Image(_) | Kind::Sampler)
}

impl Rewriter<'_> {
    /// The name of a function that the twin calls. Units may have different functions of one name.
    pub(super) fn function_name(&self, definition: Definition) -> String {
        let name = &self.program.function(definition).name;
        format!("{name}_clkit{}_{}", definition.unit, definition.id.0)
    }

    /// A declaration or a definition. It is left out if the kernel does not need it.
    pub(super) fn function(&mut self, id: FunctionId, span: Span) -> Result<String> {
        let function = &self.unit[id];
        let Some(definition) = self.program.resolve(self.unit_index, id) else {
            return Ok(self.tokens(span));
        };
        let is_kernel = definition == self.reach.kernel;
        let prototype = self.prototype(function, span);
        if !self.reach.functions.contains(&definition) || (is_kernel && function.body.is_none()) {
            return Ok(prototype);
        }
        let mut parts = match is_kernel {
            true => self.kernel_head(function, span),
            false => self.helper_head(function, definition, span),
        };
        if let Some(Ok(body)) = &function.body {
            parts.push((body.span, self.body(definition, body)?));
        }
        Ok(prototype + &self.tokens_with(span, parts))
    }

    /// The function as the user declared it, which `sizeof` may still need.
    fn prototype(&self, function: &Function, span: Span) -> String {
        let head = Span { start: span.start, end: function.parameter_list.end + 1 };
        let defines_type = (head.start..head.end).any(|index| self.token(index) == "{");
        let is_plain = matches!(self.token(head.end), "{" | ";") && !defines_type;
        if is_plain && !function.is_kernel { self.tokens(head) + ";\n" } else { String::new() }
    }

    fn kernel_head(&self, function: &Function, span: Span) -> Vec<(Span, String)> {
        let mut parts = vec![self.with_parameters(function, "CLKIT_HIDDEN_PARAMETERS")];
        let marks = function.kernel_marks.iter().flat_map(|mark| mark.start..mark.end);
        if marks.into_iter().all(|index| !self.token(index).contains("reqd_work_group_size")) {
            let before = Span { start: span.start, end: span.start };
            parts.push((before, "CLKIT_GROUP_SIZE_ATTRIBUTE".into()));
        }
        parts
    }

    /// A kernel that is called becomes a plain function too.
    fn helper_head(
        &self,
        function: &Function,
        definition: Definition,
        span: Span,
    ) -> Vec<(Span, String)> {
        let mut added = String::from("CLKIT_STATE");
        for &parameter in function.parameters.iter().filter(|&&it| has_companion(&self.unit[it].ty))
        {
            added += &format!(", clkit_object {}", companion_name(parameter));
        }
        let may_get_local_memory = function.parameters.iter().any(|&it| {
            self.unit[it].ty.target().is_some_and(|it| can_point_into(it.space, Space::Local))
        });
        // A compiler may not inline the larger function. Then `inline` alone gives it no code. And LLVM
        // moves the address of a local variable into a `static` one, where PoCL gets it wrong.
        let is_in_the_way = |&index: &u32| match self.token(index) {
            "static" => may_get_local_memory,
            word => matches!(word, "inline" | "__inline" | "__inline__"),
        };
        let words = (span.start..function.name_token).filter(is_in_the_way).map(Span::at);
        let removed = function.kernel_marks.iter().copied().chain(words);
        let mut parts = Vec::from_iter(removed.map(|span| (span, String::new())));
        parts.push((Span::at(function.name_token), self.function_name(definition)));
        parts.push(self.with_parameters(function, &added));
        parts
    }

    fn with_parameters(&self, function: &Function, added: &str) -> (Span, String) {
        let list = function.parameter_list;
        match function.parameters.is_empty() {
            true => (list, added.into()),
            false => (list, format!("{}, {added}", self.tokens(list))),
        }
    }

    fn body(&mut self, definition: Definition, body: &Statement) -> Result<String> {
        let function = self.program.function(definition);
        let is_kernel = definition == self.reach.kernel;
        self.function = self.state_of(definition, body);
        self.follow_copies(body);
        let mut start = String::from(if is_kernel { "CLKIT_START;\n" } else { "" });
        for (position, &parameter) in function.parameters.iter().enumerate() {
            if is_kernel {
                start += &self.kernel_parameter(position, parameter);
            }
            if matches!(self.unit[parameter].ty.kind, Kind::Pointer(_))
                && self.companion(parameter).is_none()
            {
                self.escape(&[Origin::Holder(self.holder(parameter))]);
            }
            self.declare_marks(parameter, true);
            start += &std::mem::take(&mut self.temporaries);
            start += &self.listing(parameter);
        }
        for variable in declared_in(body) {
            let declared = &self.unit[variable];
            if !is_kernel && declared.ty.space == Space::Local && declared.scope == Scope::Block {
                let what = message!("a kernel with local variables is called as a function");
                return Err(self.reason(declared.span, what));
            }
            if let Some(companion) = self.companion(variable) {
                start += &format!("clkit_object {companion} = {NULL_OBJECT};\n");
            }
        }
        let code = match self.model.features.is_masked && self.synchronizes(body.span) {
            true => self.masked_body(function, body)?,
            false => self.statement(body)?,
        };
        // `#pragma OPENCL FP_CONTRACT` must come first in its block.
        let is_directive = |&index: &u32| self.token(index).starts_with('#');
        let first = body.span.start + 1;
        let count = (first..body.span.end).take_while(is_directive).count() as u32;
        let pragmas = self.tokens(Span { start: first, end: first + count });
        let code = code.replacen(&pragmas, "", 1);
        let end = if is_kernel { "clkit_finish(clkit);" } else { "" };
        // Local variables must stay in the outermost block.
        let (before, statements) = code.split_once('{').expect("a body is a block");
        let (statements, _) = statements.rsplit_once('}').expect("a body is a block");
        Ok(format!("{before}{{\n{pragmas}{start}{statements}{end}}}\n"))
    }

    fn state_of(&self, definition: Definition, body: &Statement) -> State {
        let mut state = State { definition: Some(definition), ..State::default() };
        for expr in body.all_expressions() {
            if let ExprKind::Unary(UnaryOperator::Address, operand) = &expr.kind
                && let ExprKind::Variable(variable) = operand.kind
            {
                state.in_memory.insert(variable);
            } else if self.reach.synchronizes(self.program, self.unit_index, expr) {
                state.synchronizing_calls.insert(expr.span.start);
            }
        }
        if self.checks.contains(&Check::Uninit) {
            state.maybe_unset = maybe_unset(self.unit, self.program.function(definition));
        }
        state
    }

    /// Whether `span` has a call that the whole work-group must make.
    pub(super) fn synchronizes(&self, span: Span) -> bool {
        self.function.synchronizing_calls.range(span.start..span.end).next().is_some()
    }
}

fn declared_in(body: &Statement) -> impl Iterator<Item = VariableId> {
    let declarators = body.descendants().flat_map(|statement| match &statement.kind {
        StatementKind::Declaration(declaration) => &declaration.declarators[..],
        _ => &[],
    });
    declarators.map(|declarator| declarator.variable)
}
