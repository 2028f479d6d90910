//! The rules for a launch. Those for its sizes and its local memory are the library's.

use std::rc::Rc;

use clkit_host::message::{Message, joined};
use clkit_host::{counted, message};
use clkit_layer::format::cl::*;
use clkit_layer::format::{Function, Parameter as P};
use clkit_layer::read::Call;
use clkit_spec::launch::{self, Fault, Geometry, Limits};
use clkit_spec::parameter::{Parameter, ParameterKind};

use super::{Cause, Evidence, Proof};
use crate::objects::{Device, Input, Kernel, Program};

pub(super) fn check(evidence: Evidence<'_>) -> Option<Cause> {
    let kernel = launched(evidence)?;
    let cause = size_as_offset(evidence.call, kernel)
        .or_else(|| dimensions(evidence.call, kernel))
        .or_else(|| int_sizes(evidence.call, kernel))
        .or_else(|| unset(evidence, kernel))
        .or_else(|| local_memory(evidence, kernel))?;
    Some(cause.in_kernel(&kernel.name))
}

/// Drivers differ in the sizes that they accept, so sizes are judged only after a failure.
pub(super) fn explain(evidence: Evidence<'_>) -> Option<Cause> {
    let Evidence { call, objects, .. } = evidence;
    let (kernel, device) = (launched(evidence)?, objects.device_of(call)?);
    let (mut geometry, limits) = (geometry(call), limits(kernel, device)?);
    let name = &kernel.name;
    if geometry.is_empty() {
        let message = message!("launching `{name}`: {geometry} has no work-items", name, geometry);
        let help = message!("skip the launch when there is no work");
        return Some(Cause::new(Proof::NeedsFailure, "work-size", message, help).in_kernel(name));
    }
    let own_limit =
        kernel.on_device(device.handle).and_then(|it| it.number(CL_KERNEL_WORK_GROUP_SIZE));
    let own_limit = own_limit
        .filter(|_| matches!(call.status, Some(CL_INVALID_WORK_GROUP_SIZE | CL_OUT_OF_RESOURCES)));
    // The library fills in a required size, but most drivers do not.
    let lacks_required = limits
        .required_local_size
        .filter(|_| geometry.local.is_none() && call.status == Some(CL_INVALID_WORK_GROUP_SIZE));
    let fault = lacks_required
        .map(|required| Fault::NotRequiredSize { required })
        .or_else(|| geometry.complete_and_check(&limits).err())
        .or_else(|| geometry.oversized_group(own_limit? as usize))?;
    let proof = match fault {
        Fault::GroupTooLarge { .. } | Fault::AxisTooLong { .. } if !may_be_ints(call) => {
            Proof::NeedsHarm
        }
        _ => Proof::NeedsFailure,
    };
    let mut cause = Cause::of_mistake(proof, "work-size", fault.describe(name, &geometry, &limits));
    if may_be_ints(call) {
        cause.finding.help =
            message!("check that the sizes are arrays of `size_t`, and not of `int`");
    }
    Some(cause.in_kernel(name))
}

/// Whether the sizes break a rule, or the driver may accept them for a twin but not for its kernel.
pub(super) fn has_wrong_sizes(evidence: Evidence<'_>) -> bool {
    let is_wrong = |(kernel, device): (&Kernel, &Rc<Device>)| {
        let mut geometry = geometry(evidence.call);
        let own_limit = kernel.on_device(device.handle)?.number(CL_KERNEL_WORK_GROUP_SIZE)?;
        let fault = geometry.complete_and_check(&limits(kernel, device)?).err();
        // NVIDIA gives every kernel a limit of 256, and accepts more.
        let is_nvidia = device.facts.text(CL_DEVICE_VERSION).is_some_and(|it| it.contains("CUDA"));
        // Up to this size, a twin has its kernel's limit or a lower one.
        let limit = own_limit.max(clkit_sanitizer::SMALL_GROUP);
        fault.or_else(|| geometry.oversized_group(limit as usize).filter(|_| !is_nvidia))
    };
    launched(evidence).zip(evidence.objects.device_of(evidence.call)).and_then(is_wrong).is_some()
}

