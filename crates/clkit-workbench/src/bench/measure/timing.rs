//! Times batches of calls with the host's clock, because some drivers report false event times.

use std::time::{Duration, Instant};

use clkit::{Queue, Result};
use clkit_host::isolate::checkpoint;

use super::statistics::Statistics;
use super::step::Step;

/// How much time to spend on one measurement.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The target time for one batch. The cost of starting and ending a batch must be small beside
    /// it.
    pub(super) batch_seconds: f64,
    max_samples: usize,
}

pub(super) const THOROUGH: Effort = Effort { batch_seconds: 0.01, max_samples: 11 };
/// For ranking variants, and for the points of a chart.
pub(super) const BRIEF: Effort = Effort { batch_seconds: 0.002, max_samples: 3 };

/// After this time, sampling stops as soon as there are [`MIN_SAMPLES`].
const SAMPLING_TIME_LIMIT: Duration = Duration::from_millis(400);
const MIN_SAMPLES: usize = 3;
const MAX_BATCH: f64 = 2000.0;

impl Effort {
    /// Warms `work` up, and then takes samples of the seconds that one call takes on `queue`.
    pub(super) fn seconds(
        self,
        queue: &Queue,
        mut work: impl FnMut() -> Result<()>,
    ) -> Result<Vec<f64>> {
        // The first call may compile a kernel, or cause page faults.
        seconds_per_call(1, queue, &mut work)?;
        let batch_for = |each: f64| (self.batch_seconds / each).round().clamp(1.0, MAX_BATCH);
        let mut samples = vec![seconds_per_call(1, queue, &mut work)?];
        let mut batch = batch_for(samples[0]) as u32;
        if batch > 1 {
            // The time of a single call was mostly waiting, so estimate again from a batch.
            batch = batch_for(seconds_per_call(batch, queue, &mut work)?) as u32;
            samples.clear();
        }
        self.add_samples(samples, || seconds_per_call(batch, queue, &mut work))
    }

    /// Like [`seconds`](Self::seconds), for work that uses up its input. Each sample is one call.
    /// Before it, `prepare` runs untimed.
    pub(super) fn seconds_after(
        self,
        queue: &Queue,
        mut prepare: impl FnMut() -> Result<()>,
        mut work: impl FnMut() -> Result<()>,
    ) -> Result<Vec<f64>> {
        let mut sample = || {
            prepare()?;
            queue.finish()?;
            seconds_per_call(1, queue, &mut work)
        };
        sample()?;
        self.add_samples(Vec::new(), sample)
    }

    fn add_samples(
        self,
        mut samples: Vec<f64>,
        mut sample: impl FnMut() -> Result<f64>,
    ) -> Result<Vec<f64>> {
        let clock = Instant::now();
        while samples.len() < MIN_SAMPLES
            || (samples.len() < self.max_samples && clock.elapsed() < SAMPLING_TIME_LIMIT)
        {
            samples.push(sample()?);
        }
        Ok(samples)
    }

    /// The rate in billions per second, where one call of `work` does `amount` bytes or operations.
    pub(super) fn rate(
        self,
        queue: &Queue,
        amount: f64,
        work: impl FnMut() -> Result<()>,
    ) -> Result<Statistics> {
        Ok(Statistics::of(
            self.seconds(queue, work)?.iter().map(|each| amount / each / 1e9).collect(),
        ))
    }
}

/// Calls `work` several times, waits for the queue once, and returns the mean time of a call.
pub(super) fn seconds_per_call(
    calls: u32,
    queue: &Queue,
    mut work: impl FnMut() -> Result<()>,
) -> Result<f64> {
    let clock = Instant::now();
    (0..calls).try_for_each(|_| work())?;
    queue.finish()?;
    let elapsed = clock.elapsed().max(Duration::from_nanos(1));
    checkpoint(&Step::Working);
    Ok(elapsed.as_secs_f64() / f64::from(calls))
}

/// The variant with the highest rate. There must be at least one variant.
pub(super) fn fastest<T, E>(
    variants: impl IntoIterator<Item = Result<(T, Statistics), E>>,
) -> Result<T, E> {
    let rated = variants.into_iter().collect::<Result<Vec<_>, E>>()?;
    // Load can only make a sample slower, so the best sample gives the most reliable ranking.
    let best = rated.into_iter().max_by(|a, b| a.1.max.total_cmp(&b.1.max));
    Ok(best.expect("there is a variant").0)
}
