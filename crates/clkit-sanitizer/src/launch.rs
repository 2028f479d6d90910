//! A launch that the user's program has asked for.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::SystemTime;

use crate::{Handle, Range, Value};

/// One text that the user's program has compiled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    /// The name of the text in findings.
    pub name: String,
    /// The text. Findings follow its `#line` directives.
    pub text: String,
    /// The options of the build or of the compilation.
    pub options: String,
    /// The name and text of each header in memory.
    pub headers: Vec<(String, String)>,
    /// The folder that relative paths start from.
    pub folder: PathBuf,
    /// When the driver compiled the text, if its includes may have changed since then.
    pub built: Option<SystemTime>,
}

/// A launch that the driver would accept.
#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    /// The text of the program, or all texts that were linked into it.
    pub program: &'a Rc<[Source]>,
    /// The kernel's name.
    pub kernel: &'a str,
    /// One argument for each parameter.
    pub arguments: &'a [Argument],
    /// The sizes.
    pub range: &'a Range,
}

/// An argument of a [`Launch`].
#[derive(Clone, Debug)]
pub enum Argument {
    /// A number, a vector or a struct.
    Bytes(Vec<u8>),
    /// A null pointer.
    Null,
    /// A buffer or a sub-buffer.
    Buffer(Buffer),
    /// This many bytes of local memory.
    Local(u64),
    /// An image.
    Image(Image),
    /// A sampler.
    Sampler {
        /// The sampler.
        handle: Handle,
        /// Whether its addressing mode is not `CL_ADDRESS_NONE`.
        is_safe: bool,
        /// Whether its coordinates go from 0 to 1.
        is_normalized: bool,
    },
}

impl Argument {
    /// What the driver gets.
    pub fn as_value(&self) -> Value {
        match self {
            Self::Bytes(bytes) => Value::Bytes(bytes.clone()),
            Self::Null => Value::Object(Handle::NULL),
            Self::Local(size) => Value::Local(*size),
            Self::Buffer(Buffer { handle, .. })
            | Self::Image(Image { handle, .. })
            | Self::Sampler { handle, .. } => Value::Object(*handle),
        }
    }
}

/// A buffer or a sub-buffer.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    /// What the kernel gets.
    pub handle: Handle,
    /// The buffer that owns the memory: the parent of a sub-buffer, or else `handle`.
    pub root: Handle,
    /// The bytes before this buffer in `root`.
    pub origin: u64,
    /// The size in bytes.
    pub size: u64,
    /// Whether its flags let a kernel read it.
    pub is_readable: bool,
    /// Whether its flags let a kernel write it.
    pub is_writable: bool,
}

/// An image.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// What the kernel gets.
    pub handle: Handle,
    /// The number of pixels, in all layers.
    pub pixels: u64,
    /// The buffer that has the pixels, if the image was made from one.
    pub root: Option<Handle>,
}
