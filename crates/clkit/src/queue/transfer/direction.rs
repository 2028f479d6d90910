//! What differs between an upload to a buffer and a download from it.

use std::ffi::c_void;
use std::fmt::Display;

use clkit_spec::wording::counted;
use clkit_sys::cl;

use crate::ffi::enqueue;
use crate::memory::allocation::Memory;
use crate::memory::history::Role;
use crate::queue::QueueCore;
use crate::queue::ordering::EventArgs;
use crate::{Code, Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Upload,
    Download,
}

impl Direction {
    pub(super) fn call(self) -> &'static str {
        match self {
            Self::Upload => "clEnqueueWriteBuffer",
            Self::Download => "clEnqueueReadBuffer",
        }
    }

    pub(super) fn verb(self) -> &'static str {
        match self {
            Self::Upload => "writing",
            Self::Download => "reading",
        }
    }

    pub(super) fn role(self, buffer: &Memory) -> Role {
        match self {
            Self::Upload => buffer.overwritten(),
            Self::Download => Role::Read,
        }
    }

    pub(super) fn check(self, queue: &QueueCore, buffer: &Memory, host_len: usize) -> Result<()> {
        queue.context.require_own(buffer.context(), self.call(), || buffer.to_string())?;
        match host_len == buffer.len {
            true => Ok(()),
            false => {
                Err(self.wrong_len(self.call(), buffer, host_len, "give both the same length"))
            }
        }
    }

    pub(super) fn wrong_len(
        self,
        call: &'static str,
        what: impl Display,
        host_len: usize,
        help: &str,
    ) -> Error {
        let held = counted(host_len, "element");
        let message = format!("{} {what}, but the host's memory holds {held}", self.verb());
        Error::usage(Code::CL_INVALID_VALUE, call, message).with_help(help)
    }

    /// Transfers between `host` and the same number of bytes of `buffer`, starting at byte `start`.
    ///
    /// # Safety
    /// The range must be within `buffer`, and `host` must stay valid until the command has ended.
    pub(super) unsafe fn enqueue(
        self,
        queue: &QueueCore,
        event_args: EventArgs,
        blocking: cl::cl_bool,
        buffer: &Memory,
        start: usize,
        host: *mut [u8],
    ) -> Result<()> {
        let (raw, at) = (buffer.raw(), buffer.offset + start);
        let (bytes, host) = (host.len(), host.cast::<c_void>());
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                _ if bytes == 0 => return queue.enqueue_marker(event_args),
                Self::Upload => {
                    enqueue!(
                        queue,
                        event_args,
                        clEnqueueWriteBuffer(raw, blocking, at, bytes, host)
                    )
                }
                Self::Download => {
                    enqueue!(queue, event_args, clEnqueueReadBuffer(raw, blocking, at, bytes, host))
                }
            }
        }
        .map_err(|failure| failure.during(format_args!("{} {buffer}", self.verb())))
    }
}
