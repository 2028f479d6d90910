//! The rules for types, as pure functions. A type that is not certain is [`Kind::Unknown`].

mod functions;
mod names;
mod operators;
mod overloads;

pub(super) use functions::builtin_result;
pub(super) use names::{builtin_constant, named_type};
pub(super) use operators::{binary, conditional, element, unary};
pub(super) use overloads::{Choice, choose, ranks};

use crate::Language;
use crate::tree::{Expr, ExprKind, Kind, Scalar, Space, Type, Unit};

/// Whether the language has a function or a constant with this name.
pub(super) fn is_builtin(name: &str, language: Language) -> bool {
    functions::is_function(name) || builtin_constant(name, language).is_some()
}

/// The integer with this size in bytes.
pub(super) fn integer(size: usize, is_unsigned: bool) -> Scalar {
    let (signed, unsigned) = match size {
        1 => (Scalar::Char, Scalar::UChar),
        2 => (Scalar::Short, Scalar::UShort),
        4 => (Scalar::Int, Scalar::UInt),
        _ => (Scalar::Long, Scalar::ULong),
    };
    if is_unsigned { unsigned } else { signed }
}

/// A scalar if `width` is 1, or else a vector.
pub(super) fn number(scalar: Scalar, width: u8) -> Kind {
    if width == 1 { Kind::Scalar(scalar) } else { Kind::Vector(scalar, width) }
}

pub(super) fn size_type(language: Language) -> Type {
    pointer_sized("size_t", true, language)
}

fn pointer_sized(name: &str, is_unsigned: bool, language: Language) -> Type {
    aliased(name, Kind::Scalar(integer(language.pointer_size.into(), is_unsigned)))
}

fn aliased(name: &str, kind: Kind) -> Type {
    Type { alias: Some(name.into()), ..kind.into() }
}

/// Whether two types are the same, apart from their typedefs and their outermost qualifiers.
pub(super) fn is_same(a: &Type, b: &Type) -> bool {
    let qualifiers = |ty: &Type| (ty.space, ty.is_const, ty.is_volatile);
    match (&a.kind, &b.kind) {
        (Kind::Pointer(a), Kind::Pointer(b)) => qualifiers(a) == qualifiers(b) && is_same(a, b),
        (Kind::Array(a, m), Kind::Array(b, n)) => m == n && is_same(a, b),
        (Kind::Unknown, Kind::Unknown) => a.alias == b.alias,
        (a, b) => a == b,
    }
}

/// Whether this is a null pointer constant, which takes the type of any pointer.
fn is_null(unit: &Unit, value: &Expr) -> bool {
    match (&value.kind, value.ty.target()) {
        (ExprKind::Builtin(name), _) => &**name == "NULL",
        (ExprKind::Cast(operand), Some(_)) => {
            let has_generic_space = unit.tokens.language.has_generic_space;
            let default = if has_generic_space { Space::Generic } else { Space::Private };
            is_same(&value.ty, &Type::pointer(Type::from(Kind::Void).placed(default)))
                && unit.constant(operand) == Some(0)
        }
        _ => unit.constant(value) == Some(0),
    }
}
