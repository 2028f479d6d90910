//! Expressions.

use std::rc::Rc;

use super::{FunctionId, Type, VariableId};
use crate::Span;

/// An expression. Parentheses have no node: they belong to the span of the parent.
///
/// Implicit conversions have no node either. So an array has its own type where it is used as a
/// pointer.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it does.
    pub kind: ExprKind,
    /// Its type. An lvalue has the qualifiers and the space of its object.
    pub ty: Type,
    /// Its tokens.
    pub span: Span,
}

/// The kinds of [`Expr`].
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// An integer that is known and has no parts: a literal, a character, `true`, `false`, an
    /// enumerator, or a `sizeof`, `vec_step` or `_Alignof`, whose operand is never evaluated.
    Integer(i128),
    /// A floating-point literal.
    Float(f64),
    /// A string literal.
    String,
    /// A constant whose value only the driver knows: a name such as `M_PI`, `NULL` or
    /// `CLK_LOCAL_MEM_FENCE`, or the `sizeof` of a type with no known layout, which is named `sizeof`.
    Builtin(Rc<str>),
    /// A variable or a parameter.
    Variable(VariableId),
    /// An operator with one operand.
    Unary(UnaryOperator, Box<Expr>),
    /// An operator with two operands, but not an assignment.
    Binary(BinaryOperator, Box<Expr>, Box<Expr>),
    /// `target = value`, or with an operator, such as `target += value`.
    Assign(Option<BinaryOperator>, Box<Expr>, Box<Expr>),
    /// `condition ? then : otherwise`.
    Conditional(Box<[Expr; 3]>),
    /// `base[index]`, in the order of the source. The base is a pointer, an array or a vector.
    Index(Box<Expr>, Box<Expr>),
    /// `base.name`, or `base->name` if the base is a pointer or an array.
    Member {
        /// The record, or the pointer to it.
        base: Box<Expr>,
        /// The member's offset in bytes, also through anonymous records.
        offset: u64,
    },
    /// Components of a vector, such as `v.xy`, `v.s3` or `v.hi`, by their positions. The base may be
    /// a pointer, as in `p->x`.
    Swizzle(Box<Expr>, Vec<u8>),
    /// `(type)operand`.
    Cast(Box<Expr>),
    /// A call, with its arguments.
    Call(Callee, Vec<Expr>),
    /// A vector literal, such as `(float4)(a, b)`.
    Vector(Vec<Expr>),
    /// `(type){...}`, with its [`Self::List`].
    CompoundLiteral(Box<Expr>),
    /// The values between the braces of an initializer. Designators have no node.
    List(Vec<Expr>),
}

/// What a call calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A function that the text declares, by its first declaration.
    Function(FunctionId),
    /// Any other name.
    Builtin(Rc<str>),
}

/// The operators of [`ExprKind::Unary`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    /// `+x`.
    Plus,
    /// `-x`.
    Minus,
    /// `!x`.
    Not,
    /// `~x`.
    Complement,
    /// `*x`.
    Dereference,
    /// `&x`.
    Address,
    /// `++x`, `--x`, `x++` or `x--`.
    Step {
        /// Whether it adds 1.
        is_up: bool,
        /// Whether the result is the old value.
        is_postfix: bool,
    },
}

/// The operators of [`ExprKind::Binary`] and [`ExprKind::Assign`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum BinaryOperator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Comma,
}

impl Expr {
    /// The operands, in the order of the source.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        use ExprKind::*;
        let (first, rest): (Option<&Self>, &[Self]) = match &self.kind {
            Integer(_) | Float(_) | String | Builtin(_) | Variable(_) => (None, &[]),
            Unary(_, only) | Member { base: only, .. } | Swizzle(only, _) => (Some(only), &[]),
            Cast(only) | CompoundLiteral(only) => (Some(only), &[]),
            Binary(_, left, right) | Assign(_, left, right) | Index(left, right) => {
                (Some(left), std::slice::from_ref(right))
            }
            Conditional(parts) => (None, &parts[..]),
            Call(_, list) | Vector(list) | List(list) => (None, list),
        };
        first.into_iter().chain(rest)
    }

    /// This expression and all that are inside it. A parent comes before its children.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        super::preorder(self, Self::children)
    }
}
