//! What the tests of scan, compaction, histogram and sort share.

use std::fmt::Debug;

use clkit::bytemuck::{bytes_of, cast_slice_mut};
use clkit::{Buffer, Context, Pod, Queue, Result};
use fastrand::Rng;

use crate::runtime::hardware::Hardware;
use crate::vector::Vector;

/// A device, with either the kernels for CPUs or those for GPUs.
pub(crate) struct Target {
    pub queue: Queue,
    pub random: Rng,
    /// A length that covers several tiles, and that the device is fast enough for.
    pub long: usize,
    /// Whether to test more types than the main one. Each type costs a build, so by default only
    /// the driver that builds fastest does. `CLKIT_TEST_ALL_TYPES` turns it on for all.
    pub has_many_types: bool,
}

/// Runs `test` on each driver. A CPU runs it twice: as itself, and as a GPU with small work-groups.
pub(crate) fn on_each_target(test: impl Fn(&mut Target) -> Result<()>) {
    clkit_testing::on_each_driver(|context| {
        let device = context.device();
        let hardware = Hardware::of(device)?;
        let is_simulator = device.name().contains("Oclgrind");
        let run = |context: &Context, long| {
            let has_many_types = is_simulator || std::env::var_os("CLKIT_TEST_ALL_TYPES").is_some();
            let (queue, random) = (context.queue()?, Rng::with_seed(7));
            test(&mut Target { queue, random, long, has_many_types })
        };
        let run_with_groups_of = |group_size, long| {
            println!("with work-groups of {group_size}");
            run(
                &Hardware::pretend(device, |it| Hardware { is_cpu: false, group_size, ..it })?,
                long,
            )
        };
        if is_simulator {
            return run_with_groups_of(32, 700);
        }
        run(context, if hardware.is_cpu { 70_000 } else { 300_000 })?;
        run_with_groups_of(if hardware.cuts_loops_short { 32 } else { 64 }, 10_000)
    });
}

impl Target {
    /// Lengths with no tile, a part of one, only whole tiles, and several tiles.
    pub(crate) fn lens(&mut self) -> [usize; 5] {
        let rest = self.random.usize(..self.long / 8);
        [0, 1, self.random.usize(2..100), 1 << self.long.ilog2(), self.long + rest]
    }

    /// Elements with random bits.
    pub(crate) fn noise<T: Pod>(&mut self, len: usize) -> Vec<T> {
        let mut elements = vec![T::zeroed(); len];
        self.random.fill(cast_slice_mut(&mut elements));
        elements
    }

    /// Puts `elements` among noise, with a random offset and stride.
    pub(crate) fn place<T: Pod + Debug>(&mut self, elements: &[T]) -> Result<Placed<T>> {
        let stride = [1, 1, 1, 2, -1, -3][self.random.usize(..6)];
        self.place_with_stride(elements, stride)
    }

    pub(crate) fn place_with_stride<T: Pod + Debug>(
        &mut self,
        elements: &[T],
        stride: isize,
    ) -> Result<Placed<T>> {
        let (len, margin) = (elements.len(), [0, 0, 1, 3, 8][self.random.usize(..5)]);
        let span = len.saturating_sub(1) * stride.unsigned_abs();
        let offset = if stride < 0 { margin + span } else { margin };
        let mut contents = self.noise(span + 1 + 2 * margin);
        put(&mut contents, offset, stride, elements);
        let buffer = self.queue.context().buffer_from(&contents)?;
        Ok(Placed { buffer, contents, len, offset, stride })
    }

    /// Like [`place`](Self::place), for an output that starts as noise.
    pub(crate) fn poisoned<T: Pod + Debug>(&mut self, len: usize) -> Result<Placed<T>> {
        let noise = self.noise(len);
        self.place(&noise)
    }
}

/// A vector in a buffer of its own.
pub(crate) struct Placed<T> {
    buffer: Buffer<T>,
    contents: Vec<T>,
    len: usize,
    offset: usize,
    stride: isize,
}

impl<T: Pod + Debug> Placed<T> {
    pub(crate) fn vector(&self) -> Vector<'_, T> {
        Vector::new(&self.buffer, self.len).offset(self.offset).stride(self.stride)
    }

    /// Fails unless the vector starts with the bits of `expected`, and nothing else has changed.
    #[track_caller]
    pub(crate) fn assert_starts_with(&self, queue: &Queue, expected: &[T]) -> Result<()> {
        let mut right = self.contents.clone();
        put(&mut right, self.offset, self.stride, expected);
        for (index, (found, right)) in queue.read(&self.buffer)?.iter().zip(&right).enumerate() {
            let is_right = bytes_of(found) == bytes_of(right);
            assert!(is_right, "index {index} has {found:?}, not {right:?}, in {:?}", self.vector());
        }
        Ok(())
    }
}

fn put<T: Copy>(contents: &mut [T], offset: usize, stride: isize, elements: &[T]) {
    for (i, &element) in elements.iter().enumerate() {
        contents[offset.wrapping_add_signed(i as isize * stride)] = element;
    }
}

/// A queue for tests that build no kernel.
pub(crate) fn any_queue() -> Result<Queue> {
    Context::new(&clkit_testing::device_of(&clkit_testing::drivers()[0]))?.queue()
}
