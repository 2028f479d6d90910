//! A buffer, sub-buffer, image or pipe.

use std::rc::Rc;

use clkit_layer::format::cl::*;
use clkit_layer::format::{Function, Parameter as P};
use clkit_layer::read::Call;

use super::facts::Facts;
use super::{Objects, Origin};

#[derive(Debug)]
pub(crate) struct Memory {
    pub(crate) handle: u64,
    /// Its call's index tells it from other memory that had the same handle.
    pub(crate) created: Origin,
    pub(crate) context: u64,
    /// The flags as given. A sub-buffer inherits those that it does not give.
    pub(crate) flags: u64,
    /// The size in bytes.
    pub(crate) size: u64,
    /// The host memory that it was created with, or 0.
    pub(crate) host: u64,
    /// The memory that it is a view of, and its offset in that.
    pub(crate) parent: Option<(Rc<Memory>, u64)>,
    pub(crate) image: Option<Image>,
}

#[derive(Debug)]
pub(crate) struct Image {
    /// Such as `CL_MEM_OBJECT_IMAGE2D`.
    pub(crate) object_type: u64,
    /// The largest region that a transfer can have. Layers of an array take the next free axis.
    pub(crate) extent: [u64; 3],
    /// The bytes of a pixel.
    pub(crate) pixel_size: u64,
}

impl Memory {
    pub(super) fn new(call: &Call, created: Origin, objects: &Objects) -> Self {
        let facts = Facts::noted(call, call.result, 0);
        let (parent, offset, size) = match (call.function, call.list(P::region)) {
            (Function::clCreateSubBuffer, &[offset, size]) => (call.subject(), offset, size),
            _ => {
                let buffer = call.list(P::shape).last().copied().unwrap_or(0);
                (buffer, 0, facts.number(CL_MEM_SIZE).unwrap_or(call.get(P::size)))
            }
        };
        Self {
            handle: call.result,
            created,
            context: objects.context_of(call.subject()),
            flags: call.get(P::flags),
            size,
            host: call.get(P::host),
            parent: objects.memory(parent).map(|parent| (parent.clone(), offset)),
            image: Image::new(call, &facts),
        }
    }

    /// The memory that holds the bytes, and the offset of this memory in it.
    pub(crate) fn root(&self) -> (&Self, u64) {
        self.parent.as_ref().map_or((self, 0), |(parent, offset)| {
            let (root, further) = parent.root();
            (root, offset + further)
        })
    }
}

impl Image {
    fn new(call: &Call, facts: &Facts) -> Option<Self> {
        let [width, height, depth] = [P::width, P::height, P::depth].map(|it| call.get(it));
        let (object_type, extent) = match (call.function, call.list(P::shape)) {
            (Function::clCreateImage2D, _) => (CL_MEM_OBJECT_IMAGE2D, [width, height, 1]),
            (Function::clCreateImage3D, _) => (CL_MEM_OBJECT_IMAGE3D, [width, height, depth]),
            (_, &[object_type, width, height, depth, layers, ..]) => match object_type {
                CL_MEM_OBJECT_IMAGE1D_ARRAY => (object_type, [width, layers, 1]),
                CL_MEM_OBJECT_IMAGE2D => (object_type, [width, height, 1]),
                CL_MEM_OBJECT_IMAGE2D_ARRAY => (object_type, [width, height, layers]),
                CL_MEM_OBJECT_IMAGE3D => (object_type, [width, height, depth]),
                _ => (object_type, [width, 1, 1]),
            },
            _ => return None,
        };
        Some(Self { object_type, extent, pixel_size: facts.number(CL_IMAGE_ELEMENT_SIZE)? })
    }
}
