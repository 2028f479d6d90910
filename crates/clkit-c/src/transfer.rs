//! Transfers between the host and a buffer.

use std::ffi::c_void;

use clkit::{Buffer, Result};

use super::call::{Call, array, require_pointer};
use super::status::invalid;
use super::types::*;

operations! {
    /// Copies `size` bytes from `data` to `buffer`, at `byte_offset`. It returns when `data` may be
    /// changed again. A large transfer goes through pinned memory where that is faster.
    fn clkit_write_buffer(
        call, buffer: cl_mem, byte_offset: usize, size: usize, data: *const c_void,
    ) {
        let mut part = part(call, buffer, byte_offset, size, true)?;
        // SAFETY: the C caller's promise.
        call.queue.write(&mut part, unsafe { array("data", data.cast(), size)? })
    }

    /// Like clkit_write_buffer, in the other direction. It returns when `data` is filled.
    fn clkit_read_buffer(
        call, buffer: cl_mem, byte_offset: usize, size: usize, data: *mut c_void,
    ) {
        let part = part(call, buffer, byte_offset, size, false)?;
        if size == 0 {
            return call.queue.read_into(&part, &mut []);
        }
        require_pointer("data", data)?;
        // SAFETY: the C caller's promise. The bytes are only written.
        call.queue.read_into(&part, unsafe { std::slice::from_raw_parts_mut(data.cast(), size) })
    }
}

fn part(
    call: &Call<'_>,
    raw: cl_mem,
    offset: usize,
    size: usize,
    is_write: bool,
) -> Result<Buffer<u8>> {
    let buffer = call.buffer::<u8>("buffer", raw, size == 0)?;
    if !raw.is_null() {
        // SAFETY: the C caller's promise.
        unsafe { call.command.require_host_access(raw, is_write)? };
    }
    match offset.checked_add(size).filter(|&end| end <= buffer.len()) {
        Some(end) => call.command.prepare_transfer(size).and_then(|()| buffer.slice(offset..end)),
        None => {
            let message = format!(
                "{size} bytes at byte {offset} do not fit in `buffer`, which has {}",
                buffer.len()
            );
            Err(invalid(message, "check the offset and the size, which both count bytes"))
        }
    }
}
