//! Temporary device memory, which a context keeps between calls.

use std::any::Any;
use std::sync::{Arc, Mutex};

use clkit::{Buffer, Code, Context, Error, Pod, Queue, Result};

use super::kernels::lock;

/// The most scratch memory that an operation plans for, if it has a choice. Only a sort needs much
/// more. By default, every context keeps at least this much.
pub(crate) const SCRATCH_BYTES: usize = 64 << 20;
/// By default a context keeps at most one part in this many of its device's memory. On a card of
/// 80 GB, that is just enough for an argsort of 2^26 keys of 4 bytes.
const SHARE: u64 = 64;
/// A limit is needed because we cannot tell when a queue is dropped.
const MOST_BUFFERS: usize = 64;

/// Sets how many bytes of scratch memory `context` may keep between operations, and frees what is
/// over that limit.
///
/// The default is 1/64 of the memory of its smallest device, but at least 64 MiB. An operation that
/// needs more still works, but it allocates in each call. A context keeps only memory that an
/// operation has used.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// clkit_ops::set_scratch_limit(&context, 4 << 30)?;
/// clkit_ops::sort(&context.queue()?, &context.buffer_from(&[3, 1, 2])?)?;
/// assert!(clkit_ops::release_scratch(&context)? > 0);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// # Errors
/// If the driver does not tell the size of a device's memory.
pub fn set_scratch_limit(context: &Context, bytes: usize) -> Result<()> {
    let pool = Pool::of(context)?;
    let mut pool = lock(&pool);
    pool.limit = bytes;
    pool.trim();
    Ok(())
}

/// Frees the scratch memory that `context` keeps between operations, and returns its size in bytes.
/// Memory that the device still uses is freed when that work ends. The
/// [limit](set_scratch_limit) does not change.
///
/// # Errors
/// As for [`set_scratch_limit`].
pub fn release_scratch(context: &Context) -> Result<usize> {
    let kept = std::mem::take(&mut lock(&*Pool::of(context)?).kept);
    Ok(kept.iter().map(|it| it.bytes).sum())
}

/// Calls `work` with a buffer of at least `len` elements, which is called `name`. The buffer is
/// kept for the next use of that name, because new memory is slow on a GPU, and causes a page fault
/// for every page on a CPU. Only the same queue reuses it, so that one queue never waits for
/// another.
pub(crate) fn with_scratch<S: Pod + Send + Sync, R>(
    queue: &Queue,
    name: &'static str,
    len: usize,
    work: impl FnOnce(&mut Buffer<S>) -> Result<R>,
) -> Result<R> {
    let (context, user) = (queue.context(), (queue.as_raw().addr(), name));
    let pool = Pool::of(context)?;
    let kept = lock(&pool).take::<S>(user, len.saturating_mul(size_of::<S>()));
    let allocate = || context.buffer_builder().name(name).zeroed(len).map(Box::new);
    let mut buffer = match kept.map_or_else(allocate, Ok) {
        Err(error) if make_room(context, &error)? => allocate()?,
        outcome => outcome?,
    };
    // Some drivers allocate only in a launch. The work cannot be repeated, but the next call can
    // have the room.
    let result = work(&mut buffer).or_else(|error| make_room(context, &error).and(Err(error)))?;

    let mut pool = lock(&pool);
    pool.kept.insert(0, Kept { user, bytes: buffer.len() * size_of::<S>(), buffer });
    pool.trim();
    Ok(result)
}

/// Frees all that is kept, if `error` may mean that memory is full. Returns whether it freed any.
fn make_room(context: &Context, error: &Error) -> Result<bool> {
    const FULL: [Code; 3] = [
        Code::CL_MEM_OBJECT_ALLOCATION_FAILURE,
        Code::CL_OUT_OF_RESOURCES,
        Code::CL_OUT_OF_HOST_MEMORY,
    ];
    Ok(FULL.contains(&error.code()) && release_scratch(context)? > 0)
}

struct Pool {
    limit: usize,
    /// The most recently used comes first.
    kept: Vec<Kept>,
}

