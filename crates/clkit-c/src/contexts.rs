//! What is kept between calls: one `Context` for each `cl_context`, and its queues.
//!
//! Each kept object holds a reference to its handle, so the driver cannot reuse that address.

use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clkit::{Code, Context, Queue, RawCommand, Result};

use super::call::require_pointer;
use super::drivers;
use super::status::refusal;
use super::types::*;

/// The most queues to keep for a context, because we cannot tell when the caller releases one.
const MOST_QUEUES: usize = 16;

/// The queues of one context, newest first. There is at least one, and it holds the `Context`.
type Queues = Vec<Queue>;

static CONTEXTS: Mutex<Vec<Queues>> = Mutex::new(Vec::new());

functions! {
    /// Releases the kernels, the temporary memory and the references that clkit keeps for `context`.
    /// It first waits for the 16 newest queues that clkit has seen. Without this call, the
    /// context is never destroyed. Make it before you release the context. A later operation on the
    /// context keeps it again, and compiles its kernel again.
    fn clkit_release_context(context: cl_context) {
        if context.is_null() {
            return Err(refusal(Code::CL_INVALID_CONTEXT, "`context` is NULL", "give a context"));
        }
        let is_it = |queues: &mut Queues| queues[0].context().as_raw() == context;
        let queues = lock(&CONTEXTS).extract_if(.., is_it).next();
        queues.iter().flatten().try_for_each(Queue::finish)
    }

    /// Sets how many bytes of temporary memory the queue's context may keep between operations, and
    /// frees what is over that limit. The default is 1/64 of the device's memory, but at least
    /// 64 MiB. The limit holds until clkit_release_context.
    fn clkit_set_scratch_limit(queue: cl_command_queue, size: usize) {
        // SAFETY: the C caller's promise.
        clkit_ops::set_scratch_limit(unsafe { self::queue(queue)? }.context(), size)
    }

    /// Frees the temporary memory that the queue's context keeps, and gives its size in bytes.
    /// `size` may be NULL. Memory that the device still uses is freed when that work ends.
    fn clkit_release_scratch(queue: cl_command_queue, size: *mut usize) {
        // SAFETY: the C caller's promise.
        unsafe {
            let freed = clkit_ops::release_scratch(&context_of(queue)?)?;
            if !size.is_null() {
                size.write(freed);
            }
        }
        Ok(())
    }

    /// Gives an in-order queue on the best device, or on the one that the environment variable
    /// CLKIT_DEVICE names. Every call gives the same queue. `context` may be NULL. Both handles
    /// belong to clkit, so do not release them.
    fn clkit_default_queue(queue: *mut cl_command_queue, context: *mut cl_context) {
        static DEFAULT: Mutex<Option<Queue>> = Mutex::new(None);
        require_pointer("queue", queue)?;
        let default = match &mut *lock(&DEFAULT) {
            Some(default) => default.clone(),
            none => none.insert(Context::new(&drivers::best_device()?)?.queue()?).clone(),
        };
        // SAFETY: the C caller's promise.
        unsafe {
            queue.write(default.as_raw());
            if !context.is_null() {
                context.write(default.context().as_raw());
            }
        }
        Ok(())
    }

    /// Creates a buffer of `size` bytes in the queue's context. Its contents are undefined. A size
    /// of 0 gives NULL, which operations take as an empty buffer.
    fn clkit_create_buffer(queue: cl_command_queue, size: usize, buffer: *mut cl_mem) {
        require_pointer("buffer", buffer)?;
        // SAFETY: the C caller's promise.
        unsafe {
            let context = context_of(queue)?;
            buffer.write(match size {
                0 => null_mut(),
                _ => create_buffer(&context, size)?,
            });
        }
        Ok(())
    }

    /// Releases a buffer of the queue's context, as clReleaseMemObject does. NULL is ignored.
    fn clkit_release_buffer(queue: cl_command_queue, buffer: cl_mem) {
        // SAFETY: the C caller's promise, and the caller owns a reference to the buffer.
        unsafe {
            let context = context_of(queue)?;
            if buffer.is_null() {
                return Ok(());
            }
            RawCommand::release_buffer(&context, buffer)
        }
    }
}

/// The kept `Queue` for `raw`. It is made on first use.
///
/// # Safety
/// `raw` must be null or live.
pub(super) unsafe fn queue(raw: cl_command_queue) -> Result<Queue> {
    if let Some(kept) = find(&lock(&CONTEXTS), raw)? {
        return Ok(kept);
    }
    // This may open a library. So it takes the system's locks, and must not hold ours.
    // SAFETY: the caller's promise.
    let context = unsafe { drivers::context_of(raw)? };
    let mut contexts = lock(&CONTEXTS);
    if let Some(kept) = find(&contexts, raw)? {
        return Ok(kept);
    }
    let known = contexts.iter_mut().find(|queues| queues[0].context().as_raw() == context.as_raw());
    let context = known.as_ref().map_or(&context, |queues| queues[0].context());
    // SAFETY: the caller's promise, and this is the queue's context.
    let queue = unsafe { Queue::from_raw(context, raw)? };
    let Some(queues) = known else {
        contexts.push(vec![queue.clone()]);
        return Ok(queue);
    };
    queues.insert(0, queue.clone());
    let oldest = queues.split_off(queues.len().min(MOST_QUEUES));
    // A driver may wait for a queue's commands when it is released, so the lock goes first.
    drop(contexts);
    drop(oldest);
    Ok(queue)
}

/// The context of `queue`. This keeps nothing new, so it does not undo `clkit_release_context`.
///
/// # Safety
/// `queue` must be null or live.
unsafe fn context_of(queue: cl_command_queue) -> Result<Context> {
    if let Some(kept) = find(&lock(&CONTEXTS), queue)? {
        return Ok(kept.context().clone());
    }
    // SAFETY: the caller's promise.
    let new = unsafe { drivers::context_of(queue)? };
    // Only the kept `Context` has the scratch memory, and another queue may have brought it here.
    let contexts = lock(&CONTEXTS);
    let mut kept = contexts.iter().map(|queues| queues[0].context());
    Ok(kept.find(|it| it.as_raw() == new.as_raw()).unwrap_or(&new).clone())
}

/// If the device has no room, this frees the scratch memory and tries again.
fn create_buffer(context: &Context, size: usize) -> Result<cl_mem> {
    RawCommand::create_buffer(context, size).or_else(|error| {
        let can_fit = error.code() != Code::CL_INVALID_BUFFER_SIZE;
        match can_fit && clkit_ops::release_scratch(context)? > 0 {
            true => RawCommand::create_buffer(context, size),
            false => Err(error),
        }
    })
}

/// Fails if `raw` is null.
fn find(contexts: &[Queues], raw: cl_command_queue) -> Result<Option<Queue>> {
    if raw.is_null() {
        let help = "give a queue of your own, or the one from clkit_default_queue";
        return Err(refusal(Code::CL_INVALID_COMMAND_QUEUE, "`queue` is NULL", help));
    }
    Ok(contexts.iter().flatten().find(|kept| kept.as_raw() == raw).cloned())
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
