//! Launching kernels.

mod geometry;

use std::ptr::null;

use geometry::Geometry;
pub use geometry::Size;
use smallvec::SmallVec;

use crate::argument::{Payload, Value, check};
use crate::error::counted;
use crate::ffi::{Failure, call, lock};
use crate::kernel::Enforced;
use crate::ordering::{Links, Role};
use crate::{Args, Code, Error, Event, Kernel, Parameter, Queue, Result};

const CALL: &str = "clEnqueueNDRangeKernel";

impl Queue {
    /// Runs `kernel` once for each index below `global`, and returns without waiting for it.
    ///
    /// The [arguments](crate::Arg) are checked against the kernel's [signature](Kernel::signature).
    /// An empty `global` runs nothing.
    ///
    /// # Safety
    /// A kernel is C code, and on a CPU it runs in this process's memory. With these sizes and
    /// arguments it must:
    /// - stay within each buffer and local array;
    /// - have no data race between its work-items;
    /// - respect each buffer's [`Access`](crate::Access), and write through no `const` pointer;
    /// - get the arguments that it declares, where that [cannot be checked](crate::Signature::is_checked).
    #[inline]
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        global: impl Size,
        arguments: impl Args,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.launch_builder(kernel, global).run(arguments) }
    }

    /// Starts a launch with a local size, an offset, a wait list or an event.
    ///
    /// ```
    /// # let context = clkit::Context::new(&clkit::Device::best()?)?;
    /// # let source = "kernel void clear(global int *image) {
    /// #     image[get_global_id(1) * 64 + get_global_id(0)] = 0; }";
    /// # let clear = context.build(source)?.kernel("clear")?;
    /// let queue = context.queue_builder().profiling(true).build()?;
    /// let mut image = context.buffer::<i32>(64 * 32)?;
    /// let launch = queue.launch_builder(&clear, [64, 32]).local([8, 8]);
    /// // SAFETY: each work-item writes its own pixel.
    /// let event = unsafe { launch.run_with_event((&mut image,))? };
    /// println!("{:?}", event.timings()?.duration());
    /// # Ok::<(), clkit::Error>(())
    /// ```
    #[inline]
    pub fn launch_builder<'a, S: Size>(&'a self, kernel: &'a Kernel, global: S) -> Launch<'a, S> {
        Launch { queue: self, kernel, global, local: None, offset: None, after: Vec::new() }
    }
}

/// A launch with options, from [`Queue::launch_builder`]. It can be run many times.
#[derive(Clone, Debug)]
#[must_use]
pub struct Launch<'a, S> {
    queue: &'a Queue,
    kernel: &'a Kernel,
    global: S,
    local: Option<S>,
    offset: Option<S>,
    after: Vec<Event>,
}

impl<S: Size> Launch<'_, S> {
    /// The size of a work-group. The default is the kernel's `reqd_work_group_size`, or else the
    /// driver's choice.
    pub fn local(self, local: S) -> Self {
        Self { local: Some(local), ..self }
    }

    /// The first global id. Anything but 0 needs OpenCL 1.1.
    pub fn offset(self, offset: S) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// Adds an event to wait for. Earlier uses of the launch's buffers are waited for without this.
    pub fn after(mut self, event: &Event) -> Self {
        self.after.push(event.clone());
        self
    }

    /// Launches, and returns without waiting.
    ///
    /// # Safety
    /// As for [`Queue::launch`].
    #[inline]
    pub unsafe fn run(&self, arguments: impl Args) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.submit(arguments, false) }.map(drop)
    }

    /// Launches, and returns the launch's event, which costs a little more.
    ///
    /// # Safety
    /// As for [`Queue::launch`].
    pub unsafe fn run_with_event(&self, arguments: impl Args) -> Result<Event> {
        // SAFETY: the caller's promise.
        unsafe { self.submit(arguments, true) }?.ok_or_else(|| self.queue.core.no_event())
    }

    /// # Safety
    /// As for [`Queue::launch`].
    #[inline]
    unsafe fn submit(&self, arguments: impl Args, want_event: bool) -> Result<Option<Event>> {
        let geometry = Geometry::new(self.global, self.local, self.offset);
        // SAFETY: the caller's promise.
        arguments.with_values(|values| unsafe {
            launch(self.queue, self.kernel, geometry, values, &self.after, want_event)
        })
    }
}

