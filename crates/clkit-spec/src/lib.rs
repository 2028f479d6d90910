//! What the OpenCL specification says, as plain data and pure functions.
//!
//! Nothing here calls a driver. So any code that checks OpenCL calls can use these rules, whether
//! it has clkit's objects or only raw handles, and give the same message for the same mistake.
//!
//! This crate is internal to clkit. Its API may change in any release.

pub mod argument;
pub mod codes;
pub mod constants;
pub mod header_constants;
pub mod launch;
pub mod mistake;
pub mod parameter;
pub mod pocl_remote;
pub mod types;
pub mod wording;
