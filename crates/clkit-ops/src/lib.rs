//! Tuned OpenCL kernels behind safe functions: [`add()`] and [`gemm()`].
//!
//! Each function builds its kernels on first use, and keeps them with the context. Like a launch,
//! it returns without waiting for the device.

mod add;
mod gemm;
mod matrix;
mod number;
mod runtime;
mod tuning;
mod vector;

pub use add::add;
pub use gemm::{Factor, Gemm, GemmPath, GemmReport, MultipliesInto, Precision, Tuning, gemm};
pub use half;
pub use matrix::Matrix;
pub use number::Number;
pub use tuning::tunable::TuningParameter;
pub use vector::Vector;
