//! Tuned OpenCL kernels behind safe functions.
//!
//! | Work | Functions |
//! |---|---|
//! | Element by element | [`add()`], [`map()`], [`map_matrix`] |
//! | Reductions | [`sum`], [`dot`], [`norm`], [`min`], [`max`], [`argmin`], [`argmax`] |
//! | Running sums and counts | [`inclusive_scan`], [`exclusive_scan`], [`compact()`], [`histogram()`] |
//! | Sorting | [`sort()`], [`sort_pairs`], [`argsort`] |
//! | Matrices | [`gemm()`], [`gemm_batched`], [`gemv()`], [`transpose()`] |
//!
//! Each function builds its kernels on first use, and keeps them with the context. Like a launch,
//! it returns without waiting for the device. The context also keeps some scratch memory, which
//! [`set_scratch_limit`] and [`release_scratch`] control.

mod add;
mod batch;
mod compact;
mod epilogue;
mod factor;
mod gemm;
mod gemv;
mod histogram;
mod map;
mod matrix;
mod number;
mod reduce;
mod runtime;
mod scan;
mod sort;
#[cfg(test)]
mod testing;
mod transpose;
mod tuning;
mod vector;

pub use add::add;
pub use batch::Batch;
pub use compact::{compact, compact_and_count};
pub use epilogue::Activation;
pub use factor::{Factor, MultipliesInto};
pub use gemm::{FusedGemm, Gemm, GemmPath, GemmReport, Precision, Tuning, gemm, gemm_batched};
pub use gemv::gemv;
pub use half;
pub use histogram::{Bins, histogram};
pub use map::{Input, map, map_matrix};
pub use matrix::Matrix;
pub use number::{Number, SumsInto};
pub use reduce::to_host::{
    argmax_to_host, argmin_to_host, dot_to_host, max_to_host, min_to_host, norm_to_host,
    sum_to_host,
};
pub use reduce::{Lanes, Real, Summand, argmax, argmin, dot, max, min, norm, sum};
pub use runtime::scratch::{release_scratch, set_scratch_limit};
pub use scan::{exclusive_scan, inclusive_scan};
pub use sort::order::{SortIndex, SortKey};
pub use sort::{argsort, sort, sort_pairs};
pub use transpose::transpose;
pub use tuning::tunable::TuningParameter;
pub use vector::Vector;
