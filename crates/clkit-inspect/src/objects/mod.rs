//! The OpenCL objects of a process, rebuilt from its calls.
//!
//! A handle may be unknown here, because extension functions create objects too.

mod device;
mod facts;
mod kernel;
mod memory;
mod program;
mod table;
mod typedefs;

pub(crate) use device::Device;
pub(crate) use facts::{Facts, number_in};
pub(crate) use kernel::{Argument, Kernel};
pub(crate) use memory::Memory;
pub(crate) use program::{Build, Input, Program};
pub(crate) use table::{Detail, Object, Objects, Origin};
pub(crate) use typedefs::TYPE_SIZE_LIMIT;
