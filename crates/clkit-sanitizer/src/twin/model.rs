//! What the rewriter learns of a kernel: its objects, and the sites that use them.

use std::rc::Rc;

use clkit_lang::Span;
use clkit_lang::tree::Space;
use rustc_hash::FxHashMap;

use super::flows::{Flows, Origin};
use super::runtime;
use crate::Gap;

#[derive(Debug, Default)]
pub(crate) struct Model {
    pub(crate) objects: Vec<Object>,
    pub(crate) sites: Vec<Site>,
    pub(super) flows: Flows,
    /// For the site of each read whose value is only copied, what it is copied into.
    pub(super) plain_copies: FxHashMap<usize, Vec<Origin>>,
    pub(crate) features: Features,
    pub(crate) gaps: Vec<Gap>,
}

/// What the kernel does that the runtime must prepare for.
#[derive(Debug, Default)]
pub(crate) struct Features {
    pub(crate) is_masked: bool,
    pub(crate) has_barriers: bool,
    pub(crate) has_sub_group_barriers: bool,
    pub(crate) has_fences: bool,
    pub(crate) has_copies: bool,
    pub(crate) has_global_variables: bool,
}

/// An index into [`Model::objects`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ObjectId(pub(crate) usize);

impl ObjectId {
    /// The id that the device uses.
    pub(super) fn number(self) -> u64 {
        self.0 as u64 + runtime::FIRST_OBJECT
    }
}

/// A variable, or the memory behind an argument.
#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) name: Rc<str>,
    pub(crate) space: Space,
    pub(crate) storage: Storage,
    /// The size of an element in each dimension, from the outermost. Empty if it is not an array.
    pub(crate) strides: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// A buffer or local memory, with the position of its parameter.
    Argument(usize),
    /// An image, with the position of its parameter.
    Image(usize),
    Variable {
        /// `None` if it is not known.
        size: Option<u64>,
        /// Whether it is private, and may be read before it is set.
        starts_unset: bool,
        /// Whether the twin can list it for pointers that have no companion.
        can_be_listed: bool,
    },
}

impl Object {
    pub(crate) fn argument(&self) -> Option<usize> {
        match self.storage {
            Storage::Argument(position) | Storage::Image(position) => Some(position),
            Storage::Variable { .. } => None,
        }
    }

    /// The position of the parameter, if this is a buffer.
    pub(crate) fn buffer(&self) -> Option<usize> {
        let is_buffer = matches!(self.storage, Storage::Argument(_)) && self.space != Space::Local;
        self.argument().filter(|_| is_buffer)
    }

    /// The size of a variable.
    pub(crate) fn size(&self) -> Option<u64> {
        match self.storage {
            Storage::Variable { size, .. } => size,
            _ => None,
        }
    }
}

/// A place in the source that has a check.
#[derive(Debug)]
pub(crate) struct Site {
    pub(crate) unit: usize,
    pub(crate) span: Span,
    pub(crate) kind: SiteKind,
}

#[derive(Debug)]
pub(crate) enum SiteKind {
    Memory(Box<Memory>),
    /// An index into a fixed array or a vector.
    Index {
        array: String,
        length: u64,
        action: Action,
    },
    Barrier,
    /// A wait for async copies.
    Wait,
}

/// What an access does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Read,
    /// A read of `volatile` global memory, which is how OpenCL C 1 loads atomically.
    Poll,
    Write,
    /// A read and then a write, such as `+=`.
    Update,
    Atomic {
        reads: bool,
        writes: bool,
        /// Whether a plain read beside it is usual, as in a compare-and-swap loop.
        tolerates_reads: bool,
        /// Whether the kernel uses the result, and so may learn what others have done.
        is_used: bool,
    },
}

impl Action {
    pub(crate) fn reads(self) -> bool {
        !matches!(self, Self::Write | Self::Atomic { reads: false, .. })
    }

    pub(crate) fn writes(self) -> bool {
        matches!(self, Self::Write | Self::Update | Self::Atomic { writes: true, .. })
    }

    /// Its kind in the shadow, if it is kept with a cell's readers.
    pub(super) fn kind_as_reader(self) -> Option<u64> {
        match self {
            Self::Write => None,
            Self::Read | Self::Update => Some(runtime::READ),
            Self::Poll | Self::Atomic { tolerates_reads: true, .. } => Some(runtime::POLL),
            Self::Atomic { .. } => Some(runtime::ATOMIC),
        }
    }

    pub(super) fn is_plain_write(self) -> bool {
        matches!(self, Self::Write | Self::Update)
    }

    pub(super) fn acquires(self) -> bool {
        matches!(self, Self::Poll | Self::Atomic { is_used: true, .. })
    }
}

/// An access to memory. Its pieces of code have no side effects, so the checks can repeat them.
#[derive(Debug)]
pub(crate) struct Memory {
    pub(crate) action: Action,
    pub(crate) form: Form,
    pub(crate) space: Space,
    /// Code for the object.
    pub(super) object: String,
    pub(super) origins: Vec<Origin>,
    /// Code for the address of the first byte.
    pub(super) address: String,
    /// The bytes that must be inside the object.
    pub(super) size: u64,
    /// The address is a multiple of this, within its object.
    pub(crate) alignment: u64,
    /// The bytes that are touched. A swizzle may touch only some.
    pub(super) parts: Vec<Part>,
    /// What a write stores.
    pub(super) value: Option<Stored>,
}

/// How an access gets its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// By the name of a variable. Its indices have sites of their own, so it is always inside.
    Named,
    Pointer,
    Pixel,
    /// One end of an async copy. The size is that of one element.
    Copy,
}

/// Neighbouring bytes of an access.
#[derive(Debug)]
pub(super) struct Part {
    /// Code for the bytes before it.
    pub(super) offset: String,
    pub(super) size: u64,
    /// The offset is a multiple of this.
    pub(super) alignment: u64,
}

impl Part {
    pub(super) fn whole(size: u64) -> Vec<Self> {
        vec![Self { offset: "0".into(), size, alignment: u64::MAX }]
    }
}

/// The temporary that has the value of a write.
#[derive(Debug)]
pub(super) struct Stored {
    pub(super) name: String,
    /// Its bytes, without the padding of a vector of 3.
    pub(super) size: u64,
    /// Its bytes for each byte of memory. That is more than 1 for `vstore_half`.
    pub(super) scale: u64,
    /// Code for its mark.
    pub(super) mark: String,
}

/// The largest power of two that divides `number`.
pub(super) fn power_of_two_in(number: u64) -> u64 {
    1u64.checked_shl(number.trailing_zeros()).unwrap_or(u64::MAX)
}

impl Memory {
    /// Whether only some components of a vector are touched.
    pub(crate) fn is_of_components(&self) -> bool {
        self.parts.iter().all(|part| part.size < self.size)
    }

    /// The size of the largest cells that this access never splits.
    pub(super) fn cell(&self) -> u64 {
        let sizes = self.parts.iter().map(|it| it.alignment.min(power_of_two_in(it.size)));
        sizes.fold(self.alignment, u64::min)
    }
}

impl Site {
    pub(crate) fn memory(&self) -> Option<&Memory> {
        match &self.kind {
            SiteKind::Memory(memory) => Some(memory),
            _ => None,
        }
    }
}
