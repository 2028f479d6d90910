//! Asks the system which libraries this process has loaded.

use std::ffi::c_void;
use std::path::{Path, PathBuf};
use std::sync::Once;

use clkit_sys::{Binding, FUNCTIONS};

/// An OpenCL library that the program has loaded. With no path, it is the one that it is linked to.
pub(super) type Library = Option<PathBuf>;

/// The loaders, in the order of loading. A Python package's own has a name like
/// `libOpenCL-1a2b.so.1` or `OpenCL-1a2b.dll`.
pub(super) fn loaders() -> Vec<Library> {
    let is_loader = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // Intel's compiler is named `opencl-clang`.
        name.trim_start_matches("lib").starts_with("opencl")
            && hold(path).is_some_and(|library| library.exports("clGetExtensionFunctionAddress"))
    };
    let linked = system::has_linked_loader().then_some(None);
    linked.into_iter().chain(system::libraries().into_iter().filter(is_loader).map(Some)).collect()
}

/// The driver that made `queue`, for a program that uses no loader or has one built in.
///
/// # Safety
/// `queue` must be a live handle.
pub(super) unsafe fn driver_of(queue: *mut c_void) -> Option<Library> {
    if cfg!(target_vendor = "apple") {
        return None;
    }
    let function = FUNCTIONS.iter().find(|it| it.name == "clGetCommandQueueInfo")?;
    // SAFETY: except in Apple's OpenCL, a handle's first word points to its driver's functions.
    let address = unsafe { queue.cast::<*const *const c_void>().read().add(function.slot).read() };
    system::library_at(address).map(Some)
}

/// Stops the program from unloading this library, which may have threads of its own from now on.
pub(super) fn stay() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| _ = system::library_at(stay as *const c_void).and_then(|own| hold(&own)));
}

/// Opens a loaded library again, so that it stays until the process ends.
fn hold(loaded: &Path) -> Option<clkit_sys::Library> {
    // SAFETY: the library's initialisers have already run.
    unsafe { clkit_sys::Library::open(loaded, Binding::Lazy) }.ok()
}

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
    use std::os::unix::ffi::OsStrExt;
    use std::path::PathBuf;

    pub(super) fn has_linked_loader() -> bool {
        // SAFETY: the name is a C string.
        !unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"clGetPlatformIDs".as_ptr()) }.is_null()
    }

    pub(super) fn libraries() -> Vec<PathBuf> {
        unsafe extern "C" fn visit(
            info: *mut libc::dl_phdr_info,
            _: usize,
            found: *mut c_void,
        ) -> c_int {
            // SAFETY: the system describes a library, and `found` is the list below.
            unsafe { (*found.cast::<Vec<PathBuf>>()).extend(path((*info).dlpi_name)) };
            0
        }

        let mut found = Vec::<PathBuf>::new();
        // SAFETY: `visit` gets the list that it expects.
        unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast()) };
        found
    }

    pub(super) fn library_at(address: *const c_void) -> Option<PathBuf> {
        // SAFETY: the system does not read the address, and it fills `info` if it succeeds.
        unsafe {
            let mut info: libc::Dl_info = std::mem::zeroed();
            (libc::dladdr(address, &mut info) != 0).then(|| path(info.dli_fname))?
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

#[cfg(windows)]
mod system {
    use std::ffi::{OsString, c_void};
    use std::os::windows::ffi::OsStringExt;
    use std::path::PathBuf;
    use std::ptr::null_mut;

    use windows_sys::Win32::Foundation::HMODULE;
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
        GetModuleFileNameW, GetModuleHandleExW, GetModuleHandleW,
    };
    use windows_sys::Win32::System::ProcessStatus::K32EnumProcessModules;
    use windows_sys::Win32::System::Threading::GetCurrentProcess;

    /// Windows gives this library to anyone who asks for its name, whichever folder it came from.
    pub(super) fn has_linked_loader() -> bool {
        // SAFETY: the name ends with a zero.
        !unsafe { GetModuleHandleW(windows_sys::w!("OpenCL.dll")) }.is_null()
    }

    pub(super) fn libraries() -> Vec<PathBuf> {
        let mut modules = Vec::<HMODULE>::new();
        // Another thread may load more between two calls.
        loop {
            let (room, mut needed) = (size_of_val(&*modules) as u32, 0);
            // SAFETY: the list has `room` bytes. A failure leaves `needed` at 0.
            unsafe {
                K32EnumProcessModules(GetCurrentProcess(), modules.as_mut_ptr(), room, &mut needed)
            };
            modules.resize(needed as usize / size_of::<HMODULE>(), null_mut());
            if needed <= room {
                return modules.into_iter().filter_map(path).collect();
            }
        }
    }

    pub(super) fn library_at(address: *const c_void) -> Option<PathBuf> {
        let flags =
            GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
        let mut module = null_mut();
        // SAFETY: with these flags, the system does not read the address.
        (unsafe { GetModuleHandleExW(flags, address.cast(), &mut module) } != 0)
            .then(|| path(module))?
    }

    fn path(module: HMODULE) -> Option<PathBuf> {
        const LONGEST: u32 = 1 << 15;
        let mut name = vec![0; LONGEST as usize];
        // SAFETY: `name` has this much room. For a library that is gone, the call gives 0.
        let len = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST) };
        (len > 0).then(|| OsString::from_wide(&name[..len as usize]).into())
    }
}

/// Here clkit always uses the system's loader.
#[cfg(not(any(target_os = "linux", windows)))]
mod system {
    pub(super) fn has_linked_loader() -> bool {
        true
    }

    pub(super) fn libraries() -> Vec<std::path::PathBuf> {
        Vec::new()
    }

    pub(super) fn library_at(_: *const std::ffi::c_void) -> Option<std::path::PathBuf> {
        None
    }
}
