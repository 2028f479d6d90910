//! Running sums.

#[cfg(test)]
mod tests;
pub(crate) mod tiles;

use clkit::{Buffer, Queue, Result};

use self::tiles::{Items, TileKernel, cached_for};
use crate::number::{Number, SumsInto};
use crate::runtime::operands::Call;
use crate::runtime::program::program;
use crate::runtime::scratch::with_scratch;
use crate::vector::Vector;

/// The kernel for GPUs takes exactly four chunks of four elements.
const ITEMS: Items = Items { alone: 1 << 14, in_group: 16 };

/// Sets `sums[i]` to `values[0] + ... + values[i]`, as NumPy's `cumsum` does.
///
/// `sums` may have a [wider type](SumsInto), or it may be the same vector as `values`. Integers
/// wrap on overflow. Floats are added in another order than in a simple loop, so their rounding
/// differs.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// let queue = context.queue()?;
/// let values = context.buffer_from(&[200u8, 100, 7])?;
/// let mut sums = context.buffer::<u32>(3)?;
/// clkit_ops::inclusive_scan(&queue, &values, &mut sums)?;
/// assert_eq!(queue.read(&sums)?, [200, 300, 307]);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// # Errors
/// If the lengths differ, a vector does not fit in its buffer or lacks the access that it needs,
/// the vectors overlap without being the same, or the device lacks `f64` and it is used.
pub fn inclusive_scan<'a, T: SumsInto<S>, S: Number>(
    queue: &Queue,
    values: impl Into<Vector<'a, T>>,
    sums: impl Into<Vector<'a, S>>,
) -> Result<()> {
    let call = Call::new("clkit_ops::inclusive_scan", queue);
    check_and_scan(call, Scan::Inclusive, values.into(), sums.into())
}

/// Like [`inclusive_scan`], but `sums[i]` leaves `values[i]` out. So `sums[0]` is 0.
///
/// # Errors
/// As for [`inclusive_scan`].
pub fn exclusive_scan<'a, T: SumsInto<S>, S: Number>(
    queue: &Queue,
    values: impl Into<Vector<'a, T>>,
    sums: impl Into<Vector<'a, S>>,
) -> Result<()> {
    let call = Call::new("clkit_ops::exclusive_scan", queue);
    check_and_scan(call, Scan::Exclusive, values.into(), sums.into())
}

/// Whether a sum includes the value at its own index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scan {
    Inclusive,
    Exclusive,
}

fn check_and_scan<T: Number, S: Number>(
    call: Call<'_>,
    kind: Scan,
    values: Vector<'_, T>,
    sums: Vector<'_, S>,
) -> Result<()> {
    call.require_apart_or_same(&call.output("sums", sums)?, &[call.input("values", values)?])?;
    call.require_same_len(&[("values", values.len), ("sums", sums.len)])?;
    if values.is_empty() {
        return Ok(());
    }
    // SAFETY: the lines above check all that it needs.
    unsafe { scan(call, kind, values, sums) }
}

/// # Safety
/// The vectors must have one length, fit in their buffers, and be apart or the same.
pub(crate) unsafe fn scan<T: Number, S: Number>(
    call: Call<'_>,
    kind: Scan,
    values: Vector<'_, T>,
    sums: Vector<'_, S>,
) -> Result<()> {
    let (queue, len) = (call.queue, values.len);
    let types = [("VALUE", T::SCALAR), ("SUM", S::COMPUTED_AS)];
    let [sum_tiles, scan_tiles] = cached_for(queue, ("scan", types), || {
        // PoCL would print a warning about vectors that are wider than the CPU's registers.
        let builder = program(call, &types)?.options("-w");
        let names = ["sum_tiles", "scan_tiles"];
        TileKernel::build(queue, builder, include_str!("scan.cl"), names, ITEMS)
    })?;
    let (from, first, stride) = (values.buffer, values.offset as u64, values.stride as i64);
    let tiles = sum_tiles.tiles(len);
    with_scratch(queue, "the totals of a scan", tiles, |totals: &mut Buffer<S>| {
        if tiles > 1 {
            // SAFETY: the kernel reads `values`, and writes one of the `totals` for each tile.
            unsafe { sum_tiles.run(queue, len, (from, first, stride, len as u64, &*totals))? };
            let totals = Vector::new(totals, tiles);
            // SAFETY: the vector is the start of a buffer that is long enough.
            unsafe { scan(call, Scan::Inclusive, totals, totals)? };
        }
        let (to, to_first, to_stride) = (sums.buffer, sums.offset as u64, sums.stride as i64);
        let is_exclusive = u32::from(kind == Scan::Exclusive);
        let arguments =
            (from, first, stride, len as u64, &*totals, to, to_first, to_stride, is_exclusive);
        // SAFETY: each index of both vectors belongs to one work-item, and `totals` is only read.
        unsafe { scan_tiles.run(queue, len, arguments) }
    })
}
