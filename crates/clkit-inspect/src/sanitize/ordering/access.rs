//! What a command does to which bytes, and how sure that is.

use std::rc::Rc;

use clkit_host::message;
use clkit_host::message::{Message, ToMessage};
use clkit_layer::format::cl::*;
use clkit_layer::format::{Function, Parameter as P};
use clkit_layer::read::Call;
use clkit_spec::parameter::{Parameter, ParameterKind};
use clkit_spec::types::Access as ImageAccess;

use super::region::Region;
use crate::objects::{Kernel, Memory, Origin};
use crate::replay::Process;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sanitize) enum Effect {
    Reads,
    /// A kernel has a pointer that is not `const`. Many such pointers are only read.
    MayWrite,
    Writes,
}

/// How much of its region an access uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    All,
    /// A kernel has a work-item for each element.
    ProbablyAll,
    Unknown,
}

#[derive(Clone)]
pub(in crate::sanitize) struct Access {
    pub(super) by: Origin,
    /// The kernel, and the index of its argument.
    pub(super) argument: Option<(Rc<str>, u32)>,
    pub(in crate::sanitize) memory: Rc<Memory>,
    /// The index of the call that created the memory's root.
    pub(super) root: u64,
    /// Bytes of that root.
    pub(in crate::sanitize) region: Region,
    pub(super) extent: Extent,
    pub(in crate::sanitize) effect: Effect,
}

/// The accesses of a command that has been enqueued. An unmap does not name its bytes, so it has none.
pub(in crate::sanitize) fn of(call: &Call, process: &Process<'_>) -> Vec<Access> {
    use {Effect::*, Function::*};
    let by = Origin::of(call, process.place_of(call));
    let only = if call.get(P::image) == 0 { &BUFFER } else { &IMAGE };
    let sides: &[_] = match call.function {
        clEnqueueNDRangeKernel | clEnqueueTask => {
            let kernel = process.objects.kernel(call.get(P::kernel));
            return kernel.map_or(Vec::new(), |kernel| of_launch(call, kernel, &by));
        }
        clEnqueueReadBuffer | clEnqueueReadBufferRect | clEnqueueReadImage => &[(only, Reads)],
        clEnqueueWriteBuffer | clEnqueueWriteBufferRect | clEnqueueWriteImage => &[(only, Writes)],
        clEnqueueFillBuffer | clEnqueueFillImage => &[(only, Writes)],
        clEnqueueMapBuffer | clEnqueueMapImage => {
            let writes = call.get(P::flags) & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION) != 0;
            &[(only, if writes { Writes } else { Reads })]
        }
        _ if call.function.position(P::from).is_some() => &[(&FROM, Reads), (&TO, Writes)],
        _ => &[],
    };
    let memory = |side: &Side| process.objects.memory(call.get(side.memory));
    let image = sides.iter().find_map(|(side, _)| memory(side)?.image.as_ref());
    let pixel_size = image.map_or(1, |image| image.pixel_size);
    // The size of a copy from or to an image is in that image's pixels.
    if !sides.iter().all(|(side, _)| memory(side).is_some()) {
        return Vec::new();
    }
    let access = |&(side, effect): &(&Side, Effect)| {
        let memory = memory(side)?;
        let whole = Access::to_whole(memory, effect, &by)?;
        // The records do not have the pitches of an image that is a view of a buffer.
        if memory.image.is_some() && memory.parent.is_some() {
            return Some(whole);
        }
        let region = side.region(call, memory, pixel_size)?;
        Some(Access { region, extent: Extent::All, ..whole })
    };
    sides.iter().filter_map(access).collect()
}

/// The parameters that describe one side of a transfer.
struct Side {
    memory: P,
    offset: P,
    origin: P,
    pitches: [P; 2],
}

const BUFFER: Side = Side {
    memory: P::buffer,
    offset: P::offset,
    origin: P::buffer_origin,
    pitches: [P::buffer_row_pitch, P::buffer_slice_pitch],
};
const IMAGE: Side = Side { memory: P::image, origin: P::origin, ..BUFFER };
const FROM: Side = Side {
    memory: P::from,
    offset: P::from_offset,
    origin: P::from_origin,
    pitches: [P::from_row_pitch, P::from_slice_pitch],
};
const TO: Side = Side {
    memory: P::to,
    offset: P::to_offset,
    origin: P::to_origin,
    pitches: [P::to_row_pitch, P::to_slice_pitch],
};

