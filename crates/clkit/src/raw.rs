//! Handles of the C API, in and out.
//!
//! `as_raw` lends a handle for as long as its object lives. `from_raw` takes a reference of its own,
//! and leaves the caller's to the caller.

use std::ffi::{CString, c_void};
use std::ptr::NonNull;
use std::sync::Arc;

use bytemuck::Pod;
use clkit_sys::{Api, cl};

use crate::context::ContextCore;
use crate::ffi::{Count, Failure, Handle, Raw, Runtime, query};
use crate::history::Role;
use crate::memory::Plan;
use crate::queue::QueueCore;
use crate::region::volume;
use crate::sampler::Settings;
use crate::types::short_name;
use crate::{
    Access, Addressing, Buffer, ChannelOrder, ChannelType, Code, Context, Device, Driver, Error,
    ErrorKind, Event, Filter, Image, ImageFormat, ImageKind, ImageShape, Kernel, Platform, Program,
    Queue, Result, Sampler,
};

/// Asks a property of an object that is being taken in.
macro_rules! ask {
    ($handle:expr, $function:ident, $name:ident) => {
        // SAFETY: the handle holds a live object of the type that this function takes.
        unsafe { query!($handle.runtime(), $function($handle.raw(), cl::$name)) }.map_err(
            |failure| failure.during(concat!("reading ", stringify!($name), " of a raw handle")),
        )
    };
}

/// # Safety
/// `raw` must be null, or a live object of `runtime`'s that these functions take.
unsafe fn hold(
    runtime: &Arc<Runtime>,
    raw: *mut c_void,
    retain: Count,
    release: Count,
) -> Result<Handle> {
    if raw.is_null() {
        return Err(unfit(
            Code::CL_INVALID_VALUE,
            "a raw handle is null",
            "check the call that made it",
        ));
    }
    // SAFETY: the caller's promise.
    unsafe { Handle::retain(runtime, raw, retain, release) }.map_err(taking_in)
}

fn taking_in(failure: Failure) -> Error {
    failure.during("taking in a raw handle")
}

fn unfit(code: Code, message: impl Into<String>, help: &str) -> Error {
    Error::usage(code, "clkit::from_raw", message).with_help(help)
}

fn require_owner(context: &ContextCore, owner: Raw) -> Result<()> {
    let help = "give the context that it was made from; `Context::from_raw` takes that in";
    match owner.0 == context.handle.raw() {
        true => Ok(()),
        false => {
            Err(unfit(Code::CL_INVALID_CONTEXT, "a raw handle belongs to another context", help))
        }
    }
}

impl Platform {
    /// Its `cl_platform_id`.
    pub fn as_raw(&self) -> *mut c_void {
        self.raw()
    }

    /// The address of one of its functions, of an extension or of the core API, to be called as
    /// `extern "system"`. A driver may give one for an extension that its devices do not list.
    pub fn function_address(&self, name: &str) -> Result<NonNull<c_void>> {
        const CALL: &str = "clGetExtensionFunctionAddressForPlatform";
        let api = &self.runtime().api;
        let extension = || {
            let name = CString::new(name).ok()?;
            // SAFETY: the platform is live, and the name is a C string.
            unsafe {
                api.clGetExtensionFunctionAddressForPlatform(self.raw(), name.as_ptr())
                    .or_else(|_| api.clGetExtensionFunctionAddress(name.as_ptr()))
                    .ok()
            }
        };
        let core = clkit_sys::FUNCTIONS.iter().find(|function| function.name == name);
        let address = if core.is_some() { api.address_of(name) } else { extension() };
        address.and_then(NonNull::new).ok_or_else(|| {
            let message = format!("platform `{}` has no function `{name}`", self.name());
            let help = match core.map(|function| function.since) {
                Some((major, minor)) => format!("it needs OpenCL {major}.{minor}"),
                None => {
                    "check its spelling, and that `Device::extensions` lists its extension".into()
                }
            };
            Error::new(ErrorKind::Unsupported, Code::CL_INVALID_OPERATION, CALL, message)
                .with_help(help)
        })
    }
}

impl Device {
    /// Its `cl_device_id`, which lives as long as it does.
    pub fn as_raw(&self) -> *mut c_void {
        self.raw()
    }

