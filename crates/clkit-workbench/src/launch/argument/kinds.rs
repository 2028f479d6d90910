//! The kinds of argument that a kernel can be given.

use clkit::{ArgList, Bytes, Local, Null, Sampler, Untyped};

use super::memory::Memory;

/// An argument that is ready to pass to a kernel.
pub(crate) enum Argument {
    /// The bytes of a scalar, a vector or a struct.
    Value(Vec<u8>),
    Null,
    /// This many bytes of local memory.
    Local(usize),
    Sampler(Sampler),
    Memory(Memory),
}

impl Argument {
    pub(crate) fn push_onto<'a>(&'a self, list: &mut ArgList<'a>) {
        match self {
            Self::Memory(Memory::CapturedImage { image, .. }) => image.push_onto(list),
            Self::Value(bytes) => list.push(Bytes(bytes)),
            Self::Null => list.push(Null),
            Self::Local(bytes) => list.push(Untyped(Local::<u8>::new(*bytes))),
            Self::Sampler(sampler) => list.push(sampler),
            Self::Memory(Memory::Buffer { buffer, .. }) => list.push(Untyped(&*buffer.inside)),
            Self::Memory(Memory::Image { image, .. }) => list.push(image),
        };
    }

    /// The argument as the sanitizer sees it.
    pub(crate) fn for_sanitizer(&self) -> clkit::Result<clkit_sanitizer::Argument> {
        use clkit_sanitizer::Argument as Checked;
        Ok(match self {
            Self::Value(bytes) => Checked::Bytes(bytes.clone()),
            Self::Null => Checked::Null,
            Self::Local(bytes) => Checked::Local(*bytes as u64),
            Self::Sampler(sampler) => Checked::sampler(sampler),
            Self::Memory(Memory::Buffer { buffer, .. }) => buffer.for_sanitizer()?,
            Self::Memory(Memory::Image { image, .. }) => Checked::image(image),
            Self::Memory(Memory::CapturedImage { image, .. }) => image.for_sanitizer(),
        })
    }
}
