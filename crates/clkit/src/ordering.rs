//! Keeps commands that share memory in order, across queues and threads.
//!
//! A command waits for the uses in each allocation's [`History`] that conflict with it, but for
//! those that its own queue runs first anyway.

use std::ptr::{null, null_mut};
use std::sync::{Arc, MutexGuard};

use clkit_sys::{Api, cl};
use smallvec::SmallVec;

use crate::ffi::{Handle, enqueue, lock};
use crate::history::{Chore, History, Role, Use};
use crate::memory::Memory;
use crate::queue::QueueCore;
use crate::streak::{Seal, Streak};
use crate::{Code, Error, ErrorKind, Event, Result};

/// The last three arguments of every `clEnqueue*` call, valid during that call.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub count: u32,
    pub waits: *const cl::cl_event,
    pub event: *mut cl::cl_event,
}

impl Links {
    /// No wait list and no event.
    pub const NONE: Self = Self { count: 0, waits: null(), event: null_mut() };
}

impl QueueCore {
    /// Issues one command, after `after` and after whatever conflicts with its use of `touched`.
    ///
    /// `enqueue` makes the call, with the histories locked. There is an event if one is wanted, or
    /// if later commands may need it.
    #[inline]
    pub fn submit(
        self: &Arc<Self>,
        touched: &mut [(&Memory, Role)],
        after: &[Event],
        want_event: bool,
        enqueue: impl FnOnce(Links) -> Result<()>,
    ) -> Result<Option<Event>> {
        let want_event = want_event || self.needs_events();
        if !want_event && after.is_empty() {
            let streak = lock(&self.streak);
            if touched.iter().all(|&(memory, role)| streak.covers(&memory.allocation.stamp, role)) {
                enqueue(Links::NONE)?;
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
        after.iter().try_for_each(|event| event.require_fit_for(self))?;
        let mut waits = unfinished(after)?;
        // Locking in address order cannot deadlock. Memory named twice gets its stronger role.
        touched.sort_unstable_by_key(|&(memory, role)| {
            (Arc::as_ptr(&memory.allocation), std::cmp::Reverse(role))
        });
        let mut locked = SmallVec::<[(MutexGuard<'_, History>, &Memory, Role); 8]>::new();
        for &(memory, role) in &*touched {
            if locked.last().is_some_and(|(_, previous, _)| previous.is_kin(memory)) {
                continue;
            }
            let mut history = self.admit(memory, role)?;
            waits.append(&mut self.conflicts_in(&mut history, role)?);
            locked.push((history, memory, role));
        }

        if !waits.is_empty() {
            // This command may be held up for long, and must not take earlier ones with it.
            self.seal(&mut lock(&self.streak))?;
            if self.context.has_open_gates() {
                drop(self.blocking_calls.write());
            }
        } else if want_event {
            lock(&self.streak).void_stamps();
        }
        let event = self.issue(&waits, want_event, enqueue)?;
        for (history, memory, role) in &mut locked {
            self.record(history, memory, *role, event.as_ref());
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

    /// Issues a transfer, and returns once it is over, well or badly.
    ///
    /// `enqueue` is told whether to block. A driver's own wait can be twice as fast as ours, but it
    /// keeps the history locked, which must not last until some other thread completes a user event.
    pub fn submit_and_wait(
        self: &Arc<Self>,
        memory: &Memory,
        role: Role,
        enqueue: impl FnOnce(Links, cl::cl_bool) -> Result<()>,
    ) -> Result<()> {
        let mut history = self.admit(memory, role)?;
        let waits = self.conflicts_in(&mut history, role)?;
        let blocking = self.blocking_calls.read();
        // Should a wait itself fail, finishing the queue is the one other way to outlast it.
        let outlast = |_: &Error| drop(self.finish());
        if self.context.has_open_gates() {
            drop((blocking, history));
            let enqueue = |links| enqueue(links, cl::CL_FALSE);
            let event = self.submit_for_event(&mut [(memory, role)], &[], enqueue)?;
            event.wait().inspect_err(outlast)?;
            memory.history().forget(&event);
            return Ok(());
        }
        let is_alone_and_idle = !self.needs_events() && waits.is_empty() && self.is_idle();
        lock(&self.streak).void_stamps();
        let command = self.next_command();
        // A blocking write may return once the driver has a copy of the data, as Intel's does. If
        // it is all that there is to wait for, it can stay on record in place of a costly event.
        let stays = role != Role::Read && is_alone_and_idle;
        let outcome = self
            .issue(&waits, role != Role::Read && !stays, |links| enqueue(links, cl::CL_TRUE))
            .and_then(|event| unfinished(event.as_slice())?.iter().try_for_each(Event::wait));
        if outcome.is_ok() {
            self.note_completed(command);
            history.settle(role);
            history.chore = None;
            if stays {
                self.record(&mut history, memory, role, None);
            }
        }
        drop((blocking, history));
        outcome.inspect_err(outlast)
    }

    /// Gives the caller `role` on `memory`, from the end of the events returned until `done`.
    pub fn lend(self: &Arc<Self>, memory: &Memory, role: Role, done: &Event) -> Result<Vec<Event>> {
        let mut history = self.admit(memory, role)?;
        let pending = history.pending(role)?;
        history.record(role, Use::Marked(done.clone()));
        Ok(pending)
    }

    /// What a command of this queue must be told to wait for. One that failed is reported, once.
    fn conflicts_in(self: &Arc<Self>, history: &mut History, role: Role) -> Result<Vec<Event>> {
        let elsewhere = history.conflicts(role).filter(|earlier| !earlier.precedes_all_on(self));
        let events = elsewhere.map(Use::event).collect::<Result<Vec<_>>>()?;
        unfinished(&events).inspect_err(|_| history.forget_past())
    }

    /// Locks the history of `memory`, and readies the memory for a command in this role.
    fn admit<'a>(
        self: &Arc<Self>,
        memory: &'a Memory,
        role: Role,
    ) -> Result<MutexGuard<'a, History>> {
        let mut history = memory.history();
        memory.allocation.mappings.admit(memory, role)?;
        let chore = match history.chore {
            Some(Chore::Zero) if role == Role::Overwrite => None,
            chore => chore,
        };
        if let Some(chore) = chore {
            let done = self.issue(&[], self.needs_events(), |links| match chore {
                Chore::Zero => self.enqueue_zeroing(memory, links),
                // SAFETY: the SVM is mapped, and is borrowed by this command and so by no slice.
                Chore::UnmapSvm(at) => unsafe { enqueue!(self, links, clEnqueueSVMUnmap(at.0)) }
                    .map_err(|failure| failure.during(format_args!("unmapping {memory}"))),
            })?;
            self.record(&mut history, memory, Role::Write, done.as_ref());
        }
        Ok(history)
    }

    fn enqueue_zeroing(&self, memory: &Memory, links: Links) -> Result<()> {
        // CPU drivers fill one pattern at a time, so use the widest that divides the size.
        static ZEROS: crate::vector::UInt4 = crate::vector::UInt4::new([0; 4]);
        let (pattern, bytes) = ((&raw const ZEROS).cast(), memory.allocation.bytes);
        let width = 1 << bytes.trailing_zeros().min(size_of_val(&ZEROS).ilog2());
        // SAFETY: the pattern is at least `width` bytes long, and the range is the whole buffer.
        unsafe {
            enqueue!(self, links, clEnqueueFillBuffer(memory.raw(), pattern, width, 0, bytes))
        }
        .map_err(|failure| failure.during(format_args!("zeroing {memory}")))
    }

    fn record(
        self: &Arc<Self>,
        history: &mut History,
        memory: &Memory,
        role: Role,
        event: Option<&Event>,
    ) {
        let new = event.cloned().map(Use::Marked).unwrap_or_else(|| {
            let seal = lock(&self.streak).stamp(&memory.allocation.stamp, role);
            Use::Unmarked(Arc::clone(self), seal)
        });
        history.record(role, new);
    }

    /// The marker that follows the commands under `seal`.
    pub fn marker_of(self: &Arc<Self>, seal: &Seal) -> Result<Event> {
        let mut streak = lock(&self.streak);
        if seal.get().is_none() {
            self.seal(&mut streak)?;
        }
        seal.get().cloned().ok_or_else(|| self.no_event())
    }

    fn seal(self: &Arc<Self>, streak: &mut Streak) -> Result<()> {
        streak.end(|| self.issue_for_event(|links| self.mark(links)))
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

    /// As [`issue`](Self::issue), with no wait list and for callers that need the event.
    pub fn issue_for_event(
        self: &Arc<Self>,
        enqueue: impl FnOnce(Links) -> Result<()>,
    ) -> Result<Event> {
        self.issue(&[], true, enqueue)?.ok_or_else(|| self.no_event())
    }

    /// Makes the call and nothing more: no history is read or written.
    fn issue(
        self: &Arc<Self>,
        waits: &[Event],
        want_event: bool,
        enqueue: impl FnOnce(Links) -> Result<()>,
    ) -> Result<Option<Event>> {
        for producer in waits.iter().filter_map(Event::queue) {
            if !Arc::ptr_eq(producer, self) {
                // An event that was never sent to its device never completes.
                producer.flush()?;
            }
        }
        let raw_waits: SmallVec<[_; 8]> = waits.iter().map(Event::as_raw).collect();
        let mut raw_event = null_mut();
        enqueue(Links {
            count: raw_waits.len() as u32,
            waits: if raw_waits.is_empty() { null() } else { raw_waits.as_ptr() },
            event: if want_event { &raw mut raw_event } else { null_mut() },
        })?;
        let command = self.note_issued();
        Ok((!raw_event.is_null()).then(|| {
            // SAFETY: the driver has just made this event for us.
            let handle = unsafe { Handle::adopt(self.runtime(), raw_event, Api::clReleaseEvent) };
            Event::of_command(handle, self, command)
        }))
    }
}

/// Those of `events` that there is any need to wait for. It is an error if one has failed.
///
/// Drivers hang on a wait list with a failure in it, or run the command regardless. And rusticl
/// keeps what an event waited for alive with it, in a chain that never ends.
fn unfinished(events: &[Event]) -> Result<Vec<Event>> {
    let pending = |event: &Event| event.has_run().map(|has| (!has).then(|| event.clone()));
    events.iter().filter_map(|event| pending(event).transpose()).collect()
}
