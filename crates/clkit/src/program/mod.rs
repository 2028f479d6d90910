//! Programs: OpenCL C, built for a context's devices.

mod builder;
mod options;

use std::collections::HashMap;
use std::ffi::CString;
use std::fmt;
use std::ptr::{null, null_mut};
use std::sync::{Arc, OnceLock};

pub use builder::ProgramBuilder;
use clkit_sys::{Api, cl};
pub(crate) use options::Options;

use crate::context::ContextCore;
use crate::error::quoted_list;
use crate::ffi::{Failure, Handle, call, create, list_handles, query};
use crate::kernel::probe::{self, Probed};
use crate::source::Source;
use crate::{Code, Device, Error, ErrorKind, Kernel, Result, Version};

/// OpenCL C that has been built for every device of a context. Clones are the same program.
#[derive(Clone)]
pub struct Program(Arc<Inner>);

struct Inner {
    handle: Handle,
    context: Arc<ContextCore>,
    source: Source,
    /// The options as the driver gets them.
    flags: Vec<String>,
    probed_types: OnceLock<HashMap<String, Probed>>,
}

impl Program {
    fn build(context: &Arc<ContextCore>, source: Source, flags: Vec<String>) -> Result<Self> {
        let runtime = context.runtime();
        let (mut text, length) = (source.text.as_ptr().cast(), source.text.len());
        let building =
            |failure: Failure| failure.during(format_args!("building `{}`", source.name()));
        // SAFETY: this is one text of that length, which the driver copies. The new reference is ours.
        let handle = unsafe {
            create!(runtime, clCreateProgramWithSource(context.handle.raw(), 1, &mut text, &length))
                .map(|raw| Handle::adopt(runtime, raw, Api::clReleaseProgram))
        }
        .map_err(building)?;
        let options = format!("{}\0", flags.join(" "));
        // SAFETY: the options end in NUL, and with no callback the build is over when this returns.
        let built = unsafe {
            call!(
                runtime,
                clBuildProgram(handle.raw(), 0, null(), options.as_ptr().cast(), None, null_mut())
            )
        };

        let context = Arc::clone(context);
        let program =
            Self(Arc::new(Inner { handle, context, source, flags, probed_types: OnceLock::new() }));
        built.map_err(|failure| program.build_error(failure))?;
        Ok(program)
    }

    fn build_error(&self, Failure { code, call, .. }: Failure) -> Error {
        let devices = &self.context().devices;
        let failed: Vec<_> = devices.iter().filter(|device| !self.is_built_for(device)).collect();
        let failed = if failed.is_empty() { devices.iter().collect() } else { failed };
        let logs = failed.iter().map(|device| match self.build_log(device).unwrap_or_default() {
            log if failed.len() > 1 && !log.is_empty() => format!("on {}:\n{log}\n", device.name()),
            log => log,
        });
        let log: String = logs.collect();

        let names = quoted_list(failed.iter().map(|device| device.name()));
        let mut message = format!("`{}` did not build for {names}", self.0.source.name());
        let given: Vec<_> = self
            .0
            .flags
            .iter()
            .map(String::as_str)
            .filter(|&flag| flag != options::ARG_INFO)
            .collect();
        if !given.is_empty() {
            message += &format!(" with options `{}`", given.join(" "));
        }
        let error = Error::new(ErrorKind::Build, code, call, message);
        let error = match code {
            Code::CL_BUILD_PROGRAM_FAILURE if log.is_empty() => error.with_help(
                "the log is empty: check the options, and that the driver's compiler is installed",
            ),
            _ => error,
        };
        error.with_build_log(log)
    }

    fn is_built_for(&self, device: &Device) -> bool {
        let handle = &self.0.handle;
        // SAFETY: the program is live, and the device is its context's.
        let status = unsafe {
            query!(
                handle.runtime(),
                clGetProgramBuildInfo(handle.raw(), device.raw(), cl::CL_PROGRAM_BUILD_STATUS)
            )
        };
        status.is_ok_and(|status: i32| status == cl::CL_BUILD_SUCCESS)
    }

    /// What the compiler said for one of the context's devices, with your own files and lines.
    pub fn build_log(&self, device: &Device) -> Result<String> {
        self.context().position_of(device, "clGetProgramBuildInfo")?;
        let Inner { handle, source, .. } = &*self.0;
        // SAFETY: the program is live, and the device is its context's.
        let log: String = unsafe {
            query!(
                handle.runtime(),
                clGetProgramBuildInfo(handle.raw(), device.raw(), cl::CL_PROGRAM_BUILD_LOG)
            )
        }
        .map_err(|failure| {
            failure.during(format_args!("reading the log of `{}`", source.name()))
        })?;
        Ok(source.restore(&log))
    }

