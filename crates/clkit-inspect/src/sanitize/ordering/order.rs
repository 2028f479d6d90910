//! Works out which commands are sure to end before another one starts.
//!
//! All host threads count as one, because the records do not show how they wait for each other.

use std::collections::{BTreeSet, VecDeque};

use clkit_layer::format::cl::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
use clkit_layer::format::{Function, Note, Parameter as P};
use clkit_layer::read::Call;
use rustc_hash::{FxHashMap, FxHashSet};

use super::command_set::{CommandSet, WINDOW};
use crate::objects::Objects;

/// Everything that has ended before some moment.
#[derive(Clone, Copy, Default)]
struct Past {
    commands: CommandSet,
    /// The moment waits for no user event that was created after the call with this index.
    last_gate: u64,
}

#[derive(Default)]
struct Queue {
    /// The end of all its commands.
    end: Past,
    /// The end of its last barrier.
    barrier: Past,
    is_out_of_order: bool,
}

/// A command that has just been enqueued.
pub(in crate::sanitize) struct Command {
    pub(super) number: u64,
    pub(super) queue: u64,
    pub(super) earlier: CommandSet,
    /// Whether `earlier` is complete. It is not if the command waits for an open user event, since
    /// the host may wait for anything before it sets that.
    pub(in crate::sanitize) is_order_known: bool,
}

#[derive(Default)]
pub(in crate::sanitize) struct Order {
    commands: u64,
    /// The commands that the host knows to have ended.
    host: CommandSet,
    queues: FxHashMap<u64, Queue>,
    /// The end of each recent command that has an event, with the command's number.
    events: FxHashMap<u64, (u64, Past)>,
    /// The keys of `events` with those numbers, oldest first.
    event_ages: VecDeque<(u64, u64)>,
    /// The user events that are not set yet, with the indices of the calls that created them.
    gates: FxHashMap<u64, u64>,
    gate_indices: BTreeSet<u64>,
    /// Memory whose destructor callback will tell the host that its commands have ended.
    with_destructor: FxHashSet<u64>,
    /// Whether the program uses semaphores, which can wait for commands that come later.
    has_semaphores: bool,
}

impl Order {
    /// Whether the host knows that a command has ended.
    pub(super) fn has_ended(&self, command: u64) -> bool {
        self.host.contains(command) || command + (WINDOW as u64) < self.commands
    }

    /// Some calls take effect before they return, in a callback or in another thread.
    pub(in crate::sanitize) fn enter(&mut self, call: &Call) {
        use Function::*;
        let subject = call.subject();
        match call.function {
            clFinish => self.await_queue(subject),
            clWaitForEvents => call.list(P::events).iter().for_each(|&it| self.await_event(it)),
            // The records do not show when a callback runs, so it counts as running at once.
            clSetEventCallback => self.await_event(subject),
            clEnqueueNativeKernel | clEnqueueSVMFree => self.await_everything(),
            clSetMemObjectDestructorCallback | clSetContextDestructorCallback => {
                self.with_destructor.insert(subject);
            }
            clReleaseMemObject | clReleaseContext if self.with_destructor.contains(&subject) => {
                self.await_everything();
            }
            clSetUserEventStatus => {
                self.gates.remove(&subject).map(|index| self.gate_indices.remove(&index));
            }
            Extension => {
                self.has_semaphores |= call.name().contains("Semaphore");
                self.await_everything();
            }
            _ => {}
        }
    }

