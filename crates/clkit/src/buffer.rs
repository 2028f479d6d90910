//! Typed device memory.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::ptr::{null, null_mut};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;
use clkit_sys::{Api, cl};

use crate::context::ContextCore;
use crate::ffi::{Handle, call, create, lock};
use crate::ordering::{History, Links};
use crate::queue::QueueCore;
use crate::streak::Stamp;
use crate::types::short_name;
use crate::{Code, Context, Error, ErrorKind, Result, Version};

/// An array of `T` in a context's memory.
///
/// `T` is any [`Pod`]: a number, a [vector](crate::vector), an array, or a `#[repr(C)]` struct.
/// Dropping a buffer that commands still use is fine: it is freed after them.
pub struct Buffer<T> {
    pub(crate) memory: Memory,
    element: PhantomData<T>,
}

/// What kernels may do with a buffer. The host may always read and write it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// Read and write it.
    #[default]
    ReadWrite,
    /// Only read it.
    ReadOnly,
    /// Only write it.
    WriteOnly,
}

/// Options for a new [`Buffer`], from [`Context::buffer_builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct BufferBuilder<'a> {
    context: &'a Context,
    access: Access,
    name: Option<String>,
}

impl Context {
    /// A buffer of `len` zeros.
    pub fn buffer<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        self.buffer_builder().zeroed(len)
    }

    /// A buffer that holds a copy of `data`.
    pub fn buffer_from<T: Pod>(&self, data: &[T]) -> Result<Buffer<T>> {
        self.buffer_builder().copy_of(data)
    }

    /// Starts a buffer with options.
    pub fn buffer_builder(&self) -> BufferBuilder<'_> {
        BufferBuilder { context: self, access: Access::default(), name: None }
    }
}

impl BufferBuilder<'_> {
    /// What kernels may do with it. The default is to read and write.
    pub fn access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    /// A name for errors to call it by.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Makes a buffer of `len` zeros.
    pub fn zeroed<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let mut memory = self.plan::<T>(len)?;
        let context = &self.context.core;
        if context.runtime().api.clEnqueueFillBuffer.is_none()
            || context.version() < Version::new(1, 2)
        {
            return self.copy_of(&zeroed_vec(len)?);
        }
        // SAFETY: there is no host memory to read.
        unsafe { memory.allocate(0, memory.bytes, null())? };
        lock(&memory.history).needs_zeroing = memory.bytes > 0;
        Ok(Buffer { memory, element: PhantomData })
    }

    /// Makes a buffer that holds a copy of `data`.
    pub fn copy_of<T: Pod>(&self, data: &[T]) -> Result<Buffer<T>> {
        let mut memory = self.plan::<T>(data.len())?;
        // SAFETY: `data` is this many bytes long, and is copied before the call returns.
        unsafe { memory.allocate(cl::CL_MEM_COPY_HOST_PTR, memory.bytes, data.as_ptr().cast())? };
        Ok(Buffer { memory, element: PhantomData })
    }

    fn plan<T>(&self, len: usize) -> Result<Memory> {
        let noun =
            self.name.as_ref().map_or("a buffer".to_owned(), |name| format!("buffer `{name}`"));
        Memory::plan::<T>(&self.context.core, &noun, len, self.access)
    }
}

impl<T> Buffer<T> {
    /// How many elements it holds.
    pub fn len(&self) -> usize {
        self.memory.len
    }

    /// Whether it holds none. A kernel gets an empty buffer as a null pointer.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What kernels may do with it.
    pub fn access(&self) -> Access {
        self.memory.access
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer({}, {:?})", self.memory, self.access())
    }
}

/// An allocation, without its element type. It displays as "buffer `a` of 4 `f32`".
pub(crate) struct Memory {
    /// `None` while it is empty, as OpenCL has no empty buffers.
    pub handle: Option<Handle>,
    pub history: Mutex<History>,
    pub stamp: Stamp,
    pub context: Arc<ContextCore>,
    pub len: usize,
    pub bytes: usize,
    pub access: Access,
    description: String,
}

