//! Keeps commands that share memory in order, across queues and threads.
//!
//! Each allocation remembers its last write and the reads since. A command waits for those that
//! conflict with it and ran on other queues; its own queue is in order anyway.

use std::ptr::{self, null, null_mut};
use std::sync::{Arc, MutexGuard};

use clkit_sys::{Api, cl};
use smallvec::SmallVec;

use crate::buffer::Memory;
use crate::ffi::{Handle, lock};
use crate::queue::QueueCore;
use crate::streak::Streak;
use crate::{Code, Error, ErrorKind, Event, Result};

/// What a command does to an allocation. Each role includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Read,
    Write,
    /// Writes every byte without reading any.
    Overwrite,
}

/// The last three arguments of every `clEnqueue*` call, valid during that call.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub count: u32,
    pub waits: *const cl::cl_event,
    pub event: *mut cl::cl_event,
}

/// The commands on one allocation that may still be running.
#[derive(Default)]
pub(crate) struct History {
    /// New buffers are zeroed at their first use, which is the first time that there is a queue to
    /// do it on, and not at all if that use overwrites them.
    pub needs_zeroing: bool,
    write: Option<Use>,
    /// The last one on each queue.
    reads: Vec<Use>,
}

struct Use {
    queue: Arc<QueueCore>,
    /// Events are costly, so a queue that is alone makes none.
    event: Option<Event>,
}

impl Use {
    /// An event that follows this use, made after the fact if need be.
    fn event(&mut self) -> Result<Event> {
        match &self.event {
            Some(event) => Ok(event.clone()),
            None => Ok(self.event.insert(self.queue.marker()?).clone()),
        }
    }
}

impl History {
    fn conflicts(&mut self, role: Role) -> impl Iterator<Item = &mut Use> {
        let reads = if role == Role::Read { &mut [] } else { self.reads.as_mut_slice() };
        self.write.iter_mut().chain(reads)
    }

    /// What the host must wait for before it takes `role`.
    pub fn pending(&mut self, role: Role) -> Result<Vec<Event>> {
        self.conflicts(role).map(Use::event).collect()
    }

    /// Forgets what `pending` gave for this role, once it is over.
    pub fn settle(&mut self, role: Role) {
        self.write = None;
        if role != Role::Read {
            self.reads.clear();
        }
    }

    /// Forgets a command that has run, so that it keeps its queue alive no longer.
    pub fn forget(&mut self, finished: &Event) {
        let is_it = |earlier: &Use| {
            earlier.event.as_ref().is_some_and(|event| event.raw() == finished.raw())
        };
        // A read came after the write, which is then over too.
        if self.write.iter().chain(&self.reads).any(is_it) {
            self.write = None;
            self.reads.retain(|read| !is_it(read));
        }
    }

    fn record(&mut self, role: Role, queue: &Arc<QueueCore>, event: Option<&Event>) {
        let same_queue = |earlier: &&mut Use| Arc::ptr_eq(&earlier.queue, queue);
        let new = || Use { queue: Arc::clone(queue), event: event.cloned() };
        if role == Role::Read {
            if let Some(earlier) = self.reads.iter_mut().find(same_queue) {
                earlier.event = event.cloned();
            } else {
                // Or a buffer that is only ever read would keep every short-lived queue alive.
                self.reads.retain(|read| !read.event.as_ref().is_some_and(Event::is_over));
                self.reads.push(new());
            }
        } else {
            self.needs_zeroing = false;
            self.reads.clear();
            match self.write.as_mut().filter(same_queue) {
                Some(earlier) => earlier.event = event.cloned(),
                None => self.write = Some(new()),
            }
        }
    }
}

impl QueueCore {
    /// Issues one command, after `after` and after whatever conflicts with its use of `touched`.
    ///
    /// `enqueue` makes the call. There is an event if one is wanted, or if other queues may need it.
    #[inline]
    pub fn submit(
        self: &Arc<Self>,
        touched: &mut [(&Memory, Role)],
        after: &[Event],
        want_event: bool,
        enqueue: impl FnOnce(Links) -> Result<()>,
    ) -> Result<Option<Event>> {
        let want_event = want_event || !self.is_alone();
        if !want_event && after.is_empty() {
            let streak = lock(&self.streak);
            if touched.iter().all(|&(memory, role)| streak.covers(&memory.stamp, role)) {
                enqueue(Links { count: 0, waits: null(), event: null_mut() })?;
                self.note_issued();
                return Ok(None);
            }
        }
        self.submit_on_record(touched, after, want_event, enqueue)
    }

