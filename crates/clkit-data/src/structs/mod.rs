//! Structs by field: where the fields are, and how their values are written and read.

mod contents;
mod layout;
mod parse;
#[cfg(test)]
mod tests;

pub use contents::Contents;
pub(crate) use layout::Component;
pub use layout::{Field, Layout};
