//! Folds integer constants, with the widths and the conversions of OpenCL C.

use super::{BinaryOperator, Expr, ExprKind, Kind, Scalar, UnaryOperator, Unit};
use crate::with_stack;

impl Unit {
    /// The value of an integer expression, if it is the same in every run and on every driver.
    ///
    /// It sees through `const` variables. An expression with a value has no side effects.
    pub fn constant(&self, expression: &Expr) -> Option<i128> {
        let fold = |operand| with_stack(|| self.constant(operand));
        let value = match &expression.kind {
            ExprKind::Integer(value) => return Some(*value),
            ExprKind::Builtin(name) => limit(name)?,
            ExprKind::Variable(id) => self[*id].value?,
            ExprKind::Cast(operand) => match operand.kind {
                ExprKind::Float(value) => return truncate(value, operand, &expression.ty.kind),
                _ => fold(operand)?,
            },
            ExprKind::Unary(UnaryOperator::Plus, operand) => fold(operand)?,
            ExprKind::Unary(UnaryOperator::Minus, operand) => -fold(operand)?,
            ExprKind::Unary(UnaryOperator::Complement, operand) => !fold(operand)?,
            ExprKind::Unary(UnaryOperator::Not, operand) => (fold(operand)? == 0).into(),
            ExprKind::Conditional(parts) => {
                fold(&parts[if fold(&parts[0])? != 0 { 1 } else { 2 }])?
            }
            ExprKind::Binary(BinaryOperator::And, left, right) => {
                (fold(left)? != 0 && fold(right)? != 0).into()
            }
            ExprKind::Binary(BinaryOperator::Or, left, right) => {
                (fold(left)? != 0 || fold(right)? != 0).into()
            }
            ExprKind::Binary(operator, left, right) => {
                let is_shift =
                    matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight);
                let other = if is_shift { left } else { right };
                let scalar = common(&left.ty.kind, &other.ty.kind)?;
                let operand = |it| convert(fold(it)?, &Kind::Scalar(scalar));
                combine(*operator, operand(left)?, operand(right)?, scalar)?
            }
            _ => return None,
        };
        convert(value, &expression.ty.kind)
    }
}

fn combine(operator: BinaryOperator, a: i128, b: i128, scalar: Scalar) -> Option<i128> {
    use BinaryOperator::*;
    // OpenCL C uses only the low bits of a shift's count.
    let count = b & (scalar.size() as i128 * 8 - 1);
    Some(match operator {
        Multiply => a.wrapping_mul(b),
        Divide => a.checked_div(b)?,
        Remainder => a.checked_rem(b)?,
        Add => a + b,
        Subtract => a - b,
        ShiftLeft => a << count,
        ShiftRight => a >> count,
        Less => (a < b).into(),
        Greater => (a > b).into(),
        LessOrEqual => (a <= b).into(),
        GreaterOrEqual => (a >= b).into(),
        Equal => (a == b).into(),
        NotEqual => (a != b).into(),
        BitAnd => a & b,
        BitXor => a ^ b,
        BitOr => a | b,
        And | Or | Comma => return None,
    })
}

/// A floating-point literal as an integer, if it fits.
fn truncate(value: f64, literal: &Expr, to: &Kind) -> Option<i128> {
    let whole = match literal.ty.kind {
        Kind::Scalar(Scalar::Float) => value as f32 as i128,
        Kind::Scalar(Scalar::Double) => value as i128,
        _ => return None,
    };
    convert(whole, to).filter(|converted| *converted == whole && *to != Kind::Bool)
}

/// The built-in constants whose values the language fixes.
fn limit(name: &str) -> Option<i128> {
    Some(match name {
        "CHAR_BIT" => 8,
        "CHAR_MAX" | "SCHAR_MAX" => i8::MAX.into(),
        "CHAR_MIN" | "SCHAR_MIN" => i8::MIN.into(),
        "UCHAR_MAX" => u8::MAX.into(),
        "SHRT_MAX" => i16::MAX.into(),
        "SHRT_MIN" => i16::MIN.into(),
        "USHRT_MAX" => u16::MAX.into(),
        "INT_MAX" => i32::MAX.into(),
        "INT_MIN" => i32::MIN.into(),
        "UINT_MAX" => u32::MAX.into(),
        "LONG_MAX" => i64::MAX.into(),
        "LONG_MIN" => i64::MIN.into(),
        "ULONG_MAX" => u64::MAX.into(),
        _ => return None,
    })
}

/// A value after its conversion to an integer type. `None` for any other type.
pub(crate) fn convert(value: i128, to: &Kind) -> Option<i128> {
    match *to {
        Kind::Bool => Some((value != 0).into()),
        Kind::Scalar(scalar) if !scalar.is_float() => {
            let unused = 128 - 8 * scalar.size();
            let top = value << unused;
            Some(if scalar.is_unsigned() { (top as u128 >> unused) as i128 } else { top >> unused })
        }
        _ => None,
    }
}

/// A scalar after the integer promotions.
pub(crate) fn promoted(kind: &Kind) -> Option<Scalar> {
    match *kind {
        Kind::Scalar(scalar) if scalar.is_float() || scalar.size() >= 4 => Some(scalar),
        Kind::Scalar(_) | Kind::Bool => Some(Scalar::Int),
        _ => None,
    }
}

/// The type that the usual arithmetic conversions give to two scalars.
pub(crate) fn common(a: &Kind, b: &Kind) -> Option<Scalar> {
    let rank = |scalar: &Scalar| (scalar.is_float(), scalar.size(), scalar.is_unsigned());
    Some(std::cmp::max_by_key(promoted(a)?, promoted(b)?, rank))
}
