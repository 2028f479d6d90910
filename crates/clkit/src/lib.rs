//! A safe, fast OpenCL host library that needs no SDK.
//!
//! OpenCL is loaded at run time, so a program builds anywhere and runs on any driver from OpenCL
//! 1.0 to 3.x. Mistakes that drivers do not catch are returned as an [`Error`] with your own names
//! in it. Everyday code has one `unsafe`, at [launch](Queue::launch), because a kernel can write
//! out of bounds.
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
//! | For | See |
//! |---|---|
//! | Memory | [`Buffer`], [`Image`], [`Svm`], [`Pinned`], [`Region`], [`Queue::map`] |
//! | Overlapping transfers and kernels | [`Queue::stream`], [`Queue::non_blocking`], [`Event`] |
//! | Starting fast | [`Context::enable_program_cache`] |
//! | Other libraries | [`Queue::foreign`], [`Buffer::as_raw`], [`Context::from_raw`] |
//!
//! Every object can be shared between threads, and is released on drop. Commands that use the same
//! buffer run in the order in which they were issued, even on different queues.
//!
//! # Features
//!
//! - `half`: the `half` crate's `f16`, and vectors of it, for OpenCL's `half`.

mod code;
mod context;
mod device;
mod error;
mod ffi;
mod memory;
mod pod;
mod program;
mod queue;
mod raw;
mod size;
pub mod vector;
mod version;

pub use bytemuck;
pub use clkit_derive::{Pod, Zeroable};
pub use code::Code;
pub use context::Context;
pub use device::{Device, DeviceIndex, DeviceType, Driver, Platform, Selector, property};
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "half")]
pub use half;
pub use memory::allocation::DeviceMemory;
pub use memory::buffer::{Access, Buffer, BufferBuilder};
pub use memory::image::{
    ChannelOrder, ChannelType, Color, Image, ImageBuilder, ImageFormat, ImageKind, ImageShape,
};
pub use memory::mapping::{Mapped, MappedImage, MappedMut};
pub use memory::pinned::Pinned;
pub use memory::region::Region;
pub use memory::sampler::{Addressing, Filter, Sampler, SamplerBuilder};
pub use memory::svm::{Grain, Svm};
pub use pod::*;
pub use program::kernel::{
    DataType, Kernel, KernelLimits, Parameter, ParameterKind, Scalar, Signature, SubGroups,
};
pub use program::{Diagnostic, Object, Program, ProgramBuilder, ProgramCache, Severity};
pub use queue::argument::{
    Arg, ArgList, ArgValue, Args, Bytes, Local, Null, OrNull, SvmPointer, Untyped,
};
pub use queue::command::NonBlocking;
pub use queue::event::{Event, EventFuture, EventStatus, Timings, UserEvent};
pub use queue::foreign::Foreign;
pub use queue::launch::Launch;
#[doc(hidden)]
pub use queue::raw_command::RawCommand;
pub use queue::stream::{Out, Stream, Streamed};
pub use queue::transfer::{Transfer, TransferError, TransferFuture};
pub use queue::{Queue, QueueBuilder};
pub use size::Size;
pub use version::{NamedVersion, Version};
