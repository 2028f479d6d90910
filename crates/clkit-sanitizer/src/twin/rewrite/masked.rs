//! Lets every work-item come to every barrier, so that one which diverges is found and cannot hang.
//!
//! A work-item does not jump over a barrier. It sets `waits_for` to the number of the place where it
//! would go on, and walks there with the others. On the way it skips every plain statement, and says
//! at each barrier that it is absent. A loop goes on while any work-item is active.

use clkit_lang::tree::{
    BinaryOperator, Expr, ExprKind, Function, Kind, Statement, StatementKind, Type, UnaryOperator,
};
use clkit_lang::{Span, with_stack};
use rustc_hash::FxHashMap;

use super::pointer::{Pointer, decayed, is_null};
use super::{Result, Rewriter, sequence};

const WAITS_FOR: &str = "clkit->waits_for";

/// The state of a function that has masks.
#[derive(Default)]
pub(super) struct Mask {
    /// The number of the function's end.
    end: u32,
    /// The variable for the function's result.
    result: Option<String>,
    /// The numbers of the places after each open loop, and after its body.
    loops: Vec<(u32, u32)>,
    /// Set inside a statement that only active work-items run.
    plain: Option<Plain>,
    /// Whether the arguments of a call that all work-items make are being rewritten.
    is_in_arguments: bool,
    /// The results of such calls, which are made before the rest of their expression.
    results: FxHashMap<Span, String>,
}

#[derive(Default)]
struct Plain {
    /// The label after the statement, if a jump needs one.
    label: Option<String>,
    /// How many loops and switches are open inside the statement.
    loops: u32,
    switches: u32,
}

/// The statement that makes the work-items go on that have waited for `place`.
fn resume(place: u32) -> String {
    format!("if ({WAITS_FOR} == {place}) {WAITS_FOR} = 0;\n")
}

/// Whether any work-item can evaluate `expr` at any time.
pub(super) fn is_constant(expr: &Expr) -> bool {
    use ExprKind::*;
    expr.descendants().all(|it| !matches!(it.kind, Variable(_) | Call(..)))
}

/// Whether `pointer` is a variable's address plus a constant, such as `tile` or `&tile[0][1]`.
fn is_fixed_address(pointer: &Expr) -> bool {
    use ExprKind::*;
    let is_fixed_lvalue = |lvalue: &Expr| match &lvalue.kind {
        Index(array, index) => is_constant(index) && is_fixed_address(array),
        kind => matches!(kind, Variable(_)),
    };
    with_stack(|| match &pointer.kind {
        _ if matches!(pointer.ty.kind, Kind::Array(..)) => is_fixed_lvalue(pointer),
        Unary(UnaryOperator::Address, lvalue) => is_fixed_lvalue(lvalue),
        Cast(base) => is_fixed_address(base),
        Binary(BinaryOperator::Add, base, offset) => is_constant(offset) && is_fixed_address(base),
        _ => false,
    })
}

