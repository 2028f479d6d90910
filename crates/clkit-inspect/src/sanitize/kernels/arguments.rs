//! Turns the recorded arguments of a launch into the sanitizer's.

use std::rc::Rc;

use clkit_host::message;
use clkit_host::message::Message;
use clkit_layer::format::cl::*;
use clkit_layer::format::{Function, Kind};
use clkit_sanitizer::{Argument, Buffer, DeviceError, Handle, Image};
use clkit_spec::parameter::{Parameter, ParameterKind};

use super::remote::Remote;
use crate::objects::{self, Kernel, Memory, Objects};

const ACCESS_FLAGS: u64 = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;

/// The error says why the launch must run as it is.
pub(super) fn of(
    kernel: &Kernel,
    objects: &Objects,
    remote: &mut Remote,
) -> Result<Vec<Argument>, Message> {
    let convert = |(parameter, given): (&Parameter, &Option<objects::Argument>)| {
        let given = given.as_ref().ok_or_else(|| message!("is not set"));
        given.and_then(|given| argument(parameter, given, objects, remote)).map_err(|problem| {
            message!("its argument {index} {problem}", index = parameter.index, problem)
        })
    };
    kernel.parameters.iter().zip(&kernel.arguments).map(convert).collect()
}

fn argument(
    parameter: &Parameter,
    given: &objects::Argument,
    objects: &Objects,
    remote: &mut Remote,
) -> Result<Argument, Message> {
    use ParameterKind as Is;
    if given.set.function == Function::clSetKernelArgSVMPointer {
        return Err(message!("is shared virtual memory (SVM)"));
    }
    let handle = objects::Argument::handle_in(&given.value).unwrap_or(0);
    let object = objects.get(handle).filter(|it| matches!(it.kind, Kind::Memory | Kind::Sampler));
    let is_replaced = |memory| !objects.memory(handle).is_some_and(|now| Rc::ptr_eq(now, memory));
    let is_gone = object.is_some_and(|it| it.references <= 0)
        || given.memory.as_ref().is_some_and(is_replaced);
    // Some drivers describe no parameter of a program that was loaded from a binary.
    let kind = parameter.kind.unwrap_or_else(|| match object.map(|it| it.created.function) {
        _ if given.value.is_empty() => Is::Local,
        Some(Function::clCreatePipe) => Is::Pipe,
        Some(_) if given.memory.is_none() => Is::Sampler,
        Some(_) => Is::Global,
        None => Is::Value,
    });
    let asked = match (kind, &given.memory) {
        (Is::Value, _) => Ok(Argument::Bytes(given.value.clone())),
        (Is::Local, _) => Ok(Argument::Local(given.size)),
        (Is::Pipe, _) => return Err(message!("is a pipe")),
        (Is::Queue, _) => return Err(message!("is a device queue")),
        _ if is_gone => return Err(message!("was released")),
        (Is::Sampler, _) => sampler(Handle(handle), remote),
        (_, Some(memory)) => Ok(known_memory(memory)),
        (Is::Image, None) => foreign_image(Handle(handle), remote),
        (_, None) if handle == 0 => Ok(Argument::Null),
        (_, None) => foreign_buffer(Handle(handle), remote),
    };
    asked.map_err(|DeviceError(error)| message!("cannot be described: {error}", error))
}

fn known_memory(memory: &Memory) -> Argument {
    let (handle, (root, origin)) = (Handle(memory.handle), memory.root());
    if let Some(image) = &memory.image {
        let root = root.image.is_none().then_some(Handle(root.handle));
        return Argument::Image(Image { handle, pixels: image.extent.iter().product(), root });
    }
    let flags = if memory.flags & ACCESS_FLAGS == 0 { root.flags } else { memory.flags };
    let (root, whole) = (Handle(root.handle), whole_buffer(handle, memory.size, flags));
    Argument::Buffer(Buffer { root, origin, ..whole })
}

fn whole_buffer(handle: Handle, size: u64, flags: u64) -> Buffer {
    let (is_readable, is_writable) =
        (flags & CL_MEM_WRITE_ONLY == 0, flags & CL_MEM_READ_ONLY == 0);
    Buffer { handle, root: handle, origin: 0, size, is_readable, is_writable }
}

/// A buffer that an extension has made, as for OpenGL.
fn foreign_buffer(handle: Handle, remote: &mut Remote) -> Result<Argument, DeviceError> {
    let about = |name: u64| remote_call!(clGetMemObjectInfo(memory = handle, name = name));
    let size = remote.query::<usize>(about(CL_MEM_SIZE))?;
    Ok(Argument::Buffer(whole_buffer(handle, size, remote.query::<u64>(about(CL_MEM_FLAGS))?)))
}

fn foreign_image(handle: Handle, remote: &mut Remote) -> Result<Argument, DeviceError> {
    let sides =
        [CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE].map(|name| {
            let side =
                remote.query::<usize>(remote_call!(clGetImageInfo(image = handle, name = name)));
            side.map(|side| side.max(1))
        });
    let pixels = sides.into_iter().product::<Result<_, _>>()?;
    Ok(Argument::Image(Image { handle, pixels, root: None }))
}

fn sampler(handle: Handle, remote: &mut Remote) -> Result<Argument, DeviceError> {
    let mut ask = |name: u64| {
        remote.query::<u32>(remote_call!(clGetSamplerInfo(sampler = handle, name = name)))
    };
    let is_safe = ask(CL_SAMPLER_ADDRESSING_MODE)? != CL_ADDRESS_NONE;
    Ok(Argument::Sampler {
        handle,
        is_safe,
        is_normalized: ask(CL_SAMPLER_NORMALIZED_COORDS)? != 0,
    })
}
