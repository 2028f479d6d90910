//! Writes the records of this process, in one order for all of its threads.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, MutexGuard, Once};
use std::time::{Instant, SystemTime};
use std::{env, io, process};

use crate::call::Call;
use crate::format::{DeviceTime, Encoder, Field, Frame, Note, Process, tag};
use crate::per_process::PerProcess;
use crate::plan::PLAN;
use crate::stack::RawStack;
use crate::tail::{self, Tail};
use crate::{arguments, facts, host_memory, os, timing};

/// The first call, by the steady clock and by the calendar.
static START: LazyLock<(Instant, SystemTime)> =
    LazyLock::new(|| (Instant::now(), SystemTime::now()));

/// A forked child starts its own stream.
static RECORDER: PerProcess<Recorder> = PerProcess::new();

#[derive(Default)]
struct Recorder {
    encoder: Encoder,
    /// `None` before the first record, and after a failure to write.
    tail: Option<Tail>,
    has_started: bool,
    calls: u64,
    /// The thread and the time of the last record. Only changes are written.
    thread: u64,
    time: u64,
    stacks: HashMap<RawStack, u64>,
}

/// The nanoseconds since the first call.
#[inline]
pub(crate) fn now() -> u64 {
    START.0.elapsed().as_nanos() as u64
}

/// Records that a call begins, and gives it its index.
pub(crate) fn enter(call: &mut Call) {
    call.started = now();
    let mut recorder = recorder();
    call.index = recorder.calls;
    recorder.calls += 1;
    recorder.begin_record(call, call.function as u8, call.started);
    arguments::write_inputs(call, &mut recorder.encoder);
    recorder.commit();
}

/// Records that a call has returned.
pub(crate) fn leave(call: &mut Call) {
    let mut recorder = recorder();
    recorder.begin_record(call, tag::RETURN, call.ended);
    arguments::write_outputs(call, &mut recorder.encoder);
    recorder.commit();
}

pub(crate) fn device_time(time: DeviceTime) {
    let mut recorder = recorder();
    recorder.encoder.byte(tag::DEVICE_TIME);
    time.encode(&mut recorder.encoder);
    recorder.commit();
}

/// Records notes at the exit. If a destructor makes another call, they become that call's.
pub(crate) fn last_notes(notes: &[Note]) {
    let mut recorder = recorder();
    write_notes(notes, &mut recorder.encoder);
    recorder.commit();
}

#[inline]
fn write_notes(notes: &[Note], encoder: &mut Encoder) {
    for note in notes {
        encoder.byte(tag::NOTE);
        note.encode(encoder);
    }
}

/// The name of this process's tail file. `None` if the records cannot be written.
pub(crate) fn stream_name() -> Option<String> {
    recorder().tail.as_ref()?.name()
}

/// The number of a stack. A new stack is recorded as `describe` gives it.
pub(crate) fn number_of(stack: RawStack, describe: impl FnOnce(&RawStack) -> Vec<Frame>) -> u64 {
    if let Some(&number) = recorder().stacks.get(&stack) {
        return number;
    }
    let frames = describe(&stack);
    let mut recorder = recorder();
    let next = recorder.stacks.len() as u64;
    let number = *recorder.stacks.entry(stack).or_insert(next);
    if number == next {
        recorder.encoder.byte(tag::STACK);
        frames.encode(&mut recorder.encoder);
        recorder.commit();
    }
    number
}

#[inline]
fn recorder() -> MutexGuard<'static, Recorder> {
    if RECORDER.get().is_none() {
        follow_forks_and_exit();
    }
    let mut recorder = RECORDER.lock();
    if !recorder.has_started {
        recorder.start();
    }
    recorder
}

#[cold]
fn follow_forks_and_exit() {
    extern "C" fn in_forked_child() {
        RECORDER.forget();
        // Both refer to the parent's stream.
        timing::PENDING.forget();
        facts::DESCRIBED_DEVICES.forget();
        tail::forget();
    }
    extern "C" fn at_exit() {
        // A forked child that has made no call has only its parent's reads.
        if RECORDER.get().is_some() {
            host_memory::at_exit();
        }
        tail::mark_exited();
    }
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(|| {
        os::on_fork(in_forked_child);
        os::on_exit(at_exit);
    });
}

impl Recorder {
    #[cold]
    fn start(&mut self) {
        self.has_started = true;
        self.tail = PLAN.as_ref().and_then(|plan| Tail::create(&plan.records));
        let text = |path: io::Result<PathBuf>| path.unwrap_or_default().display().to_string();
        let since_1970 = START.1.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let process = Process {
            id: process::id().into(),
            executable: text(env::current_exe()),
            folder: text(env::current_dir()),
            started: since_1970.as_nanos() as u64,
        };
        process.encode(&mut self.encoder);
        self.commit();
    }

    #[inline]
    fn begin_record(&mut self, call: &mut Call, tag: u8, time: u64) {
        let (encoder, thread) = (&mut self.encoder, this_thread());
        if std::mem::replace(&mut self.thread, thread) != thread {
            encoder.byte(tag::THREAD);
            encoder.number(thread);
        }
        if let Some(stack) = call.stack.take() {
            encoder.byte(tag::SITE);
            encoder.number(stack);
        }
        write_notes(&call.notes, encoder);
        call.notes.clear();
        encoder.byte(tag);
        encoder.signed(time.wrapping_sub(std::mem::replace(&mut self.time, time)).cast_signed());
    }

    #[inline]
    fn commit(&mut self) {
        if self.tail.as_mut().is_some_and(|tail| !tail.append(&self.encoder.output)) {
            self.tail = None;
        }
        self.encoder.output.clear();
    }
}

#[inline]
fn this_thread() -> u64 {
    static THREADS: AtomicU64 = AtomicU64::new(0);
    thread_local!(static NUMBER: Cell<u64> = const { Cell::new(0) });
    NUMBER.with(|number| {
        if number.get() == 0 {
            number.set(THREADS.fetch_add(1, Ordering::Relaxed) + 1);
        }
        number.get()
    })
}
