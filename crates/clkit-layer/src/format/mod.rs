//! What the library and the command must agree on.
//!
//! Each process writes one stream of records, in the order in which things happened. A call has
//! one record when it begins and one when it returns, so a crash leaves the call that caused it.
//! The command carries its own library and deletes the records, so the format needs no version.

pub mod capture;
pub mod channel;
mod encoding;
pub mod files;
#[macro_use]
mod function;
mod note;
mod shape;
pub mod variables;

pub use encoding::{Decoder, Encoder, Field, tag};
pub use function::{Function, MAX_PARAMETERS, Parameter};
pub use note::{DeviceTime, Frame, HostUse, Note, Process};
pub use shape::{Kind, Returns, Shape};

/// No system maps memory below this address. A smaller "pointer" is a number passed by mistake.
pub const LOWEST_ADDRESS: u64 = 0x10000;

/// The constants of the C API. Status codes are `i32`, and all others are `u64`.
#[allow(missing_docs, non_upper_case_globals, reason = "the names are the C API's")]
pub mod cl {
    include!(concat!(env!("OUT_DIR"), "/constants.rs"));
}
