//! Events: the completion of one command.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use clkit_sys::cl;

use crate::ffi::{Failure, Handle, call, query};
use crate::queue::QueueCore;
use crate::{Code, Error, Result};

/// Stands for one launch or transfer, to wait for, to order other work after, or to time.
///
/// Clones are the same event.
#[derive(Clone)]
pub struct Event(Arc<Inner>);

struct Inner {
    handle: Handle,
    queue: Arc<QueueCore>,
    /// Its command's number on the queue.
    command: u64,
}

/// When a command passed each stage, on the device's clock, whose zero is arbitrary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timings {
    /// When it was issued.
    pub queued: Duration,
    /// When it was sent to the device.
    pub submitted: Duration,
    /// When it began to run.
    pub started: Duration,
    /// When it had run.
    pub ended: Duration,
}

impl Timings {
    /// How long it ran.
    pub fn duration(&self) -> Duration {
        self.ended.saturating_sub(self.started)
    }
}

impl Event {
    pub(crate) fn new(handle: Handle, queue: &Arc<QueueCore>, command: u64) -> Self {
        Self(Arc::new(Inner { handle, queue: Arc::clone(queue), command }))
    }

    /// Waits until the command has run. It is an error if the command failed.
    pub fn wait(&self) -> Result<()> {
        // Not every driver starts the work by itself, though the specification says so.
        self.queue().flush()?;
        // SAFETY: this is a list of one live event.
        unsafe { call!(self.0.handle.runtime(), clWaitForEvents(1, &self.raw())) }.map_err(
            |failure| {
                // The command's own status says more than "one of the events failed".
                let own = self.status().ok().filter(|&status| status < 0).map(Code::from_number);
                self.failed(Failure { code: own.unwrap_or(failure.code), ..failure }, "running")
            },
        )?;
        self.queue().note_completed(self.0.command);
        Ok(())
    }

    /// Whether the command has run. It is an error if the command failed.
    ///
    /// This flushes the queue, so that polling it ends.
    pub fn is_complete(&self) -> Result<bool> {
        self.queue().flush()?;
        let status = self.status()?;
        Failure::check("clGetEventInfo", Ok(status.min(0)))
            .map_err(|failure| self.failed(failure, "running"))?;
        Ok(status == cl::CL_COMPLETE)
    }

    /// Waits for the command, and tells when it ran. The queue must have been made with
    /// [profiling](crate::QueueBuilder::profiling).
    pub fn timings(&self) -> Result<Timings> {
        if !self.queue().profiling {
            let message = "this event's queue was made without profiling";
            return Err(Error::usage(
                Code::CL_PROFILING_INFO_NOT_AVAILABLE,
                "clGetEventProfilingInfo",
                message,
            )
            .with_help("make it with `context.queue_builder().profiling(true).build()`"));
        }
        self.wait()?;
        let time = |stage| {
            // SAFETY: the event is live.
            unsafe { query!(self.0.handle.runtime(), clGetEventProfilingInfo(self.raw(), stage)) }
                .map(Duration::from_nanos)
                .map_err(|failure| self.failed(failure, "timing"))
        };
        Ok(Timings {
            queued: time(cl::CL_PROFILING_COMMAND_QUEUED)?,
            submitted: time(cl::CL_PROFILING_COMMAND_SUBMIT)?,
            started: time(cl::CL_PROFILING_COMMAND_START)?,
            ended: time(cl::CL_PROFILING_COMMAND_END)?,
        })
    }

    /// Whether the command is known to have run without failing.
    pub(crate) fn has_succeeded(&self) -> bool {
        self.status().is_ok_and(|status| status == cl::CL_COMPLETE)
    }

    /// Whether the command is known to be over, well or badly.
    pub(crate) fn is_over(&self) -> bool {
        self.status().is_ok_and(|status| status <= cl::CL_COMPLETE)
    }

    /// Keeps `memory` until the command is over, and leaks it if that cannot be learnt.
    pub(crate) fn keep_until_over<T: Send + 'static>(&self, memory: T) {
        unsafe extern "system" fn free<T>(_: cl::cl_event, _: cl::cl_int, memory: *mut c_void) {
            // SAFETY: this is the box made below, and a driver calls back once.
            drop(unsafe { Box::from_raw(memory.cast::<T>()) });
        }

        let runtime = self.0.handle.runtime();
        if runtime.api.clSetEventCallback.is_none() {
            // OpenCL 1.0 has no callbacks. It has no user events either, so this wait ends.
            let _ = self.wait();
        }
        if !self.is_over() {
            let memory = Box::into_raw(Box::new(memory)).cast();
            // SAFETY: the event is live, and `free` takes over the box, on any thread.
            let _ = unsafe {
                call!(
                    runtime,
                    clSetEventCallback(self.raw(), cl::CL_COMPLETE, Some(free::<T>), memory)
                )
            };
        }
    }

    fn status(&self) -> Result<i32> {
        // SAFETY: the event is live.
        unsafe {
            query!(
                self.0.handle.runtime(),
                clGetEventInfo(self.raw(), cl::CL_EVENT_COMMAND_EXECUTION_STATUS)
            )
        }
        .map_err(|failure| self.failed(failure, "asking after"))
    }

    fn failed(&self, failure: Failure, verb: &str) -> Error {
        failure.during(format_args!("{verb} a command on `{}`", self.queue().device().name()))
    }

    pub(crate) fn raw(&self) -> cl::cl_event {
        self.0.handle.raw()
    }

    pub(crate) fn queue(&self) -> &Arc<QueueCore> {
        &self.0.queue
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").field("device", self.queue().device()).finish_non_exhaustive()
    }
}
