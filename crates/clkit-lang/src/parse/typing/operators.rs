//! The types of the operators' results.

use super::{integer, is_null, is_same, pointer_sized};
use crate::Language;
use crate::tree::{
    BinaryOperator, Expr, Kind, Scalar, Space, Type, UnaryOperator, Unit, common, promoted,
};

pub(in crate::parse) fn unary(operator: UnaryOperator, operand: &Type) -> Type {
    match operator {
        UnaryOperator::Plus | UnaryOperator::Minus | UnaryOperator::Complement => {
            promotion(&operand.kind).into()
        }
        UnaryOperator::Not => truth(&operand.kind, &operand.kind).into(),
        UnaryOperator::Dereference => operand.target().cloned().unwrap_or_default(),
        // The space of an object of an unknown type may be unknown too.
        UnaryOperator::Address if *operand == Type::default() => Type::default(),
        UnaryOperator::Address => Type::pointer(operand.clone()),
        UnaryOperator::Step { .. } => operand.value(),
    }
}

pub(in crate::parse) fn binary(
    operator: BinaryOperator,
    left: &Type,
    right: &Type,
    language: Language,
) -> Type {
    use BinaryOperator::*;
    match (operator, left.target(), right.target()) {
        (Comma, ..) => right.value(),
        (Less | Greater | LessOrEqual | GreaterOrEqual | Equal | NotEqual | And | Or, ..) => {
            truth(&left.kind, &right.kind).into()
        }
        (Subtract, Some(_), Some(_)) => pointer_sized("ptrdiff_t", false, language),
        (Subtract, Some(_), None) if right.kind == Kind::Unknown => Type::default(),
        (Add | Subtract, Some(_), None) => left.value(),
        (Add, None, Some(_)) => right.value(),
        (ShiftLeft | ShiftRight, ..) if !matches!(right.kind, Kind::Vector(..)) => {
            promotion(&left.kind).into()
        }
        _ => arithmetic(&left.kind, &right.kind).into(),
    }
}

/// The type of `base[index]`.
pub(in crate::parse) fn element(base: &Type, index: &Type) -> Type {
    match base.kind {
        Kind::Vector(scalar, _) => Type::from(Kind::Scalar(scalar)).inside(base),
        _ => base.target().or(index.target()).cloned().unwrap_or_default(),
    }
}

pub(in crate::parse) fn conditional(unit: &Unit, parts: &[Expr; 3]) -> Type {
    let [condition, then, otherwise] = parts;
    let (a, b) = (&then.ty, &otherwise.ty);
    match (a.target(), b.target()) {
        (Some(_), _) if is_null(unit, otherwise) => return a.value(),
        (_, Some(_)) if is_null(unit, then) => return b.value(),
        (Some(a), Some(b)) => return common_target(a, b).map(Type::pointer).unwrap_or_default(),
        _ => {}
    }
    match (&condition.ty.kind, arithmetic(&a.kind, &b.kind)) {
        // A vector chooses component by component, and its scalars are not promoted.
        (&Kind::Vector(chooser, width), Kind::Scalar(scalar)) if chooser.size() >= 4 => {
            Kind::Vector(scalar, width).into()
        }
        (&Kind::Vector(_, width), Kind::Scalar(_)) => match a.kind {
            Kind::Scalar(scalar) if a.kind == b.kind => Kind::Vector(scalar, width).into(),
            _ => Type::default(),
        },
        (Kind::Unknown, Kind::Scalar(_)) => Type::default(),
        (_, Kind::Unknown) if a.kind == b.kind && a.kind != Kind::Unknown => a.value(),
        (_, kind) => kind.into(),
    }
}

/// What a pointer that may be either of two pointers points to.
fn common_target(a: &Type, b: &Type) -> Option<Type> {
    let space = match (a.space, b.space) {
        (a, b) if a == b => a,
        (Space::Constant, _) | (_, Space::Constant) => return None,
        (Space::Generic, _) | (_, Space::Generic) => Space::Generic,
        _ => return None,
    };
    let target = match (&a.kind, &b.kind) {
        _ if is_same(a, b) => a.clone(),
        (Kind::Void, _) | (_, Kind::Void) => Kind::Void.into(),
        _ => return None,
    };
    Some(target.qualified(space, a.is_const || b.is_const, a.is_volatile || b.is_volatile))
}

/// The integer promotions. They leave vectors as they are.
fn promotion(kind: &Kind) -> Kind {
    match kind {
        Kind::Vector(..) => kind.clone(),
        _ => promoted(kind).map(Kind::Scalar).unwrap_or_default(),
    }
}

/// The type in which two numbers are combined. A scalar takes the type of a vector.
fn arithmetic(a: &Kind, b: &Kind) -> Kind {
    match (a, b) {
        (vector @ Kind::Vector(..), _) | (_, vector @ Kind::Vector(..)) => vector.clone(),
        _ => common(a, b).map(Kind::Scalar).unwrap_or_default(),
    }
}

/// The result of a comparison or of a logical operator.
pub(super) fn truth(a: &Kind, b: &Kind) -> Kind {
    match (a, b) {
        (Kind::Vector(scalar, width), _) | (_, Kind::Vector(scalar, width)) => {
            Kind::Vector(integer(scalar.size(), false), *width)
        }
        (Kind::Pointer(_), _) | (_, Kind::Pointer(_)) => Kind::Scalar(Scalar::Int),
        (Kind::Unknown, _) | (_, Kind::Unknown) => Kind::Unknown,
        _ => Kind::Scalar(Scalar::Int),
    }
}
