//! Temporary device memory, which a context keeps between calls.

use std::sync::Mutex;

use clkit::{Buffer, Pod, Queue, Result};

use super::kernels::lock;

/// The most bytes of scratch memory that a context keeps. Only a sort asks for much more.
pub(crate) const SCRATCH_BYTES: usize = 64 << 20;
/// The most queues to keep a buffer for. A limit is needed because we cannot tell when a queue is
/// dropped.
const MOST_QUEUES: usize = 8;

/// Calls `work` with a buffer of at least `len` elements. Messages call a new buffer `name`. The
/// buffer is kept for reuse, because new memory causes a page fault for every page on a CPU. Only
/// the same queue reuses it, so that one queue never waits for another.
pub(crate) fn with_scratch<S: Pod + Send + Sync, R>(
    queue: &Queue,
    name: &str,
    len: usize,
    work: impl FnOnce(&mut Buffer<S>) -> Result<R>,
) -> Result<R> {
    /// Each buffer with the address of its queue, most recently used first.
    struct Kept<S>(Mutex<Vec<(usize, Buffer<S>)>>);

    let (context, user) = (queue.context(), queue.as_raw().addr());
    let kept = context.cached(|| Ok(Kept::<S>(Mutex::default())))?;
    let last = lock(&kept.0).extract_if(.., |(owner, _)| *owner == user).next();
    let mut scratch = match last.filter(|(_, last)| last.len() >= len) {
        Some((_, last)) => last,
        None => context.buffer_builder().name(name).zeroed(len)?,
    };
    let result = work(&mut scratch)?;

    let (mut kept, mut bytes) = (lock(&kept.0), 0);
    kept.insert(0, (user, scratch));
    kept.truncate(MOST_QUEUES);
    kept.retain(|(_, buffer)| {
        bytes += buffer.len() * size_of::<S>();
        bytes <= SCRATCH_BYTES
    });
    Ok(result)
}