/// The parameters of a kernel that have no argument.
pub(in crate::sanitize) fn unset_arguments(kernel: &Kernel) -> impl Iterator<Item = &Parameter> {
    let pairs = kernel.parameters.iter().zip(&kernel.arguments);
    pairs.filter(|(_, argument)| argument.is_none()).map(|(parameter, _)| parameter)
}

fn launched(Evidence { call, objects, .. }: Evidence<'_>) -> Option<&Kernel> {
    call.function.is_launch().then(|| objects.kernel(call.get(P::kernel)))?
}

/// From OpenCL 2.1 on, a launch with no global size succeeds, and does nothing.
fn size_as_offset(call: &Call, kernel: &Kernel) -> Option<Cause> {
    let offset = call.list(P::offset).first().filter(|&&offset| offset > 0)?;
    call.list(P::global).is_empty().then(|| {
        let message = message!(
            "launching `{name}`: the offset is {offset}, and there is no global size, so nothing runs",
            name = kernel.name,
            offset
        );
        let help = message!("the offset comes first. Pass NULL for it, and then the global size");
        Cause::new(Proof::Complete, "work-size", message, help)
    })
}

fn dimensions(call: &Call, kernel: &Kernel) -> Option<Cause> {
    let (name, count) = (&kernel.name, call.get(P::dimensions));
    let (id, message, help) = match count {
        _ if call.function == Function::clEnqueueTask => return None,
        0 | 4.. => (
            "work-dimension",
            message!(
                "launching `{name}`: `work_dim` is {count}, but it must be 1, 2 or 3",
                name,
                count
            ),
            message!(
                "`work_dim` is the length of the array of global sizes, and not a size itself"
            ),
        ),
        _ if call.list(P::global).is_empty() => (
            "work-size",
            message!("launching `{name}`: the pointer to the global size is not an address", name),
            message!(
                "pass the address of a `size_t` for each dimension, after NULL for the offset"
            ),
        ),
        _ => return None,
    };
    Some(Cause::new(Proof::NeedsFailure, id, message, help))
}

/// A driver may take such a launch for an empty one, and do nothing.
fn int_sizes(call: &Call, kernel: &Kernel) -> Option<Cause> {
    const USUAL: std::ops::Range<u64> = 1..1 << 20;
    let &[read, _, ..] = call.list(P::global) else { return None };
    let (first, second) = (read & u64::from(u32::MAX), read >> 32);
    (USUAL.contains(&first) && USUAL.contains(&second)).then(|| {
        let message = message!(
            "launching `{name}`: the first global size is {read}, which is the two `int`s {first} and {second} read as one `size_t`",
            name = kernel.name,
            read,
            first,
            second
        );
        let help = message!("declare the global and the local sizes as arrays of `size_t`");
        Cause::new(Proof::Complete, "work-size", message, help)
    })
}

fn unset(evidence: Evidence<'_>, kernel: &Kernel) -> Option<Cause> {
    let name = |parameter: &Parameter| match &parameter.name {
        Some(name) => Message::verbatim(format_args!("{} `{name}`", parameter.index)),
        None => Message::verbatim(parameter.index),
    };
    let unset = Vec::from_iter(unset_arguments(kernel).map(name));
    if unset.is_empty() || evidence.history.has_unseen_arguments {
        return None;
    }
    let message = counted!(
        unset.len(),
        "kernel `{kernel}` is launched with {count} argument not set: {names}",
        "kernel `{kernel}` is launched with {count} arguments not set: {names}",
        kernel = kernel.name,
        names = joined(&unset)
    );
    let help =
        message!("call `clSetKernelArg` for each parameter, and check that no index is repeated");
    Some(Cause::new(Proof::Complete, "argument-unset", message, help))
}

