//! Goes through the records of a program, and shows them to observers.

use std::io;
use std::rc::Rc;

use clkit_host::message;
use clkit_host::output::Failure;
use clkit_layer::format::{DeviceTime, Note};
use clkit_layer::read::{Call, Record, Stream};

use crate::findings::Findings;
use crate::objects::Objects;
use crate::places::{Place, Symbols};
use crate::watch::Recording;

/// One process, as it was at the record that an observer is shown.
pub(crate) struct Process<'a> {
    pub(crate) stream: &'a Stream,
    /// The nanoseconds from the start of the program to this process's first call.
    pub(crate) start: u64,
    pub(crate) objects: Objects,
    /// The place of each stack.
    places: Vec<Option<Rc<Place>>>,
}

impl<'a> Process<'a> {
    pub(crate) fn new(stream: &'a Stream, start: u64) -> Self {
        Self { stream, start, objects: Objects::default(), places: Vec::new() }
    }

    /// The line of the host program that made a call. A trace knows it only for a sample of calls.
    #[inline]
    pub(crate) fn place_of(&self, call: &Call) -> Option<Rc<Place>> {
        self.place_at(call.stack?)
    }

    /// The line of the host program for the stack with this number.
    #[inline]
    pub(crate) fn place_at(&self, stack: usize) -> Option<Rc<Place>> {
        self.places.get(stack)?.clone()
    }
}

/// Something that learns from records. It sees one process after the other. Handles and the indices
/// of calls mean nothing in the next process.
#[allow(unused_variables, reason = "the names document the methods")]
pub(crate) trait Observer {
    /// A call begins. The objects are as the call finds them.
    fn entered(&mut self, call: &Call, process: &Process<'_>, findings: &mut Findings) {}

    /// A call has returned. The objects show its effect.
    fn returned(&mut self, call: &Call, process: &Process<'_>, findings: &mut Findings) {}

    /// A command has finished on its device. Its call has returned before.
    fn timed(&mut self, time: DeviceTime, process: &Process<'_>) {}

    /// The layer has noted something after the last call.
    fn noted_at_exit(&mut self, note: &Note, process: &Process<'_>, findings: &mut Findings) {}

    /// The process has no more records. `open_calls` never returned.
    fn ended(&mut self, open_calls: &[&Call], process: &Process<'_>, findings: &mut Findings) {}
}

/// Shows every record to each observer, in their order.
pub(crate) fn replay(
    recording: &Recording,
    observers: &mut [&mut dyn Observer],
    findings: &mut Findings,
) -> Result<(), Failure> {
    let mut symbols = Symbols::default();
    for stream in &recording.streams {
        let start = stream.process.started.saturating_sub(recording.started);
        let process = Process::new(stream, start);
        replay_process(process, &mut symbols, observers, findings).map_err(unreadable)?;
    }
    Ok(())
}

fn replay_process(
    mut process: Process<'_>,
    symbols: &mut Symbols,
    observers: &mut [&mut dyn Observer],
    findings: &mut Findings,
) -> io::Result<()> {
    let mut reader = process.stream.read()?;
    while let Some(record) = reader.next_record()? {
        match record {
            Record::Entered(call) => {
                observers.iter_mut().for_each(|it| it.entered(call, &process, findings));
                process.objects.enter(call, process.place_of(call));
            }
            Record::Returned(call) => {
                process.objects.leave(call, process.place_of(call));
                observers.iter_mut().for_each(|it| it.returned(call, &process, findings));
            }
            Record::Timed(time) => observers.iter_mut().for_each(|it| it.timed(time, &process)),
            Record::Stack(frames) => process.places.push(symbols.place_of(&frames).map(Rc::new)),
        }
    }
    for note in reader.last_notes() {
        observers.iter_mut().for_each(|it| it.noted_at_exit(note, &process, findings));
    }
    let mut open_calls = Vec::from_iter(reader.open_calls());
    // A driver that lacks a function may call the loader's, and so itself, until the stack is full.
    open_calls.dedup_by_key(|call| (call.thread, call.function, call.subject()));
    observers.iter_mut().for_each(|it| it.ended(&open_calls, &process, findings));
    Ok(())
}

/// The records cannot be read back.
pub(crate) fn unreadable(error: io::Error) -> Failure {
    Failure::new(
        message!("cannot read the records of the program's calls: {error}", error),
        message!(
            "check the disk of the temporary folder. The program may also have overwritten the records in its memory"
        ),
    )
}
