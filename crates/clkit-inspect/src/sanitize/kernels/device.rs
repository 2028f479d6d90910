//! The sanitizer's device, in the program's process.
//!
//! Only the twin goes to the program's queue. All other work has a queue of its own, where no
//! command of another thread can come before it and hold it up.

use clkit_host::message;
use clkit_layer::format::Parameter as P;
use clkit_layer::format::channel::Operand;
use clkit_layer::format::cl::*;
use clkit_sanitizer::{Device, DeviceError, Handle, Limits, Range, Value};

use super::remote::{Patience, Remote, RemoteCall, Room};

/// Where the sanitizer's own work is done.
#[derive(Clone, Copy)]
pub(super) struct Workplace {
    pub(super) context: Handle,
    pub(super) device: Handle,
    pub(super) queue: Handle,
    pub(super) limits: Limits,
}

pub(super) struct RemoteDevice<'a> {
    remote: &'a mut Remote,
    patience: &'a mut Patience,
    own: Workplace,
    /// The queue that gets the twin.
    queue: Handle,
    /// Why the twin has not ended well. All later work fails for this reason.
    pub(super) failure: Option<DeviceError>,
}

impl<'a> RemoteDevice<'a> {
    pub(super) fn new(
        remote: &'a mut Remote,
        patience: &'a mut Patience,
        own: Workplace,
        queue: Handle,
    ) -> Self {
        Self { remote, patience, own, queue, failure: None }
    }

    fn check_twin(&self) -> Result<(), DeviceError> {
        self.failure.as_ref().map_or(Ok(()), |failure| Err(DeviceError(failure.0.clone())))
    }

    /// Enqueues a command in the sanitizer's queue, and waits for it.
    fn complete(&mut self, command: RemoteCall) -> Result<(), DeviceError> {
        self.complete_all([command])
    }

    fn complete_all(
        &mut self,
        commands: impl IntoIterator<Item = RemoteCall>,
    ) -> Result<(), DeviceError> {
        self.check_twin()?;
        let queue = self.own.queue;
        let commands = commands.into_iter().map(|command| command.with(P::queue, queue));
        self.remote.call_all(commands.chain([remote_call!(clFinish(queue = queue))]))
    }

    fn for_device(&self, build: RemoteCall) -> RemoteCall {
        build.with(P::device_count, 1).with(P::devices, &[self.own.device.0][..])
    }

    /// Builds or links a program, and returns it. `programs` gets all that must be released.
    fn build_program(
        &mut self,
        units: &[String],
        options: &str,
        programs: &mut Vec<u64>,
    ) -> Result<Handle, DeviceError> {
        let context = self.own.context;
        for unit in units {
            let texts = Operand::Indirect { bytes: [unit.as_bytes(), b"\0"].concat() };
            let create = remote_call!(clCreateProgramWithSource(
                context = context,
                count = 1,
                texts = texts
            ));
            let program = self.remote.create(create)?;
            programs.push(program.0);
            let step = match units {
                [_] => remote_call!(clBuildProgram(program = program, options = options)),
                _ => remote_call!(clCompileProgram(program = program, options = options)),
            };
            let step = self.for_device(step);
            self.remote.call(step).map_err(|error| self.with_log(error, program))?;
        }
        if let [program] = programs[..] {
            return Ok(Handle(program));
        }
        let (count, inputs) = (programs.len() as u64, programs.as_slice());
        let link =
            remote_call!(clLinkProgram(context = context, input_count = count, inputs = inputs));
        let link = self.for_device(link);
        self.remote.create(link).inspect(|program| programs.push(program.0))
    }

    fn with_log(&mut self, DeviceError(error): DeviceError, program: Handle) -> DeviceError {
        let (device, name) = (self.own.device, CL_PROGRAM_BUILD_LOG);
        let question =
            || remote_call!(clGetProgramBuildInfo(program = program, device = device, name = name));
        let size =
            self.remote.number(question().with(P::size_out, Room(size_of::<usize>() as u64)));
        let read =
            |size| self.remote.call(question().with(P::size, size).with(P::value, Room(size)));
        let log = size.and_then(read).map(|reply| reply.output).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        DeviceError(message!("{error}\n{log}", error, log = log.trim_end_matches('\0').trim_end()))
    }

    fn set_arguments(&mut self, kernel: Handle, arguments: &[Value]) -> Result<(), DeviceError> {
        self.remote.call_all((0..).zip(arguments).map(|(index, value): (u64, _)| {
            let set = remote_call!(clSetKernelArg(kernel = kernel, index = index));
            match value {
                Value::Bytes(bytes) => {
                    set.with(P::size, bytes.len() as u64).with(P::value, bytes.as_slice())
                }
                Value::Object(handle) => {
                    set.with(P::size, size_of::<usize>() as u64).with(P::value, &[handle.0][..])
                }
                Value::Local(size) => set.with(P::size, *size),
            }
        }))
    }
}

fn launch_call(kernel: Handle, Range { offset, global, local }: &Range) -> RemoteCall {
    remote_call!(clEnqueueNDRangeKernel(
        kernel = kernel,
        dimensions = global.len() as u64,
        offset = offset.as_slice(),
        global = global.as_slice(),
        local = local.as_slice()
    ))
}

