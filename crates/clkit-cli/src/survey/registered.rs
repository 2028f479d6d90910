//! The drivers that a loader would load, found without loading any.

use std::collections::HashSet;
use std::ffi::OsString;

/// The variables with which a loader can be made to overlook the system's drivers.
pub const REDIRECTING_VARIABLES: [&str; 2] = ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"];

/// Each registered library, once.
pub fn libraries() -> Vec<OsString> {
    let named = std::env::var_os("OCL_ICD_FILENAMES").unwrap_or_default();
    let named = std::env::split_paths(&named).map(OsString::from);
    let mut seen = HashSet::new();
    named
        .chain(system())
        .filter(|library| !library.is_empty() && seen.insert(library.clone()))
        .collect()
}

#[cfg(unix)]
fn system() -> Vec<OsString> {
    use std::os::unix::ffi::OsStrExt;
    use std::path::{Path, PathBuf};

    const FOLDER: &str = "/etc/OpenCL/vendors";
    let is_vendor_file = |path: &Path| path.extension().is_some_and(|extension| extension == "icd");
    let redirected =
        REDIRECTING_VARIABLES.iter().filter_map(std::env::var_os).find(|value| !value.is_empty());
    let place = redirected.map_or_else(|| PathBuf::from(FOLDER), PathBuf::from);
    let mut files: Vec<_> = match place.read_dir() {
        Ok(entries) => entries
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| is_vendor_file(path))
            .collect(),
        // ocl-icd also takes one vendor file, or one library.
        Err(_) if is_vendor_file(&place) => vec![Path::new(FOLDER).join(&place), place],
        Err(_) => return vec![place.into()],
    };
    files.sort();
    let first_line = |path: &PathBuf| {
        let content = path.is_file().then(|| std::fs::read(path).ok())??;
        Some(std::ffi::OsStr::from_bytes(content.split(|&byte| byte == b'\n').next()?).to_owned())
    };
    files.iter().filter_map(first_line).collect()
}

#[cfg(windows)]
fn system() -> Vec<OsString> {
    use windows_registry::{Key, LOCAL_MACHINE};

    const VENDORS: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";
    /// Display adapters and their software components, where current GPU drivers register.
    const CLASSES: [&str; 2] = [
        r"SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}",
        r"SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}",
    ];
    let value = if usize::BITS == 64 { "OpenCLDriverName" } else { "OpenCLDriverNameWow" };
    let driver_of = |adapter: Key| {
        adapter
            .get_multi_string(value)
            .ok()
            .and_then(|names| names.into_iter().next())
            .or_else(|| adapter.get_string(value).ok())
    };
    let mut found = Vec::new();
    for class in CLASSES.iter().filter_map(|path| LOCAL_MACHINE.open(path).ok()) {
        let adapters = class.keys().into_iter().flatten().filter_map(|name| class.open(name).ok());
        found.extend(adapters.filter_map(driver_of));
    }
    if let Ok(vendors) = LOCAL_MACHINE.open(VENDORS) {
        let names = vendors.values().into_iter().flatten().map(|(name, _)| name);
        found
            .extend(names.filter(|name| vendors.get_u32(name).is_ok_and(|disabled| disabled == 0)));
    }
    found.into_iter().map(OsString::from).collect()
}
