//! The command's end of the channel, as a named pipe. By default, other users cannot write to one.

use std::fs::File;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::path::Path;
use std::{io, mem, ptr};

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_FIRST_PIPE_INSTANCE, PIPE_ACCESS_DUPLEX};
use windows_sys::Win32::System::Pipes::{
    ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES,
};

/// The bytes that can wait in each direction.
const CAPACITY: u32 = 64 << 10;

pub(super) type Connection = File;

pub(super) struct Listener {
    name: Vec<u16>,
    /// The instance for the next connection. There always is one, so the name never goes away.
    next: File,
}

impl Listener {
    pub(super) fn bind(address: &Path) -> io::Result<Self> {
        let name = Vec::from_iter(address.as_os_str().encode_wide().chain([0]));
        Ok(Self { next: instance(&name, FILE_FLAG_FIRST_PIPE_INSTANCE)?, name })
    }

    pub(super) fn accept(&mut self) -> io::Result<Connection> {
        // SAFETY: the pipe is open. The call fails if the client has come, or even gone, already.
        // The first read tells those cases apart.
        unsafe { ConnectNamedPipe(self.next.as_raw_handle(), ptr::null_mut()) };
        Ok(mem::replace(&mut self.next, instance(&self.name, 0)?))
    }
}

fn instance(name: &[u16], flags: u32) -> io::Result<File> {
    let (access, mode) = (PIPE_ACCESS_DUPLEX | flags, PIPE_REJECT_REMOTE_CLIENTS);
    let (name, count) = (name.as_ptr(), PIPE_UNLIMITED_INSTANCES);
    // SAFETY: the name ends in 0, and nothing else owns the new handle.
    unsafe {
        match CreateNamedPipeW(name, access, mode, count, CAPACITY, CAPACITY, 0, ptr::null()) {
            INVALID_HANDLE_VALUE => Err(io::Error::last_os_error()),
            pipe => Ok(File::from_raw_handle(pipe)),
        }
    }
}
