//! Makes builds keep the names and types of kernels' parameters, and hides that from the program.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::call::{Call, text};
use crate::driver::{self, handles_in};
use crate::format::cl::*;
use crate::format::{Function, Parameter as P};
use crate::lock;

const OPTION: &[u8] = b"-cl-kernel-arg-info ";
const NVIDIA: u32 = 0x10DE;

/// The programs whose last build got the option from the layer.
static CHANGED: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());

/// Whether the program's driver has OpenCL 1.2. An older one has neither the option nor the query.
///
/// # Safety
/// `program` must be as valid as the program that made the call has promised.
pub(crate) unsafe fn has_argument_info(program: u64) -> bool {
    // SAFETY: the caller's promise, and a program keeps its devices alive.
    unsafe {
        let version =
            |device| driver::query(Function::clGetDeviceInfo, &[device, CL_DEVICE_VERSION]);
        let is_new = |device| version(device).is_some_and(|it| it.as_slice() >= b"OpenCL 1.2");
        devices_of(program).is_some_and(|devices| devices.into_iter().all(is_new))
    }
}

/// `program` must be as for [`has_argument_info`].
unsafe fn devices_of(program: u64) -> Option<Vec<u64>> {
    // SAFETY: the caller's promise.
    let list = unsafe { driver::query(Function::clGetProgramInfo, &[program, CL_PROGRAM_DEVICES]) };
    Some(handles_in(&list?).collect())
}

/// `program` must be as for [`has_argument_info`].
unsafe fn is_for_nvidia(program: u64) -> bool {
    // SAFETY: the caller's promise, and a program keeps its devices alive.
    unsafe {
        let vendor = |it| driver::number(Function::clGetDeviceInfo, &[it, CL_DEVICE_VENDOR_ID]);
        devices_of(program).into_iter().flatten().any(|device| vendor(device) == Some(NVIDIA))
    }
}

/// Whether NVIDIA's assembler speaks in the last build's log, so the compiler accepted the source.
///
/// `program` must be as for [`has_argument_info`].
unsafe fn has_reached_assembler(program: u64) -> bool {
    // SAFETY: the caller's promise, and a program keeps its devices alive.
    unsafe {
        let log = |device| {
            driver::query(Function::clGetProgramBuildInfo, &[program, device, CL_PROGRAM_BUILD_LOG])
        };
        let mut logs = devices_of(program).into_iter().flatten().filter_map(log);
        logs.any(|log| String::from_utf8_lossy(&log).contains("ptxas"))
    }
}

pub(crate) fn build(call: &mut Call) {
    let program = call.subject();
    // SAFETY: the call has this program and these options, and the new options outlive it.
    unsafe {
        if !has_argument_info(program) {
            return call.forward();
        }
        lock(&CHANGED).insert(program);
        // It goes first, where an unfinished option of the program cannot take it as its value.
        let options = [OPTION, text(call.get(P::options)), b"\0"].concat();
        let options = (P::options, options.as_ptr() as u64);
        if !is_for_nvidia(program) {
            return call.forward_with(&[options]);
        }
        // With the option, NVIDIA's assembler refuses a kernel that has no parameters. So the first
        // build is a trial, of which the program's callback must not learn.
        let has_callback = call.get(P::notify) != 0;
        let user_data = if has_callback { 0 } else { call.get(P::user_data) };
        call.forward_with(&[options, (P::notify, 0), (P::user_data, user_data)]);
        if !call.succeeded() && has_reached_assembler(program) {
            lock(&CHANGED).remove(&program);
            call.forward();
        } else if has_callback {
            call.forward_with(&[options]);
        }
    }
}

pub(crate) fn query_build(call: &mut Call) {
    let question = [call.subject(), call.get(P::device), call.get(P::name)];
    if question[2] == CL_PROGRAM_BUILD_OPTIONS
        && lock(&CHANGED).contains(&call.subject())
        // SAFETY: the program asks the same question.
        && let Some(options) = unsafe { driver::query(call.function, &question) }
        && let Some(own) = options.strip_prefix(OPTION.trim_ascii_end())
    {
        return call.answer_with(own.strip_prefix(b" ").unwrap_or(own));
    }
    call.forward();
}
