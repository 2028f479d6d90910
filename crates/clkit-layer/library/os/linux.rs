//! Linux, with glibc.

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_long, c_void};
use std::fs::File;
use std::io::{Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::{env, io, path, ptr, slice};

const RTLD_LAZY: c_int = 1;
const RTLD_NOLOAD: c_int = 4;
const RLIMIT_FSIZE: c_int = 1;
const EFBIG: i32 = 27;
const PT_LOAD: u32 = 1;
const PROT_READ_WRITE: c_int = 3;
const MAP_SHARED: c_int = 1;
const MSG_NOSIGNAL: c_int = 0x4000;

/// The start of `struct dl_phdr_info`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Module {
    /// What the system added to the addresses in the file.
    bias: usize,
    name: *const c_char,
    segments: *const Segment,
    segment_count: u16,
}

/// An ELF program header.
#[repr(C)]
struct Segment {
    kind: u32,
    #[cfg(target_pointer_width = "64")]
    flags: u32,
    offset: usize,
    address: usize,
    physical_address: usize,
    file_size: usize,
    size: usize,
    #[cfg(target_pointer_width = "32")]
    flags: u32,
    alignment: usize,
}

/// An address, and the module that was compared with it last.
#[repr(C)]
struct Search {
    address: usize,
    module: MaybeUninit<Module>,
}

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dlerror() -> *const c_char;
    fn dl_iterate_phdr(
        visit: extern "C" fn(&Module, usize, &mut Search) -> c_int,
        search: &mut Search,
    ) -> c_int;
    fn getrlimit64(resource: c_int, limits: *mut [u64; 2]) -> c_int;
    fn send(socket: c_int, bytes: *const u8, length: usize, flags: c_int) -> isize;
    fn backtrace(addresses: *mut usize, capacity: c_int) -> c_int;
    fn mmap(
        at: *mut u8,
        size: usize,
        access: c_int,
        flags: c_int,
        file: c_int,
        offset: c_long,
    ) -> *mut u8;
    safe fn pthread_atfork(
        before: Option<extern "C" fn()>,
        in_parent: Option<extern "C" fn()>,
        in_child: Option<extern "C" fn()>,
    ) -> c_int;
}

/// A library that is never unloaded.
pub(crate) struct Library(*mut c_void);

impl Library {
    pub(crate) fn open(path: &OsStr) -> Option<Self> {
        let path = CString::new(path.as_bytes()).ok()?;
        // SAFETY: the command names the library that the program would have loaded itself.
        let library = unsafe { dlopen(path.as_ptr(), RTLD_LAZY) };
        (!library.is_null()).then_some(Self(library))
    }

    /// The library in which to look for Python's functions. Here that is the whole process.
    pub(crate) fn python() -> Option<Self> {
        Some(Self(ptr::null_mut()))
    }

    pub(crate) fn symbol(&self, name: &str) -> Option<usize> {
        let name = CString::new(name).ok()?;
        // SAFETY: the library is loaded, and the name is a C string.
        let address = unsafe { dlsym(self.0, name.as_ptr()) };
        if address.is_null() {
            // SAFETY: this only clears the error, which the program must not take for its own.
            unsafe { dlerror() };
        }
        (!address.is_null()).then_some(address as usize)
    }
}

/// A socket whose writes raise no `SIGPIPE`, which would kill the program if the command has gone.
struct Connection(UnixStream);

pub(crate) fn connect(address: &Path) -> io::Result<impl Read + Write + use<>> {
    loop {
        match UnixStream::connect(address) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            socket => return socket.map(Connection),
        }
    }
}

impl Read for Connection {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        self.0.read(room)
    }
}

impl Write for Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: the socket is open, and there are this many bytes.
        let sent = unsafe { send(self.0.as_raw_fd(), bytes.as_ptr(), bytes.len(), MSG_NOSIGNAL) };
        usize::try_from(sent).map_err(|_| io::Error::last_os_error())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The linker's `nodelete` flag has done this already.
pub(crate) fn stay_loaded() {}

/// Keeps the library that has the code at `address` in the process.
pub(crate) fn keep_loaded(address: usize) {
    // SAFETY: this loads nothing. It only takes a reference, or leaves an error, which is cleared.
    unsafe {
        if module_at(address)
            .is_some_and(|module| dlopen(module.name, RTLD_LAZY | RTLD_NOLOAD).is_null())
        {
            dlerror();
        }
    }
}

/// Fails if a file may not have this size. A write beyond the limit would kill the process.
pub(crate) fn check_file_size(size: u64) -> io::Result<()> {
    let mut limits = [u64::MAX; 2];
    // SAFETY: there is room for both limits.
    unsafe { getrlimit64(RLIMIT_FSIZE, &mut limits) };
    if size > limits[0] { Err(io::Error::from_raw_os_error(EFBIG)) } else { Ok(()) }
}

/// Runs `handler` in each forked child.
pub(crate) fn on_fork(handler: extern "C" fn()) {
    pthread_atfork(None, None, Some(handler));
}

/// Maps the first `size` bytes of a file for writing, until the process ends.
pub(crate) fn map_for_good(file: &File, size: usize) -> io::Result<*mut u8> {
    map_shared(file, size, PROT_READ_WRITE)
}

/// Maps the first `size` bytes of a file. `access` has the `PROT_*` flags.
pub(crate) fn map_shared(file: &impl AsRawFd, size: usize, access: c_int) -> io::Result<*mut u8> {
    // SAFETY: the system chooses an address that is not in use.
    let start = unsafe { mmap(ptr::null_mut(), size, access, MAP_SHARED, file.as_raw_fd(), 0) };
    if start as isize == -1 { Err(io::Error::last_os_error()) } else { Ok(start) }
}

/// The current stack, innermost first.
pub(crate) fn return_addresses(depth: usize) -> Vec<usize> {
    let mut addresses = vec![0; depth];
    // SAFETY: there is room for `depth` addresses.
    let count = unsafe { backtrace(addresses.as_mut_ptr(), depth as c_int) };
    addresses.truncate(count as usize);
    addresses
}

/// The file that has the code at `address`, and the address within that file.
pub(crate) fn module_of(address: usize) -> Option<(String, u64)> {
    let module = module_at(address)?;
    // SAFETY: a module's name is a C string.
    let (name, bias) = (unsafe { CStr::from_ptr(module.name) }, module.bias);
    let path = match name.to_bytes() {
        [] => env::current_exe(),
        name => path::absolute(OsStr::from_bytes(name)),
    };
    Some((path.ok()?.display().to_string(), address.wrapping_sub(bias) as u64))
}

/// `dladdr` would do this too, but it also goes through all symbols, which is slow.
fn module_at(address: usize) -> Option<Module> {
    extern "C" fn visit(module: &Module, _: usize, search: &mut Search) -> c_int {
        // SAFETY: the system gives this many segments.
        let segments =
            unsafe { slice::from_raw_parts(module.segments, module.segment_count.into()) };
        let linked = search.address.wrapping_sub(module.bias);
        let has_it = |it: &Segment| it.kind == PT_LOAD && linked.wrapping_sub(it.address) < it.size;
        search.module.write(*module);
        segments.iter().any(has_it).into()
    }
    let mut search = Search { address, module: MaybeUninit::uninit() };
    // SAFETY: the result is 1 only after `visit` has written the module. The callers ask about code
    // that is in use, so its name stays valid.
    unsafe { (dl_iterate_phdr(visit, &mut search) == 1).then(|| search.module.assume_init()) }
}
