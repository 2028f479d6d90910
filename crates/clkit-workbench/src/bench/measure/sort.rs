//! The speed of `sort`.

use clkit::{Buffer, Result};
use clkit_host::message;

use super::context::{BenchContext, WORDS_PER_ITEM};
use super::outcome::{Measurement, NotMeasured, Outcome};
use super::statistics::Statistics;
use super::timing::THOROUGH;

pub(super) fn measure(bench: &BenchContext) -> Outcome {
    let len = bench.size.unwrap_or(bench.hardware.sort_keys());
    // The keys, their temporary copy, and the table of digits.
    bench.require_memory(len, &[4, 4, 1])?;
    let keys = bench.context().buffer(len)?;
    // The figure is that of the sort, and not of its allocations, at any size.
    clkit_ops::set_scratch_limit(bench.context(), usize::MAX)?;
    let seconds = THOROUGH.seconds_after(
        &bench.queue,
        || make_keys(bench, &keys),
        || clkit_ops::sort(&bench.queue, &keys),
    )?;
    clkit_ops::release_scratch(bench.context())?;

    let right = count_right_keys(bench, &keys)?;
    if right != len {
        let problem = message!("only {right} of {len} keys are right after the sort", right, len);
        return Err(NotMeasured::wrong_result(problem));
    }
    let rates = seconds.iter().map(|each| len as f64 / each / 1e6);
    Ok(Measurement::new(len, Statistics::of(rates.collect())))
}

fn make_keys(bench: &BenchContext, keys: &Buffer<u32>) -> Result<()> {
    let kernel = bench.kernel("make_keys")?;
    let (items, group) = bench.launch_shape(&kernel, keys.len())?;
    let arguments = (keys, keys.len() as u32, WORDS_PER_ITEM as u32);
    // SAFETY: each key is written by one work-item, and nothing else is written.
    unsafe { bench.queue.launch_builder(&kernel, items).local(group).run(arguments) }
}

fn count_right_keys(bench: &BenchContext, keys: &Buffer<u32>) -> Result<usize> {
    let kernel = bench.kernel("count_right_keys")?;
    let (items, group) = bench.launch_shape(&kernel, keys.len())?;
    let mut parts = bench.context().buffer::<u32>(items)?;
    let arguments = (keys, keys.len() as u32, WORDS_PER_ITEM as u32, &mut parts);
    // SAFETY: the kernel reads only the keys, and each work-item writes its own element of `parts`.
    unsafe { bench.queue.launch_builder(&kernel, items).local(group).run(arguments)? };
    Ok(bench.queue.read(&parts)?.into_iter().map(|part| part as usize).sum())
}