    /// Returns the command that the call has enqueued.
    pub(in crate::sanitize) fn leave(&mut self, call: &Call, objects: &Objects) -> Option<Command> {
        use Function::*;
        let subject = call.subject();
        match call.function {
            // A wait also ends if a command has failed.
            _ if !call.succeeded() && call.get(P::blocking) != 0 => self.await_queue(subject),
            _ if !call.succeeded() => {}
            function if function.is_command() => return Some(self.enqueue(call)),
            clEnqueueBarrier | clEnqueueWaitForEvents => return Some(self.enqueue(call)),
            clGetEventProfilingInfo => self.await_event(subject),
            clGetEventInfo if call.notes.iter().any(|it| matches!(it, Note::Completed {})) => {
                self.await_event(subject);
            }
            clCreateCommandQueue | clCreateCommandQueueWithProperties => {
                let properties = objects.queue(call.result).map_or(0, |queue| queue.properties);
                let is_out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0;
                self.queues.insert(call.result, Queue { is_out_of_order, ..Queue::default() });
            }
            clSetCommandQueueProperty => {
                self.await_queue(subject);
                self.queues.remove(&subject);
            }
            clCreateUserEvent => {
                self.events.remove(&call.result);
                self.gates.insert(call.result, call.index);
                self.gate_indices.insert(call.index);
            }
            _ => {}
        }
        None
    }

    /// Whether a marker with this call's queue and wait list may wait for something that the host
    /// does later.
    pub(in crate::sanitize) fn may_wait_for_host(&self, call: &Call) -> bool {
        self.is_gated(&self.past_of(call, true))
    }

    fn is_gated(&self, past: &Past) -> bool {
        self.has_semaphores || self.gate_indices.first().is_some_and(|&it| it <= past.last_gate)
    }

    /// What ends before the call's command starts. A marker with no wait list waits for its queue.
    fn past_of(&self, call: &Call, is_marker: bool) -> Past {
        let mut past = Past { commands: self.host, last_gate: 0 };
        let wait_list = call.list(P::wait_list).iter().chain(call.list(P::events));
        for event in wait_list.clone() {
            match (self.events.get(event), self.gates.get(event)) {
                (Some((_, end)), _) => past.add(end),
                // An old event, or one from an extension, may depend on any user event.
                (None, gate) => past.last_gate = past.last_gate.max(*gate.unwrap_or(&call.index)),
            }
        }
        if let Some(queue) = self.queues.get(&call.subject()) {
            let waits_for_all = !queue.is_out_of_order || (is_marker && wait_list.count() == 0);
            past.add(if waits_for_all { &queue.end } else { &queue.barrier });
        }
        past
    }

    fn enqueue(&mut self, call: &Call) -> Command {
        use Function::*;
        let is_barrier = matches!(
            call.function,
            clEnqueueBarrier | clEnqueueBarrierWithWaitList | clEnqueueWaitForEvents
        );
        let mut past = self.past_of(call, is_barrier || call.function.is_marker());
        let queue = self.queues.entry(call.subject()).or_default();

        let (number, earlier) = (self.commands, past.commands);
        self.commands += 1;
        past.commands.insert(number);
        queue.end.add(&past);
        if is_barrier {
            queue.barrier = past;
        }
        if call.waits() {
            self.host.add_all(&past.commands);
        }
        if let Some(event) = call.new_event() {
            self.add_event(event, number, past);
        }
        let is_order_known = !self.is_gated(&past);
        Command { number, queue: call.subject(), earlier, is_order_known }
    }

    fn add_event(&mut self, event: u64, number: u64, end: Past) {
        self.events.insert(event, (number, end));
        self.event_ages.push_back((event, number));
        if self.event_ages.len() > WINDOW
            && let Some((oldest, number)) = self.event_ages.pop_front()
            && self.events.get(&oldest).is_some_and(|&(it, _)| it == number)
        {
            self.events.remove(&oldest);
        }
    }

    fn await_queue(&mut self, queue: u64) {
        self.queues.get(&queue).inspect(|queue| self.host.add_all(&queue.end.commands));
    }

    fn await_event(&mut self, event: u64) {
        self.events.get(&event).inspect(|(_, end)| self.host.add_all(&end.commands));
    }

    fn await_everything(&mut self) {
        let unknown = self.host;
        unknown.missing_before(self.commands).for_each(|command| self.host.insert(command));
    }
}

impl Past {
    fn add(&mut self, other: &Self) {
        self.commands.add_all(&other.commands);
        self.last_gate = self.last_gate.max(other.last_gate);
    }
}