/// Fills the aligned middle of a range with a wide pattern, and writes its two ends.
///
/// A wide pattern is much faster. Also, NVIDIA's driver fills the wrong places if the range ends
/// 2^31 or more patterns from the start of the buffer.
fn fill_calls(buffer: Handle, offset: u64, size: u64, byte: u8) -> Vec<RemoteCall> {
    let (end, bytes) = (offset + size, [byte; 128]);
    let width: u64 = if end < 16 << 31 { 16 } else { 128 };
    let first = offset.next_multiple_of(width).min(end);
    let last = (end - end % width).max(first);
    let write = |size: u64| {
        let host = &bytes[..size as usize];
        remote_call!(clEnqueueWriteBuffer(blocking = CL_TRUE, host = host))
    };
    let fill = remote_call!(clEnqueueFillBuffer(pattern = &bytes[..], pattern_size = width));
    [(write(first - offset), offset, first), (fill, first, last), (write(end - last), last, end)]
        .into_iter()
        .filter(|(_, start, end)| start < end)
        .map(|(call, start, end)| {
            call.with(P::buffer, buffer).with(P::offset, start).with(P::size, end - start)
        })
        .collect()
}

impl Device for RemoteDevice<'_> {
    fn limits(&self) -> Limits {
        self.own.limits
    }

    fn build(
        &mut self,
        units: &[String],
        options: &str,
        name: &str,
    ) -> Result<Handle, DeviceError> {
        let mut programs = Vec::new();
        let kernel = self.build_program(units, options, &mut programs).and_then(|program| {
            self.remote.create(remote_call!(clCreateKernel(program = program, name = name)))
        });
        // The kernel keeps its program alive.
        let release = |program: u64| remote_call!(clReleaseProgram(program = program));
        self.remote.call_all(programs.into_iter().map(release)).and(kernel)
    }

    fn release_kernel(&mut self, kernel: Handle) {
        let _ = self.remote.call(remote_call!(clReleaseKernel(kernel = kernel)));
    }

    fn allocate(&mut self, size: u64) -> Result<Handle, DeviceError> {
        let (context, flags) = (self.own.context, CL_MEM_READ_WRITE);
        let create = remote_call!(clCreateBuffer(context = context, flags = flags, size = size));
        let buffer = self.remote.create(create)?;
        // Drivers allocate at the first use, so a lack of memory shows here.
        self.fill(buffer, 0, size, 0).map(|()| buffer).inspect_err(|_| self.release(buffer))
    }

    fn release(&mut self, buffer: Handle) {
        let _ = self.remote.call(remote_call!(clReleaseMemObject(memory = buffer)));
    }

    fn fill(
        &mut self,
        buffer: Handle,
        offset: u64,
        size: u64,
        byte: u8,
    ) -> Result<(), DeviceError> {
        self.complete_all(fill_calls(buffer, offset, size, byte))
    }

    fn copy(
        &mut self,
        from: (Handle, u64),
        to: (Handle, u64),
        size: u64,
    ) -> Result<(), DeviceError> {
        self.complete(remote_call!(clEnqueueCopyBuffer(
            from = from.0,
            to = to.0,
            from_offset = from.1,
            to_offset = to.1,
            size = size
        )))
    }

    fn write(&mut self, buffer: Handle, bytes: &[u8]) -> Result<(), DeviceError> {
        self.complete(remote_call!(clEnqueueWriteBuffer(
            buffer = buffer,
            blocking = CL_TRUE,
            size = bytes.len() as u64,
            host = bytes
        )))
    }

    fn read(&mut self, buffer: Handle, size: u64) -> Result<Vec<u8>, DeviceError> {
        self.check_twin()?;
        let read = remote_call!(clEnqueueReadBuffer(
            queue = self.own.queue,
            buffer = buffer,
            blocking = CL_TRUE,
            size = size,
            host = Room(size)
        ));
        Ok(self.remote.call(read)?.output)
    }

    fn run_task(&mut self, kernel: Handle, buffer: Handle) -> Result<(), DeviceError> {
        self.set_arguments(kernel, &[Value::Object(buffer)])?;
        self.complete(launch_call(
            kernel,
            &Range { offset: vec![], global: vec![1], local: vec![1] },
        ))
    }

    fn launch(
        &mut self,
        kernel: Handle,
        arguments: &[Value],
        range: &Range,
    ) -> Result<(), DeviceError> {
        self.set_arguments(kernel, arguments)?;
        let event =
            self.remote.launch_twin(launch_call(kernel, range).with(P::queue, self.queue))?;
        // A driver may compile for long after it has submitted a kernel, so only `CL_QUEUED` is stuck.
        self.failure = match self.remote.wait((self.queue, event), CL_QUEUED, self.patience) {
            Ok(true) => None,
            Ok(false) => Some(DeviceError(message!("it did not start while the launch waited"))),
            Err(error) => Some(error),
        };
        Ok(())
    }
}