impl Rewriter<'_> {
    fn mask(&mut self) -> &mut Mask {
        self.function.mask.as_mut().expect("`masked_body` has made the mask")
    }

    pub(super) fn masked_body(&mut self, function: &Function, body: &Statement) -> Result<String> {
        let (end, mut start, mut last) = (self.new_number(), String::new(), String::new());
        let result = (function.result.kind != Kind::Void).then(|| format!("clkit_result{end}"));
        if let Some(result) = &result {
            let (ty, _) = self.spell_value(&function.result, Span::at(function.name_token))?;
            (start, last) = (format!("{ty} {result} = {{0}};\n"), format!("return {result};\n"));
        }
        self.function.mask = Some(Mask { end, result, ..Mask::default() });
        let statements = self.masked_list(&body.children())?;
        Ok(format!("{{{start}{statements}{}{last}}}", resume(end)))
    }

    fn masked_list(&mut self, statements: &[&Statement]) -> Result<String> {
        statements.iter().map(|statement| self.masked(statement)).collect()
    }

    fn masked(&mut self, statement: &Statement) -> Result<String> {
        match statement.kind {
            StatementKind::Declaration(_) | StatementKind::Empty => self.statement(statement),
            _ if self.synchronizes(statement.span) => {
                self.with_temporaries(statement, Self::synchronizing_statement)
            }
            _ => self.plain(|this| this.statement(statement)),
        }
    }

    /// Code that only active work-items run.
    fn plain(&mut self, rewrite: impl FnOnce(&mut Self) -> Result<String>) -> Result<String> {
        self.mask().plain = Some(Plain::default());
        let code = rewrite(self)?;
        let label = self.mask().plain.take().and_then(|it| it.label).map(|it| it + ":;");
        Ok(format!("{{ if (!{WAITS_FOR}) {{ {code}}} {}}}\n", label.unwrap_or_default()))
    }

    fn synchronizing_statement(&mut self, statement: &Statement) -> Result<String> {
        use StatementKind::*;
        let code = match &statement.kind {
            If { condition, then, otherwise } => {
                let (second, end) = (self.new_number(), self.new_number());
                let (test, then) = (self.wait_unless(condition, second)?, self.masked(then)?);
                let otherwise = self.masked_list(&Vec::from_iter(otherwise.as_deref()))?;
                let between =
                    format!("if (!{WAITS_FOR}) {WAITS_FOR} = {end}; else {}", resume(second));
                format!("{test}{then}{between}{otherwise}{}", resume(end))
            }
            Loop { start, condition, step, body } => {
                let start = self.masked_list(&Vec::from_iter(start.as_deref()))?;
                start + &self.masked_loop([condition.as_ref(), None], body, step.as_ref())?
            }
            DoWhile(body, condition) => self.masked_loop([None, Some(condition)], body, None)?,
            Block(_) => self.masked_list(&statement.children())?,
            // An expression or a `return`.
            _ => {
                let calls = self.make_calls(statement.expressions()[0])?;
                format!("{};\n{}", calls.join(", "), self.plain(|this| this.statement(statement))?)
            }
        };
        Ok(format!("{{ {code}}}\n"))
    }

    /// A loop with a condition before its body, or after it. The vote is its only exit and comes last,
    /// because PoCL's compiler crashes on other shapes. So the last pass may have no active work-item.
    fn masked_loop(
        &mut self,
        [before, after]: [Option<&Expr>; 2],
        body: &Statement,
        step: Option<&Expr>,
    ) -> Result<String> {
        let (end, next) = (self.new_number(), self.new_number());
        let mut code = String::from("do {\n");
        code.extend(before.map(|it| self.wait_unless(it, end)).transpose()?);
        self.mask().loops.push((end, next));
        code += &self.masked(body)?;
        self.mask().loops.pop();
        code += &resume(next);
        if let Some(step) = step {
            code += &self.if_active(step, &Kind::Void.into(), |this| this.value(step))?;
            code += ";\n";
        }
        code.extend(after.map(|it| self.wait_unless(it, end)).transpose()?);
        Ok(format!("{code}}} while (clkit_count_active(clkit));\n{}", resume(end)))
    }

    /// The statement that makes an active work-item wait for `place` if `condition` is false.
    fn wait_unless(&mut self, condition: &Expr, place: u32) -> Result<String> {
        let calls = self.make_calls(condition)?;
        let test = sequence(&calls, &format!("!{WAITS_FOR} && !({})", self.value(condition)?));
        Ok(format!("if {test} {WAITS_FOR} = {place};\n"))
    }

    /// The steps that make the calls in `expr` that all work-items must make, from the innermost.
    fn make_calls(&mut self, expr: &Expr) -> Result<Vec<String>> {
        let synchronizes = |it: &&Expr| self.reach.synchronizes(self.program, self.unit_index, it);
        let mut calls = Vec::from_iter(expr.descendants().filter(synchronizes));
        calls.sort_by_key(|call| call.span.end);
        let mut steps = Vec::new();
        for call in calls {
            self.mask().is_in_arguments = true;
            let code = self.call(call)?;
            self.mask().is_in_arguments = false;
            let result = match call.ty.kind {
                Kind::Void => {
                    steps.push(code);
                    "((void)0)".into()
                }
                _ => self.keep(&code, &call.ty, call.span, &mut steps)?,
            };
            self.mask().results.insert(call.span, result);
        }
        Ok(steps)
    }

    pub(super) fn result_of_earlier_call(&self, expr: &Expr) -> Option<String> {
        self.function.mask.as_ref()?.results.get(&expr.span).cloned()
    }

    /// Code for `expr` in a place that all work-items come to. Those that wait get a zero of type `ty`.
    pub(super) fn if_active(
        &mut self,
        expr: &Expr,
        ty: &Type,
        rewrite: impl FnOnce(&mut Self) -> Result<String>,
    ) -> Result<String> {
        if self.function.mask.as_ref().is_none_or(|it| it.plain.is_some())
            || is_constant(expr)
            || self.unit.constant(expr).is_some()
        {
            return rewrite(self);
        }
        let calls = self.make_calls(expr)?;
        let value = rewrite(self)?;
        Ok(sequence(&calls, &self.unless_waiting(&value, ty, expr.span)?))
    }

    fn unless_waiting(&mut self, value: &str, ty: &Type, span: Span) -> Result<String> {
        match ty.kind {
            // An event has no zero, and reading one is harmless.
            Kind::Opaque(_) => Ok(value.into()),
            Kind::Unknown => Ok(format!("({WAITS_FOR} ? 0 : ({value}))")),
            _ => self.or_zero(&format!("!{WAITS_FOR}"), &format!("({value})"), &decayed(ty), span),
        }
    }

    /// Runs `rewrite` for an argument, and says whether waiting work-items must be kept out of it.
    fn in_argument<T>(
        &mut self,
        expr: &Expr,
        rewrite: fn(&mut Self, &Expr) -> Result<T>,
    ) -> Result<(T, bool)> {
        let Some(mask) = self.function.mask.as_mut().filter(|it| it.is_in_arguments) else {
            return Ok((rewrite(self, expr)?, false));
        };
        mask.is_in_arguments = false;
        let rewritten = rewrite(self, expr)?;
        self.mask().is_in_arguments = true;
        Ok((rewritten, !is_constant(expr) && !is_null(self.unit, expr)))
    }

    /// Code for an argument that is not a pointer, and is converted to `ty`.
    pub(super) fn argument(&mut self, expr: &Expr, ty: &Type) -> Result<String> {
        match self.in_argument(expr, Self::value)? {
            (value, true) => self.unless_waiting(&value, ty, expr.span),
            (value, false) => Ok(value),
        }
    }

    pub(super) fn pointer_argument(&mut self, expr: &Expr) -> Result<Pointer> {
        let (mut pointer, is_guarded) = self.in_argument(expr, Self::pointer)?;
        // On Intel's driver, a choice between null and a local variable's address gave wrong results.
        if !is_guarded || is_fixed_address(expr) {
            return Ok(pointer);
        }
        let (mut steps, object) = (Vec::new(), self.temporary_object());
        pointer.steps.push(format!("{object} = {}", pointer.object));
        let value = self.unless_waiting(&pointer.flattened(), &expr.ty, expr.span)?;
        let value = self.keep_pointer(&value, &expr.ty, expr.span, &mut steps)?;
        Ok(Pointer { steps, value, object, origins: pointer.origins })
    }

    /// Counts a loop or a `switch` inside a plain statement. `change` is 1 before it, and -1 after it.
    pub(super) fn count_plain(&mut self, statement: &Statement, change: i32) {
        let plain = self.function.mask.as_mut().and_then(|mask| mask.plain.as_mut());
        let count = match (plain, &statement.kind) {
            (Some(plain), StatementKind::Loop { .. } | StatementKind::DoWhile(..)) => {
                &mut plain.loops
            }
            (Some(plain), StatementKind::Switch(..)) => &mut plain.switches,
            _ => return,
        };
        *count = count.saturating_add_signed(change);
    }

    /// Code for a jump that leaves a plain statement. It only says where the work-item will go on.
    pub(super) fn masked_jump(&mut self, statement: &Statement) -> Result<Option<String>> {
        let Some(Mask { end, result, loops, plain: Some(plain), .. }) = &self.function.mask else {
            return Ok(None);
        };
        let (place, value) = match (&statement.kind, loops.last()) {
            (StatementKind::Return(value), _) => (*end, value.as_ref()),
            (StatementKind::Break, Some(&(end, _))) if plain.loops + plain.switches == 0 => {
                (end, None)
            }
            (StatementKind::Continue, Some(&(_, next))) if plain.loops == 0 => (next, None),
            _ => return Ok(None),
        };
        let target = result.as_ref().map(|it| format!("{it} = ")).unwrap_or_default();
        let value = value.map(|it| self.value(it)).transpose()?;
        let keep = value.map(|value| format!("{target}({value}); ")).unwrap_or_default();
        let number = self.new_number();
        let plain = self.mask().plain.get_or_insert_default();
        let label = plain.label.get_or_insert_with(|| format!("clkit_after{number}"));
        Ok(Some(format!("{{ {keep}{WAITS_FOR} = {place}; goto {label}; }}\n")))
    }
}
