//! Turns the user's kernel files into the one UTF-8 text that a driver compiles, and maps the
//! driver's build log back to those files.
//!
//! Drivers mishandle other encodings, and include paths that contain spaces. So clkit reads every
//! file itself, through the [`Files`] trait, and pastes it in place of its `#include`.
//!
//! | To | Use |
//! |---|---|
//! | Turn the bytes of a text file into a string | [`decode()`], then [`tidy`] for the line endings |
//! | Expand the includes of a kernel | [`expand_file`], [`expand_text`] |
//! | Get the text of a kernel and of each file that it includes | [`texts_with_includes`] |
//! | Point the includes of a text to other files | [`rename_includes`] |
//! | Find the macros that make `#if` keep a line | [`code_lines`] |
//! | Take a kernel out of a C++ raw string | [`unwrap_raw_strings`] |
//! | Read a build log | [`Source::restore_log`], then [`LogReader`] |
//!
//! This crate is internal to clkit. Its API may change in any release.

mod conditions;
mod decode;
mod directives;
mod error;
mod expand;
mod files;
mod functions;
mod includes;
mod line_map;
mod log;
mod option_words;
mod quote;
mod raw_string;
mod scan;
mod source;
mod string_literals;

pub use conditions::{CodeLine, code_lines};
pub use decode::{decode, decode_utf16, tidy, utf16_encoding};
pub use error::Error;
pub use expand::{Inputs, expand_file, expand_text, texts_with_includes};
pub use files::{Disk, Files, read_text};
pub use functions::tokens;
pub use includes::rename_includes;
pub use log::{Diagnostic, LogReader, Severity, restore_report};
pub use option_words::{option_words, unquote};
pub use raw_string::unwrap_raw_strings;
pub use scan::{identifiers, is_self_contained};
pub use source::Source;
