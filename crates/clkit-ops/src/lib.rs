//! Tuned OpenCL kernels behind safe functions.
//!
//! Each function builds its kernel on first use, and keeps it with the context. Like a launch, it
//! returns without waiting for the device.

mod add;
mod number;

pub use add::add;
pub use number::Number;
