//! Launches a user's kernel with arguments from the command line. `run` and `tune` share this.
//!
//! 1. [`KernelCall`] chooses the kernel, and matches the names in the flags to its parameters.
//! 2. [`Launcher`] makes the arguments on the device, and launches the kernel with them.
//! 3. [`Launcher::compare`] checks a result against an [`Expectation`].
//!
//! With `--replay`, the module `replay` supplies whatever the flags leave open.
//!
//! These steps load a driver and run unknown code, so they belong in a child process.

mod argument;
mod call;
mod compare;
mod enqueue;
mod error;
mod example;
mod example_sizes;
mod flags;
mod launcher;
mod layouts;
mod median;
mod outputs;
mod replay;
mod sanitize_flags;
mod sanitized;
mod sizes;

pub(crate) use argument::Overrun;
pub(crate) use call::{Command, KernelCall};
pub(crate) use compare::Comparison;
pub(crate) use error::{LaunchError, TRY_SANITIZE};
pub use flags::LaunchFlags;
pub(crate) use flags::{DataFlags, NamedValue, VALUES_HELP};
pub(crate) use launcher::Launcher;
pub(crate) use median::median;
pub(crate) use outputs::{Expectation, Origin};
pub(crate) use replay::ReplayVerdict;
pub(crate) use sanitize_flags::{SanitizeFlags, SanitizerKind, check_name};
pub(crate) use sizes::Sizes;
