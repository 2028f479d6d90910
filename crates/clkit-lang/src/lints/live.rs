//! The code that can run. Generic kernels have branches that are wrong only where they are dead.

use std::collections::BTreeMap;

use crate::flow::live_expressions;
use crate::tree::{Callee, Expr, ExprKind, FunctionId, Unit};

/// Each definition that a kernel reaches, with its live expressions. With no kernel, all count.
pub(super) fn functions(unit: &Unit) -> BTreeMap<FunctionId, Vec<&Expr>> {
    let all = (0..unit.functions.len() as u32).map(FunctionId);
    let mut waiting = Vec::from_iter(all.filter(|&id| unit[id].body.is_some()));
    if waiting.iter().any(|&id| unit[id].is_kernel) {
        waiting.retain(|&id| unit[id].is_kernel);
    }
    let mut found = BTreeMap::new();
    while let Some(id) = waiting.pop() {
        found.entry(id).or_insert_with(|| {
            let code = live_expressions(unit, &unit[id]);
            waiting.extend(code.iter().filter_map(|expr| match expr.kind {
                ExprKind::Call(Callee::Function(callee), _) => unit[callee].definition,
                _ => None,
            }));
            code
        });
    }
    found
}

/// Whether the compiler cannot know the value.
pub(super) fn varies(unit: &Unit, expr: &Expr) -> bool {
    expr.descendants().any(|it| match &it.kind {
        ExprKind::Variable(variable) => unit[*variable].value.is_none(),
        ExprKind::Call(Callee::Function(_), _) => true,
        ExprKind::Call(Callee::Builtin(name), _) => name.starts_with("get_"),
        _ => false,
    })
}
