//! The temporary memory of a sort.

use clkit::{Buffer, Queue, Result};

use crate::runtime::scratch::with_scratch;

const NAME: &str = "the temporary memory of a sort";

/// Who keeps the memory between calls.
pub(super) enum Spares<'a> {
    OfContext,
    Own(&'a mut Vec<Buffer<u64>>),
}

impl Spares<'_> {
    /// Calls `work` with one buffer for each of `sizes`, which has at least that many bytes.
    pub(super) fn lend(
        self,
        queue: &Queue,
        sizes: &[usize],
        work: impl FnOnce(&[Buffer<u64>]) -> Result<()>,
    ) -> Result<()> {
        let Self::Own(kept) = self else { return lend_scratch(queue, sizes, Vec::new(), work) };
        kept.retain(|buffer| buffer.belongs_to(queue.context()));
        for (index, &bytes) in sizes.iter().enumerate() {
            if kept.get(index).is_none_or(|buffer| buffer.len() < words(bytes)) {
                // The old memory is freed first, because the device may not have room for both.
                kept.truncate(index);
                kept.push(queue.context().buffer_builder().name(NAME).zeroed(words(bytes))?);
            }
        }
        work(kept)
    }
}

fn lend_scratch(
    queue: &Queue,
    sizes: &[usize],
    mut lent: Vec<Buffer<u64>>,
    work: impl FnOnce(&[Buffer<u64>]) -> Result<()>,
) -> Result<()> {
    let Some(&bytes) = sizes.get(lent.len()) else { return work(&lent) };
    with_scratch(queue, NAME, words(bytes), |buffer: &mut Buffer<u64>| {
        lent.push(buffer.cast()?);
        lend_scratch(queue, sizes, lent, work)
    })
}

fn words(bytes: usize) -> usize {
    bytes.div_ceil(size_of::<u64>()).max(1)
}
