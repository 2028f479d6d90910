//! The bandwidth that `transpose` reaches.

use clkit_host::message;
use clkit_ops::Matrix;

use super::context::BenchContext;
use super::outcome::{Measurement, Outcome, check_sum};
use super::pattern::Pattern;
use super::pattern::Weights::ByPosition;
use super::row_sums::row_sums;
use super::timing::THOROUGH;

pub(super) fn measure(bench: &BenchContext) -> Outcome {
    let side = bench.size.unwrap_or(bench.hardware.memory_matrix_rows());
    let len = side.saturating_mul(side);
    bench.require_memory(len, &[4; 2])?;
    let (a, mut b) = (bench.filled_buffer(Pattern::UNSCALED, len)?, bench.context().buffer(len)?);
    let a = Matrix::row_major(&a, side, side);
    let work = || clkit_ops::transpose(&bench.queue, a, Matrix::row_major(&mut b, side, side));
    let statistics = THOROUGH.rate(&bench.queue, 8.0 * len as f64, work)?;

    // In the transpose, the word of a row and a column has the weight 1 + row + column * side.
    let expected = row_sums(side, u64::from).zip(1..).fold(0u64, |total, (sums, weight)| {
        let of_columns = sums.by_column.wrapping_mul(side as u64);
        total.wrapping_add(sums.plain.wrapping_mul(weight)).wrapping_add(of_columns)
    });
    check_sum(message!("the words copied"), bench.checksum(&b, ByPosition)?, expected)?;
    Ok(Measurement::new(side, statistics))
}
