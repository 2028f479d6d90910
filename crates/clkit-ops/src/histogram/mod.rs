//! Histograms.

mod bins;
#[cfg(test)]
mod tests;

use clkit::{Queue, Result, Untyped};

pub use self::bins::Bins;
use crate::number::Number;
use crate::runtime::hardware::Hardware;
use crate::runtime::launch::MOST_ITERATIONS;
use crate::runtime::operands::Call;
use crate::runtime::program::program;
use crate::scan::tiles::{Items, TileKernel, cached_for, copied_as};
use crate::sort::order::Order;
use crate::vector::Vector;

/// The most bins that a work-group counts in local memory.
const LOCAL_BINS: usize = 4096;

/// Sets `counts[i]` to the number of `values` in bin `i`. It leaves out NaNs, and values that are
/// in no bin. Each value is compared exactly with the edges.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// use clkit_ops::{Bins, histogram};
///
/// let queue = context.queue()?;
/// let values = context.buffer_from(&[0.1f32, 0.5, 1.0, 7.0])?;
/// let mut counts = context.buffer(2)?;
/// histogram(&queue, &values, Bins::Even { low: 0.0, high: 1.0 }, &mut counts)?;
/// assert_eq!(queue.read(&counts)?, [1, 2]);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// # Errors
/// If `bins` is not valid for `T` and `counts`, there are 2^32 or more bins, a vector does not fit
/// in its buffer, the vectors overlap, kernels may not read both and write `counts`, or `T` is
/// `f64` and the device lacks it.
pub fn histogram<'a, T: Number>(
    queue: &Queue,
    values: impl Into<Vector<'a, T>>,
    bins: Bins<'_>,
    counts: impl Into<Vector<'a, u64>>,
) -> Result<()> {
    let call = Call::new("clkit_ops::histogram", queue);
    let (values, counts) = (values.into(), counts.into());
    if u32::try_from(counts.len).is_err() {
        let message = format!("`counts` has {} elements", counts.len);
        return Err(call.usage_error(message, "use fewer than 2^32 bins"));
    }
    let checked_values = call.input("values", values)?;
    call.require_apart(&call.input_and_output("counts", counts)?, &[checked_values])?;
    let ranges = bins.ranges(call, Order::of::<T>(), counts.len)?;
    if counts.is_empty() {
        return Ok(());
    }

    let [clear, count_tiles] = cached_for(queue, ("histogram", T::SCALAR), || build::<T>(call))?;
    let (first, stride) = (counts.offset as u64, counts.stride as i64);
    // SAFETY: each element of `counts` belongs to one work-item.
    unsafe { clear.run(queue, counts.len, (counts.buffer, first, stride, counts.len as u64))? };
    let Some(ranges) = ranges else { return Ok(()) };
    let starts = queue.context().buffer_from(&ranges.starts)?;
    #[rustfmt::skip]
    let arguments = (
        Untyped(values.buffer), values.offset as u64, values.stride as i64, values.len as u64,
        ranges.lowest, ranges.highest, ranges.bins as u32,
        u32::from(!starts.is_empty()), &starts, ranges.origin, ranges.scale,
        Untyped(counts.buffer), first, stride,
    );
    // SAFETY: both vectors fit in their buffers. Each bin that the kernel finds is less than
    // `ranges.bins`, which is at most the length of `counts`. It changes `counts` only by atomics.
    unsafe { count_tiles.run(queue, values.len, arguments) }
}

fn build<T: Number>(call: Call<'_>) -> Result<[TileKernel; 2]> {
    let hardware = Hardware::of_queue(call.queue)?;
    let types = [("VALUE", T::SCALAR), ("KEY", copied_as::<T>(call, "values")?)];
    let builder = Order::of::<T>()
        .define(program(call, &types)?)
        .define("LOCAL_BINS", LOCAL_BINS.min(hardware.local_bytes / 8));
    // A search takes up to 32 iterations.
    let alone = if hardware.cuts_loops_short { MOST_ITERATIONS / 32 } else { 1 << 16 };
    let (names, items) = (["clear", "count_tiles"], Items { alone, in_group: 128 });
    TileKernel::build(call.queue, builder, include_str!("histogram.cl"), names, items)
}
