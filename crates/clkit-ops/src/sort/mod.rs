//! Stable sorts.

pub(crate) mod order;
mod passes;
#[cfg(test)]
mod tests;

use std::any::type_name;

use clkit::{Pod, Queue, Result};

use self::order::{SortIndex, SortKey};
use self::passes::Task;
use crate::runtime::operands::{Call, Operand};
use crate::vector::Vector;

/// Sorts `keys` in place, in [ascending order](SortKey). The sort is stable: equal keys, such as -0
/// and +0, keep their order.
///
/// It needs temporary memory of about the size of `keys`. The context keeps that memory for the
/// next sort, up to a [limit](crate::set_scratch_limit).
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// let queue = context.queue()?;
/// let mut keys = context.buffer_from(&[3, -1, 2])?;
/// clkit_ops::sort(&queue, &mut keys)?;
/// assert_eq!(queue.read(&keys)?, [-1, 2, 3]);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// # Errors
/// If `keys` does not fit in its buffer, has a stride other than 1, or is read-only or write-only.
pub fn sort<'a, K: SortKey>(queue: &Queue, keys: impl Into<Vector<'a, K>>) -> Result<()> {
    let (call, keys) = (Call::new("clkit_ops::sort", queue), keys.into());
    check_rearranged(call, "keys", keys)?;
    // SAFETY: the vector is contiguous, and fits in its buffer.
    unsafe { passes::run(call, keys, Task::<K>::Keys) }
}

/// Like [`sort()`], and moves each of the `values` with the key at its index.
///
/// # Errors
/// As for [`sort()`], for both vectors. Also if they differ in length or overlap, or if `V` does
/// not have 1, 2, 4 or 8 bytes.
pub fn sort_pairs<'a, K: SortKey, V: Pod>(
    queue: &Queue,
    keys: impl Into<Vector<'a, K>>,
    values: impl Into<Vector<'a, V>>,
) -> Result<()> {
    let call = Call::new("clkit_ops::sort_pairs", queue);
    let (keys, values) = (keys.into(), values.into());
    let checked_keys = check_rearranged(call, "keys", keys)?;
    call.require_apart(&check_rearranged(call, "values", values)?, &[checked_keys])?;
    call.require_same_len(&[("keys", keys.len), ("values", values.len)])?;
    // SAFETY: the vectors are contiguous and apart, have one length, and fit in their buffers.
    unsafe { passes::run(call, keys, Task::Pairs(values)) }
}

/// Sets `indices[i]` to the index of the key that [`sort()`] would put at `i`, as NumPy's `argsort`
/// does with `kind="stable"`. The keys do not change.
///
/// # Errors
/// As for [`sort_pairs`], but `keys` may be read-only. Also if `I` cannot hold the last index.
pub fn argsort<'a, K: SortKey, I: SortIndex>(
    queue: &Queue,
    keys: impl Into<Vector<'a, K>>,
    indices: impl Into<Vector<'a, I>>,
) -> Result<()> {
    let call = Call::new("clkit_ops::argsort", queue);
    let (keys, indices) = (keys.into(), indices.into());
    if I::try_from(keys.len.saturating_sub(1)).is_err() {
        let message = format!(
            "`keys` has {} elements, too many for indices of {}",
            keys.len,
            type_name::<I>()
        );
        return Err(call.usage_error(message, "use indices of 64 bits"));
    }
    let checked_keys = call.input("keys", keys)?;
    call.require_contiguous("keys", keys)?;
    call.require_apart(&check_rearranged(call, "indices", indices)?, &[checked_keys])?;
    call.require_same_len(&[("keys", keys.len), ("indices", indices.len)])?;
    // SAFETY: the vectors are contiguous and apart, have one length, and fit in their buffers.
    unsafe { passes::run(call, keys, Task::Indices(indices)) }
}

/// Checks a vector that some passes write and others read.
fn check_rearranged<T>(
    call: Call<'_>,
    name: &'static str,
    vector: Vector<'_, T>,
) -> Result<Operand<'static>> {
    call.require_contiguous(name, vector)?;
    call.input_and_output(name, vector)
}