    /// The device or sub-device that `raw` stands for. Handles from the system's loader go with
    /// [`Driver::system`].
    ///
    /// # Safety
    /// `raw` must be a live `cl_device_id` that came from `driver`'s library.
    pub unsafe fn from_raw(driver: &Driver, raw: *mut c_void) -> Result<Self> {
        if let Some(listed) = driver.devices().into_iter().find(|device| device.raw() == raw) {
            return Ok(listed);
        }
        // SAFETY: the caller's promise.
        let handle = unsafe {
            hold(newest_runtime(driver)?, raw, Api::clRetainDevice, Api::clReleaseDevice)?
        };
        let parent: Raw = ask!(handle, clGetDeviceInfo, CL_DEVICE_PARENT_DEVICE)?;
        // SAFETY: a device keeps its parent alive.
        unsafe { Self::from_raw(driver, parent.0) }?.part(handle).map_err(taking_in)
    }
}

/// Functions that take any of `driver`'s objects, before it is known which platform's they are.
fn newest_runtime(driver: &Driver) -> Result<&Arc<Runtime>> {
    let newest = driver.platforms().iter().max_by_key(|platform| platform.version());
    newest.map(Platform::runtime).ok_or_else(|| {
        unfit(
            Code::CL_INVALID_PLATFORM,
            "the driver has no platform",
            "give the driver that the handle came from",
        )
    })
}

impl Context {
    /// Its `cl_context`, which lives as long as it or anything made from it does.
    pub fn as_raw(&self) -> *mut c_void {
        self.core.handle.raw()
    }

    /// The context that `raw` stands for. Handles from the system's loader go with
    /// [`Driver::system`].
    ///
    /// Each call gives a distinct `Context`, whose objects do not mix with another's.
    ///
    /// # Safety
    /// `raw` must be a live `cl_context` that came from `driver`'s library.
    pub unsafe fn from_raw(driver: &Driver, raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's promise.
        let hold =
            |runtime| unsafe { hold(runtime, raw, Api::clRetainContext, Api::clReleaseContext) };
        let handle = hold(newest_runtime(driver)?)?;
        let ids: Vec<Raw> = ask!(handle, clGetContextInfo, CL_CONTEXT_DEVICES)?;
        // SAFETY: a context keeps its devices alive.
        let devices = ids.iter().map(|id| unsafe { Device::from_raw(driver, id.0) });
        let devices: Vec<_> = devices.collect::<Result<_>>()?;
        let first = devices.first().cloned().ok_or_else(|| {
            unfit(
                Code::CL_INVALID_CONTEXT,
                "a raw context has no device",
                "check the call that made it",
            )
        })?;
        Ok(Self::of(hold(first.platform().runtime())?, devices, None))
    }
}

impl Queue {
    /// Its `cl_command_queue`, which lives as long as it does. Enqueue on it within
    /// [`foreign`](Self::foreign).
    pub fn as_raw(&self) -> *mut c_void {
        self.core.raw()
    }

    /// The queue that `raw` stands for.
    ///
    /// # Safety
    /// `raw` must be a live `cl_command_queue` on the host, of the same driver as `context`.
    pub unsafe fn from_raw(context: &Context, raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(Self::of(context, unsafe { queue_from_raw(&context.core, raw) }?))
    }
}

/// # Safety
/// As for [`Queue::from_raw`].
unsafe fn queue_from_raw(context: &Arc<ContextCore>, raw: *mut c_void) -> Result<Arc<QueueCore>> {
    // SAFETY: the caller's promise.
    let handle = unsafe {
        hold(context.runtime(), raw, Api::clRetainCommandQueue, Api::clReleaseCommandQueue)?
    };
    require_owner(context, ask!(handle, clGetCommandQueueInfo, CL_QUEUE_CONTEXT)?)?;
    let device: Raw = ask!(handle, clGetCommandQueueInfo, CL_QUEUE_DEVICE)?;
    let position =
        context.devices.iter().position(|own| own.raw() == device.0).ok_or_else(|| {
            unfit(
                Code::CL_INVALID_DEVICE,
                "a raw queue is on a device that its context does not list",
                "make the queue on one that it does",
            )
        })?;
    let flags = ask!(handle, clGetCommandQueueInfo, CL_QUEUE_PROPERTIES)?;
    Ok(QueueCore::of(handle, context, position, flags))
}

impl Event {
    /// The event that `raw` stands for.
    ///
    /// # Safety
    /// `raw` must be a live `cl_event` of the same driver as `context`, and its queue must be live.
    /// Once commands wait for it, it must not fail.
    pub unsafe fn from_raw(context: &Context, raw: *mut c_void) -> Result<Self> {
        let context = &context.core;
        // SAFETY: the caller's promise.
        let handle =
            unsafe { hold(context.runtime(), raw, Api::clRetainEvent, Api::clReleaseEvent)? };
        let queue: Raw = ask!(handle, clGetEventInfo, CL_EVENT_COMMAND_QUEUE)?;
        if queue.0.is_null() {
            require_owner(context, ask!(handle, clGetEventInfo, CL_EVENT_CONTEXT)?)?;
            return Ok(Self::of_user(handle, context));
        }
        // SAFETY: the caller's promise.
        Ok(Self::of_command(handle, &unsafe { queue_from_raw(context, queue.0) }?, 0))
    }
}

