//! The bandwidth that `inclusive_scan` reaches.

use clkit::{Buffer, Result};
use clkit_host::message;

use super::context::BenchContext;
use super::outcome::{Measurement, Outcome, check_sum};
use super::pattern::Weights::ByPosition;
use super::pattern::{PERIOD, SCATTER, checksum_of_repeats};
use super::timing::THOROUGH;

pub(super) fn measure(bench: &BenchContext) -> Outcome {
    let len = bench.size.unwrap_or(bench.hardware.memory_benchmark_bytes() / 16);
    bench.require_memory(len, &[4; 2])?;
    // The values are the differences of small whole numbers that repeat. So the sums are those
    // numbers, and they are exact in any order of addition.
    let sum_of =
        |count: usize| f32::from((((count % PERIOD) as u32).wrapping_mul(SCATTER) >> 24) as u8);
    let period: Vec<_> = (0..PERIOD).map(|i| sum_of(i + 1) - sum_of(i)).collect();
    let (values, sums) = (repeated(bench, &period, len)?, bench.context().buffer::<f32>(len)?);
    let work = || clkit_ops::inclusive_scan(&bench.queue, &values, &sums);
    let statistics = THOROUGH.rate(&bench.queue, 8.0 * len as f64, work)?;

    let right: Vec<_> = (1..=PERIOD).map(|count| sum_of(count).to_bits()).collect();
    let found = bench.checksum(&sums.cast()?, ByPosition)?;
    check_sum(message!("the results' bits"), found, checksum_of_repeats(&right, len, ByPosition))?;
    Ok(Measurement::new(len, statistics))
}

/// `len` floats that repeat `period`. Each copy on the device doubles the part that is filled.
fn repeated(bench: &BenchContext, period: &[f32], len: usize) -> Result<Buffer<f32>> {
    let (buffer, mut filled) = (bench.context().buffer(len)?, period.len().min(len));
    bench.queue.write(&mut buffer.slice(..filled)?, &period[..filled])?;
    while filled < len {
        let more = filled.min(len - filled);
        bench.queue.copy(&buffer.slice(..more)?, &mut buffer.slice(filled..filled + more)?)?;
        filled += more;
    }
    Ok(buffer)
}
