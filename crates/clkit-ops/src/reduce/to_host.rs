//! Reductions of a whole vector that wait, and return the value.

use clkit::{Buffer, Queue, Result};

use super::{Real, Summand, argmax, argmin, dot, max, min, norm, sum};
use crate::number::Number;
use crate::runtime::scratch::with_scratch;
use crate::vector::Vector;

/// Waits for the [`sum`] of `x`, and returns it.
///
/// # Errors
/// The errors of [`sum`].
pub fn sum_to_host<'a, T: Summand>(queue: &Queue, x: impl Into<Vector<'a, T>>) -> Result<T::Total> {
    read_one(queue, |result| sum(queue, x.into(), result))
}

/// Waits for the [`dot`] product of `x` and `y`, and returns it.
///
/// # Errors
/// The errors of [`dot`].
pub fn dot_to_host<'a, T: Summand>(
    queue: &Queue,
    x: impl Into<Vector<'a, T>>,
    y: impl Into<Vector<'a, T>>,
) -> Result<T::Total> {
    read_one(queue, |result| dot(queue, x.into(), y.into(), result))
}

/// Waits for the [`norm`] of `x`, and returns it.
///
/// # Errors
/// The errors of [`norm`].
pub fn norm_to_host<'a, T: Real>(queue: &Queue, x: impl Into<Vector<'a, T>>) -> Result<T> {
    read_one(queue, |result| norm(queue, x.into(), result))
}

/// Waits for the [`min`] of `x`, and returns it.
///
/// # Errors
/// The errors of [`min`].
pub fn min_to_host<'a, T: Number>(queue: &Queue, x: impl Into<Vector<'a, T>>) -> Result<T> {
    read_one(queue, |result| min(queue, x.into(), result))
}

/// Waits for the [`max`] of `x`, and returns it.
///
/// # Errors
/// The errors of [`max`].
pub fn max_to_host<'a, T: Number>(queue: &Queue, x: impl Into<Vector<'a, T>>) -> Result<T> {
    read_one(queue, |result| max(queue, x.into(), result))
}

/// Waits for the [`argmin`] of `x`, and returns it.
///
/// # Errors
/// The errors of [`argmin`].
pub fn argmin_to_host<'a, T: Number>(queue: &Queue, x: impl Into<Vector<'a, T>>) -> Result<u64> {
    read_one(queue, |result| argmin(queue, x.into(), result))
}

/// Waits for the [`argmax`] of `x`, and returns it.
///
/// # Errors
/// The errors of [`argmax`].
pub fn argmax_to_host<'a, T: Number>(queue: &Queue, x: impl Into<Vector<'a, T>>) -> Result<u64> {
    read_one(queue, |result| argmax(queue, x.into(), result))
}

/// Returns the value that `write` puts in a buffer of one element.
fn read_one<R: Number>(queue: &Queue, write: impl FnOnce(&Buffer<R>) -> Result<()>) -> Result<R> {
    with_scratch(queue, "a reduction's result", 1, |result| {
        write(result)?;
        Ok(queue.read(result)?[0])
    })
}
