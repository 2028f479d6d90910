//! The rules for creating buffers, sub-buffers and images.

use clkit_host::message;
use clkit_host::message::quoted;
use clkit_layer::format::cl::*;
use clkit_layer::format::{Function, Kind, Parameter as P, Returns};
use clkit_layer::read::Call;

use super::transfers::range;
use super::{Cause, Evidence, Proof, handles_of};
use crate::objects::Objects;
use crate::sanitize::names::constant;

macro_rules! named {
    ($($flag:ident)*) => { &[$((stringify!($flag), $flag)),*] };
}

/// The flags of each group exclude each other.
const EXCLUSIVE: [&[(&str, u64)]; 4] = [
    named!(CL_MEM_READ_WRITE CL_MEM_READ_ONLY CL_MEM_WRITE_ONLY),
    named!(CL_MEM_USE_HOST_PTR CL_MEM_COPY_HOST_PTR),
    named!(CL_MEM_USE_HOST_PTR CL_MEM_ALLOC_HOST_PTR),
    named!(CL_MEM_HOST_WRITE_ONLY CL_MEM_HOST_READ_ONLY CL_MEM_HOST_NO_ACCESS),
];

pub(super) fn check(Evidence { call, objects, .. }: Evidence<'_>) -> Option<Cause> {
    use Function::*;
    if call.function.returns() != Returns::Object(Kind::Memory) {
        return None;
    }
    flags(call).or_else(|| match call.function {
        clCreateBuffer | clCreateBufferWithProperties => {
            size(call, objects).or_else(|| host_pointer(call))
        }
        clCreateSubBuffer => sub_buffer(call, objects),
        _ => host_pointer(call),
    })
}

pub(super) fn explain(Evidence { call, objects, .. }: Evidence<'_>) -> Option<Cause> {
    image_format(call).or_else(|| first_use(call, objects))
}

/// NVIDIA's driver creates a buffer of any size, and fails when the buffer is used.
fn first_use(call: &Call, objects: &Objects) -> Option<Cause> {
    if call.status? != CL_MEM_OBJECT_ALLOCATION_FAILURE {
        return None;
    }
    let kernel = objects.kernel(call.get(P::kernel)).filter(|_| call.function.is_launch());
    let arguments = kernel.into_iter().flat_map(|kernel| kernel.arguments.iter().flatten());
    let given = handles_of(call).filter_map(|(_, handle)| objects.memory(handle));
    let used = given.chain(arguments.filter_map(|argument| argument.memory.as_ref()));
    used.filter(|memory| memory.image.is_none()).find_map(|buffer| {
        let cause = too_large(buffer.size, buffer.context, objects)?;
        Some(cause.and_created(&message!("buffer"), &buffer.created))
    })
}

fn image_format(call: &Call) -> Option<Cause> {
    let &[order, channel] = call.list(P::format) else { return None };
    let (order, channel) = (constant("_channel_order", order), constant("_channel_type", channel));
    let message = match call.status? {
        CL_IMAGE_FORMAT_NOT_SUPPORTED => message!(
            "no device of the context has such an image of `{order}` and `{channel}`",
            order,
            channel
        ),
        CL_INVALID_IMAGE_FORMAT_DESCRIPTOR => {
            message!("`{order}` and `{channel}` are not an image format", order, channel)
        }
        _ => return None,
    };
    let help = message!(
        "choose a format that `clGetSupportedImageFormats` lists. Most devices have `CL_RGBA`, and few have `CL_RGB`"
    );
    Some(Cause::new(Proof::NeedsHarm, "image-format", message, help))
}

fn set_in(flags: u64, group: &[(&'static str, u64)]) -> impl Iterator<Item = &'static str> {
    group.iter().filter(move |(_, flag)| flags & flag != 0).map(|&(name, _)| name)
}

fn flags(call: &Call) -> Option<Cause> {
    let flags = call.get(P::flags);
    let group = EXCLUSIVE.into_iter().find(|group| set_in(flags, group).count() > 1)?;
    let message =
        message!("these flags exclude each other: {names}", names = quoted(set_in(flags, group)));
    Some(Cause::new(
        Proof::NeedsFailure,
        "memory-flags",
        message,
        message!("give only one of them"),
    ))
}

fn host_pointer(call: &Call) -> Option<Cause> {
    let (message, help) = match (set_in(call.get(P::flags), EXCLUSIVE[1]).next(), call.get(P::host))
    {
        (Some(flag), 0) => (
            message!("the flags have `{flag}`, but the host pointer is NULL", flag),
            message!("pass the host's data, or remove the flag"),
        ),
        (None, 1..) => (
            message!("a host pointer is given, but the flags do not say to copy it or to use it"),
            message!("add `CL_MEM_COPY_HOST_PTR` to the flags, or pass NULL"),
        ),
        _ => return None,
    };
    Some(Cause::new(Proof::NeedsFailure, "host-pointer", message, help))
}

fn size(call: &Call, objects: &Objects) -> Option<Cause> {
    let size = call.get(P::size);
    if size == 0 {
        let help = message!(
            "OpenCL has no empty buffers. Check the size, or skip the work when there is no data"
        );
        return Some(Cause::new(
            Proof::NeedsFailure,
            "buffer-size",
            message!("the buffer's size is 0"),
            help,
        ));
    }
    too_large(size, call.subject(), objects)
}

fn too_large(size: u64, context: u64, objects: &Objects) -> Option<Cause> {
    // OpenCL refuses a size only if it is too large for every device of the context.
    let devices = objects.devices_of_context(context)?.iter();
    let limits =
        devices.filter_map(|it| Some((it.facts.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?, &it.name)));
    let (limit, device) = limits.max().filter(|&(limit, _)| size > limit)?;
    let message = message!(
        "the buffer takes {size} bytes, but `{device}` allows {limit} in one allocation",
        size,
        device,
        limit
    );
    let (proof, help) = match size.cast_signed() {
        signed @ ..0 => (
            Proof::NeedsFailure,
            message!(
                "as a signed number, the size is {signed}. Compute it in `size_t`, and not in `int`",
                signed
            ),
        ),
        _ => (Proof::NeedsHarm, message!("split the data over several buffers")),
    };
    Some(Cause::new(proof, "buffer-size", message, help))
}

fn sub_buffer(call: &Call, objects: &Objects) -> Option<Cause> {
    let parent = objects.memory(call.subject())?;
    let &[origin, size] = call.list(P::region) else { return None };
    if parent.parent.is_some() {
        let message = message!("a sub-buffer cannot be made from another sub-buffer");
        let help = message!("make it from the whole buffer, and add the two origins");
        let cause = Cause::new(Proof::NeedsFailure, "sub-buffer", message, help);
        return Some(cause.and_created(&message!("first sub-buffer"), &parent.created));
    }
    range(parent, origin, size).or_else(|| {
        // One device that can address it is enough. The alignment counts bits.
        let devices = objects.devices_of_context(parent.context)?.iter();
        let alignments =
            devices.filter_map(|it| Some((it.facts.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? / 8, &it.name)));
        let (alignment, device) = alignments.min().filter(|it| it.0 > 0 && !origin.is_multiple_of(it.0))?;
        let message = message!(
            "the sub-buffer starts at byte {origin}, but on `{device}` a sub-buffer starts at a multiple of {alignment}",
            origin,
            device,
            alignment
        );
        let help = message!("start it at such a multiple, or give the kernel the whole buffer and an offset");
        Some(Cause::new(Proof::Complete, "sub-buffer", message, help))
    })
}
