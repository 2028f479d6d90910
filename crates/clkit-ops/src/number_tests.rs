//! What the tests of maps and reductions share.

use std::fmt::Debug;

use clkit::bytemuck::{bytes_of, cast_slice_mut};
use clkit::{Buffer, Context, Queue, Result};
use clkit_testing::on_each_driver;
use fastrand::Rng;

use crate::matrix_tests::{is_oclgrind, on_each_path};
use crate::{Number, Vector};

/// Whether `CLKIT_TEST_ALL_TYPES` asks for every type, which is slow.
pub(crate) fn is_thorough() -> bool {
    std::env::var_os("CLKIT_TEST_ALL_TYPES").is_some()
}

/// Runs `test` on each driver. PoCL runs the kernels for CPUs, llvmpipe those for GPUs, and Oclgrind
/// those with aligned loads. If [`is_thorough`], PoCL and Oclgrind also run the other path.
pub(crate) fn on_each_queue(test: impl Fn(&Queue, &mut Rng) -> Result<()>) {
    let seeded = |queue: &Queue| test(queue, &mut Rng::with_seed(1));
    if is_thorough() { on_each_path(seeded) } else { on_each_driver(|it| seeded(&it.queue()?)) }
}

/// Each type costs a build, so by default only the driver that builds fastest gets more than one.
pub(crate) fn has_many_types(queue: &Queue) -> bool {
    is_thorough() || is_oclgrind(queue)
}

pub(crate) fn has_f64(queue: &Queue) -> bool {
    queue.device().has_extension("cl_khr_fp64").unwrap()
}

/// Whether two values have the same bits, or are both NaN.
pub(crate) fn is_same<T: Number + PartialOrd>(a: T, b: T) -> bool {
    bytes_of(&a) == bytes_of(&b) || [a, b].iter().all(|it| it.partial_cmp(it).is_none())
}

/// A vector somewhere in a larger buffer of random bits.
pub(crate) struct Placed<T> {
    pub buffer: Buffer<T>,
    before: Vec<T>,
    len: usize,
    offset: usize,
    stride: isize,
}

impl<T: Number + PartialOrd + Debug> Placed<T> {
    /// An output, whose elements hold random bits too.
    pub(crate) fn poisoned(context: &Context, len: usize, at: (usize, isize)) -> Result<Self> {
        Self::new(context, len, &[], at)
    }

    /// `values`, after `margin` other elements and `stride` apart.
    pub(crate) fn holding(context: &Context, values: &[T], at: (usize, isize)) -> Result<Self> {
        Self::new(context, values.len(), values, at)
    }

    fn new(context: &Context, len: usize, values: &[T], at: (usize, isize)) -> Result<Self> {
        let (margin, stride) = at;
        let span = len.saturating_sub(1) * stride.unsigned_abs();
        let offset = if stride < 0 { margin + span } else { margin };
        let mut before = vec![T::zeroed(); margin + span + 20];
        Rng::with_seed(len as u64).fill(cast_slice_mut(&mut before));
        for (index, &value) in values.iter().enumerate() {
            before[offset.wrapping_add_signed(index as isize * stride)] = value;
        }
        Ok(Self { buffer: context.buffer_from(&before)?, before, len, offset, stride })
    }

    pub(crate) fn vector(&self) -> Vector<'_, T> {
        Vector::new(&self.buffer, self.len).offset(self.offset).stride(self.stride)
    }

    /// The vector's elements. This fails if any other element of the buffer has changed.
    pub(crate) fn read(&self, queue: &Queue) -> Result<Vec<T>> {
        let mut all = queue.read(&self.buffer)?;
        let take = |index: usize| {
            let at = self.offset.wrapping_add_signed(index as isize * self.stride);
            std::mem::replace(&mut all[at], self.before[at])
        };
        let elements = (0..self.len).map(take).collect();
        assert!(all.iter().zip(&self.before).all(|(a, b)| is_same(*a, *b)), "a neighbour changed");
        Ok(elements)
    }
}

#[track_caller]
pub(crate) fn assert_same<T: Number + PartialOrd + Debug>(found: &[T], expected: &[T], case: &str) {
    assert_eq!(found.len(), expected.len(), "{case}");
    for (index, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        assert!(is_same(found, expected), "{case}: element {index} is {found:?}, not {expected:?}");
    }
}