impl Memory {
    /// Checks that `len` elements fit one of the devices, and allocates nothing yet.
    pub fn plan<T>(
        context: &Arc<ContextCore>,
        noun: &str,
        len: usize,
        access: Access,
    ) -> Result<Self> {
        let description = format!("{noun} of {len} `{}`", short_name(std::any::type_name::<T>()));
        let wanted = len as u128 * size_of::<T>() as u128;
        // OpenCL refuses only what no device could hold.
        let (mut limit, mut roomiest) = (0, "");
        for device in &context.devices {
            (limit, roomiest) =
                (device.max_mem_alloc_size()?.min(isize::MAX as u64), device.name())
                    .max((limit, roomiest));
        }
        if wanted > limit.into() {
            let message = format!(
                "{description} takes {wanted} bytes, but `{roomiest}` allows {limit} in one allocation"
            );
            let help = format!(
                "split it into pieces of at most {} elements",
                limit / size_of::<T>() as u64
            );
            return Err(Error::usage(Code::CL_INVALID_BUFFER_SIZE, "clCreateBuffer", message)
                .with_help(help));
        }
        let (context, bytes) = (Arc::clone(context), wanted as usize);
        Ok(Self {
            handle: None,
            history: Mutex::default(),
            stamp: Stamp::default(),
            context,
            len,
            bytes,
            access,
            description,
        })
    }

    /// # Safety
    /// `host` must be what `flags` ask for: null, or `bytes` readable bytes.
    pub unsafe fn allocate(
        &mut self,
        flags: cl::cl_mem_flags,
        bytes: usize,
        host: *const c_void,
    ) -> Result<()> {
        if bytes == 0 {
            return Ok(());
        }
        let flags = flags
            | match self.access {
                Access::ReadWrite => cl::CL_MEM_READ_WRITE,
                Access::ReadOnly => cl::CL_MEM_READ_ONLY,
                Access::WriteOnly => cl::CL_MEM_WRITE_ONLY,
            };
        let runtime = self.context.runtime();
        // SAFETY: the caller vouches for `host`. The new reference is ours.
        let handle = unsafe {
            create!(
                runtime,
                clCreateBuffer(self.context.handle.raw(), flags, bytes, host.cast_mut())
            )
            .map(|raw| Handle::adopt(runtime, raw, Api::clReleaseMemObject))
        };
        self.handle =
            Some(handle.map_err(|failure| failure.during(format_args!("allocating {self}")))?);
        Ok(())
    }

    #[inline]
    pub fn raw(&self) -> cl::cl_mem {
        self.handle.as_ref().map_or(null_mut(), Handle::raw)
    }

    pub fn enqueue_zeroing(
        &self,
        queue: &QueueCore,
        Links { count, waits, event }: Links,
    ) -> Result<()> {
        // CPU drivers fill one pattern at a time, so use the widest that divides the size.
        static ZEROS: crate::vector::UInt4 = crate::vector::UInt4::new([0; 4]);
        let width = 1 << self.bytes.trailing_zeros().min(size_of_val(&ZEROS).ilog2());
        let pattern = (&raw const ZEROS).cast();
        // SAFETY: the pattern is at least `width` bytes long, and the range is the whole buffer.
        unsafe {
            call!(
                queue.runtime(),
                clEnqueueFillBuffer(
                    queue.raw(),
                    self.raw(),
                    pattern,
                    width,
                    0,
                    self.bytes,
                    count,
                    waits,
                    event
                )
            )
        }
        .map_err(|failure| failure.during(format_args!("zeroing {self}")))
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.description)
    }
}

/// `len` zeros, or an error where `vec!` would end the process.
pub(crate) fn zeroed_vec<T: Pod>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| {
        let message =
            format!("the host has no room for {len} `{}`", short_name(std::any::type_name::<T>()));
        Error::new(ErrorKind::Driver, Code::CL_OUT_OF_HOST_MEMORY, "alloc_zeroed", message)
    })
}