impl<T: Pod> Buffer<T> {
    /// Its `cl_mem`, which lives as long as it does: a sub-buffer for a slice, and null if it is empty.
    ///
    /// A new buffer gets its zeros first.
    pub fn as_raw(&self) -> Result<*mut c_void> {
        let memory = self.memory();
        if memory.history().chore.is_some() {
            let queue = QueueCore::new(memory.context(), 0, 0)?;
            let touched = &mut [(memory, Role::Read)];
            queue.submit_for_event(touched, &[], |links| queue.mark(links))?.wait()?;
        }
        self.core.object()
    }

    /// The buffer that `raw` stands for.
    ///
    /// # Safety
    /// `raw` must be a live `cl_mem` of the same driver as `context`, whose bytes have all been
    /// written. The library orders only what goes through the result: while that has commands or
    /// mappings, nothing else may use the memory, but within [`Queue::foreign`].
    pub unsafe fn from_raw(context: &Context, raw: *mut c_void) -> Result<Self> {
        let context = &context.core;
        // SAFETY: the caller's promise.
        let (handle, access) = unsafe { memory_from_raw(context, raw)? };
        if ask!(handle, clGetMemObjectInfo, CL_MEM_TYPE)
            .map(|kind: u32| kind != cl::CL_MEM_OBJECT_BUFFER)?
        {
            return Err(unfit(
                Code::CL_INVALID_MEM_OBJECT,
                "a raw handle is not a buffer",
                "use `Image::from_raw` for an image",
            ));
        }
        let bytes: usize = ask!(handle, clGetMemObjectInfo, CL_MEM_SIZE)?;
        let name = short_name(std::any::type_name::<T>());
        if bytes.checked_rem(size_of::<T>()) != Some(0) {
            let message =
                format!("a raw buffer of {bytes} bytes holds no whole number of `{name}`");
            return Err(unfit(
                Code::CL_INVALID_BUFFER_SIZE,
                message,
                "take it in as another type, such as `u8`",
            ));
        }
        // A sub-buffer cannot be sliced in its turn, so it is taken as a slice of its parent.
        let parent = ask!(handle, clGetMemObjectInfo, CL_MEM_ASSOCIATED_MEMOBJECT).ok();
        let (whole, offset) = match parent.filter(|parent: &Raw| !parent.0.is_null()) {
            // SAFETY: a sub-buffer keeps its parent alive.
            Some(parent) => (
                unsafe { memory_from_raw(context, parent.0) }?.0,
                ask!(handle, clGetMemObjectInfo, CL_MEM_OFFSET)?,
            ),
            None => (handle, 0),
        };
        let plan = Plan::new::<u8>(
            context,
            "a raw buffer",
            ask!(whole, clGetMemObjectInfo, CL_MEM_SIZE)?,
            access,
        )?;
        let len = bytes / size_of::<T>();
        let memory = plan.backed_by(Some(whole)).part(offset..offset + bytes, 1).recounted(len);
        Ok(Self::of(memory.described_as(format!("a raw buffer of {len} `{name}`"))))
    }
}

/// # Safety
/// `raw` must be null, or a live `cl_mem` of the same driver as `context`.
unsafe fn memory_from_raw(context: &ContextCore, raw: *mut c_void) -> Result<(Handle, Access)> {
    // SAFETY: the caller's promise.
    let handle =
        unsafe { hold(context.runtime(), raw, Api::clRetainMemObject, Api::clReleaseMemObject)? };
    require_owner(context, ask!(handle, clGetMemObjectInfo, CL_MEM_CONTEXT)?)?;
    let flags = ask!(handle, clGetMemObjectInfo, CL_MEM_FLAGS)?;
    Ok((handle, Access::in_flags(flags)))
}

impl<P: Pod> Image<P> {
    /// Its `cl_mem`, which lives as long as it does.
    pub fn as_raw(&self) -> *mut c_void {
        self.core.handle.raw()
    }

