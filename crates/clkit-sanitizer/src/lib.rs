//! Finds a kernel's mistakes on the real device.
//!
//! For each launch, a [`Sanitizer`] runs a twin of the kernel in its place. The twin is plain OpenCL
//! C that checks each access before it makes it. The user's own program and kernel objects are never
//! changed, so no check reaches a binary that the user can get.
//!
//! This crate is internal to clkit. Its API may change in any release.

mod device;
mod finding;
mod front_end;
mod launch;
mod local_device;
mod program;
mod report;
mod sanitizer;
mod shadows;
mod suppressions;
mod text;
mod twin;
mod written;

pub use device::{Device, DeviceError, Handle, Limits, Range, Value};
pub use finding::{Access, Check, Finding, Gap, Outcome};
pub use launch::{Argument, Buffer, Image, Launch, Source};
pub use local_device::LocalDevice;
pub use sanitizer::Sanitizer;
pub use shadows::SMALL_GROUP;
pub use suppressions::{Subject, Suppressions};
pub use text::FindingText;
pub use written::Written;
