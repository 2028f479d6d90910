//! Checks a launch's arguments, and gathers the memory that they name.

use smallvec::SmallVec;

use super::{CALL, Indirect};
use crate::argument::{Payload, Value, check};
use crate::buffer::BufferCore;
use crate::error::counted;
use crate::history::Role;
use crate::kernel::Enforced;
use crate::memory::Memory;
use crate::queue::QueueCore;
use crate::{Access, Code, Error, Kernel, Result};

pub(super) type Touched<'a> = SmallVec<[(&'a Memory, Role); 8]>;

#[inline]
pub(super) fn gather<'a>(
    queue: &QueueCore,
    kernel: &Kernel,
    values: &[Value<'a>],
    indirect: &[Indirect<'a>],
    touched: &mut Touched<'a>,
) -> Result<()> {
    let context = &queue.context;
    context.require_own(kernel.context(), CALL, || format!("kernel `{}`", kernel.name()))?;
    let parameters = kernel.signature().parameters();
    if values.len() != parameters.len() {
        return Err(wrong_count(kernel, values.len()));
    }

    let mut local_bytes = 0u64;
    for (parameter, value) in parameters.iter().zip(values) {
        check(parameter, value)
            .map_err(|mismatch| mismatch.into_error(kernel, parameter, value))?;
        let owned = |owner| {
            let describe = || format!("{}, {value:?},", kernel.describe_argument(parameter));
            context.require_own(owner, "clSetKernelArg", describe)
        };
        let (memory, mutable, only_read) = match value.payload {
            Payload::Buffer { buffer: BufferCore { memory, .. }, mutable }
            | Payload::Svm { memory, mutable, .. } => (memory, mutable, parameter.is_const()),
            Payload::Image { image, mutable } => {
                (&image.memory, mutable, parameter.image_access == Some(Access::ReadOnly))
            }
            Payload::Sampler(sampler) => {
                owned(sampler.context())?;
                continue;
            }
            Payload::Local { bytes } => {
                local_bytes = local_bytes.saturating_add(bytes as u64);
                continue;
            }
            Payload::Bytes(_) | Payload::Pointer(_) | Payload::Null => continue,
        };
        owned(memory.context())?;
        let only_read = !mutable && (only_read || memory.access == Access::ReadOnly);
        touched.push((memory, if only_read { Role::Read } else { Role::Write }));
    }
    for &Indirect { memory, .. } in indirect {
        context.require_own(memory.context(), CALL, || memory.to_string())?;
        touched.push((memory, Role::Write));
    }
    check_local_memory(kernel, &kernel.0.limits[queue.position].enforced, local_bytes)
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
