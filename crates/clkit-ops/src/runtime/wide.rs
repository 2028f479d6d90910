//! The host's side of `wide.cl`, for kernels that work on whole vectors of elements.

use std::fmt;

use clkit::{ProgramBuilder, Result, Scalar};

use super::hardware::Hardware;
use super::operands::Call;
use super::program::program;

/// How the elements of one vector lie in memory. `Display` gives the name in `wide.cl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Spacing {
    /// Next to each other, from a multiple of the vector's size. A GPU then needs only one load.
    Aligned,
    Contiguous,
    /// They are all one element.
    Repeated,
    Strided,
}

impl Spacing {
    /// The spacing of elements that are `step` apart. Each vector starts at a sum of multiples of
    /// `width` and of `starts`.
    pub(crate) fn of(step: i64, starts: &[i64], width: usize, hardware: &Hardware) -> Self {
        let is_aligned = starts.iter().all(|start| start % width as i64 == 0);
        match step {
            0 => Self::Repeated,
            // A CPU gains nothing from alignment, so it is spared a second kernel.
            1 if is_aligned && !hardware.is_cpu => Self::Aligned,
            1 => Self::Contiguous,
            _ => Self::Strided,
        }
    }
}

impl fmt::Display for Spacing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Aligned => "ALIGNED",
            Self::Contiguous => "CONTIGUOUS",
            Self::Repeated => "REPEATED",
            Self::Strided => "STRIDED",
        })
    }
}

/// The width of a CPU's vectors, if each work-item should go through a long run of memory alone.
/// llvmpipe is a CPU that prefers the kernels for GPUs, as it runs work-items side by side.
pub(crate) fn serial_width(hardware: &Hardware) -> Option<usize> {
    let floats = hardware.vector_bytes / size_of::<f32>();
    (hardware.is_cpu && !hardware.cuts_loops_short).then(|| floats.clamp(4, 16).next_power_of_two())
}

/// Like [`program`], for a program that may also include `wide.cl`.
pub(crate) fn wide_program<'a>(
    call: Call<'a>,
    types: &[(&str, Scalar)],
    width: usize,
) -> Result<ProgramBuilder<'a>> {
    // PoCL would print a warning about vectors that are wider than the CPU's registers.
    let builder = program(call, types)?.options("-w");
    Ok(builder.header("wide.cl", include_str!("wide.cl")).define("WIDTH", width))
}

/// The integer type of this size and signedness. Comparing vectors gives signed integers of
/// the same size.
pub(crate) fn integer(bytes: usize, is_unsigned: bool) -> Scalar {
    use Scalar::*;
    let [signed, unsigned] = match bytes {
        1 => [Char, UChar],
        2 => [Short, UShort],
        4 => [Int, UInt],
        _ => [Long, ULong],
    };
    if is_unsigned { unsigned } else { signed }
}
