//! Makes OpenCL calls in the program's process, through its layer.

use std::io;
use std::time::{Duration, Instant};

use clkit_host::message;
use clkit_layer::format::channel::{self, Operand, Reply, Request};
use clkit_layer::format::cl::*;
use clkit_layer::format::{Function, Parameter};
use clkit_sanitizer::{DeviceError, Handle};

use super::listener::Connection;
use crate::constant_names;

/// The pause between two looks at an event is a part of the time so far, up to this.
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// A [`RemoteCall`], such as `remote_call!(clFlush(queue = handle))`. Other arguments are 0.
macro_rules! remote_call {
    ($function:ident($($parameter:ident = $value:expr),*)) => {
        $crate::sanitize::kernels::remote::RemoteCall::new(clkit_layer::format::Function::$function)
            $(.with(clkit_layer::format::Parameter::$parameter, $value))*
    };
}

pub(super) struct RemoteCall {
    function: Function,
    operands: Vec<Operand>,
}

/// A value that can be an argument of a [`RemoteCall`].
pub(super) trait ToOperand {
    fn to_operand(self) -> Operand;
}

/// Room for this many bytes of output.
pub(super) struct Room(pub(super) u64);

/// The layer of one process, while one of its calls waits.
pub(super) struct Remote {
    connection: Connection,
    /// See [`Reply::may_be_held`].
    may_be_held: bool,
}

/// How long a command may fail to start while the program may be holding it up.
pub(super) struct Patience(Duration);

impl RemoteCall {
    pub(super) fn new(function: Function) -> Self {
        Self { function, operands: vec![0.to_operand(); function.parameters().len()] }
    }

    pub(super) fn with(mut self, parameter: Parameter, value: impl ToOperand) -> Self {
        let position = self.function.position(parameter).expect("the function has this parameter");
        self.operands[position] = value.to_operand();
        self
    }
}

impl Remote {
    pub(super) fn new(connection: Connection) -> Self {
        Self { connection, may_be_held: true }
    }

    pub(super) fn call(&mut self, call: RemoteCall) -> Result<Reply, DeviceError> {
        let function = self.send(call)?;
        self.receive(function)
    }

    /// Makes all calls, even after a failure, with one wait for their replies. Those must be small.
    pub(super) fn call_all(
        &mut self,
        calls: impl IntoIterator<Item = RemoteCall>,
    ) -> Result<(), DeviceError> {
        /// So many replies fit into the connection.
        const BATCH: usize = 64;
        let (mut calls, mut result) = (calls.into_iter().peekable(), Ok(()));
        while calls.peek().is_some() {
            let batch = calls.by_ref().take(BATCH).map(|call| self.send(call));
            for function in batch.collect::<Result<Vec<_>, _>>()? {
                result = result.and(self.receive(function).map(drop));
            }
        }
        result
    }

    /// Makes a call that returns an object.
    pub(super) fn create(&mut self, call: RemoteCall) -> Result<Handle, DeviceError> {
        Ok(Handle(self.call(call)?.object))
    }

    /// Makes a call whose output is one integer or handle.
    pub(super) fn number(&mut self, call: RemoteCall) -> Result<u64, DeviceError> {
        Ok(crate::objects::number_in(&self.call(call)?.output).unwrap_or(0))
    }

    /// Asks a `clGet*Info` function for an integer or a handle of the type `T`.
    pub(super) fn query<T>(&mut self, question: RemoteCall) -> Result<u64, DeviceError> {
        let size = size_of::<T>() as u64;
        self.number(question.with(Parameter::size, size).with(Parameter::value, Room(size)))
    }

    /// Makes a `clEnqueueNDRangeKernel` in place of the program's. The layer owns its event.
    pub(super) fn launch_twin(&mut self, call: RemoteCall) -> Result<Handle, DeviceError> {
        let request = Request::Twin { operands: call.operands };
        channel::send(&mut self.connection, &request).map_err(lost)?;
        Ok(Handle(self.receive(call.function)?.object))
    }

