//! Tuned OpenCL kernels behind safe functions: [`add()`] and [`gemm()`].
//!
//! Each function builds its kernels on first use, and keeps them with the context. Like a launch,
//! it returns without waiting for the device.

mod add;
mod batch;
mod compact;
mod factor;
mod gemm;
mod gemv;
mod histogram;
mod matrix;
#[cfg(all(test, target_os = "linux"))]
mod matrix_tests;
mod number;
mod runtime;
mod scan;
mod sort;
mod transpose;
mod tuning;
mod vector;

pub use add::add;
pub use batch::Batch;
pub use compact::{compact, compact_and_count};
pub use factor::{Factor, MultipliesInto};
pub use gemm::{Gemm, GemmPath, GemmReport, Precision, Tuning, gemm, gemm_batched};
pub use gemv::gemv;
pub use half;
pub use histogram::{Bins, histogram};
pub use matrix::Matrix;
pub use number::{Number, SumsInto};
pub use scan::{exclusive_scan, inclusive_scan};
pub use sort::order::{SortIndex, SortKey};
pub use sort::{Sorter, argsort, sort, sort_pairs};
pub use transpose::transpose;
pub use tuning::tunable::TuningParameter;
pub use vector::Vector;
