//! A front end for OpenCL C 1.0 to 3.0. The lints and the kernel sanitizer share it.
//!
//! [`preprocess()`] turns files into tokens that know where they were written. [`parse()`] turns
//! those into a typed [`tree`]. The driver stays the judge of whether a kernel compiles, so this
//! crate accepts more than a compiler does. What it does not know has the type
//! [`Kind::Unknown`](tree::Kind::Unknown).
//!
//! A tree has at most [`MAX_DEPTH`] levels. Code that walks it recursively must call [`with_stack`]
//! at each level.
//!
//! This crate is internal to clkit. Its API may change in any release.

mod error;
pub mod flow;
pub mod lints;
mod parse;
mod preprocess;
mod token;
pub mod tree;

pub use error::{Error, Problem};
pub use parse::{MAX_DEPTH, parse, with_stack};
pub use preprocess::probe::{self, KnownMacros};
pub use preprocess::{DeviceMacros, Input, Language, options_without_macros, preprocess};
pub use token::{Excerpt, Span, Token, TokenKind, Tokens};
