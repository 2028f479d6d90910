//! A whole text, with its functions and variables.

use std::ops::Index;
use std::rc::Rc;

use super::{Declaration, Kind, Record, RecordId, Statement, Type};
use crate::{Error, Span, Tokens};

/// A text that a driver compiles by itself.
#[derive(Debug)]
pub struct Unit {
    /// The tokens that all spans point into.
    pub tokens: Tokens,
    /// What stands outside functions, in order. Together, the spans cover all tokens.
    pub items: Vec<(Item, Span)>,
    /// Each declaration and each definition of a function.
    pub functions: Vec<Function>,
    /// All variables and parameters.
    pub variables: Vec<Variable>,
    /// All structs and unions.
    pub records: Vec<Record>,
}

/// A part of a [`Unit`].
#[derive(Debug)]
pub enum Item {
    /// A declaration or a definition of one function.
    Function(FunctionId),
    /// Variables or types. A directive or a lone `;` is an empty declaration.
    Declaration(Declaration),
}

/// An index into [`Unit::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub u32);

/// One declaration of a function, or its definition.
#[derive(Debug)]
pub struct Function {
    /// Its name.
    pub name: Rc<str>,
    /// The index of the token with its name.
    pub name_token: u32,
    /// The first declaration of the same function. Overloads are different functions.
    pub first: FunctionId,
    /// The declaration that has the body, if this unit has one.
    pub definition: Option<FunctionId>,
    /// Whether it is a kernel.
    pub is_kernel: bool,
    /// Whether it is `static`.
    pub is_static: bool,
    /// The `kernel` keyword, and each `__attribute__((...))` that only a kernel may have.
    pub kernel_marks: Vec<Span>,
    /// The sizes in `reqd_work_group_size`, here or in an earlier declaration, if they are known.
    pub required_group_size: Option<[u64; 3]>,
    /// What it returns.
    pub result: Type,
    /// Its parameters. An array parameter has the type of a pointer.
    pub parameters: Vec<VariableId>,
    /// The tokens between the parentheses.
    pub parameter_list: Span,
    /// Its block. A body that cannot be read does not stop the rest of the unit.
    pub body: Option<Result<Statement, Error>>,
}

/// An index into [`Unit::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(pub u32);

/// A variable or a parameter.
#[derive(Debug)]
pub struct Variable {
    /// Its name. A parameter may have an empty one.
    pub name: Rc<str>,
    /// Its type, with the space that it is in.
    pub ty: Type,
    /// Where it is declared.
    pub scope: Scope,
    /// The token with its name, or else a parameter's type.
    pub span: Span,
    /// The alignment in bytes that an attribute asks for.
    pub alignment: Option<u64>,
    /// Its value, if it is a `const` or `constant` integer with a constant initializer.
    pub value: Option<i128>,
}

/// Where a [`Variable`] is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Outside functions, or inside one with `static` or `extern`.
    Program,
    /// In a list of parameters.
    Parameter,
    /// In a block.
    Block,
}

impl Unit {
    /// The size of a type in bytes, if it is known.
    pub fn size_of(&self, ty: &Type) -> Option<u64> {
        size_of(ty, &self.records, self.tokens.language.pointer_size)
    }

    /// The alignment of a type in bytes, if it is known.
    pub fn alignment_of(&self, ty: &Type) -> Option<u64> {
        alignment_of(ty, &self.records, self.tokens.language.pointer_size)
    }
}

pub(crate) fn size_of(ty: &Type, records: &[Record], pointer_size: u8) -> Option<u64> {
    match &ty.kind {
        Kind::Bool => Some(1),
        Kind::Scalar(scalar) | Kind::Atomic(scalar) => Some(scalar.size() as u64),
        Kind::Vector(scalar, width) => {
            Some(scalar.size() as u64 * u64::from(width.next_power_of_two()))
        }
        Kind::Pointer(_) => Some(pointer_size.into()),
        Kind::Array(element, length) => {
            size_of(element, records, pointer_size)?.checked_mul((*length)?)
        }
        Kind::Record(id) => records[id.0 as usize].size,
        Kind::Void | Kind::Image(_) | Kind::Sampler | Kind::Opaque(_) | Kind::Unknown => None,
    }
}

pub(crate) fn alignment_of(ty: &Type, records: &[Record], pointer_size: u8) -> Option<u64> {
    ty.alignment.or_else(|| match &ty.kind {
        Kind::Array(element, _) => alignment_of(element, records, pointer_size),
        Kind::Record(id) => {
            let record = &records[id.0 as usize];
            record.size.map(|_| record.alignment)
        }
        _ => size_of(ty, records, pointer_size),
    })
}

macro_rules! index_by {
    ($($id:ty => $list:ident: $item:ty),*) => {$(
        impl Index<$id> for Unit {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }
    )*};
}
index_by!(
    FunctionId => functions: Function,
    VariableId => variables: Variable,
    RecordId => records: Record
);
