//! The typed syntax tree.
//!
//! The tree has only what an analysis needs. Each node has its [`Span`](crate::Span), and the spans
//! of its children are inside that one, in order. So a rewriter can copy all else, such as
//! attributes, from the tokens.

mod constant;
mod describe;
mod expression;
mod statement;
mod types;
mod unit;

pub use clkit_spec::types::Scalar;
pub(crate) use constant::{common, convert, promoted};
pub use expression::{BinaryOperator, Callee, Expr, ExprKind, UnaryOperator};
pub use statement::{Declaration, Declarator, Statement, StatementKind};
pub use types::{Field, ImageShape, Kind, Record, RecordId, Space, Type};
pub use unit::{Function, FunctionId, Item, Scope, Unit, Variable, VariableId};

/// Visits a tree without recursion.
fn preorder<'a, T, Children: IntoIterator<Item = &'a T>>(
    root: &'a T,
    children: impl Fn(&'a T) -> Children,
) -> impl Iterator<Item = &'a T> {
    let mut stack = vec![root];
    std::iter::from_fn(move || {
        let node = stack.pop()?;
        let below = stack.len();
        stack.extend(children(node));
        stack[below..].reverse();
        Some(node)
    })
}
