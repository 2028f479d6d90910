//! Runs the benchmarks, in a child process. A benchmark gets a score only if its output is correct.

mod arithmetic;
mod context;
mod gemm;
mod gemv;
mod hardware;
mod job;
mod latency;
mod memory;
mod outcome;
mod pageable;
mod pattern;
mod row_sums;
mod scan;
mod sort;
mod statistics;
mod step;
mod sum;
mod timing;
mod transfer;
mod transpose;

pub(super) use hardware::DeviceFacts;
pub use job::MeasureJob;
pub(super) use outcome::{Measurement, NotMeasured, Outcome};
#[cfg(test)]
pub(super) use statistics::Statistics;
pub(super) use step::Step;
