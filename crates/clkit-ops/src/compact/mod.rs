//! Compaction: keeps the values that a mask chooses.

#[cfg(test)]
mod tests;

use clkit::{Buffer, Pod, Queue, Result, Untyped};

use crate::runtime::operands::Call;
use crate::runtime::program::program;
use crate::runtime::scratch::with_scratch;
use crate::scan::tiles::{Items, TileKernel, cached_for, copied_as};
use crate::scan::{Scan, scan};
use crate::vector::Vector;

const ITEMS: Items = Items { alone: 1 << 12, in_group: 8 };

/// Copies each of the `values` whose `mask` is not 0 to the start of `kept`, in order, as NumPy's
/// `values[mask]` does. Sets the one element of `count` to the number of those values.
///
/// `kept` may have any length. If it is too short, it gets the first values, and the count is
/// larger than its length. The rest of a longer one does not change.
///
/// # Errors
/// If `values` and `mask` differ in length, `count` does not have one element, a vector does not
/// fit in its buffer or lacks the access that it needs, an output overlaps another vector, or `T`
/// does not have 1, 2, 4 or 8 bytes.
pub fn compact<'a, T: Pod>(
    queue: &Queue,
    values: impl Into<Vector<'a, T>>,
    mask: impl Into<Vector<'a, u8>>,
    kept: impl Into<Vector<'a, T>>,
    count: impl Into<Vector<'a, u64>>,
) -> Result<()> {
    let call = Call::new("clkit_ops::compact", queue);
    enqueue(call, values.into(), mask.into(), kept.into(), count.into())
}

/// Like [`compact()`], but waits and returns the count. The kept values stay on the device.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// let queue = context.queue()?;
/// let values = context.buffer_from(&[1.5f32, 2.5, 3.5])?;
/// let mask = context.buffer_from(&[1u8, 0, 1])?;
/// let mut kept = context.buffer(3)?;
/// let count = clkit_ops::compact_and_count(&queue, &values, &mask, &mut kept)?;
/// assert_eq!(queue.read(&kept)?[..count], [1.5, 3.5]);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// # Errors
/// As for [`compact()`].
pub fn compact_and_count<'a, T: Pod>(
    queue: &Queue,
    values: impl Into<Vector<'a, T>>,
    mask: impl Into<Vector<'a, u8>>,
    kept: impl Into<Vector<'a, T>>,
) -> Result<usize> {
    let count = queue.context().buffer(1)?;
    let call = Call::new("clkit_ops::compact_and_count", queue);
    enqueue(call, values.into(), mask.into(), kept.into(), Vector::from(&count))?;
    Ok(queue.read(&count)?[0] as usize)
}

fn enqueue<T: Pod>(
    call: Call<'_>,
    values: Vector<'_, T>,
    mask: Vector<'_, u8>,
    kept: Vector<'_, T>,
    count: Vector<'_, u64>,
) -> Result<()> {
    let types = [("VALUE", copied_as::<T>(call, "values")?)];
    let others =
        [call.input("values", values)?, call.input("mask", mask)?, call.output("kept", kept)?];
    call.require_apart(&others[2], &others[..2])?;
    call.require_apart(&call.output("count", count)?, &others)?;
    call.require_same_len(&[("values", values.len), ("mask", mask.len)])?;
    call.require_len("count", count.len, 1, "call")?;

    let (queue, len) = (call.queue, values.len);
    let [count_tiles, compact_tiles] = cached_for(queue, ("compact", types), || {
        let names = ["count_tiles", "compact_tiles"];
        TileKernel::build(queue, program(call, &types)?, include_str!("compact.cl"), names, ITEMS)
    })?;
    let tiles = count_tiles.tiles(len);
    with_scratch(queue, "the counts of a compaction", tiles, |counts: &mut Buffer<u64>| {
        let counts = Vector::new(counts, tiles);
        let arguments =
            (mask.buffer, mask.offset as u64, mask.stride as i64, len as u64, counts.buffer);
        // SAFETY: the kernel reads `mask`, and writes one of the `counts` for each tile.
        unsafe { count_tiles.run(queue, len, arguments)? };
        if tiles > 1 {
            // SAFETY: the vector is the start of a buffer that is long enough.
            unsafe { scan(call, Scan::Inclusive, counts, counts)? };
        }
        #[rustfmt::skip]
        let arguments = (
            Untyped(values.buffer), values.offset as u64, values.stride as i64,
            mask.buffer, mask.offset as u64, mask.stride as i64,
            len as u64, counts.buffer,
            Untyped(kept.buffer), kept.offset as u64, kept.stride as i64, kept.len as u64,
            count.buffer, count.offset as u64,
        );
        // SAFETY: all vectors fit in their buffers, and the kernel's type has the size of `T`. The
        // scan gives each tile its own part of `kept`, and the kernel stops at the end of `kept`.
        unsafe { compact_tiles.run(queue, len, arguments) }
    })
}