/// PoCL accepts a launch that needs too much, and then aborts on another thread.
fn local_memory(evidence: Evidence<'_>, kernel: &Kernel) -> Option<Cause> {
    let limits = limits(kernel, evidence.objects.device_of(evidence.call)?)?;
    let local = kernel.parameters.iter().zip(&kernel.arguments).filter_map(|(parameter, it)| {
        it.as_ref().filter(|_| parameter.kind == Some(ParameterKind::Local))
    });
    let passed = local.clone().fold(0, |sum, argument| argument.size.saturating_add(sum));
    let mistake = launch::check_local_memory(&kernel.name, &limits, passed).err()?;
    let cause = Cause::of_mistake(Proof::Complete, "local-memory", mistake);
    Some(local.fold(cause, |cause, it| {
        cause.and(message!("{size} bytes were asked for", size = it.size), &it.set)
    }))
}

/// Two small `int`s that are read as one `size_t` give a huge number.
fn may_be_ints(call: &Call) -> bool {
    let (global, local) = call.work_sizes();
    let is_huge = |sizes: &[u64]| sizes.first().is_some_and(|&size| size > u32::MAX.into());
    is_huge(global) || local.is_some_and(is_huge)
}

fn geometry(call: &Call) -> Geometry {
    let (global, local) = call.work_sizes();
    Geometry {
        dimensions: global.len().max(1),
        global: padded(global, 1),
        local: local.filter(|sizes| !sizes.is_empty()).map(|sizes| padded(sizes, 1)),
        offset: Some(padded(call.list(P::offset), 0)).filter(|offset| *offset != [0; 3]),
    }
}

fn padded(sizes: &[u64], padding: usize) -> [usize; 3] {
    std::array::from_fn(|axis| sizes.get(axis).map_or(padding, |&size| size as usize))
}

fn limits(kernel: &Kernel, device: &Device) -> Option<Limits> {
    let (own, facts) = (kernel.on_device(device.handle)?, &device.facts);
    let required = own.list(CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    let declared = own.number(CL_KERNEL_LOCAL_MEM_SIZE).unwrap_or(0);
    let version = facts.text(CL_DEVICE_VERSION).unwrap_or_default();
    // The feature is required in OpenCL 2.x, and optional from 3.0 on.
    let uneven = facts.number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT);
    let device_allows = uneven.map_or(version.starts_with("OpenCL 2."), |has_it| has_it != 0);
    Some(Limits {
        group_size: facts.number(CL_DEVICE_MAX_WORK_GROUP_SIZE)? as usize,
        group_shape: padded(&facts.list(CL_DEVICE_MAX_WORK_ITEM_SIZES), usize::MAX),
        required_local_size: Some(padded(&required, 0)).filter(|sizes| !sizes.contains(&0)),
        local_memory: facts.number(CL_DEVICE_LOCAL_MEM_SIZE)?,
        declared_local_memory: launch::declared_local_memory(&device.platform, declared),
        last_index: match facts.number(CL_DEVICE_ADDRESS_BITS) {
            Some(32) => u32::MAX as usize,
            _ => usize::MAX,
        },
        allows_uneven_groups: kernel
            .program
            .as_ref()
            .map_or(device_allows, |program| allows_uneven_groups(program, device_allows)),
        allows_offset: !version.starts_with("OpenCL 1.0"),
    })
}

fn allows_uneven_groups(program: &Program, device_allows: bool) -> bool {
    match (&*program.input, &program.build) {
        (Input::Source(_), Some(build)) => {
            let options = String::from_utf8_lossy(&build.options);
            launch::allows_uneven_groups(options.split_whitespace(), || device_allows)
        }
        (Input::Linked(parts), _) => parts.iter().any(|it| allows_uneven_groups(it, device_allows)),
        _ => device_allows,
    }
}
