//! Reads a stream's records in order, and pairs each return with its call.

use std::io::{self, BufReader};

use super::Call;
use super::folder::Input;
use crate::format::{Decoder, DeviceTime, Field, Frame, Function, Note, Process, tag};

/// Something that happened in a process.
#[derive(Debug)]
pub enum Record<'a> {
    /// A call began.
    Entered(&'a Call),
    /// A call returned. Calls of other threads, and calls from callbacks, may have come between.
    Returned(&'a Call),
    /// A command has finished on its device.
    Timed(DeviceTime),
    /// A stack was seen for the first time. Stacks are numbered from 0 in this order.
    Stack(Vec<Frame>),
}

/// Reads one stream. Its memory does not grow with the number of calls.
#[derive(Debug)]
#[allow(clippy::vec_box, reason = "a call is large, and moves between the lists")]
pub struct Reader {
    decoder: Decoder<BufReader<Input>>,
    time: u64,
    thread: u64,
    calls: u64,
    /// The notes that wait for the next call to begin or return.
    notes: Vec<Note>,
    open: Vec<Box<Call>>,
    /// Calls that have returned, whose memory is used again.
    spare: Vec<Box<Call>>,
}

impl Reader {
    pub(super) fn start(input: BufReader<Input>) -> io::Result<(Process, Self)> {
        let mut decoder = Decoder::new(input);
        let process = Process::decode(&mut decoder)?;
        let (notes, open, spare) = Default::default();
        Ok((process, Self { decoder, time: 0, thread: 0, calls: 0, notes, open, spare }))
    }

    /// The next record, or `None` at the present end.
    pub fn next_record(&mut self) -> io::Result<Option<Record<'_>>> {
        let mut stack = None;
        while !self.decoder.is_at_end()? {
            match self.decoder.byte()? {
                tag::THREAD => self.thread = self.decoder.number()?,
                tag::NOTE => self.notes.push(Note::decode(&mut self.decoder)?),
                tag::SITE => stack = Some(self.decoder.number()? as usize),
                tag::STACK => return Ok(Some(Record::Stack(Field::decode(&mut self.decoder)?))),
                tag::DEVICE_TIME => {
                    return Ok(Some(Record::Timed(Field::decode(&mut self.decoder)?)));
                }
                tag::RETURN => return Ok(self.leave(stack)?.map(Record::Returned)),
                function => return Ok(self.enter(function, stack)?.map(Record::Entered)),
            }
        }
        Ok(None)
    }

    /// The calls that have begun and not returned, oldest first.
    pub fn open_calls(&self) -> impl Iterator<Item = &Call> {
        self.open.iter().map(Box::as_ref)
    }

    /// At the end of the stream, the notes that no call has followed.
    pub fn last_notes(&self) -> &[Note] {
        &self.notes
    }

    fn enter(&mut self, function: u8, stack: Option<usize>) -> io::Result<Option<&Call>> {
        let mut call = self.spare.pop().unwrap_or_else(Call::blank);
        let function = Function::ALL.get(usize::from(function));
        call.function = *function.ok_or(io::ErrorKind::InvalidData)?;
        let (time, notes) = (self.read_time()?, std::mem::take(&mut self.notes));
        (call.index, call.thread, call.started, call.ended) = (self.calls, self.thread, time, time);
        (call.status, call.result, call.notes, call.stack) = (None, 0, notes, stack);
        call.read_inputs(&mut self.decoder)?;
        self.calls += 1;
        self.open.push(call);
        Ok(self.open.last().map(Box::as_ref))
    }

    fn leave(&mut self, stack: Option<usize>) -> io::Result<Option<&Call>> {
        let position = self.open.iter().rposition(|call| call.thread == self.thread);
        let mut call = self.open.remove(position.ok_or(io::ErrorKind::InvalidData)?);
        call.ended = self.read_time()?;
        call.stack = call.stack.or(stack);
        call.notes.append(&mut self.notes);
        call.read_outputs(&mut self.decoder)?;
        self.spare.push(call);
        Ok(self.spare.last().map(Box::as_ref))
    }

    fn read_time(&mut self) -> io::Result<u64> {
        self.time = self.time.wrapping_add_signed(self.decoder.signed()?);
        Ok(self.time)
    }
}
