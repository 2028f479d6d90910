//! The result of compiling one file on one device.

use std::path::Path;

use clkit_host::output::Failure;
use serde::{Deserialize, Serialize};

use crate::diagnostics::Diagnostics;
use crate::kernel_facts::KernelFacts;
use crate::kernel_file::printable_path;

/// What a driver's compiler made of a file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Compilation {
    /// Whether the compiler accepted the file.
    pub compiles: bool,
    /// The errors and warnings, with their notes.
    pub diagnostics: Diagnostics,
    /// The kernels, sorted by name. There are none if the file does not compile.
    pub kernels: Vec<KernelFacts>,
    /// The device's extensions, if it reported them.
    pub(crate) extensions: Option<Vec<String>>,
    /// The size of the device's pointers in bytes, if the file compiles.
    pub(crate) pointer_size: Option<u8>,
}

impl Compilation {
    /// Records a failure of the driver, such as a crash, as an error in `file`.
    pub fn from_failure(file: &Path, failure: Failure) -> Self {
        Self::failed(Diagnostics::from_failure(failure), file)
    }

    pub(crate) fn failed(mut diagnostics: Diagnostics, file: &Path) -> Self {
        diagnostics.set_missing_file(&printable_path(file));
        Self::rejected(diagnostics)
    }

    pub(crate) fn rejected(diagnostics: Diagnostics) -> Self {
        let kernels = Vec::new();
        Self { compiles: false, diagnostics, kernels, extensions: None, pointer_size: None }
    }
}
