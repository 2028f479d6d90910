//! A safe, fast OpenCL host library that needs no SDK.
//!
//! OpenCL is loaded at run time, so a program builds anywhere and runs on any driver from
//! OpenCL 1.0 to 3.x. Mistakes that drivers let through come back as an [`Error`] with your own
//! names in it. Everyday code has one `unsafe`, at [launch](Queue::launch), because a kernel can
//! write out of bounds.
//!
//! ```
//! use clkit::{Context, Device};
//!
//! const SOURCE: &str = "
//!     kernel void scale(global float *values, float factor) {
//!         values[get_global_id(0)] *= factor;
//!     }";
//!
//! let context = Context::new(&Device::best()?)?;
//! let queue = context.queue()?;
//! let scale = context.build(SOURCE)?.kernel("scale")?;
//! let mut values = context.buffer_from(&[1.0f32, 2.0, 3.0])?;
//! // SAFETY: each work-item touches its own element, and there is one for each.
//! unsafe { queue.launch(&scale, values.len(), (&mut values, 10.0f32))? };
//! assert_eq!(queue.read(&values)?, [10.0, 20.0, 30.0]);
//! # Ok::<(), clkit::Error>(())
//! ```
//!
//! Every object can be shared between threads, and is released on drop. Commands that use the same
//! buffer run in the order in which they were issued, even on different queues.
//!
//! # Features
//!
//! - `half`: the `half` crate's `f16`, and vectors of it, for OpenCL's `half`.

mod argument;
mod buffer;
mod code;
mod context;
mod device;
mod driver;
mod error;
mod event;
mod farewell;
mod ffi;
mod flags;
mod kernel;
mod launch;
mod ordering;
mod pinned;
mod platform;
mod program;
mod queue;
mod quirks;
mod selector;
mod source;
mod streak;
mod transfer;
mod types;
pub mod vector;
mod version;

pub use argument::{Arg, ArgList, Args, Bytes, Local, Null, Untyped};
pub use buffer::{Access, Buffer, BufferBuilder};
pub use bytemuck::{self, Pod};
pub use code::Code;
pub use context::Context;
pub use device::{Device, DeviceIndex, DeviceType, property};
pub use driver::Driver;
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, Timings};
#[cfg(feature = "half")]
pub use half;
pub use kernel::{Kernel, KernelLimits, Parameter, ParameterKind, Signature};
pub use launch::{Launch, Size};
pub use pinned::Pinned;
pub use platform::Platform;
pub use program::*;
pub use queue::{Queue, QueueBuilder};
pub use selector::Selector;
pub use transfer::{NonBlocking, Transfer, TransferError};
pub use types::{DataType, Scalar};
pub use version::{NamedVersion, Version};
