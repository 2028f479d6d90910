//! Tuned OpenCL kernels behind safe functions: [`add()`] and [`gemm()`].
//!
//! Each function builds its kernels on first use, and keeps them with the context. Like a launch,
//! it returns without waiting for the device.

mod add;
mod batch;
mod factor;
mod gemm;
mod gemv;
mod matrix;
#[cfg(all(test, target_os = "linux"))]
mod matrix_tests;
mod number;
mod runtime;
mod transpose;
mod tuning;
mod vector;

pub use add::add;
pub use batch::Batch;
pub use factor::{Factor, MultipliesInto};
pub use gemm::{Gemm, GemmPath, GemmReport, Precision, Tuning, gemm, gemm_batched};
pub use gemv::gemv;
pub use half;
pub use matrix::Matrix;
pub use number::Number;
pub use transpose::transpose;
pub use tuning::tunable::TuningParameter;
pub use vector::Vector;
