//! Lets the command run a checked twin in place of a kernel. `src/format/channel.rs` has the steps.
//!
//! If the command cannot be reached, or goes away, the program's launch is passed on as it is.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::call::{Call, bytes, items};
use crate::driver::{self, Word, handles_in, out};
use crate::format::channel::{self, Greeting, Operand, Reply, Request};
use crate::format::cl::*;
use crate::format::{Function, Note, Parameter as P};
use crate::plan::Plan;
use crate::{holds, os, recorder};

/// Whether the command may have made objects in this process.
static HAS_ASKED: AtomicBool = AtomicBool::new(false);

/// How many threads are asking the command now.
static ASKING: AtomicUsize = AtomicUsize::new(0);

/// Carries out a call while kernels are checked.
pub(crate) fn perform(call: &mut Call, plan: &Plan) {
    use Function::*;
    let mut twin = None;
    // The command's objects would keep the context alive, so it must see the last release. But a
    // release may come from a driver's thread that a check is waiting for. The next question shows it.
    let may_end_context = matches!(call.function, clReleaseContext | clReleaseCommandQueue)
        && HAS_ASKED.load(Ordering::Relaxed)
        && ASKING.load(Ordering::SeqCst) == 0;
    if call.function.is_launch() || may_end_context {
        match holds::is_in_callback() {
            true => call.notes.push(Note::InCallback {}),
            false => {
                ASKING.fetch_add(1, Ordering::SeqCst);
                _ = ask(call, plan, &mut twin);
                ASKING.fetch_sub(1, Ordering::SeqCst);
            }
        }
    }
    match twin {
        Some(event) => answer_with_twin(call, event),
        None => holds::forward(call),
    }
    if call.function == clGetProgramInfo && call.get(P::name) == CL_PROGRAM_BINARIES {
        note_binaries(call);
    }
}

/// Serves the command until it is done. `twin` gets the event of a twin, even if a later step fails.
fn ask(call: &mut Call, plan: &Plan, twin: &mut Option<u64>) -> io::Result<()> {
    let stream = recorder::stream_name().ok_or(io::ErrorKind::NotFound)?;
    let mut connection = channel::at_address(&plan.records, os::connect)?;
    HAS_ASKED.store(true, Ordering::Relaxed);
    channel::send(&mut connection, &Greeting { stream, call: call.index })?;
    loop {
        let reply = match channel::receive(&mut connection)? {
            Request::Call { function, operands } => {
                let function = Function::ALL.get(function as usize);
                make(*function.ok_or(io::ErrorKind::InvalidData)?, &operands, &[])
            }
            Request::Twin { operands } => {
                let mut event = 0usize;
                let place = [(P::event, out(&mut event))];
                let reply = make(Function::clEnqueueNDRangeKernel, &operands, &place);
                *twin = (reply.status == CL_SUCCESS.word()).then(|| event.word()).or(*twin);
                Reply { object: event.word(), ..reply }
            }
            Request::Done { verdict } => {
                call.notes.extend((!verdict.is_empty()).then_some(Note::Verdict { verdict }));
                return Ok(());
            }
        };
        channel::send(&mut connection, &reply)?;
    }
}

/// Makes a call for the command. `places` are further arguments that point to the caller's memory.
fn make(function: Function, operands: &[Operand], places: &[(P, u64)]) -> Reply {
    let (mut output, mut pointers) = (Vec::new(), Vec::with_capacity(operands.len()));
    // The system's allocator aligns each block of bytes for the integers that fit into it.
    let word = |operand: &Operand| match operand {
        Operand::Word { word } => *word,
        Operand::Input { bytes } => bytes.as_ptr() as u64,
        Operand::Indirect { bytes } => {
            pointers.push(bytes.as_ptr());
            pointers.last_mut().map_or(0, out)
        }
        Operand::Output { size } => {
            output = vec![0u8; *size as usize];
            out(output.as_mut_slice())
        }
    };
    let words = Vec::from_iter(operands.iter().map(word));
    // SAFETY: the command vouches for its calls, and asks for none that keeps a pointer. All blocks
    // outlive the call, and `pointers` never grows past its first capacity.
    let call = unsafe {
        let mut call = Call::new(function, &words);
        call.forward_with(places);
        call
    };
    Reply { status: call.status.word(), object: call.result, output, may_be_held: holds::any() }
}

fn answer_with_twin(call: &mut Call, event: u64) {
    // SAFETY: the layer owns the event's one reference, and the program gave this place for it.
    unsafe {
        match call.get(P::event) {
            0 => _ = driver::call(Function::clReleaseEvent, &[event]),
            place => (place as *mut usize).write_unaligned(Word::from_word(event)),
        }
    }
    call.answer(CL_SUCCESS, 0);
}

/// Lets the command find the source of a binary that the program loads again.
fn note_binaries(call: &mut Call) {
    if !call.succeeded() || call.get(P::value) == 0 {
        return;
    }
    let count = call.get(P::size) / size_of::<usize>().word();
    // SAFETY: the driver has just accepted the program, and has filled each place that is not null
    // with a binary of that size.
    let hashes = unsafe {
        let sizes = driver::query(call.function, &[call.subject(), CL_PROGRAM_BINARY_SIZES]);
        let sizes = sizes.unwrap_or_default();
        let binaries = items::<usize>(call.get(P::value), count).zip(handles_in(&sizes));
        binaries.map(|(start, size)| channel::binary_hash(bytes(start.word(), size))).collect()
    };
    call.notes.push(Note::Binaries { hashes });
}
