//! What all operations share: checks of operands, element types, device properties, built kernels,
//! launch sizes and scratch memory.
//!
//! Nothing here depends on any one operation.

pub(crate) mod element;
mod footprint;
pub(crate) mod hardware;
pub(crate) mod kernels;
pub(crate) mod launch;
pub(crate) mod operands;
pub(crate) mod program;
pub(crate) mod scratch;
pub(crate) mod wide;
