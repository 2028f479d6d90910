//! The bandwidth that `sum` reaches.

use clkit_host::message;

use super::context::BenchContext;
use super::outcome::{Measurement, NotMeasured, Outcome};
use super::pattern::Pattern;
use super::pattern::Weights::Equal;
use super::timing::THOROUGH;

/// Rounding stays below this relative error, because the floats are added in a tree.
const TOLERANCE: f64 = 1e-5;

pub(super) fn measure(bench: &BenchContext) -> Outcome {
    let len = bench.size.unwrap_or(bench.hardware.memory_benchmark_bytes() / 4);
    bench.require_memory(len, &[4])?;
    let values = bench.filled_buffer(Pattern::UNSCALED, len)?.cast::<f32>()?;
    let sum = bench.context().buffer_from(&[f32::NAN])?;
    let work = || clkit_ops::sum(&bench.queue, &values, &sum);
    let statistics = THOROUGH.rate(&bench.queue, 4.0 * len as f64, work)?;

    // Each float is 1, plus its low bits times epsilon.
    let low_bits = Pattern { high_bits: 0 }.checksum(len, Equal);
    let expected = len as f64 + low_bits as f64 * f64::from(f32::EPSILON);
    let found = f64::from(bench.queue.read(&sum)?[0]);
    if found.is_nan() || (found / expected - 1.0).abs() > TOLERANCE {
        let [found, expected] = [found, expected].map(|it| format!("{it:.6e}"));
        let problem = message!("the sum is {found}, and not {expected}", found, expected);
        return Err(NotMeasured::wrong_result(problem));
    }
    Ok(Measurement::new(len, statistics))
}