impl Side {
    fn region(&self, call: &Call, memory: &Memory, pixel_size: u64) -> Option<Region> {
        let base = memory.root().1.checked_add(call.get(self.offset))?;
        let Some(extent) = in_bytes(call.list(P::region), pixel_size) else {
            return Region::range(base, call.get(P::size));
        };
        let pitches = match &memory.image {
            Some(image) => {
                let [row, rows, _] = in_bytes(&image.extent, pixel_size)?;
                [row, row.checked_mul(rows)?]
            }
            None => self.pitches.map(|pitch| call.get(pitch)),
        };
        let origin = in_bytes(call.list(self.origin), pixel_size).unwrap_or_default();
        Region::of_box(base, origin, extent, pitches)
    }
}

/// An origin or an extent, with its first number in bytes and not in pixels.
pub(super) fn in_bytes(list: &[u64], pixel_size: u64) -> Option<[u64; 3]> {
    let &[x, y, z] = list else { return None };
    Some([x.checked_mul(pixel_size)?, y, z])
}

fn of_launch(call: &Call, kernel: &Kernel, by: &Origin) -> Vec<Access> {
    use ParameterKind::*;
    let effect_of = |parameter: &Parameter, memory: &Memory| {
        let flags = memory.flags | memory.root().0.flags;
        match parameter.image_access {
            _ if parameter.is_const || flags & CL_MEM_READ_ONLY != 0 => Effect::Reads,
            Some(ImageAccess::ReadOnly) => Effect::Reads,
            Some(ImageAccess::WriteOnly) => Effect::Writes,
            _ if flags & CL_MEM_WRITE_ONLY != 0 => Effect::Writes,
            _ => Effect::MayWrite,
        }
    };
    // A kernel has to put its result somewhere.
    let outputs =
        kernel.parameters.iter().zip(&kernel.arguments).filter(|(parameter, argument)| {
            match argument.as_ref().and_then(|it| it.memory.as_ref()) {
                Some(memory) => effect_of(parameter, memory) != Effect::Reads,
                None => {
                    !parameter.is_const && matches!(parameter.kind, None | Some(Global | Image))
                }
            }
        });
    let has_one_output = outputs.count() == 1;
    let work_items = call.work_sizes().0.iter().fold(1, |all: u64, &it| all.saturating_mul(it));
    let has_offset = call.list(P::offset).iter().any(|&offset| offset != 0);

    // Kernels may share a pipe. A number may look like a handle.
    let used = kernel.memory().filter(|(it, _)| !matches!(it.kind, Some(Pipe | Value)));
    let accesses = used.filter_map(|(parameter, memory)| {
        let effect = match effect_of(parameter, memory) {
            Effect::MayWrite if has_one_output => Effect::Writes,
            effect => effect,
        };
        let whole = Access::to_whole(memory, effect, by)?;
        let element_size = match &memory.image {
            Some(image) => image.pixel_size,
            None => parameter.data_type.map_or(0, |data_type| data_type.size() as u64),
        };
        let fits = work_items.saturating_mul(element_size) == whole.region.byte_count();
        let extent = if fits && !has_offset { Extent::ProbablyAll } else { Extent::Unknown };
        Some(Access { argument: Some((kernel.name.clone(), parameter.index)), extent, ..whole })
    });
    accesses.collect()
}

impl Access {
    fn to_whole(memory: &Rc<Memory>, effect: Effect, by: &Origin) -> Option<Self> {
        let (root, offset) = memory.root();
        let region = match &memory.image {
            Some(image) if memory.parent.is_none() => {
                Region::of_box(0, [0; 3], in_bytes(&image.extent, image.pixel_size)?, [0, 0])
            }
            _ => Region::range(offset, memory.size),
        }?;
        let (by, root, memory) = (by.clone(), root.created.call, memory.clone());
        Some(Self { by, argument: None, memory, root, region, extent: Extent::Unknown, effect })
    }

    pub(super) fn is_of_mapping(&self) -> bool {
        use Function::*;
        matches!(self.by.function, clEnqueueMapBuffer | clEnqueueMapImage | clEnqueueUnmapMemObject)
    }

    /// Such as "`clEnqueueReadBuffer`" or "kernel `add`".
    pub(super) fn actor(&self) -> Message {
        match &self.argument {
            Some((kernel, index)) => {
                message!("kernel `{kernel}` (argument {index})", kernel, index)
            }
            None => Message::verbatim(format!("`{}`", self.by.function.name())),
        }
    }
}

impl ToMessage for Effect {
    fn to_message(&self) -> Message {
        match self {
            Self::Reads => message!("reads"),
            Self::MayWrite => message!("may write"),
            Self::Writes => message!("writes"),
        }
    }
}
