//! The history of an allocation: its last write, and the reads after that write.

use std::sync::Arc;

use crate::ffi::Raw;
use crate::queue::QueueCore;
use crate::queue::batch::EndMarker;
use crate::{Event, Result};

/// What a command does to an allocation. The roles are ordered from weakest to strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Read,
    Write,
    /// Writes every byte without reading any.
    Overwrite,
    /// Ends a mapping. This is the only write that is allowed on mapped memory.
    Unmap,
}

/// A command that is delayed until the allocation is next used, because only then is there a queue
/// to run it on.
#[derive(Clone, Copy)]
pub(crate) enum DeferredCommand {
    /// Fill a new buffer with zeros, unless the next command overwrites it.
    Zero,
    /// Unmap the coarse-grained SVM at this address.
    UnmapSvm(Raw),
}

/// The pattern that [`DeferredCommand::Zero`] repeats over this many bytes. CPU drivers fill one
/// pattern at a time, so it is the widest that divides the size.
pub(crate) fn zeros_for(bytes: usize) -> &'static [u8] {
    static ZEROS: crate::vector::UInt4 = crate::vector::UInt4::new([0; 4]);
    let zeros = bytemuck::bytes_of(&ZEROS);
    &zeros[..1 << bytes.trailing_zeros().min(zeros.len().ilog2())]
}

/// The commands on one allocation that may still be running.
#[derive(Default)]
pub(crate) struct History {
    pub deferred: Option<DeferredCommand>,
    /// Whether the server of a remote device is known to have allocated the memory.
    pub is_on_server: bool,
    write: Option<Use>,
    reads: Vec<Use>,
}

/// One command's use of an allocation.
pub(crate) enum Use {
    WithEvent(Event),
    /// A use with no event of its own. Events are slow, so they are skipped if the context has only
    /// one queue.
    InBatch(Arc<QueueCore>, EndMarker),
}

impl Use {
    /// An event that completes after this use. If the use has no event, a marker is enqueued.
    pub(crate) fn event(&self) -> Result<Event> {
        match self {
            Self::WithEvent(event) => Ok(event.clone()),
            Self::InBatch(queue, end_marker) => queue.marker_of(end_marker),
        }
    }

    /// Whether the next command on `queue` runs after this use, even without a wait list.
    pub(crate) fn precedes_all_on(&self, queue: &Arc<QueueCore>) -> bool {
        !queue.out_of_order && self.queue().is_some_and(|own| Arc::ptr_eq(own, queue))
    }

    fn queue(&self) -> Option<&Arc<QueueCore>> {
        match self {
            Self::WithEvent(event) => event.queue(),
            Self::InBatch(queue, _) => Some(queue),
        }
    }

    fn is(&self, test: impl FnOnce(&Event) -> bool) -> bool {
        match self {
            Self::WithEvent(event) => test(event),
            Self::InBatch(_, end_marker) => end_marker.get().is_some_and(test),
        }
    }
}

impl History {
    pub(crate) fn conflicts(&self, role: Role) -> impl Iterator<Item = &Use> {
        let reads = if role == Role::Read { &[] } else { self.reads.as_slice() };
        self.write.iter().chain(reads)
    }

    /// The events that the host must wait for before it uses the memory in this `role`.
    pub(crate) fn pending(&self, role: Role) -> Result<Vec<Event>> {
        self.conflicts(role).map(Use::event).collect()
    }

    /// Forgets the uses that conflict with `role`. Call this only after they have ended.
    pub(crate) fn forget_conflicts(&mut self, role: Role) {
        self.write = None;
        if role != Role::Read {
            self.reads.clear();
        }
    }

    /// Forgets a command that has run, so that it no longer keeps its queue alive.
    pub(crate) fn forget(&mut self, finished: &Event) {
        let is_it = |earlier: &Use| earlier.is(|event| event == finished);
        // Every read is ordered after the write, so the write has ended too.
        if self.write.iter().chain(&self.reads).any(is_it) {
            self.write = None;
            self.reads.retain(|read| !is_it(read));
        }
    }

    pub(crate) fn record(&mut self, role: Role, new: Use) {
        if role != Role::Read {
            self.deferred = None;
            self.reads.clear();
            self.write = Some(new);
        } else if let Some(queue) = new.queue().filter(|queue| !queue.out_of_order)
            && let Some(earlier) = self.reads.iter_mut().find(|read| read.precedes_all_on(queue))
        {
            *earlier = new;
        } else {
            // Remove ended reads, or a buffer that is only read would keep every queue that used it
            // alive. A long list is cleaned only when it is full, which keeps the total time
            // linear.
            if self.reads.len() < 8 || self.reads.len() == self.reads.capacity() {
                self.reads.retain(|read| !read.is(Event::has_ended));
                self.reads.reserve(self.reads.len());
            }
            self.reads.push(new);
        }
    }

    /// Forgets the commands that have completed or failed.
    pub(crate) fn forget_ended(&mut self) {
        self.write.take_if(|write| write.is(Event::has_ended));
        self.reads.retain(|read| !read.is(Event::has_ended));
    }
}
