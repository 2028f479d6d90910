//! The devices that tests run on, and how much each of them is asked to do.
//!
//! Each kernel costs a build, and builds take most of the tests' time. So there are three ways to
//! reach both the kernels for CPUs and those for GPUs, each with as few builds as its operations
//! allow.

use clkit::{Context, Queue, Result};
use clkit_testing::{device_of, drivers, on_each_driver};
use fastrand::Rng;

use crate::runtime::hardware::Hardware;

/// Whether `CLKIT_TEST_ALL_TYPES` asks for every type, which is slow.
pub(crate) fn is_thorough() -> bool {
    std::env::var_os("CLKIT_TEST_ALL_TYPES").is_some()
}

/// Oclgrind interprets kernels. So it builds them quickly, but needs small cases.
pub(crate) fn is_oclgrind(queue: &Queue) -> bool {
    queue.device().platform().name() == "Oclgrind"
}

/// Whether to test more types than the main one. By default only the driver that builds fastest
/// does.
pub(crate) fn has_many_types(queue: &Queue) -> bool {
    is_thorough() || is_oclgrind(queue)
}

pub(crate) fn has_f64(queue: &Queue) -> bool {
    queue.device().has_extension("cl_khr_fp64").unwrap()
}

/// A queue for tests that need only one driver.
pub(crate) fn any_queue() -> Result<Queue> {
    Context::new(&device_of(&drivers()[0]))?.queue()
}

/// Runs `test` on each driver, with the kernels for CPUs and with those for GPUs.
pub(crate) fn on_each_path(test: impl Fn(&Queue) -> Result<()>) {
    on_each_driver(|context| {
        let (device, queue) = (context.device(), context.queue()?);
        test(&queue)?;
        let real = Hardware::of(device)?;
        if real.cuts_loops_short || !real.is_cpu && !is_oclgrind(&queue) {
            return Ok(());
        }
        println!("with the other kernels");
        let other = |real: Hardware| Hardware { is_cpu: !real.is_cpu, compute_units: 4, ..real };
        test(&Hardware::pretend(device, other)?.queue()?)
    });
}

/// Runs a test of maps or reductions once on each driver. PoCL runs the kernels for CPUs, llvmpipe
/// those for GPUs, and Oclgrind those with aligned loads. With `CLKIT_TEST_BOTH_PATHS`, or if
/// [`is_thorough`], this is [`on_each_path`].
pub(crate) fn on_each_queue(test: impl Fn(&Queue, &mut Rng) -> Result<()>) {
    let seeded = |queue: &Queue| test(queue, &mut Rng::with_seed(1));
    if is_thorough() || std::env::var_os("CLKIT_TEST_BOTH_PATHS").is_some() {
        on_each_path(seeded);
    } else {
        on_each_driver(|context| seeded(&context.queue()?));
    }
}

/// A device for a test of an operation that works on tiles.
pub(crate) struct Target {
    pub queue: Queue,
    pub random: Rng,
    /// A length that covers several tiles, and that the device is fast enough for.
    pub long: usize,
}

/// Runs `test` on each driver, as itself and as a GPU with small work-groups. Oclgrind is too slow
/// for large tiles, so it is only the latter.
pub(crate) fn on_each_target(test: impl Fn(&mut Target) -> Result<()>) {
    on_each_driver(|context| {
        let (device, queue) = (context.device(), context.queue()?);
        let hardware = Hardware::of(device)?;
        let run = |queue, long| test(&mut Target { queue, random: Rng::with_seed(7), long });
        let run_with_groups_of = |group_size, long| {
            println!("with work-groups of {group_size}");
            let gpu = |real| Hardware { is_cpu: false, group_size, ..real };
            run(Hardware::pretend(device, gpu)?.queue()?, long)
        };
        if is_oclgrind(&queue) {
            return run_with_groups_of(32, 700);
        }
        run(queue, if hardware.is_cpu { 70_000 } else { 300_000 })?;
        match hardware.cuts_loops_short {
            false => run_with_groups_of(64, 10_000),
            // llvmpipe never gets these kernels otherwise, and takes half a minute to build a sort.
            true if is_thorough() => run_with_groups_of(32, 10_000),
            true => Ok(()),
        }
    });
}

impl Target {
    /// Lengths with no tile, a part of one, only whole tiles, and several tiles.
    pub(crate) fn lens(&mut self) -> [usize; 5] {
        let rest = self.random.usize(..self.long / 8);
        [0, 1, self.random.usize(2..100), 1 << self.long.ilog2(), self.long + rest]
    }
}
