//! What the compiler said, and the errors that carry it.

use clkit_sys::cl;

use super::Origin;
use super::options::ARG_INFO;
use crate::error::quoted_list;
use crate::ffi::{Answer, Failure, query};
use crate::{Code, Device, Error, ErrorKind, Program, Result};

impl Program {
    /// What the compiler said for one of the context's devices, with your own files and lines.
    pub fn build_log(&self, device: &Device) -> Result<String> {
        let position = self.context().position_of(device, "clGetProgramBuildInfo")?;
        Ok(match &self.0.origin {
            Origin::Source(unit) => unit.source.restore(&self.drivers_log(device)?),
            Origin::Cache(unit, record) => unit.source.restore(&record.logs[position]),
            Origin::Link(_) | Origin::Opaque => self.drivers_log(device)?,
        })
    }

    pub(super) fn drivers_log(&self, device: &Device) -> Result<String> {
        self.build_info(device, cl::CL_PROGRAM_BUILD_LOG)
            .map_err(|failure| failure.during(format_args!("reading the log of `{}`", self.0.name)))
    }

    pub(super) fn is_built_for(&self, device: &Device) -> bool {
        let status = self.build_info(device, cl::CL_PROGRAM_BUILD_STATUS);
        status.is_ok_and(|status: i32| status == cl::CL_BUILD_SUCCESS)
    }

    fn build_info<T: Answer>(&self, device: &Device, constant: u32) -> Result<T, Failure> {
        let handle = &self.0.handle;
        // SAFETY: the program and the device are live.
        unsafe {
            query!(handle.runtime(), clGetProgramBuildInfo(handle.raw(), device.raw(), constant))
        }
    }

    /// `step` is "build", "compile" or "link".
    pub(super) fn build_error(&self, step: &str, flags: &[String], failure: Failure) -> Error {
        let devices = &self.context().devices;
        let failed: Vec<_> = devices.iter().filter(|device| !self.is_built_for(device)).collect();
        let failed = if failed.is_empty() { devices.iter().collect() } else { failed };
        let logs = failed.iter().map(|device| match self.build_log(device).unwrap_or_default() {
            log if failed.len() > 1 && !log.is_empty() => format!("on {}:\n{log}\n", device.name()),
            log => log,
        });
        let log = logs.collect();
        build_error(&self.0.name, step, failed, flags, log, failure)
    }
}

pub(super) fn build_error<'a>(
    name: &str,
    step: &str,
    devices: impl IntoIterator<Item = &'a Device>,
    flags: &[String],
    log: String,
    Failure { code, call, .. }: Failure,
) -> Error {
    let devices = quoted_list(devices.into_iter().map(Device::name));
    let mut message = format!("`{name}` did not {step} for {devices}");
    let given: Vec<_> = flags.iter().map(String::as_str).filter(|&flag| flag != ARG_INFO).collect();
    if !given.is_empty() {
        message += &format!(" with options `{}`", given.join(" "));
    }
    let error = Error::new(ErrorKind::Build, code, call, message);
    match special_help(code, &log) {
        Some(help) => error.with_help(help),
        None => error,
    }
    .with_build_log(log)
}

/// For the logs that the code's usual hint would mislead on.
fn special_help(code: Code, log: &str) -> Option<&'static str> {
    match code {
        Code::CL_BUILD_PROGRAM_FAILURE | Code::CL_COMPILE_PROGRAM_FAILURE if log.is_empty() => {
            Some("the log is empty: check the options, and that the driver's compiler is installed")
        }
        Code::CL_LINK_PROGRAM_FAILURE if log.is_empty() => Some(
            "the driver gave no log: look for a function that is called but defined in none of \
             the objects, or defined in two",
        ),
        Code::CL_LINK_PROGRAM_FAILURE if log.contains("Conflicting SPIR-V versions") => {
            Some("this driver cannot link its own output; update it, or build from one source")
        }
        _ => None,
    }
}