    /// The kernel of this name.
    ///
    /// If a parameter's type is a typedef or a struct, the first such kernel costs the program a
    /// second compile, to learn what the type is.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let handle = self.kernel_handle(name).map_err(|failure| match self.kernel_names() {
            Ok(names) if !names.iter().any(|real| real == name) => {
                let message = format!("`{}` has no kernel named `{name}`", self.0.source.name());
                let help = match names.as_slice() {
                    [] => "it has no kernels at all; mark the function `kernel`".to_owned(),
                    names => format!("its kernels are {}", quoted_list(names)),
                };
                Error::usage(Code::CL_INVALID_KERNEL_NAME, failure.call, message).with_help(help)
            }
            _ => failure.during(format_args!("making kernel `{name}`")),
        })?;
        Kernel::new(self, name, handle)
    }

    /// The names of its kernels, sorted.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        let (runtime, program) = (self.0.handle.runtime(), self.0.handle.raw());
        // SAFETY: the program is live, `list_handles` gives room for `capacity` kernels, and their
        // new references are ours.
        let names = unsafe {
            query!(runtime, clGetProgramInfo(program, cl::CL_PROGRAM_KERNEL_NAMES)).or_else(|_| {
                // Before OpenCL 1.2, only the kernels know their names.
                let kernels: Vec<_> = list_handles(|capacity, kernels, count| {
                    call!(runtime, clCreateKernelsInProgram(program, capacity, kernels, count))
                })?
                .into_iter()
                .map(|raw| Handle::adopt(runtime, raw, Api::clReleaseKernel))
                .collect();
                let name = |kernel: &Handle| {
                    query!(runtime, clGetKernelInfo(kernel.raw(), cl::CL_KERNEL_FUNCTION_NAME))
                };
                kernels.iter().map(name).collect()
            })
        };
        let mut names: Vec<String> = names.map_err(|failure: Failure| {
            failure.during(format_args!("listing the kernels of `{}`", self.0.source.name()))
        })?;
        names.sort_unstable();
        Ok(names)
    }

    pub(crate) fn kernel_handle(&self, name: &str) -> Result<Handle, Failure> {
        let handle = &self.0.handle;
        // No kernel has a NUL in its name, and none has the empty name.
        let name = CString::new(name).unwrap_or_default();
        // SAFETY: the program is live and the name is a C string. The new reference is ours.
        unsafe {
            create!(handle.runtime(), clCreateKernel(handle.raw(), name.as_ptr()))
                .map(|raw| Handle::adopt(handle.runtime(), raw, Api::clReleaseKernel))
        }
    }

    pub(crate) fn probed_type(&self, name: &str) -> Option<Probed> {
        self.0.probed_types.get_or_init(|| probe::resolve_all(self)).get(name).copied()
    }

    /// This program with `appendix` at its end, if that builds.
    pub(crate) fn rebuilt_with(&self, appendix: &str) -> Option<Self> {
        let mut source = self.0.source.clone();
        source.text += appendix;
        let flags =
            self.0.flags.iter().filter(|&flag| flag != "-Werror").cloned().chain(["-w".into()]);
        Self::build(&self.0.context, source, flags.collect()).ok()
    }

    /// Whether a local size need not divide the global size.
    pub(crate) fn allows_uneven_groups(&self, device: &Device) -> bool {
        let has = |flag: &str| self.0.flags.iter().any(|given| given == flag);
        let language = self.0.flags.iter().rev().find_map(|flag| flag.strip_prefix("-cl-std="));
        let language_allows = language.is_some_and(|name| !name.to_uppercase().starts_with("CL1."));
        // It is optional from OpenCL 3.0 on, and was required before.
        let device_allows = || {
            device
                .non_uniform_work_group_support()
                .unwrap_or(device.version() >= Version::new(2, 0))
        };
        has("-cl-arm-non-uniform-work-group-size")
            || (language_allows && !has("-cl-uniform-work-group-size") && device_allows())
    }

    #[inline]
    pub(crate) fn context(&self) -> &ContextCore {
        &self.0.context
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.0.source.name()).finish()
    }
}
