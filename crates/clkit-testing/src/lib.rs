//! The real and the faulty drivers that clkit's tests run on.
//!
//! A driver that is missing fails the test; `scripts/test` installs them all.

mod built;
mod c_library;
mod hangs;
mod memory;
mod process;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use built::{Proxy, Vendors};
pub use c_library::CLibrary;
use clkit::{Context, Device, Driver, Selector};
pub use hangs::Hangs;
pub use memory::resident_mib;
pub use process::{in_own_process, is_own_process, own_process, passes_under_oclgrind};

/// PoCL's library.
pub const POCL: &str = "libpocl.so.2";
/// Mesa's rusticl.
pub const RUSTICL: &str = "libRusticlOpenCL.so.1";
/// Mesa's Clover, a platform with no device on a machine with no GPU.
pub const CLOVER: &str = "libMesaOpenCL.so.1";
/// Oclgrind's driver.
pub const OCLGRIND: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

/// The best device of the driver in `library`.
pub fn device_of(library: impl AsRef<Path>) -> Device {
    let library = library.as_ref();
    // SAFETY: tests name only installed drivers, and those built here.
    unsafe { Driver::open(library) }
        .and_then(|driver| driver.select(&Selector::any()))
        .unwrap_or_else(|error| {
            panic!("{}: {error}\nrun the tests with scripts/test", library.display())
        })
}

/// The libraries of the real drivers. `CLKIT_TEST_DRIVERS` overrides them, in the format of `PATH`.
pub fn drivers() -> Vec<PathBuf> {
    let listed = std::env::var_os("CLKIT_TEST_DRIVERS");
    let libraries = listed.unwrap_or_else(|| OsString::from([POCL, RUSTICL, OCLGRIND].join(":")));
    std::env::split_paths(&libraries).collect()
}

/// Runs `test` with a new context on each of the [`drivers`].
pub fn on_each_driver(test: impl Fn(&Context) -> clkit::Result<()>) {
    for library in drivers() {
        // Shown only if the test fails.
        println!("on {}", library.display());
        Context::new(&device_of(library)).and_then(|context| test(&context)).unwrap();
    }
}

/// Fails unless `text` contains each of `parts`.
#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
