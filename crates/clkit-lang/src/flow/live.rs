//! The expressions that constant conditions do not rule out.

use super::access::truth;
use super::graph::{Graph, Step};
use crate::tree::{BinaryOperator, Expr, ExprKind, Function, Unit};

/// Every expression of `function` that can run, at any depth, in the order of the source. A parent
/// comes before its children.
pub(crate) fn live_expressions<'a>(unit: &'a Unit, function: &'a Function) -> Vec<&'a Expr> {
    let Some(Ok(body)) = &function.body else { return Vec::new() };
    let graph = Graph::new(unit, body);
    let states = graph.solve(Vec::<()>::new(), |(), ()| (), |_, _| Vec::new());
    let blocks = graph.blocks.iter().zip(states).filter(|(_, state)| state.is_some());
    let roots = blocks.flat_map(|(block, _)| &block.steps).filter_map(|step| match *step {
        Step::Declare(it) => it.initializer.as_ref(),
        Step::Evaluate(it) | Step::Output(it) | Step::Return(it) | Step::Branch(it) => Some(it),
    });
    let (mut waiting, mut found) = (Vec::from_iter(roots), Vec::new());
    while let Some(expr) = waiting.pop() {
        found.push(expr);
        match &expr.kind {
            ExprKind::Conditional(parts) => match truth(unit, &parts[0]) {
                Some(holds) => waiting.push(&parts[if holds { 1 } else { 2 }]),
                None => waiting.extend(&**parts),
            },
            ExprKind::Binary(operator @ (BinaryOperator::And | BinaryOperator::Or), left, _)
                if truth(unit, left) == Some(*operator == BinaryOperator::Or) => {}
            _ => waiting.extend(expr.children()),
        }
    }
    found.sort_by_key(|expr| expr.span.start);
    found
}