/// # Safety
/// As for [`Queue::launch`].
unsafe fn launch(
    queue: &Queue,
    kernel: &Kernel,
    mut geometry: Geometry,
    values: &[Value<'_>],
    after: &[Event],
    want_event: bool,
) -> Result<Option<Event>> {
    let queue = &queue.core;
    let context = &queue.context;
    context.require_own(kernel.context(), CALL, || format!("kernel `{}`", kernel.name()))?;
    let parameters = kernel.signature().parameters();
    if values.len() != parameters.len() {
        return Err(wrong_count(kernel, values.len()));
    }

    let mut touched = SmallVec::<[_; 8]>::new();
    let mut local_bytes = 0u64;
    for (parameter, value) in parameters.iter().zip(values) {
        check(parameter, value)
            .map_err(|mismatch| mismatch.into_error(kernel, parameter, value))?;
        match value.payload {
            Payload::Buffer { memory, mutable } => {
                let describe = || format!("{}, {memory},", kernel.describe_argument(parameter));
                context.require_own(&memory.context, "clSetKernelArg", describe)?;
                let only_read =
                    !mutable && (parameter.is_const() || memory.access == crate::Access::ReadOnly);
                touched.push((memory, if only_read { Role::Read } else { Role::Write }));
            }
            Payload::Local { bytes } => local_bytes = local_bytes.saturating_add(bytes as u64),
            Payload::Bytes(_) | Payload::Null => {}
        }
    }
    let limits = &kernel.0.limits[queue.position];
    check_local_memory(kernel, &limits.enforced, local_bytes)?;
    geometry.settle(limits).map_err(|fault| fault.into_error(kernel, &geometry, limits))?;

    let failed = |failure: Failure| {
        // Drivers have three codes for a work-group that is too large for this kernel.
        const TOO_LARGE: [Code; 3] = [
            Code::CL_INVALID_WORK_GROUP_SIZE,
            Code::CL_INVALID_WORK_ITEM_SIZE,
            Code::CL_OUT_OF_RESOURCES,
        ];
        match geometry.oversized_group(limits.max_work_group_size) {
            Some(fault) if TOO_LARGE.contains(&failure.code) => {
                fault.into_error(kernel, &geometry, limits)
            }
            _ => failure.during(format_args!("launching `{}` over {geometry}", kernel.name())),
        }
    };
    let _arguments = lock(&kernel.0.arguments);
    parameters
        .iter()
        .zip(values)
        .try_for_each(|(parameter, value)| set_argument(kernel, parameter, value))?;
    let launched = queue.submit(&mut touched, after, want_event, |links| {
        if geometry.is_empty() {
            return queue.enqueue_marker(links).map_err(failed);
        }
        let Links { count, waits, event } = links;
        let Geometry { dimensions, global, local, offset } = &geometry;
        let pointer =
            |sizes: &Option<[usize; 3]>| sizes.as_ref().map_or(null(), |sizes| sizes.as_ptr());
        // SAFETY: the arguments are set and stay so under the lock, each size has three entries,
        // and the caller vouches for the kernel's code.
        unsafe {
            call!(
                queue.runtime(),
                clEnqueueNDRangeKernel(
                    queue.raw(),
                    kernel.0.handle.raw(),
                    *dimensions as u32,
                    pointer(offset),
                    global.as_ptr(),
                    pointer(local),
                    count,
                    waits,
                    event
                )
            )
        }
        .map_err(failed)
    });
    if context.platform.quirks().retains_arguments {
        for (parameter, value) in parameters.iter().zip(values) {
            if let Payload::Buffer { .. } = value.payload {
                // The launch stands, whatever comes of this.
                let _ = set_argument(kernel, parameter, &Value::NULL);
            }
        }
    }
    launched
}

/// The caller holds the kernel's lock.
#[inline]
fn set_argument(kernel: &Kernel, parameter: &Parameter, value: &Value<'_>) -> Result<()> {
    let handle = &kernel.0.handle;
    let buffer = match value.payload {
        Payload::Buffer { memory, .. } => memory.raw(),
        _ => std::ptr::null_mut(),
    };
    let (size, pointer) = match value.payload {
        Payload::Bytes(bytes) => (bytes.len(), bytes.as_ptr().cast()),
        Payload::Buffer { .. } | Payload::Null => {
            (size_of_val(&buffer), (&raw const buffer).cast())
        }
        Payload::Local { bytes } => (bytes, null()),
    };
    // SAFETY: `pointer` is null or points to `size` bytes, which the driver copies. It is a
    // handle where one is expected: that was checked, or else promised by the launch's caller.
    unsafe { call!(handle.runtime(), clSetKernelArg(handle.raw(), parameter.index, size, pointer)) }
        .map_err(|failure| {
            failure.during(format_args!(
                "passing {value:?} as {}",
                kernel.describe_argument(parameter)
            ))
        })
}

/// Too much local memory aborts PoCL.
#[inline]
fn check_local_memory(kernel: &Kernel, limits: &Enforced, passed: u64) -> Result<()> {
    let &Enforced { declared_local_memory: declared, local_memory: limit, .. } = limits;
    let total = declared.saturating_add(passed);
    if total <= limit {
        return Ok(());
    }
    let message = format!(
        "launching `{}`: it needs {total} bytes of local memory ({declared} declared in the kernel, \
         {passed} in `Local` arguments), but the device has {limit}",
        kernel.name()
    );
    Err(Error::usage(Code::CL_OUT_OF_RESOURCES, CALL, message)
        .with_help("use smaller tiles, or keep the data in a global buffer"))
}

#[cold]
fn wrong_count(kernel: &Kernel, given: usize) -> Error {
    let signature = kernel.signature();
    let taken = counted(signature.parameters().len(), "argument");
    let message = format!("kernel `{}` takes {taken}, but was given {given}", kernel.name());
    let error = Error::usage(Code::CL_INVALID_KERNEL_ARGS, CALL, message);
    match signature.parameters().iter().all(|parameter| parameter.kind().is_some()) {
        true => error.with_help(format!("its signature is `{signature}`")),
        false => error,
    }
}
