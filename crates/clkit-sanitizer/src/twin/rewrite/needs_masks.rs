//! Decides whether a twin gets the masks of `masked.rs`.
//!
//! They are needed if the analysis cannot prove that all barriers are uniform. They are also used if a
//! whole work-group may jump over a barrier. After such a barrier, PoCL may send all work-items the way
//! of the first one at a branch, and the twin's results are then wrong.

use std::collections::BTreeSet;

use clkit_host::message;
use clkit_lang::Span;
use clkit_lang::flow::divergences;
use clkit_lang::tree::{BinaryOperator, Expr, ExprKind, Function, Statement, StatementKind};

use crate::program::{Definition, Program, Reach};
use crate::twin::model::Model;
use crate::{Check, Gap};

/// Sets `is_masked` if the kernel needs masks, and can have them.
pub(super) fn decide(program: &Program, reach: &Reach, model: &mut Model) {
    let Definition { unit, id } = reach.kernel;
    if reach.synchronizing.is_empty() {
        return;
    }
    let is_proven = reach.synchronizing.iter().all(|it| it.unit == unit)
        && divergences(&program.units[unit], id).is_empty();
    if is_proven && !reach.synchronizing.iter().any(|&it| may_skip_barrier(program, reach, it)) {
        return;
    }
    let obstacle = |&it: &Definition| Some(program.place(it.unit, obstacle(program, reach, it)?));
    match reach.synchronizing.iter().find_map(obstacle) {
        None => model.features.is_masked = true,
        Some(_) if is_proven => {}
        Some(place) => {
            let reason = message!(
                "{place}: barriers are not checked with `goto`, in a `switch`, after `?`, `&&`, `||` \
                 or `,`, or in a function that returns a pointer",
                place
            );
            model.gaps.push(Gap { check: Check::Barriers, reason });
        }
    }
}

/// Whether a function has a barrier under an `if`, or after a jump.
fn may_skip_barrier(program: &Program, reach: &Reach, function: Definition) -> bool {
    use StatementKind::*;
    let body = program.body(function);
    let calls = body.all_expressions().filter(|it| reach.synchronizes(program, function.unit, it));
    let starts = BTreeSet::from_iter(calls.map(|call| call.span.start));
    let has_barrier = |span: Span| starts.range(span.start..span.end).next().is_some();
    let is_jump = |it: &Statement| matches!(it.kind, Break | Continue | Return(_));
    body.descendants().any(|it| match it.kind {
        If { .. } => has_barrier(it.span),
        Loop { .. } | DoWhile(..) => has_barrier(it.span) && it.descendants().any(is_jump),
        Return(_) => has_barrier(Span { start: it.span.end, end: body.span.end }),
        _ => false,
    })
}

/// Code in a function that masks cannot follow.
fn obstacle(program: &Program, reach: &Reach, function: Definition) -> Option<Span> {
    let Function { result, name_token, .. } = program.function(function);
    let synchronizes = |it: &Expr| reach.synchronizes(program, function.unit, it);
    let body = program.body(function);
    let statement = body.descendants().find(|it| match it.kind {
        StatementKind::Goto(_) => true,
        StatementKind::Switch(..) | StatementKind::Label(..) | StatementKind::Assembly { .. } => {
            it.all_expressions().any(synchronizes)
        }
        _ => false,
    });
    let expr = body.all_expressions().find(|it| {
        use BinaryOperator::*;
        matches!(it.kind, ExprKind::Conditional(_) | ExprKind::Binary(And | Or | Comma, ..))
            && it.children().skip(1).flat_map(Expr::descendants).any(synchronizes)
    });
    let head = result.target().map(|_| Span::at(*name_token));
    statement.map(|it| it.span).or(expr.map(|it| it.span)).or(head)
}
