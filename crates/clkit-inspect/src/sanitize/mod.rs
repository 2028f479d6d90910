//! `clkit sanitize`: what is wrong, and on which line?
//!
//! - `rules/` say what is wrong with one call.
//! - `failures/` applies them, and tells a mistake from its effects and from an expected failure.
//! - `types/` finds data that has the right size and the wrong type.
//! - `ordering/` finds memory that is used while a command or a mapping owns it.
//! - `kernels/` checks the code of each kernel that is launched.
//! - `leaks.rs` finds what is never released, and `gaps.rs` names what was not checked.

mod check;
mod failures;
mod gaps;
mod kernels;
mod leaks;
mod names;
mod ordering;
mod report;
mod request;
mod rules;
mod source_files;
mod types;

pub use check::Check;
pub use request::Request;