    #[inline(never)]
    fn submit_on_record(
        self: &Arc<Self>,
        touched: &mut [(&Memory, Role)],
        after: &[Event],
        want_event: bool,
        enqueue: impl FnOnce(Links) -> Result<()>,
    ) -> Result<Option<Event>> {
        // Locking in address order cannot deadlock. Memory named twice gets its stronger role.
        touched.sort_unstable_by_key(|&(memory, role)| {
            (ptr::from_ref(memory), std::cmp::Reverse(role))
        });
        let mut locked = SmallVec::<[(MutexGuard<'_, History>, Role); 8]>::new();
        let mut waits = after.to_vec();
        let mut previous = null();
        for &(memory, role) in &*touched {
            if ptr::eq(std::mem::replace(&mut previous, memory), memory) {
                continue;
            }
            let mut history = lock(&memory.history);
            if history.needs_zeroing && role != Role::Overwrite {
                let zeroed =
                    self.issue(&[], !self.is_alone(), |links| memory.enqueue_zeroing(self, links))?;
                history.record(Role::Overwrite, self, zeroed.as_ref());
            }
            for earlier in
                history.conflicts(role).filter(|earlier| !Arc::ptr_eq(&earlier.queue, self))
            {
                waits.push(earlier.event()?);
            }
            locked.push((history, role));
        }
        let event = self.issue(&waits, want_event, enqueue)?;
        for (history, role) in &mut locked {
            history.record(*role, self, event.as_ref());
        }
        if !want_event {
            let streak = lock(&self.streak);
            touched.iter().for_each(|&(memory, role)| streak.stamp(&memory.stamp, role));
        }
        Ok(event)
    }

    /// As [`submit`](Self::submit), for callers that need the event.
    pub fn submit_for_event(
        self: &Arc<Self>,
        touched: &mut [(&Memory, Role)],
        after: &[Event],
        enqueue: impl FnOnce(Links) -> Result<()>,
    ) -> Result<Event> {
        self.submit(touched, after, true, enqueue)?.ok_or_else(|| self.no_event())
    }

    /// For a driver that took a command and gave no event. The command may hold host memory, so
    /// it is waited for.
    #[cold]
    pub fn no_event(&self) -> Error {
        let message = format!("`{}` gave no event for a command", self.device().name());
        let error = Error::new(ErrorKind::Driver, Code::CL_INVALID_EVENT, "clFinish", message);
        self.finish()
            .err()
            .unwrap_or(error.with_help("update the driver, or choose another device"))
    }

    fn issue(
        self: &Arc<Self>,
        waits: &[Event],
        want_event: bool,
        enqueue: impl FnOnce(Links) -> Result<()>,
    ) -> Result<Option<Event>> {
        let mut raw_waits = Vec::new();
        for event in waits {
            let producer = event.queue();
            self.context.require_own(&producer.context, "clWaitForEvents", || {
                "an event to wait for".into()
            })?;
            // rusticl keeps what an event waited for alive with it, in a chain that never ends.
            if event.has_succeeded() {
                continue;
            }
            if !Arc::ptr_eq(producer, self) {
                // An event that was never sent to its device never completes.
                producer.flush()?;
            }
            raw_waits.push(event.raw());
        }
        if want_event {
            *lock(&self.streak) = Streak::new();
        }
        let mut raw_event = null_mut();
        enqueue(Links {
            count: raw_waits.len() as u32,
            waits: if raw_waits.is_empty() { null() } else { raw_waits.as_ptr() },
            event: if want_event { &raw mut raw_event } else { null_mut() },
        })?;
        let command = self.note_issued();
        Ok((!raw_event.is_null()).then(|| {
            // SAFETY: the driver has just made this event for us.
            Event::new(
                unsafe { Handle::adopt(self.runtime(), raw_event, Api::clReleaseEvent) },
                self,
                command,
            )
        }))
    }
}
