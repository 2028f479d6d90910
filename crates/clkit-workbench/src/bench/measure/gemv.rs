//! The bandwidth that `gemv` reaches.

use clkit_host::message;
use clkit_ops::Matrix;

use super::context::BenchContext;
use super::outcome::{Measurement, NotMeasured, Outcome};
use super::pattern::Pattern;
use super::row_sums::row_sums;
use super::timing::THOROUGH;

/// The floats of the pattern are whole numbers when they are multiplied by this.
const SCALE: f64 = (1 << 23) as f64;
/// Rounding stays below this relative error, because no running sum has over 1,024 terms.
const TOLERANCE: f64 = 1e-4;

pub(super) fn measure(bench: &BenchContext) -> Outcome {
    let side = bench.size.unwrap_or(bench.hardware.memory_matrix_rows());
    bench.require_memory(side.saturating_mul(side), &[4])?;
    let a = bench.filled_buffer(Pattern::UNSCALED, side * side)?.cast::<f32>()?;
    let x: Vec<_> = (1..=side).map(|weight| weight as f32).collect();
    let x = bench.context().buffer_from(&x)?;
    let mut y = bench.context().buffer_from(&vec![f32::NAN; side])?;
    let a = Matrix::row_major(&a, side, side);
    let work = || clkit_ops::gemv(&bench.queue, 1.0, a, &x, 0.0, &mut y);
    let statistics = THOROUGH.rate(&bench.queue, 4.0 * (side * side) as f64, work)?;

    let sums = row_sums(side, |word| (f64::from(f32::from_bits(word)) * SCALE) as u64);
    for (row, (found, sums)) in bench.queue.read(&y)?.into_iter().zip(sums).enumerate() {
        let expected = (sums.plain + sums.by_column) as f64 / SCALE;
        let is_close = (f64::from(found) - expected).abs() <= TOLERANCE * expected;
        if !is_close {
            let (found, expected) = (found.to_string(), (expected as f32).to_string());
            let problem = message!("y[{row}] is {found}, not {expected}", row, found, expected);
            return Err(NotMeasured::wrong_result(problem));
        }
    }
    Ok(Measurement::new(side, statistics))
}
