//! Keeps an event for each command, and records the command's times once it has finished.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::call::Call;
use crate::driver::{self, Word, out};
use crate::format::cl::*;
use crate::format::{DeviceTime, Function, Parameter as P};
use crate::per_process::PerProcess;
use crate::recorder;

/// Times are collected when the program has waited, because the driver is idle then. If it does not
/// wait, they are collected after this many calls or nanoseconds.
const MOST_CALLS: u64 = 8192;
const LONGEST_PAUSE: u64 = 100_000_000;
/// The newest command of a queue is asked about each time that this many have been collected.
const IDLE_CHECK_PERIOD: usize = 16;

/// A command whose times are not recorded yet. The layer owns one reference to its event.
pub(crate) struct Pending {
    call: u64,
    event: u64,
}

/// The pending commands of each queue, oldest first.
pub(crate) static PENDING: PerProcess<BTreeMap<u64, VecDeque<Pending>>> = PerProcess::new();
/// The index and the end of the call after which times were last collected.
static LAST_INDEX: AtomicU64 = AtomicU64::new(0);
static LAST_TIME: AtomicU64 = AtomicU64::new(0);

/// Passes a command on. Returns its event, to which the layer owns a reference, or 0.
pub(crate) fn enqueue(call: &mut Call) -> u64 {
    if call.get(P::event) == 0 {
        let mut event = 0usize;
        // SAFETY: the place outlives the call.
        unsafe { call.forward_with(&[(P::event, out(&mut event))]) };
        event.word()
    } else {
        call.forward();
        let event = call.written_handle(P::event).unwrap_or(0);
        if event != 0 {
            // SAFETY: the program has not seen this new event yet, so it is alive.
            unsafe { driver::call(Function::clRetainEvent, &[event]) };
        }
        event
    }
}

/// Call this after the call's return is recorded. Another thread may record the command's times at
/// once, and they must come after that return.
#[inline]
pub(crate) fn keep(call: &Call, event: u64) {
    if call.succeeded() && event != 0 {
        let pending = Pending { call: call.index, event };
        PENDING.lock().entry(call.subject()).or_default().push_back(pending);
    }
}

/// Passes on `clGetEventInfo`, and hides the layer's reference.
pub(crate) fn query_event(call: &mut Call) {
    call.forward();
    let is_pending = || PENDING.lock().values().flatten().any(|it| it.event == call.subject());
    if let Some(count) = call.queried::<u32>()
        && call.get(P::name) == CL_EVENT_REFERENCE_COUNT
        && is_pending()
    {
        // SAFETY: the driver has just written the count there.
        unsafe { count.write_unaligned(count.read_unaligned().saturating_sub(1)) };
    }
}

/// Collects after each call that may be the program's last chance to see a command finish. At exit
/// it is too late, because the driver may have shut down.
#[inline]
pub(crate) fn collect_after(call: &Call) {
    use Function::*;
    let is_due = match call.function {
        _ if call.waits() => true,
        clReleaseCommandQueue | clReleaseContext => true,
        clGetEventInfo => call.has_shown_completion(),
        function if function.is_command() => {
            call.index > LAST_INDEX.load(Ordering::Relaxed) + MOST_CALLS
                || call.ended > LAST_TIME.load(Ordering::Relaxed) + LONGEST_PAUSE
        }
        _ => false,
    };
    if is_due {
        LAST_INDEX.store(call.index, Ordering::Relaxed);
        LAST_TIME.store(call.ended, Ordering::Relaxed);
        collect();
    }
}

/// While one thread holds the commands, another finds none. So the first one looks again for it.
fn collect() {
    static REQUESTS: AtomicU64 = AtomicU64::new(0);
    let mut served = REQUESTS.fetch_add(1, Ordering::SeqCst) + 1;
    while collect_once() {
        let requests = REQUESTS.load(Ordering::SeqCst);
        if mem::replace(&mut served, requests) == requests {
            break;
        }
    }
}

/// Returns whether any command was put back.
fn collect_once() -> bool {
    let mut has_put_back = false;
    let queues = mem::take(&mut *PENDING.lock());
    for (queue, mut commands) in queues {
        record_finished(&mut commands);
        if !commands.is_empty() {
            // Other threads may have added commands meanwhile.
            let mut pending = PENDING.lock();
            commands.extend(pending.remove(&queue).unwrap_or_default());
            pending.insert(queue, commands);
            has_put_back = true;
        }
    }
    has_put_back
}

/// Takes the commands that have ended from the front of one queue.
fn record_finished(commands: &mut VecDeque<Pending>) {
    let (mut count, mut is_idle) = (0usize, false);
    while commands.front().is_some_and(record_if_finished) {
        commands.pop_front();
        count += 1;
        // NVIDIA's driver answers every query several times faster once it has seen that the queue
        // is idle. It sees that only when it is asked about the newest command.
        if !is_idle && count.is_multiple_of(IDLE_CHECK_PERIOD) {
            is_idle = commands.back().is_some_and(has_ended);
        }
    }
}

/// Returns whether the command has ended. Its event is then released.
fn record_if_finished(command: &Pending) -> bool {
    use Function::*;
    let &Pending { call, event } = command;
    // SAFETY: the layer owns a reference to the event until it releases it below.
    let time = |name| unsafe { driver::number::<u64>(clGetEventProfilingInfo, &[event, name]) };
    // Only a finished command has an end, so its status need not be asked.
    if let Some(end @ 1..) = time(CL_PROFILING_COMMAND_END) {
        // rusticl on llvmpipe has no clock, and answers 0, 1, 2 and 3 for every command.
        if let Some((queued @ 1.., start)) =
            time(CL_PROFILING_COMMAND_QUEUED).zip(time(CL_PROFILING_COMMAND_START))
        {
            let (delay, duration) = (start.saturating_sub(queued), end.saturating_sub(start));
            recorder::device_time(DeviceTime { call, delay, duration });
        }
    } else if !has_ended(command) || matches!(time(CL_PROFILING_COMMAND_END), Some(1..)) {
        // The end is asked for again, because the command may have finished just now.
        return false;
    }
    // SAFETY: as above.
    unsafe { driver::call(clReleaseEvent, &[event]) };
    true
}

/// Whether the command has finished or failed.
fn has_ended(command: &Pending) -> bool {
    let question = [command.event, CL_EVENT_COMMAND_EXECUTION_STATUS];
    // SAFETY: the layer owns a reference to the event.
    let status = unsafe { driver::number::<i32>(Function::clGetEventInfo, &question) };
    status.is_none_or(|status| status <= CL_COMPLETE)
}
