//! Notes what `sanitize` needs to show the cause of a failure, or data of the wrong type.

use crate::call::{Call, bytes};
use crate::driver::{self, Word, out};
use crate::format::cl::*;
use crate::format::{Function, Note, Parameter as P};

/// A sample has this many pieces, spread over the upload, because many arrays begin with zeros.
const PIECES: usize = 4;
const PIECE_WORDS: usize = 8;

/// Adds notes to a call that has returned.
pub(crate) fn gather(call: &mut Call) {
    use Function::*;
    let note = match (call.function, call.status) {
        (clCreateBuffer | clCreateBufferWithProperties, CL_SUCCESS) => sample(call),
        (clEnqueueWriteBuffer, CL_SUCCESS) if call.has_data_to_write() => sample(call),
        (clCreateKernel, CL_INVALID_KERNEL_NAME) => {
            answer(call, clGetProgramInfo, CL_PROGRAM_KERNEL_NAMES)
        }
        (clGetDeviceIDs, CL_DEVICE_NOT_FOUND) if call.subject() != 0 => {
            answer(call, clGetPlatformInfo, CL_PLATFORM_NAME)
        }
        (clGetEventProfilingInfo, CL_PROFILING_INFO_NOT_AVAILABLE) => {
            answer(call, clGetEventInfo, CL_EVENT_COMMAND_EXECUTION_STATUS)
        }
        // NVIDIA's driver gives a time of 0 in place of that error, if a user event holds the
        // command back.
        (clGetEventProfilingInfo, CL_SUCCESS) if has_answered_zero(call) => {
            answer(call, clGetEventInfo, CL_EVENT_COMMAND_EXECUTION_STATUS)
        }
        (_, CL_INVALID_VALUE) if call.get(P::value) != 0 => room(call),
        _ => None,
    };
    call.notes.extend(note);
}

fn has_answered_zero(call: &Call) -> bool {
    // SAFETY: the driver has just accepted this place for the time.
    call.queried::<u64>().is_some_and(|time| unsafe { time.read_unaligned() } == 0)
}

fn sample(call: &Call) -> Option<Note> {
    // SAFETY: the driver has accepted this memory, and the program cannot free it before the call
    // returns.
    let (words, _) = unsafe { bytes(call.get(P::host), call.get(P::size)) }.as_chunks::<8>();
    let pieces = words.chunks(words.len().div_ceil(PIECES).max(PIECE_WORDS));
    let bytes =
        Vec::from_iter(pieces.flat_map(|it| it.iter().take(PIECE_WORDS)).flatten().copied());
    (!bytes.is_empty()).then_some(Note::Sample { bytes })
}

fn answer(call: &Call, query: Function, property: u64) -> Option<Note> {
    let subject = call.subject();
    // SAFETY: the call's status shows that the driver has accepted this object.
    let value = unsafe { driver::query(query, &[subject, property]) }?;
    Some(Note::Answer { subject, detail: 0, property, value })
}

/// Repeats a query, and asks only for the size of its answer.
fn room(call: &Call) -> Option<Note> {
    call.function.position(P::size_out)?;
    let mut needed = 0usize;
    let question = call.arguments().map(|(_, word, _)| word).take(call.function.position(P::size)?);
    let words = Vec::from_iter(question.chain([0, 0, out(&mut needed)]));
    // SAFETY: the program has asked the same question, and the place for the size is alive.
    let status = unsafe { driver::call(call.function, &words) };
    let needed = needed.word();
    (status == CL_SUCCESS && needed > call.get(P::size)).then_some(Note::Room { needed })
}
