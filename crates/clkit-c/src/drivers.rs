//! Finds the OpenCL library that the caller's handles came from.

use std::fmt::Display;
use std::path::PathBuf;
use std::ptr::{NonNull, null_mut};
use std::sync::Mutex;

use clkit::{Code, Context, Device, Driver, Error, ErrorKind, Platform, Result, Selector};
use clkit_sys::{Api, Missing, cl};

use super::contexts::lock;
use super::loaded::{self, Library};
use super::status::refusal;
use super::types::*;

/// A new `Context` for the context of `queue`.
///
/// # Safety
/// `queue` must be live.
pub(super) unsafe fn context_of(queue: cl_command_queue) -> Result<Context> {
    loaded::stay();
    let through = |driver: Result<Driver>| {
        let (driver, mut context) = (driver?, null_mut::<std::ffi::c_void>());
        let Some(platform) = driver.platforms().first() else {
            let message = "the OpenCL loader has no platform, so it did not make `queue`";
            return Err(refusal(Code::CL_INVALID_COMMAND_QUEUE, message, "run `clkit doctor`"));
        };
        let (name, size, place) = (cl::CL_QUEUE_CONTEXT, size_of_val(&context), &raw mut context);
        // SAFETY: the queue is live, and a loader passes any driver's handle on to that driver.
        // `from_raw` fails if the library does not list the context's devices.
        unsafe {
            let status = resolve(platform).clGetCommandQueueInfo(
                queue,
                name,
                size,
                place.cast(),
                null_mut(),
            );
            check("clGetCommandQueueInfo", status, "asking for the context of `queue`")?;
            Context::from_raw(&driver, context)
        }
    };
    // A loader comes before the driver, so that its layers see our calls too.
    let loaders = loaded::loaders().into_iter().map(open);
    // SAFETY: the caller's promise.
    let own_driver =
        std::iter::once_with(|| unsafe { loaded::driver_of(queue) }).flatten().map(open);
    let found = loaders.chain(own_driver).find_map(|driver| through(driver).ok());
    found.map_or_else(|| through(Driver::system()), Ok)
}

/// Like [`Device::best`], but it first tries a private loader that the program has loaded.
pub(super) fn best_device() -> Result<Device> {
    loaded::stay();
    let Some(private @ Some(_)) = loaded::loaders().into_iter().next() else {
        return Device::best();
    };
    let wanted = std::env::var_os("CLKIT_DEVICE").unwrap_or_default();
    let best = open(private).and_then(|it| it.select(&Selector::parse(&wanted.to_string_lossy())));
    // The system's loader may know other drivers. But it is no fault if there is no such loader.
    best.or_else(|error| {
        Device::best().map_err(|other| if other.kind() == ErrorKind::Load { error } else { other })
    })
}

/// Fails unless the driver's function `call` succeeded.
fn check(call: &'static str, status: Result<i32, Missing>, activity: impl Display) -> Result<()> {
    match status.unwrap_or(cl::CL_INVALID_OPERATION) {
        cl::CL_SUCCESS => Ok(()),
        status => {
            let message = format!("{activity} failed");
            Err(Error::new(ErrorKind::Driver, Code::from_number(status), call, message))
        }
    }
}

fn resolve(platform: &Platform) -> Api {
    let address = |name| platform.function_address(name).map_or(null_mut(), NonNull::as_ptr);
    // SAFETY: these are the platform's own functions, and a library is never unloaded.
    unsafe { Api::resolve(|function| address(function.name)) }
}

fn open(library: Library) -> Result<Driver> {
    static OPENED: Mutex<Vec<(PathBuf, Driver)>> = Mutex::new(Vec::new());
    let Some(path) = library else { return Driver::system() };
    let mut opened = lock(&OPENED);
    if let Some((_, driver)) = opened.iter().find(|(known, _)| *known == path) {
        return Ok(driver.clone());
    }
    // SAFETY: the program already runs this library as its OpenCL.
    let driver = unsafe { Driver::open(&path)? };
    opened.push((path, driver.clone()));
    Ok(driver)
}
