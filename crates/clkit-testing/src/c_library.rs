//! The C library, installed into a temporary folder as a user would install it.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A folder in which `scripts/install-c` has installed the library.
#[derive(Debug)]
pub struct CLibrary(TempDir);

impl CLibrary {
    /// Installs the copy of `libclkit.so` that Cargo builds with the tests of `clkit-c`.
    pub fn for_linux() -> Self {
        let library = beside_tests("../examples/libclkit_under_test.so");
        assert!(library.exists(), "first run: cargo build -p clkit-c --examples");
        Self::install(&library)
    }

    /// Installs [`built_dll`](Self::built_dll).
    pub fn for_windows() -> Self {
        Self::install(&Self::built_dll())
    }

    /// The `clkit.dll` that the scripts for Windows build.
    pub fn built_dll() -> PathBuf {
        let library = beside_tests("../../x86_64-pc-windows-msvc/debug/clkit.dll");
        library.canonicalize().expect("first run: scripts/with-windows cargo build -p clkit-c")
    }

    /// The folder that has `include` and `lib`.
    pub fn prefix(&self) -> &Path {
        self.0.path()
    }

    fn install(library: &Path) -> Self {
        let installed = Self(TempDir::new().unwrap());
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/install-c");
        let output = Command::new(script).arg(installed.prefix()).arg(library).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        installed
    }
}

fn beside_tests(path: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(path)
}
