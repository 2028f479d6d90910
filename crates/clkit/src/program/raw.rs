//! Programs to and from other code that uses OpenCL.

use std::ffi::c_void;

use clkit_sys::{Api, cl};

use super::Origin;
use crate::ffi::{Failure, Handle, call, query};
use crate::{Code, Context, Error, Program, Result};

impl Program {
    /// Its `cl_program`, valid for as long as it or one of its kernels lives.
    pub fn as_raw(&self) -> *mut c_void {
        self.0.handle.raw()
    }

    /// Wraps a `cl_program` that other code has built in `context`, and retains it. The caller's
    /// own reference stays the caller's to release.
    ///
    /// Launches are [checked](crate::Signature::is_checked) as far as the driver describes the
    /// parameters, which may take `-cl-kernel-arg-info` and never covers typedefs.
    ///
    /// # Errors
    /// If `raw` is null or belongs to another context.
    ///
    /// # Safety
    /// `raw` must be null or a live program of the context's platform. It must not be built again
    /// while it is wrapped.
    pub unsafe fn from_raw(context: &Context, raw: *mut c_void) -> Result<Self> {
        let refuse = |code, message, help| {
            Err(Error::usage(code, "clRetainProgram", message).with_help(help))
        };
        let wrapping = |failure: Failure| failure.during("wrapping a raw program");
        let (context, runtime) = (&context.core, context.core.runtime());
        if raw.is_null() {
            let help = "check the status of the call that should have made it";
            return refuse(Code::CL_INVALID_PROGRAM, "the raw program is null", help);
        }
        // SAFETY: the caller's promise.
        let owner: usize =
            unsafe { query!(runtime, clGetProgramInfo(raw, cl::CL_PROGRAM_CONTEXT)) }
                .map_err(wrapping)?;
        if owner != context.handle.raw().addr() {
            let message = "the raw program belongs to another context";
            return refuse(
                Code::CL_INVALID_CONTEXT,
                message,
                "give the context that it was made in",
            );
        }
        // SAFETY: the caller's promise, and the reference that is adopted is the one just made.
        let handle = unsafe {
            call!(runtime, clRetainProgram(raw)).map_err(wrapping)?;
            Handle::adopt(runtime, raw, Api::clReleaseProgram)
        };
        Ok(Self::new(context, handle, "<raw program>", Origin::Opaque))
    }
}