/// The address of a queue, and the name of a buffer.
type User = (usize, &'static str);

struct Kept {
    user: User,
    bytes: usize,
    /// A `Buffer` of any element type.
    buffer: Box<dyn Any + Send>,
}

impl Pool {
    fn of(context: &Context) -> Result<Arc<Mutex<Self>>> {
        context.cached(|| {
            let mut memory = u64::MAX;
            for device in context.devices() {
                memory = memory.min(device.global_mem_size()?);
            }
            let share = usize::try_from(memory / SHARE).unwrap_or(usize::MAX);
            Ok(Mutex::new(Self { limit: share.max(SCRATCH_BYTES), kept: Vec::new() }))
        })
    }

    /// Takes out a buffer of at least `bytes`.
    fn take<S: 'static>(&mut self, user: User, bytes: usize) -> Option<Box<Buffer<S>>> {
        let is_own = |it: &Kept| it.user == user && it.buffer.is::<Buffer<S>>();
        // A much larger buffer could leave no room to keep the other buffers of the same call.
        let suitable = bytes..=bytes.saturating_mul(2).max(SCRATCH_BYTES / 4);
        match self.kept.iter().position(|it| is_own(it) && suitable.contains(&it.bytes)) {
            Some(index) => self.kept.remove(index).buffer.downcast().ok(),
            None => {
                // These are freed first, because the device may have no room for the new one too.
                self.kept.retain(|it| !is_own(it) || it.bytes > bytes);
                None
            }
        }
    }

    /// Frees the buffers that do not fit in the limit beside those that were used more recently.
    fn trim(&mut self) {
        let mut room = self.limit;
        self.kept.retain(|it| room.checked_sub(it.bytes).map(|left| room = left).is_some());
        self.kept.truncate(MOST_BUFFERS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::any_queue;

    /// Whether the buffer was used before. Each use leaves a mark in it.
    fn is_reused(queue: &Queue, name: &'static str, len: usize) -> Result<bool> {
        with_scratch(queue, name, len, |buffer: &mut Buffer<u8>| {
            assert!(buffer.len() >= len);
            let mut first = buffer.slice(..1)?;
            let is_marked = queue.read(&first)? == [1];
            queue.write(&mut first, &[1]).map(|()| is_marked)
        })
    }

    #[test]
    fn a_buffer_serves_one_queue_and_name_until_it_is_released() -> Result<()> {
        let queue = any_queue()?;
        let other = queue.context().queue()?;
        assert!(!is_reused(&queue, "a", 100)? && is_reused(&queue, "a", 10)?);
        assert!(!is_reused(&queue, "b", 10)? && !is_reused(&other, "a", 10)?);
        assert!(!is_reused(&queue, "a", 101)?);
        assert_eq!(release_scratch(queue.context())?, 101 + 10 + 10);
        assert!(!is_reused(&queue, "a", 101)? && is_reused(&queue, "a", 101)?);
        Ok(())
    }

    #[test]
    fn the_limit_holds_for_all_types_together_and_the_oldest_go_first() -> Result<()> {
        let queue = any_queue()?;
        set_scratch_limit(queue.context(), 1000)?;
        with_scratch(&queue, "words", 100, |_: &mut Buffer<u32>| Ok(()))?;
        assert!(!is_reused(&queue, "a", 500)? && !is_reused(&queue, "b", 300)?);
        // A buffer that can never be kept does not push the others out.
        assert!(!is_reused(&queue, "c", 1001)? && !is_reused(&queue, "c", 1001)?);
        assert!(is_reused(&queue, "a", 500)? && is_reused(&queue, "b", 300)?);
        assert_eq!(release_scratch(queue.context())?, 800);

        is_reused(&queue, "a", 500)?;
        set_scratch_limit(queue.context(), 0)?;
        assert_eq!(release_scratch(queue.context())?, 0);
        Ok(())
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn kept_memory_makes_room_on_a_full_device_by_proxy() -> Result<()> {
        let proxy = clkit_testing::Proxy::new(&["MEMORY=1000"]);
        let context = Context::new(&proxy.device())?;
        let queue = context.queue()?;
        let keep = |name, len| with_scratch(&queue, name, len, |_: &mut Buffer<u8>| Ok(()));
        keep("a", 600)?;
        keep("b", 700)?;
        assert_eq!(release_scratch(&context)?, 700);

        keep("a", 600)?;
        let fails_late =
            || with_scratch(&queue, "b", 1, |_: &mut Buffer<u8>| context.buffer::<u8>(700));
        assert_eq!(fails_late().unwrap_err().code(), Code::CL_MEM_OBJECT_ALLOCATION_FAILURE);
        fails_late().map(drop)
    }

    #[test]
    fn a_small_use_leaves_a_large_buffer_alone() -> Result<()> {
        let (queue, large) = (any_queue()?, SCRATCH_BYTES / 2);
        assert!(!is_reused(&queue, "a", large)? && !is_reused(&queue, "a", 10)?);
        assert!(is_reused(&queue, "a", large)? && is_reused(&queue, "a", 10)?);
        Ok(())
    }
}
