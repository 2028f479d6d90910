//! Finds Oclgrind's driver, and configures it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clkit_host::message;
use clkit_host::output::Failure;
use clkit_host::survey::Address;
use clkit_sanitizer::Check;
use serde::{Deserialize, Serialize};

use crate::launch::SanitizeFlags;

/// The name of Oclgrind's device starts with this.
pub(crate) const NAME: &str = "Oclgrind";

/// Every work-item reports a wrong line again. The limit is high, so that later lines are reported
/// too.
const MAX_REPORTS: &str = "20000";

/// Oclgrind's own limits are lower than those of real devices. It reads each of these as 32 bits.
const LIMITS: [(&str, &str); 4] = [
    ("OCLGRIND_GLOBAL_MEM_SIZE", "4294967295"),
    ("OCLGRIND_CONSTANT_MEM_SIZE", "4294967295"),
    ("OCLGRIND_LOCAL_MEM_SIZE", "67108864"),
    ("OCLGRIND_MAX_WGSIZE", "65536"),
];

/// The address of Oclgrind's device.
pub(crate) fn find() -> Result<Address, Failure> {
    let library = find_library().ok_or_else(|| {
        Failure::new(
            message!("the simulator Oclgrind was not found"),
            message!(
                "install it (Debian and Ubuntu: `apt-get install oclgrind`), and put `oclgrind` \
                 on the PATH"
            ),
        )
        .misuse()
    })?;
    Ok(Address { driver: Some(library.into()), platform: 0, device: 0 })
}

/// The driver is rarely registered with the loader, so this looks near the `oclgrind` program.
fn find_library() -> Option<PathBuf> {
    let name = if cfg!(windows) { "oclgrind-rt-icd.dll" } else { "liboclgrind-rt-icd.so" };
    let program = which::which("oclgrind").ok()?.canonicalize().ok()?;
    let prefix = program.parent().and_then(Path::parent)?;
    let folders = ["lib", "lib/oclgrind", "lib64", "lib64/oclgrind", "bin"];
    folders.iter().map(|folder| prefix.join(folder).join(name)).find(|path| path.is_file())
}

/// What Oclgrind looks for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Checks {
    /// Only invalid accesses. Oclgrind also reports those when it is chosen as an ordinary device.
    Accesses,
    /// The check for uninitialised values fails on some valid kernels.
    AllButUninitialized,
    All,
}

impl Checks {
    /// What Oclgrind must look for. It cannot leave out more, so its reports are filtered later.
    pub(crate) fn of(flags: &SanitizeFlags) -> Self {
        match flags.is_on() {
            false => Self::Accesses,
            true if flags.checks().contains(&Check::Uninit) => Self::All,
            true => Self::AllButUninitialized,
        }
    }

    /// The variables that configure Oclgrind. A variable with no value must be removed.
    pub(crate) fn environment(self) -> Vec<(OsString, Option<OsString>)> {
        let mut variables = vec![
            ("OCLGRIND_DATA_RACES", (self != Self::Accesses).then_some("1")),
            ("OCLGRIND_UNINITIALIZED", (self == Self::All).then_some("1")),
            ("OCLGRIND_MAX_ERRORS", Some(MAX_REPORTS)),
            ("OCLGRIND_INTERACTIVE", None),
            ("OCLGRIND_QUICK", None),
        ];
        if self != Self::Accesses {
            let unset = LIMITS.into_iter().filter(|(name, _)| std::env::var_os(name).is_none());
            variables.extend(unset.map(|(name, value)| (name, Some(value))));
        }
        variables.into_iter().map(|(name, value)| (name.into(), value.map(Into::into))).collect()
    }
}
