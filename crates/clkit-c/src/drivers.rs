//! Finds the OpenCL library that the caller's handles came from.

use std::fmt::Display;
use std::path::PathBuf;
use std::ptr::{NonNull, null_mut};
use std::sync::{Arc, Mutex};

use clkit::{Code, Context, Device, Driver, Error, ErrorKind, Platform, Result, Selector};
use clkit_sys::{Api, Missing, cl};

use super::contexts::lock;
use super::status::refusal;
use super::types::*;

/// A new `Context` for the context of `queue`.
///
/// # Safety
/// `queue` must be live.
pub(super) unsafe fn context_of(queue: cl_command_queue) -> Result<Context> {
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

/// Like [`Device::best`]. With no loader in the system, it uses one that the program has loaded.
pub(super) fn best_device() -> Result<Device> {
    Device::best().or_else(|error| match loaded::loaders().pop() {
        Some(loader) if error.kind() == ErrorKind::Load => {
            let wanted = std::env::var("CLKIT_DEVICE").unwrap_or_default();
            open(loader)?.select(&Selector::parse(&wanted))
        }
        _ => Err(error),
    })
}

/// The functions of the context's platform.
pub(super) fn api_of(context: &Context) -> Result<Arc<Api>> {
    context.cached(|| Ok(resolve(context.device().platform())))
}

/// Fails unless the driver's function `call` succeeded.
pub(super) fn check(
    call: &'static str,
    status: Result<i32, Missing>,
    activity: impl Display,
) -> Result<()> {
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

/// A library that the program has loaded. With no path, it is the one that it is linked to.
type Library = Option<PathBuf>;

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

#[cfg(target_os = "linux")]
mod loaded {
    use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
    use std::os::unix::ffi::OsStrExt;
    use std::path::PathBuf;

    use super::Library;

    /// The loaders in this process. A Python package's own has a name like `libOpenCL-1a2b.so.1`.
    pub(super) fn loaders() -> Vec<Library> {
        unsafe extern "C" fn visit(
            info: *mut libc::dl_phdr_info,
            _: usize,
            found: *mut c_void,
        ) -> c_int {
            // SAFETY: the system describes a library, and `found` is the list below.
            let (path, found) =
                unsafe { (path((*info).dlpi_name), &mut *found.cast::<Vec<Library>>()) };
            let name = path.as_ref().and_then(|path| path.file_name());
            if name.is_some_and(|name| name.as_bytes().starts_with(b"libOpenCL")) {
                found.push(path);
            }
            0
        }

        let mut found = Vec::<Library>::new();
        // SAFETY: the name is a C string, and `visit` gets the list that it expects.
        unsafe {
            if !libc::dlsym(libc::RTLD_DEFAULT, c"clGetPlatformIDs".as_ptr()).is_null() {
                found.push(None);
            }
            libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast());
        }
        found
    }

    /// The driver that made `queue`, for a program that uses no loader or has one built in.
    ///
    /// # Safety
    /// `queue` must be a live handle of an installable driver.
    pub(super) unsafe fn driver_of(queue: *mut c_void) -> Option<Library> {
        let function = clkit_sys::FUNCTIONS.iter().find(|it| it.name == "clGetCommandQueueInfo")?;
        // SAFETY: the first word of such a handle points to the driver's table of functions.
        unsafe {
            let address = queue.cast::<*const *const c_void>().read().add(function.slot).read();
            let mut info: libc::Dl_info = std::mem::zeroed();
            (libc::dladdr(address, &mut info) != 0).then(|| path(info.dli_fname))
        }
    }

    /// # Safety
    /// `name` must be null, or a C string.
    unsafe fn path(name: *const c_char) -> Option<PathBuf> {
        // SAFETY: the caller's promise.
        (!name.is_null())
            .then(|| OsStr::from_bytes(unsafe { CStr::from_ptr(name) }.to_bytes()).into())
    }
}

/// Other systems find a loaded library by its name, so the system's loader is the program's.
#[cfg(not(target_os = "linux"))]
mod loaded {
    pub(super) fn loaders() -> Vec<super::Library> {
        Vec::new()
    }

    pub(super) unsafe fn driver_of(_: *mut std::ffi::c_void) -> Option<super::Library> {
        None
    }
}
