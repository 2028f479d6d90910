//! Follows the calls that give the bytes of a buffer a value.
//!
//! In any doubt, bytes count as written. So do those of a write that fails, which has its own finding.

use std::ops::Range;

use clkit_layer::format::cl::*;
use clkit_layer::format::{Function, Parameter as P};
use clkit_layer::read::Call;
use clkit_sanitizer::{Handle, Written};
use rustc_hash::FxHashMap;

use crate::objects::{Memory, Objects};
use crate::replay::Process;
use crate::sanitize::ordering::{Access, Effect, accesses_of};

/// Each row of a box may cost a command on the device. A box with more counts as all written.
const MOST_ROWS: usize = 1024;
/// Functions of extensions that begin so change no buffer that a core function has made.
const HARMLESS: [&str; 7] =
    ["clGet", "clIcd", "clCreate", "clRetain", "clRelease", "clEnqueueAcquire", "clEnqueueRelease"];

/// The buffers of one context.
#[derive(Default)]
pub(super) struct Buffers {
    pub(super) written: Written,
    /// For each root that `written` knows, how many objects the program has of it.
    views: FxHashMap<Handle, u64>,
}

/// Whether a call is one of an extension that may write any buffer.
pub(super) fn is_unknown_write(call: &Call) -> bool {
    call.function == Function::Extension && !HARMLESS.iter().any(|it| call.name().starts_with(it))
}

impl Buffers {
    pub(super) fn write_everything(&mut self) {
        self.views.keys().for_each(|&root| self.written.write_all(root));
    }

    pub(super) fn write_all(&mut self, memory: &Memory) {
        self.written.write_all(root_of(memory));
    }

    /// A call has begun. Another thread may use its effect before it returns.
    pub(super) fn entered(&mut self, call: &Call, process: &Process<'_>) {
        let objects = &process.objects;
        match call.function {
            Function::clReleaseMemObject => self.release(call.subject(), objects),
            Function::clEnqueueNativeKernel => {
                let memory = call.list(P::objects).iter().filter_map(|&it| objects.memory(it));
                memory.for_each(|memory| self.write_all(memory));
            }
            function if function.is_launch() || is_buffer_copy(call) => {}
            _ => self.write(call, process),
        }
    }

    /// A call has returned. `is_order_known` is false for a command that may run much later.
    pub(super) fn returned(&mut self, call: &Call, process: &Process<'_>, is_order_known: bool) {
        let created =
            process.objects.memory(call.result).filter(|it| it.created.call == call.index);
        if let Some(memory) = created {
            self.create(call, memory);
        } else if is_buffer_copy(call) {
            match &accesses_of(call, process)[..] {
                [from, to] if is_order_known && is_exact(from) && is_exact(to) => {
                    self.copy(from, to)
                }
                _ => self.write(call, process),
            }
        }
    }

    fn create(&mut self, call: &Call, memory: &Memory) {
        let root = root_of(memory);
        // The host, another API or a kernel's image may write such memory at any time.
        let is_shared = memory.image.is_some()
            || (memory.host != 0 && memory.flags & CL_MEM_COPY_HOST_PTR == 0)
            || !call.list(P::properties).is_empty();
        match call.function {
            Function::clCreateSubBuffer => {
                _ = self.views.entry(root).and_modify(|count| *count += 1)
            }
            Function::clCreateBuffer | Function::clCreateBufferWithProperties if !is_shared => {
                self.views.insert(root, 1);
                self.written.create(root, memory.size);
                if memory.host != 0 {
                    self.written.write_all(root);
                }
            }
            _ => self.forget(root),
        }
    }

    fn release(&mut self, handle: u64, objects: &Objects) {
        if let Some(memory) = objects.memory(handle)
            && objects.get(handle).is_some_and(|object| object.references == 0)
            && let Some(count) = self.views.get_mut(&root_of(memory))
        {
            *count -= 1;
            if *count == 0 {
                self.forget(root_of(memory));
            }
        }
    }

    fn forget(&mut self, root: Handle) {
        self.views.remove(&root);
        self.written.forget(root);
    }

    /// Marks all that a command writes.
    fn write(&mut self, call: &Call, process: &Process<'_>) {
        let accesses = accesses_of(call, process);
        // The size of a copy from an extension's image is unknown.
        if let (Some(target), []) = (process.objects.memory(call.get(P::to)), &accesses[..]) {
            self.write_all(target);
        }
        // Some drivers take a map with no flags to be one for writing.
        let is_vague_map = call.function == Function::clEnqueueMapBuffer && call.get(P::flags) == 0;
        for access in accesses.iter().filter(|it| it.effect == Effect::Writes || is_vague_map) {
            let parts = rows(access).unwrap_or_else(|| vec![access.region.bounds()]);
            parts.into_iter().for_each(|part| self.written.write(root_of(&access.memory), part));
        }
    }

    /// Both have the same width and number of rows. Only their pitches may differ.
    fn copy(&mut self, from: &Access, to: &Access) {
        let (source, target) = (root_of(&from.memory), root_of(&to.memory));
        for (read, written) in rows(from).into_iter().flatten().zip(to.region.rows()) {
            self.written.copy((source, read.start), (target, written.start), read.end - read.start);
        }
    }
}

fn root_of(memory: &Memory) -> Handle {
    Handle(memory.root().0.handle)
}

fn is_buffer_copy(call: &Call) -> bool {
    matches!(call.function, Function::clEnqueueCopyBuffer | Function::clEnqueueCopyBufferRect)
}

/// Whether each byte of an access can be followed. A careless driver accepts one that is too long.
fn is_exact(access: &Access) -> bool {
    rows(access).is_some() && access.region.bounds().end <= access.memory.root().0.size
}

fn rows(access: &Access) -> Option<Vec<Range<u64>>> {
    let rows = Vec::from_iter(access.region.rows().take(MOST_ROWS + 1));
    (rows.len() <= MOST_ROWS).then_some(rows)
}
