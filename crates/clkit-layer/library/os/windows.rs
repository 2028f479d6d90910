//! Windows.

use std::ffi::{CString, OsStr, c_char, c_void};
use std::fs::File;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::time::Duration;
use std::{io, ptr, thread};

type Handle = *mut c_void;

const LOAD_WITH_ALTERED_SEARCH_PATH: u32 = 8;
const MODULE_PIN: u32 = 1;
const MODULE_UNCHANGED_REFCOUNT: u32 = 2;
const MODULE_FROM_ADDRESS: u32 = 4;
const PAGE_READWRITE: u32 = 4;
const FILE_MAP_WRITE: u32 = 2;
const ERROR_PIPE_BUSY: i32 = 231;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn LoadLibraryExW(name: *const u16, file: Handle, flags: u32) -> Handle;
    fn GetProcAddress(module: Handle, name: *const c_char) -> usize;
    fn GetModuleHandleExW(flags: u32, name_or_address: *const u16, module: *mut Handle) -> i32;
    fn GetModuleFileNameW(module: Handle, name: *mut u16, capacity: u32) -> u32;
    fn RtlCaptureStackBackTrace(
        skip: u32,
        capacity: u32,
        addresses: *mut usize,
        hash: *mut u32,
    ) -> u16;
    fn CreateFileMappingW(
        file: Handle,
        security: *const c_void,
        access: u32,
        size_high: u32,
        size_low: u32,
        name: *const u16,
    ) -> Handle;
    fn MapViewOfFile(
        mapping: Handle,
        access: u32,
        offset_high: u32,
        offset_low: u32,
        size: usize,
    ) -> *mut u8;
}

/// A library that is never unloaded.
pub(crate) struct Library(Handle);

impl Library {
    pub(crate) fn open(path: &OsStr) -> Option<Self> {
        let flags = if Path::new(path).is_absolute() { LOAD_WITH_ALTERED_SEARCH_PATH } else { 0 };
        // SAFETY: the command names the library that the program would have loaded itself.
        let library = unsafe { LoadLibraryExW(wide(path).as_ptr(), ptr::null_mut(), flags) };
        (!library.is_null()).then_some(Self(library))
    }

    /// The library in which to look for Python's functions, such as `python312.dll`.
    pub(crate) fn python() -> Option<Self> {
        let mut names = (9..30).map(|minor| wide(format!("python3{minor}.dll").as_ref()));
        names.find_map(|name| loaded_module(MODULE_PIN, name.as_ptr())).map(Self)
    }

    pub(crate) fn symbol(&self, name: &str) -> Option<usize> {
        let name = CString::new(name).ok()?;
        // SAFETY: the library is loaded, and the name is a C string.
        Some(unsafe { GetProcAddress(self.0, name.as_ptr()) }).filter(|&address| address != 0)
    }
}

/// The pipe is busy between one connection and the command's next instance of it.
pub(crate) fn connect(address: &Path) -> io::Result<File> {
    loop {
        match File::options().read(true).write(true).open(address) {
            Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY) => {
                thread::sleep(Duration::from_millis(1));
            }
            pipe => return pipe,
        }
    }
}

/// Keeps this library in the process, even if the loader or the program frees it.
pub(crate) fn stay_loaded() {
    keep_loaded(stay_loaded as *const () as usize);
}

/// Keeps the library that has the code at `address` in the process.
pub(crate) fn keep_loaded(address: usize) {
    loaded_module(MODULE_PIN | MODULE_FROM_ADDRESS, address as *const u16);
}

/// Windows has no limit on the size of a process's files.
pub(crate) fn check_file_size(_: u64) -> io::Result<()> {
    Ok(())
}

/// Windows has no `fork`.
pub(crate) fn on_fork(_: extern "C" fn()) {}

/// Maps the first `size` bytes of a file for writing, until the process ends.
pub(crate) fn map_for_good(file: &File, size: usize) -> io::Result<*mut u8> {
    // SAFETY: the file is open, and the new handle is closed once. The view outlives that handle.
    let start = unsafe {
        let mapping = CreateFileMappingW(
            file.as_raw_handle(),
            ptr::null(),
            PAGE_READWRITE,
            0,
            0,
            ptr::null(),
        );
        if mapping.is_null() {
            return Err(io::Error::last_os_error());
        }
        let mapping = OwnedHandle::from_raw_handle(mapping);
        MapViewOfFile(mapping.as_raw_handle(), FILE_MAP_WRITE, 0, 0, size)
    };
    if start.is_null() { Err(io::Error::last_os_error()) } else { Ok(start) }
}

/// The current stack, innermost first.
pub(crate) fn return_addresses(depth: usize) -> Vec<usize> {
    let mut addresses = vec![0; depth];
    // SAFETY: there is room for `depth` addresses.
    let count = unsafe {
        RtlCaptureStackBackTrace(0, depth as u32, addresses.as_mut_ptr(), ptr::null_mut())
    };
    addresses.truncate(count.into());
    addresses
}

/// The file that has the code at `address`, and the address relative to where that file is loaded.
pub(crate) fn module_of(address: usize) -> Option<(String, u64)> {
    let flags = MODULE_FROM_ADDRESS | MODULE_UNCHANGED_REFCOUNT;
    let module = loaded_module(flags, address as *const u16)?;
    let mut name = vec![0; 32768];
    // SAFETY: the function is told how much room there is.
    let length = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32) };
    name.truncate(length as usize);
    Some((String::from_utf16_lossy(&name), (address - module as usize) as u64))
}

fn loaded_module(flags: u32, name_or_address: *const u16) -> Option<Handle> {
    let mut module = ptr::null_mut();
    // SAFETY: the callers pass a string that ends in 0, or an address that is only compared.
    (unsafe { GetModuleHandleExW(flags, name_or_address, &mut module) } != 0).then_some(module)
}

fn wide(text: &OsStr) -> Vec<u16> {
    text.encode_wide().chain([0]).collect()
}
