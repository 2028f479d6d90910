//! Generates the elements of a buffer.

use clkit::Scalar;
use clkit_host::message::Message;
use fastrand::Rng;
use half::f16;

use crate::element::Element;
use crate::number::{Number, is_float};
use crate::structs::Layout;

/// The bytes of `count` elements whose components are 0, 1, 2 and so on.
///
/// This fails if the type cannot hold the last number.
pub fn iota(element: Element, count: usize) -> Result<Vec<u8>, Message> {
    let numbers = (0..count * element.width).map(|index| Ok(Number::Integer(index as i128)));
    element.pack(count, numbers)
}

/// The bytes of `count` random elements. Integers are below 100, and floats are in [0, 1).
pub fn random(element: Element, count: usize, mut rng: Rng) -> Result<Vec<u8>, Message> {
    let numbers = (0..count * element.width).map(|_| Ok(random_number(element.scalar, &mut rng)));
    element.pack(count, numbers)
}

/// Like [`iota`], for the numbers of `count` structs.
pub fn iota_structs(layout: &Layout, count: usize) -> Result<Vec<u8>, Message> {
    let mut next = -1;
    fill_structs(layout, count, |_| {
        next += 1;
        Number::Integer(next)
    })
}

/// Like [`random`], for the numbers of `count` structs.
pub fn random_structs(layout: &Layout, count: usize, mut rng: Rng) -> Result<Vec<u8>, Message> {
    fill_structs(layout, count, |scalar| random_number(scalar, &mut rng))
}

/// A `bool` gets the lowest bit of its number, and the padding is 0.
fn fill_structs(
    layout: &Layout,
    count: usize,
    mut next: impl FnMut(Scalar) -> Number,
) -> Result<Vec<u8>, Message> {
    let (components, mut bytes) = (layout.components(), vec![0; count * layout.size()]);
    for element in bytes.chunks_exact_mut(layout.size()) {
        for component in &components {
            let number = match next(component.scalar) {
                Number::Integer(integer) if component.is_bool => Number::Integer(integer % 2),
                number => number,
            };
            let value = number.to_bytes(component.scalar)?;
            element[component.range()].copy_from_slice(&value[..component.scalar.size()]);
        }
    }
    Ok(bytes)
}

/// A float gets no more binary digits than its type has, so it cannot round up to 1.
fn random_number(scalar: Scalar, rng: &mut Rng) -> Number {
    let digits = match scalar {
        _ if !is_float(scalar) => return Number::Integer(rng.u8(..100).into()),
        Scalar::Half => f16::MANTISSA_DIGITS,
        Scalar::Float => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    };
    Number::Float(rng.u64(..1 << digits) as f64 / (1u64 << digits) as f64)
}
