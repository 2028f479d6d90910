//! The preprocessor.

use std::path::Path;
use std::rc::Rc;

use clkit_source::Files;

use crate::{Excerpt, Token};

/// One text that a driver compiles.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// The name of the text in messages.
    pub name: &'a str,
    /// The text.
    pub text: &'a str,
    /// The build options, as the driver gets them.
    pub options: &'a str,
    /// The name and text of each header in memory.
    pub headers: &'a [(String, String)],
    /// The folder that relative paths start from.
    pub folder: &'a Path,
    /// Reads the included files.
    pub files: &'a dyn Files,
}

impl std::fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

/// The macros that a driver defines by itself.
pub trait DeviceMacros {
    /// The expansion of each name, or `None` for a name that is not a macro.
    fn values(&mut self, names: &[&str]) -> Result<Vec<Option<String>>, String>;
}

/// What the parser must know of the device and the options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language {
    /// The version of OpenCL C, such as 120.
    pub version: u32,
    /// Whether a pointer with no address space is generic. If not, it is private.
    pub has_generic_space: bool,
    /// Whether a literal such as `0.5` is a `double`.
    pub has_double_literals: bool,
    /// The size of a pointer and of `size_t`, in bytes.
    pub pointer_size: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin;

#[derive(Debug)]
pub(crate) struct Sources;

impl Sources {
    pub(crate) fn excerpt(&self, _: &[Token]) -> Excerpt {
        Excerpt::default()
    }

    pub(crate) fn macro_chain(&self, _: Origin) -> Vec<(Rc<str>, Excerpt)> {
        Vec::new()
    }
}
