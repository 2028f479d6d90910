//! Host memory that devices reach directly.

use std::fmt;
use std::ptr::{NonNull, null, null_mut};
use std::sync::Arc;

use bytemuck::Pod;
use clkit_sys::cl;

use crate::buffer::Memory;
use crate::ffi::{Raw, call, create, lock};
use crate::ordering::{Links, Role};
use crate::queue::QueueCore;
use crate::{Access, Context, Event, Result};

/// Page-locked host memory, which a discrete GPU transfers several times faster than a `Vec`.
///
/// Pinning is slow, so make one and reuse it. It remembers the [transfers](crate::NonBlocking) that
/// use it, and its accessors wait for them; dropping it frees it after them.
pub struct Pinned<T> {
    pub(crate) memory: Memory,
    pub(crate) start: NonNull<T>,
    /// The address that the driver mapped it at; `None` if it is empty.
    mapping: Option<Raw>,
}

// SAFETY: it owns its elements as a `Vec` does.
unsafe impl<T: Send> Send for Pinned<T> {}
// SAFETY: a shared reference only reads the elements.
unsafe impl<T: Sync> Sync for Pinned<T> {}

impl Context {
    /// Pinned host memory that holds `len` zeros.
    pub fn pinned<T: Pod>(&self, len: usize) -> Result<Pinned<T>> {
        let mut memory = Memory::plan::<T>(&self.core, "pinned memory", len, Access::ReadWrite)?;
        if memory.bytes == 0 {
            return Ok(Pinned { memory, start: NonNull::dangling(), mapping: None });
        }
        // Some drivers map with no more than `malloc`'s alignment, so leave room to move up.
        let bytes = memory.bytes + align_of::<T>() - 1;
        // SAFETY: there is no host memory to read.
        unsafe { memory.allocate(cl::CL_MEM_ALLOC_HOST_PTR, bytes, null())? };
        // A queue of its own, so that mapping never waits behind unrelated work.
        let queue = QueueCore::new(&self.core, 0, false)?;
        let flags = cl::CL_MAP_READ | cl::CL_MAP_WRITE;
        // SAFETY: this maps the whole buffer, and blocks until it is mapped.
        let address = unsafe {
            create!(
                queue.runtime(),
                clEnqueueMapBuffer(
                    queue.raw(),
                    memory.raw(),
                    cl::CL_TRUE,
                    flags,
                    0,
                    bytes,
                    0,
                    null(),
                    null_mut()
                )
            )
        }
        .map_err(|failure| failure.during(format_args!("mapping {memory}")))?;
        // SAFETY: the mapping is not null, and has room for `len` elements past the padding.
        let start = unsafe {
            let padding = address.addr().next_multiple_of(align_of::<T>()) - address.addr();
            let start = NonNull::new_unchecked(address.byte_add(padding).cast::<T>());
            start.write_bytes(0, len);
            start
        };
        Ok(Pinned { memory, start, mapping: Some(Raw(address)) })
    }

    /// Pinned host memory that holds a copy of `data`.
    pub fn pinned_from<T: Pod>(&self, data: &[T]) -> Result<Pinned<T>> {
        let mut pinned = self.pinned(data.len())?;
        pinned.as_mut_slice()?.copy_from_slice(data);
        Ok(pinned)
    }
}

impl<T> Pinned<T> {
    /// How many elements it holds.
    pub fn len(&self) -> usize {
        self.memory.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its elements, once any transfer into it has ended.
    ///
    /// A transfer that failed is reported here, once.
    pub fn as_slice(&self) -> Result<&[T]> {
        self.wait(Role::Read)?;
        // SAFETY: the elements are initialised, no transfer is writing them, and starting one takes
        // `&mut self`.
        Ok(unsafe { NonNull::slice_from_raw_parts(self.start, self.len()).as_ref() })
    }

    /// Its elements, once every transfer into or out of it has ended.
    pub fn as_mut_slice(&mut self) -> Result<&mut [T]> {
        self.wait(Role::Write)?;
        // SAFETY: the elements are initialised, no transfer is using them, and none can start while
        // `self` is borrowed.
        Ok(unsafe { NonNull::slice_from_raw_parts(self.start, self.len()).as_mut() })
    }

    fn wait(&self, role: Role) -> Result<()> {
        // Not locked while waiting, so that other threads can go on uploading from it. They add
        // only reads, and only while `role` is `Read`, which leaves reads on record.
        let pending = lock(&self.memory.history).pending(role)?;
        let outcome = pending.iter().try_for_each(Event::wait);
        if outcome.is_ok() || pending.iter().all(Event::is_over) {
            lock(&self.memory.history).settle(role);
        }
        outcome
    }
}

impl<T> Drop for Pinned<T> {
    fn drop(&mut self) {
        let Some(address) = self.mapping else { return };
        let pending = lock(&self.memory.history).pending(Role::Write);
        let idle = pending.is_ok_and(|events| events.iter().all(Event::is_over));
        if idle {
            lock(&self.memory.history).settle(Role::Write);
        }
        match unmap(&self.memory, address) {
            Ok(queue) => drop(if idle { queue.finish() } else { queue.flush() }),
            // Nothing would keep the memory alive for the transfers in flight.
            Err(_) if !idle => std::mem::forget(self.memory.handle.take()),
            Err(_) => {}
        }
    }
}

/// Queues the unmapping after the transfers in flight. The driver keeps the memory until then.
fn unmap(memory: &Memory, address: Raw) -> Result<Arc<QueueCore>> {
    let queue = Arc::new(QueueCore::new(&memory.context, 0, false)?);
    queue.submit(&mut [(memory, Role::Write)], &[], false, |Links { count, waits, event }| {
        // SAFETY: this is the buffer's one mapping, and its owner is being dropped.
        unsafe {
            call!(
                queue.runtime(),
                clEnqueueUnmapMemObject(queue.raw(), memory.raw(), address.0, count, waits, event)
            )
        }
        .map_err(|failure| failure.during("unmapping"))
    })?;
    Ok(queue)
}

impl<T> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pinned({})", self.memory)
    }
}
