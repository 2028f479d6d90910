//! What the tests of all operations share.

#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, unused_imports, reason = "other systems run only some of the tests")
)]

mod devices;
mod matrices;
mod vectors;

pub(crate) use devices::*;
pub(crate) use matrices::*;
pub(crate) use vectors::*;
