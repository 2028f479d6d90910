//! Statements and declarations.

use std::rc::Rc;

use super::{Expr, VariableId};
use crate::Span;

/// A statement. Its span begins with the directives and attributes before it.
#[derive(Clone, Debug)]
pub struct Statement {
    /// What it does.
    pub kind: StatementKind,
    /// Its tokens, with the final `;`.
    pub span: Span,
}

/// The kinds of [`Statement`].
#[derive(Clone, Debug)]
pub enum StatementKind {
    /// A `;`, or a directive in a block that is not a hint for a loop.
    Empty,
    /// An expression and a `;`.
    Expression(Expr),
    /// A declaration.
    Declaration(Declaration),
    /// Statements in braces.
    Block(Vec<Statement>),
    /// `if`.
    If {
        /// The condition.
        condition: Expr,
        /// What runs if it holds.
        then: Box<Statement>,
        /// What follows `else`.
        otherwise: Option<Box<Statement>>,
    },
    /// `for`, or `while`, which has only a condition.
    Loop {
        /// The first clause of a `for`, with its `;`.
        start: Option<Box<Statement>>,
        /// The condition.
        condition: Option<Expr>,
        /// The third clause of a `for`.
        step: Option<Expr>,
        /// The body.
        body: Box<Statement>,
    },
    /// `do body while (condition);`.
    DoWhile(Box<Statement>, Expr),
    /// `switch (value) body`.
    Switch(Expr, Box<Statement>),
    /// A statement after a `case` label.
    Case(Box<Statement>),
    /// A statement after `default:`.
    Default(Box<Statement>),
    /// A statement after a label.
    Label(Rc<str>, Box<Statement>),
    /// `goto`.
    Goto(Rc<str>),
    /// `break`.
    Break,
    /// `continue`.
    Continue,
    /// `return`.
    Return(Option<Expr>),
    /// Inline assembly.
    Assembly {
        /// The lvalues that it writes.
        outputs: Vec<Expr>,
        /// The values that it reads.
        inputs: Vec<Expr>,
        /// Whether it names "memory" among the things that it changes.
        changes_memory: bool,
    },
}

/// A declaration. One that declares only types or functions has no declarators.
#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// The variables, in order.
    pub declarators: Vec<Declarator>,
}

/// One variable of a [`Declaration`].
#[derive(Clone, Debug)]
pub struct Declarator {
    /// The variable.
    pub variable: VariableId,
    /// What follows `=`.
    pub initializer: Option<Expr>,
}

impl Statement {
    /// The statements directly inside this one, in the order of the source.
    pub fn children(&self) -> Vec<&Self> {
        use StatementKind::*;
        match &self.kind {
            Block(list) => list.iter().collect(),
            If { then, otherwise, .. } => {
                [&**then].into_iter().chain(otherwise.as_deref()).collect()
            }
            Loop { start, body, .. } => start.as_deref().into_iter().chain([&**body]).collect(),
            DoWhile(body, _) | Switch(_, body) | Case(body) | Default(body) | Label(_, body) => {
                vec![body]
            }
            _ => Vec::new(),
        }
    }

    /// The expressions directly in this statement, in the order of the source.
    pub fn expressions(&self) -> Vec<&Expr> {
        use StatementKind::*;
        match &self.kind {
            Expression(only) | If { condition: only, .. } | DoWhile(_, only) | Switch(only, _) => {
                vec![only]
            }
            Declaration(it) => it.declarators.iter().flat_map(|it| &it.initializer).collect(),
            Loop { condition, step, .. } => condition.iter().chain(step).collect(),
            Return(value) => value.iter().collect(),
            Assembly { outputs, inputs, .. } => outputs.iter().chain(inputs).collect(),
            _ => Vec::new(),
        }
    }

    /// This statement and all that are inside it. A parent comes before its children.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        super::preorder(self, Self::children)
    }

    /// Every expression at any depth in this statement.
    pub fn all_expressions(&self) -> impl Iterator<Item = &Expr> {
        self.descendants().flat_map(Self::expressions).flat_map(Expr::descendants)
    }
}
