//! `clkit run`: launches a user's kernel, with no host code.
//!
//! The parent process chooses the device and shows the report. The child's [`RunKernel`] job does
//! everything else. It even reads the data files, as their types come from the compiled kernel.

mod coverage;
mod findings;
mod job;
mod oclgrind;
mod outputs;
mod parent;
mod report;
mod results;
mod stage;
mod violation;

pub use job::RunKernel;
pub(crate) use outputs::RunOutputs;
pub use parent::run;
pub(crate) use parent::run_on;
pub use report::RunReport;

pub use crate::launch::LaunchFlags;
