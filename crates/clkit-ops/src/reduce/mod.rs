//! Reductions, of a whole vector or along an axis.
//!
//! `lanes` describes the input. `run` checks a call and launches one `pass` after another, until
//! one value is left of each lane. All operations share the kernel in `reduce.cl`.

mod lanes;
mod pass;
mod run;
#[cfg(all(test, target_os = "linux"))]
mod tests;
pub(crate) mod to_host;
mod types;
mod variant;

use clkit::{Queue, Result};
pub use lanes::Lanes;
use run::reduce;
pub use types::{Real, Summand};
use variant::Operation;

use crate::number::{Number, SumsInto};
use crate::runtime::operands::Call;
use crate::vector::Vector;

/// Sets each of `results` to the sum of one of the [`Lanes`] of `x`. A buffer or a [`Vector`] is
/// one lane.
///
/// The sums are computed in the type of `results`, which may be wider than that of `x`. Integers
/// wrap. Floats are added in a tree, so the error grows only with the logarithm of the length.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// let queue = context.queue()?;
/// let (x, mut total) = (context.buffer_from(&[200u8, 100, 50])?, context.buffer::<u32>(1)?);
/// clkit_ops::sum(&queue, &x, &mut total)?;
/// assert_eq!(queue.read(&total)?, [350]);
/// assert_eq!(clkit_ops::sum_to_host(&queue, &x)?, 350u64);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// # Errors
/// If `results` does not have one element for each lane, or overlaps `x`. Also if an operand does
/// not fit its buffer or its [access](clkit::Access), or is `f64` and one of the context's devices
/// lacks that.
pub fn sum<'a, T: SumsInto<S>, S: Number>(
    queue: &Queue,
    x: impl Into<Lanes<'a, T>>,
    results: impl Into<Vector<'a, S>>,
) -> Result<()> {
    reduce(Call::new("clkit_ops::sum", queue), Operation::Sum, x.into(), None, results.into())
}

/// Like [`sum`], for the products of the elements of `x` and `y`. The products too have the type of
/// `results`.
///
/// # Errors
/// The errors of [`sum`]. It also fails if the lanes of `x` and `y` differ in number or in length.
pub fn dot<'a, T: SumsInto<S>, S: Number>(
    queue: &Queue,
    x: impl Into<Lanes<'a, T>>,
    y: impl Into<Lanes<'a, T>>,
    results: impl Into<Vector<'a, S>>,
) -> Result<()> {
    let call = Call::new("clkit_ops::dot", queue);
    reduce(call, Operation::Sum, x.into(), Some(y.into()), results.into())
}

/// Sets each of `results` to the Euclidean norm of one lane of `x`. The squares are scaled, so a
/// norm that `T` can hold neither overflows nor underflows.
///
/// # Errors
/// The errors of [`sum`].
pub fn norm<'a, T: Real>(
    queue: &Queue,
    x: impl Into<Lanes<'a, T>>,
    results: impl Into<Vector<'a, T>>,
) -> Result<()> {
    reduce(Call::new("clkit_ops::norm", queue), Operation::Norm, x.into(), None, results.into())
}

/// Sets each of `results` to the least element of one lane of `x`, or to NaN if the lane has one.
///
/// # Errors
/// The errors of [`sum`]. It also fails if the lanes have no elements.
pub fn min<'a, T: Number>(
    queue: &Queue,
    x: impl Into<Lanes<'a, T>>,
    results: impl Into<Vector<'a, T>>,
) -> Result<()> {
    let operation = Operation::Extreme { is_max: false, finds_index: false };
    reduce(Call::new("clkit_ops::min", queue), operation, x.into(), None, results.into())
}

/// Like [`min`], for the greatest element.
///
/// # Errors
/// The errors of [`min`].
pub fn max<'a, T: Number>(
    queue: &Queue,
    x: impl Into<Lanes<'a, T>>,
    results: impl Into<Vector<'a, T>>,
) -> Result<()> {
    let operation = Operation::Extreme { is_max: true, finds_index: false };
    reduce(Call::new("clkit_ops::max", queue), operation, x.into(), None, results.into())
}

/// Sets each of `results` to the index of the least element within one lane of `x`. Of equal
/// elements, it takes the first. If the lane has a NaN, it takes the first NaN.
///
/// # Errors
/// The errors of [`min`].
pub fn argmin<'a, T: Number>(
    queue: &Queue,
    x: impl Into<Lanes<'a, T>>,
    results: impl Into<Vector<'a, u64>>,
) -> Result<()> {
    let operation = Operation::Extreme { is_max: false, finds_index: true };
    reduce(Call::new("clkit_ops::argmin", queue), operation, x.into(), None, results.into())
}

/// Like [`argmin`], for the greatest element.
///
/// # Errors
/// The errors of [`min`].
pub fn argmax<'a, T: Number>(
    queue: &Queue,
    x: impl Into<Lanes<'a, T>>,
    results: impl Into<Vector<'a, u64>>,
) -> Result<()> {
    let operation = Operation::Extreme { is_max: true, finds_index: true };
    reduce(Call::new("clkit_ops::argmax", queue), operation, x.into(), None, results.into())
}