    /// Waits for a command that was the last to be enqueued. Returns false if the program seems to
    /// hold it up: `patience` has run out, and its status is still `unstarted` or an earlier one.
    pub(super) fn wait(
        &mut self,
        (queue, event): (Handle, Handle),
        unstarted: i32,
        patience: &mut Patience,
    ) -> Result<bool, DeviceError> {
        let started = Instant::now();
        if self.may_be_held {
            self.call(remote_call!(clFlush(queue = queue)))?;
        }
        while self.may_be_held {
            let name = CL_EVENT_COMMAND_EXECUTION_STATUS;
            let question = remote_call!(clGetEventInfo(event = event, name = name));
            let status = self.query::<i32>(question)? as i32;
            if status <= CL_COMPLETE {
                break;
            } else if status >= unstarted && patience.runs_out(started.elapsed()) {
                return Ok(false);
            }
            std::thread::sleep((started.elapsed() / 8).min(LONGEST_PAUSE));
        }
        self.call(remote_call!(clWaitForEvents(count = 1, events = &[event.0][..])))?;
        Ok(true)
    }

    /// Lets the program's call go on.
    pub(super) fn finish(mut self, verdict: Vec<u8>) {
        // A process that has ended needs no answer.
        let _ = channel::send(&mut self.connection, &Request::Done { verdict });
    }

    fn send(
        &mut self,
        RemoteCall { function, operands }: RemoteCall,
    ) -> Result<Function, DeviceError> {
        let request = Request::Call { function: function as u64, operands };
        channel::send(&mut self.connection, &request).map_err(lost)?;
        Ok(function)
    }

    fn receive(&mut self, function: Function) -> Result<Reply, DeviceError> {
        let reply: Reply = channel::receive(&mut self.connection).map_err(lost)?;
        self.may_be_held = reply.may_be_held;
        match reply.status as i32 {
            CL_SUCCESS => Ok(reply),
            status => Err(DeviceError(message!(
                "`{function}` returned {status}",
                function = function.name(),
                status = constant_names::of_status(status)
            ))),
        }
    }
}

fn lost(error: io::Error) -> DeviceError {
    DeviceError(message!("the connection to the program was lost: {error}", error))
}

impl Default for Patience {
    fn default() -> Self {
        Self(Duration::from_secs(4))
    }
}

impl Patience {
    /// Each time halves the next wait, so a program that holds up every launch is not slow for long.
    fn runs_out(&mut self, waited: Duration) -> bool {
        let has_run_out = waited > self.0;
        if has_run_out {
            self.0 = (self.0 / 2).max(LONGEST_PAUSE);
        }
        has_run_out
    }
}

impl ToOperand for Operand {
    fn to_operand(self) -> Operand {
        self
    }
}

impl ToOperand for u64 {
    fn to_operand(self) -> Operand {
        Operand::Word { word: self }
    }
}

impl ToOperand for Handle {
    fn to_operand(self) -> Operand {
        self.0.to_operand()
    }
}

impl ToOperand for Room {
    fn to_operand(self) -> Operand {
        Operand::Output { size: self.0 }
    }
}

impl ToOperand for &[u8] {
    fn to_operand(self) -> Operand {
        Operand::Input { bytes: self.to_vec() }
    }
}

/// A C string.
impl ToOperand for &str {
    fn to_operand(self) -> Operand {
        Operand::Input { bytes: [self.as_bytes(), b"\0"].concat() }
    }
}

/// A list of sizes or handles. An empty list is a null pointer.
impl ToOperand for &[u64] {
    fn to_operand(self) -> Operand {
        let bytes = self.iter().flat_map(|&item| (item as usize).to_ne_bytes()).collect();
        if self.is_empty() { 0.to_operand() } else { Operand::Input { bytes } }
    }
}
