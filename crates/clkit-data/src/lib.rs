//! Reads, writes, generates and compares the values of a kernel's buffers and images.
//!
//! The loops over every element are here, so that the commands need little optimisation. For the
//! same reason, no public function is generic: it would be compiled in the crate that calls it.
//!
//! This crate is internal to clkit. Its API may change in any release.

mod compare;
mod element;
mod excerpt;
mod file;
mod generate;
mod number;
mod pixels;
mod structs;
mod values;

pub use compare::{Mismatch, Mismatches, Tolerance, compare_bits, compare_struct_bits};
pub use element::{Element, ElementKind};
pub use file::{check_destination, check_image_destination, load, load_image, save, save_image};
pub use generate::{iota, iota_structs, random, random_structs};
pub use number::is_float;
pub use pixels::Pixels;
pub use structs::{Contents, Field, Layout};
pub use values::Values;
