//! Many launches from many threads.

use std::sync::Barrier;

use clkit::{Context, Result};
use clkit_testing::{device_of, drivers, in_own_process, is_own_process, own_process};

use crate::{kernel, resident_mib, run};

const THREADS: u32 = 8;
const BATCH: u32 = 1000;

/// Each of eight threads makes 100,000 launches: some on a queue of its own, some on a common one.
#[test]
fn eight_threads_give_exact_results_with_flat_memory() -> Result<()> {
    const BATCHES: u32 = 100;
    // Memory is measured for the whole process.
    if !is_own_process() {
        in_own_process(&mut own_process(
            &[],
            "strain::eight_threads_give_exact_results_with_flat_memory",
        ));
        return Ok(());
    }
    let source = "kernel void k(global uint *total, uint step) { *total += step; }";
    let context = Context::new(&device_of(&drivers()[0]))?;
    let (k, common, shared) =
        (kernel(&context, source)?, context.queue()?, context.buffer::<u32>(1)?);
    let warmed_up = Barrier::new(THREADS as usize + 1);
    let work = |step: u32| {
        let (queue, own) = (context.queue()?, context.buffer::<u32>(1)?);
        for batch in 1..=BATCHES {
            for launch in 0..BATCH {
                let on = if launch % 7 == 0 { &common } else { &queue };
                run(on, &k, (if launch % 10 == 0 { &shared } else { &own }, step))?;
            }
            assert_eq!(queue.read(&own)?, [batch * BATCH / 10 * 9 * step]);
            if batch == BATCHES / 5 {
                warmed_up.wait();
            }
        }
        Ok(())
    };
    let warm: Result<i64> = std::thread::scope(|scope| {
        let threads: Vec<_> = (1..=THREADS).map(|step| scope.spawn(move || work(step))).collect();
        warmed_up.wait();
        let warm = resident_mib();
        threads.into_iter().try_for_each(|thread| thread.join().unwrap()).map(|()| warm)
    });
    let grown = resident_mib() - warm?;
    assert_eq!(common.read(&shared)?, [BATCHES * BATCH / 10 * (1..=THREADS).sum::<u32>()]);
    // 32 bytes kept for each launch would show.
    assert!(grown < 16, "{grown} MiB");
    Ok(())
}
