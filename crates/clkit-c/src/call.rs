//! What all operations share: the queue, the wait list, the event, and the checks of pointers.

use std::ffi::{CStr, c_char};

use clkit::{Buffer, Code, Pod, Queue, RawCommand, Result};

use super::contexts;
use super::status::{invalid, refusal};
use super::types::*;

/// One call of an operation.
pub(super) struct Call<'a> {
    pub queue: &'a Queue,
    pub command: RawCommand<'a>,
}

/// Runs `work` as one command of `queue`.
///
/// # Safety
/// The arguments must be as for `clEnqueue*`. Each `cl_mem` that `work` gives to its [`Call`] must
/// be null or live.
pub(super) unsafe fn enqueue(
    queue: cl_command_queue,
    count: cl_uint,
    wait_list: *const cl_event,
    event: *mut cl_event,
    work: &dyn Fn(&Call<'_>) -> Result<()>,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        let queue = &contexts::queue(queue)?;
        let call = Call { queue, command: RawCommand::new(queue, events(count, wait_list)?)? };
        work(&call)?;
        if !event.is_null() {
            event.write(call.command.into_raw_event()?);
        }
    }
    Ok(())
}

impl Call<'_> {
    /// The buffer of an operand. It may be null only if the operand `is_empty`.
    pub(super) fn buffer<T: Pod>(
        &self,
        name: &str,
        raw: cl_mem,
        is_empty: bool,
    ) -> Result<Buffer<T>> {
        if raw.is_null() && !is_empty {
            let help = "only an operand with no elements may be NULL";
            return Err(refusal(Code::CL_INVALID_MEM_OBJECT, format!("`{name}` is NULL"), help));
        }
        // SAFETY: the promise of `enqueue`, which alone makes a `Call`.
        unsafe { self.command.buffer(name, raw) }
    }
}

/// # Safety
/// As for [`array`].
unsafe fn events<'a>(count: cl_uint, list: *const cl_event) -> Result<&'a [cl_event]> {
    let refuse = |message: String| {
        let help = "give 0 and NULL, or a number of events and an array of them";
        refusal(Code::CL_INVALID_EVENT_WAIT_LIST, message, help)
    };
    if (count == 0) != list.is_null() {
        let state = if list.is_null() { "NULL" } else { "not NULL" };
        let message = format!("`num_events_in_wait_list` is {count}, but the list is {state}");
        return Err(refuse(message));
    }
    // SAFETY: the caller's promise.
    let events = unsafe { array("event_wait_list", list, count as usize)? };
    match events.iter().position(|event| event.is_null()) {
        Some(index) => Err(refuse(format!("`event_wait_list[{index}]` is NULL"))),
        None => Ok(events),
    }
}

/// # Safety
/// `start` must be null, or point to `len` elements.
pub(super) unsafe fn array<'a, T>(name: &str, start: *const T, len: usize) -> Result<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    require_pointer(name, start)?;
    if size_of::<T>().saturating_mul(len) > isize::MAX as usize {
        let message = format!("`{name}` cannot have {len} elements");
        return Err(invalid(message, "check that the count is not negative"));
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(start, len) })
}

/// # Safety
/// `start` must be null, or a C string.
pub(super) unsafe fn text<'a>(name: &str, start: *const c_char) -> Result<&'a str> {
    require_pointer(name, start)?;
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(start) }.to_str();
    text.map_err(|_| invalid(format!("`{name}` is not UTF-8"), "write it in ASCII"))
}

pub(super) fn require_pointer<T>(name: &str, pointer: *const T) -> Result<()> {
    match pointer.is_null() {
        true => Err(invalid(format!("`{name}` is NULL"), "give a valid pointer")),
        false => Ok(()),
    }
}
