//! The C interface of `clkit-ops`. Each function converts its arguments, and calls the Rust one.
//!
//! Functions, constants and structs are declared with the macros of `declare`, which also give
//! `include/clkit.h`. So their doc comments are written for C programmers.
//!
//! Paths start with `super`, because the tests also build this file as a module.

#![allow(non_camel_case_types, reason = "the names are those of the header")]

#[macro_use]
mod declare;
#[macro_use]
mod types;

mod blas;
mod call;
mod contexts;
mod drivers;
#[cfg(test)]
mod header;
mod loaded;
mod map;
mod operands;
mod reduce;
mod scan;
mod sort;
mod status;
mod transfer;

/// Its documentation is in `header.h`.
#[unsafe(no_mangle)]
extern "C" fn clkit_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
