//! The type in which an operation on several values is computed.

use clkit::Scalar::{self, *};

use super::code::Value;
use super::mistake::Problem;
use crate::runtime::wide::integer;

/// The type that all of `values` are cast to. It has at least 32 bits.
pub(super) fn common<'a>(
    values: impl IntoIterator<Item = &'a Value> + Clone,
) -> Result<Scalar, Problem> {
    // Every other type holds the values of a `uchar`, so the search starts from it.
    let mut common = UChar;
    for value in values.clone() {
        if let Value::Number(number) = value {
            common = join(common, number.scalar)?;
        }
    }
    for value in values {
        if let &Value::Literal(literal) = value
            && !holds(promoted(common), literal)
        {
            common = join(common, if holds(Long, literal) { Long } else { ULong })?;
        }
    }
    Ok(promoted(common))
}

fn promoted(scalar: Scalar) -> Scalar {
    if scalar.size() < Int.size() { Int } else { scalar }
}

fn holds(scalar: Scalar, value: i128) -> bool {
    let count = 1i128 << (8 * scalar.size());
    let lowest = if scalar.is_unsigned() { 0 } else { -count / 2 };
    scalar.is_float() || (lowest..lowest + count).contains(&value)
}

fn join(a: Scalar, b: Scalar) -> Result<Scalar, Problem> {
    if let Some(real) = [Double, Float].into_iter().find(|&real| a == real || b == real) {
        return Ok(real);
    }
    if a.is_unsigned() == b.is_unsigned() {
        return Ok(if a.size() > b.size() { a } else { b });
    }
    let (unsigned, signed) = if a.is_unsigned() { (a, b) } else { (b, a) };
    if unsigned == ULong {
        let message = "no type holds both a `ulong` and a signed integer";
        return Err(Problem::new(message, "cast one of them, with `(long)` or `(ulong)`"));
    }
    Ok(integer(signed.size().max(2 * unsigned.size()), false))
}
