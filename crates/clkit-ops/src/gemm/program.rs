//! The headers and macros that all of gemm's kernels are built with.

use clkit::{Context, ProgramBuilder, Result};

use super::product::CALL;
use crate::factor::Formats;

/// Starts a program that may include `formats.cl`, `epilogue.cl` and `grid.cl`.
pub(super) fn program(context: &Context, formats: Formats) -> Result<ProgramBuilder<'_>> {
    Ok(formats.program(context, CALL)?.header("grid.cl", include_str!("grid.cl")))
}