    /// The image that `raw` stands for. `P` is checked as by [`ImageFormat::new`].
    ///
    /// # Safety
    /// As for [`Buffer::from_raw`].
    pub unsafe fn from_raw(context: &Context, raw: *mut c_void) -> Result<Self> {
        let context = &context.core;
        // SAFETY: the caller's promise.
        let (handle, access) = unsafe { memory_from_raw(context, raw)? };
        let kind = ImageKind::from_constant(ask!(handle, clGetMemObjectInfo, CL_MEM_TYPE)?)
            .ok_or_else(|| {
                unfit(
                    Code::CL_INVALID_MEM_OBJECT,
                    "a raw handle is not an image",
                    "use `Buffer::from_raw` for a buffer",
                )
            })?;
        let [order, channel_type] = ask!(handle, clGetImageInfo, CL_IMAGE_FORMAT)?;
        let known =
            ChannelOrder::from_constant(order).zip(ChannelType::from_constant(channel_type));
        let (order, channel_type) = known.ok_or_else(|| {
            unfit(
                Code::CL_IMAGE_FORMAT_NOT_SUPPORTED,
                "a raw image has a vendor's own format",
                "use it through the C API",
            )
        })?;
        let format = ImageFormat::new(order, channel_type)?;
        let width = ask!(handle, clGetImageInfo, CL_IMAGE_WIDTH)?;
        let height = || ask!(handle, clGetImageInfo, CL_IMAGE_HEIGHT);
        let layers = || ask!(handle, clGetImageInfo, CL_IMAGE_ARRAY_SIZE);
        let size = match kind {
            ImageKind::D1 | ImageKind::D1Buffer => [width, 1, 1],
            ImageKind::D1Array => [width, layers()?, 1],
            ImageKind::D2 => [width, height()?, 1],
            ImageKind::D2Array => [width, height()?, layers()?],
            ImageKind::D3 => [width, height()?, ask!(handle, clGetImageInfo, CL_IMAGE_DEPTH)?],
        };
        let shape = ImageShape { kind, size };
        let plan =
            Plan::new::<P>(context, "a raw image", volume(size).unwrap_or(usize::MAX), access)?;
        let memory = plan
            .backed_by(None)
            .described_as(format!("a raw image ({shape}, {order:?} {channel_type:?})"));
        Ok(Self::of(handle, memory, format, shape))
    }
}

impl Sampler {
    /// The sampler that `raw` stands for.
    ///
    /// # Safety
    /// `raw` must be a live `cl_sampler` of the same driver as `context`.
    pub unsafe fn from_raw(context: &Context, raw: *mut c_void) -> Result<Self> {
        let context = &context.core;
        // SAFETY: the caller's promise.
        let handle =
            unsafe { hold(context.runtime(), raw, Api::clRetainSampler, Api::clReleaseSampler)? };
        require_owner(context, ask!(handle, clGetSamplerInfo, CL_SAMPLER_CONTEXT)?)?;
        let addressing =
            Addressing::from_constant(ask!(handle, clGetSamplerInfo, CL_SAMPLER_ADDRESSING_MODE)?);
        let filter = Filter::from_constant(ask!(handle, clGetSamplerInfo, CL_SAMPLER_FILTER_MODE)?);
        let (addressing, filter) = addressing.zip(filter).ok_or_else(|| {
            unfit(
                Code::CL_INVALID_SAMPLER,
                "a raw sampler has a vendor's own mode",
                "use it through the C API",
            )
        })?;
        let normalized = ask!(handle, clGetSamplerInfo, CL_SAMPLER_NORMALIZED_COORDS)?;
        Ok(Self::of(handle, context, Settings { normalized, addressing, filter }))
    }
}

impl Kernel {
    /// Its `cl_kernel`, which lives as long as it does. Each launch sets all its arguments anew.
    pub fn as_raw(&self) -> *mut c_void {
        self.0.handle.raw()
    }

    /// The same function as `raw`, with arguments of its own. They are checked as far as its
    /// program's build lets the driver tell of them.
    ///
    /// # Safety
    /// `raw` must be a live `cl_kernel` of the same driver as `context`.
    pub unsafe fn from_raw(context: &Context, raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's promise.
        let handle = unsafe {
            hold(context.core.runtime(), raw, Api::clRetainKernel, Api::clReleaseKernel)?
        };
        let program: Raw = ask!(handle, clGetKernelInfo, CL_KERNEL_PROGRAM)?;
        let name: String = ask!(handle, clGetKernelInfo, CL_KERNEL_FUNCTION_NAME)?;
        // SAFETY: a kernel keeps its program alive.
        unsafe { Program::from_raw(context, program.0) }?.kernel(&name)
    }
}
