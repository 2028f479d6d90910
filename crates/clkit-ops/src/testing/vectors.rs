//! Vectors that lie among other elements, which an operation must not change.

use std::fmt::Debug;

use clkit::bytemuck::{bytes_of, cast_slice, cast_slice_mut};
use clkit::{Buffer, Context, Pod, Queue, Result};
use fastrand::Rng;

use super::Target;
use crate::Vector;

/// Elements with random bits.
pub(crate) fn noise<T: Pod>(len: usize, random: &mut Rng) -> Vec<T> {
    let mut elements = vec![T::zeroed(); len];
    random.fill(cast_slice_mut(&mut elements));
    elements
}

/// Fails unless each two elements have the same bits, or are both NaN.
#[track_caller]
pub(crate) fn assert_same<T: Pod + PartialOrd + Debug>(found: &[T], expected: &[T], case: &str) {
    assert_eq!(found.len(), expected.len(), "{case}");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        let is_same = bytes_of(found) == bytes_of(expected)
            || [found, expected].iter().all(|it| it.partial_cmp(it).is_none());
        assert!(is_same, "{case}: element {index} is {found:?}, not {expected:?}");
    }
}

/// A vector in a larger buffer of random bits.
pub(crate) struct Placed<T> {
    buffer: Buffer<T>,
    before: Vec<T>,
    len: usize,
    offset: usize,
    stride: isize,
}

impl<T: Pod + Debug> Placed<T> {
    /// `values`, after `margin` other elements and `stride` apart.
    pub(crate) fn holding(
        context: &Context,
        values: &[T],
        (margin, stride): (usize, isize),
    ) -> Result<Self> {
        let len = values.len();
        let span = len.saturating_sub(1) * stride.unsigned_abs();
        let offset = if stride < 0 { margin + span } else { margin };
        let mut before = noise(margin + span + 20, &mut Rng::with_seed(len as u64));
        for (index, &value) in values.iter().enumerate() {
            before[offset.wrapping_add_signed(index as isize * stride)] = value;
        }
        Ok(Self { buffer: context.buffer_from(&before)?, before, len, offset, stride })
    }

    /// An output, whose elements hold random bits too.
    pub(crate) fn poisoned(context: &Context, len: usize, at: (usize, isize)) -> Result<Self> {
        Self::holding(context, &noise(len, &mut Rng::with_seed(!(len as u64))), at)
    }

    pub(crate) fn vector(&self) -> Vector<'_, T> {
        Vector::new(&self.buffer, self.len).offset(self.offset).stride(self.stride)
    }

    /// The vector's elements. This fails if any other element of the buffer has changed.
    #[track_caller]
    pub(crate) fn read(&self, queue: &Queue) -> Result<Vec<T>> {
        self.read_first(queue, self.len)
    }

    /// Fails unless the vector starts with the bits of `expected`, and nothing else has changed.
    #[track_caller]
    pub(crate) fn assert_starts_with(&self, queue: &Queue, expected: &[T]) -> Result<()> {
        let found = self.read_first(queue, expected.len())?;
        for (index, (found, right)) in found.iter().zip(expected).enumerate() {
            let is_right = bytes_of(found) == bytes_of(right);
            assert!(is_right, "element {index} is {found:?}, not {right:?}: {:?}", self.vector());
        }
        Ok(())
    }

    #[track_caller]
    fn read_first(&self, queue: &Queue, count: usize) -> Result<Vec<T>> {
        let mut all = queue.read(&self.buffer)?;
        let take = |index: usize| {
            let at = self.offset.wrapping_add_signed(index as isize * self.stride);
            std::mem::replace(&mut all[at], self.before[at])
        };
        let elements = (0..count).map(take).collect();
        let is_untouched = cast_slice::<T, u8>(&all) == cast_slice::<T, u8>(&self.before);
        assert!(is_untouched, "more than {count} elements changed: {:?}", self.vector());
        Ok(elements)
    }
}

impl Target {
    pub(crate) fn noise<T: Pod>(&mut self, len: usize) -> Vec<T> {
        noise(len, &mut self.random)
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
        let margin = [0, 0, 1, 3, 8][self.random.usize(..5)];
        Placed::holding(self.queue.context(), elements, (margin, stride))
    }

    /// Like [`place`](Self::place), for an output that starts as noise.
    pub(crate) fn poisoned<T: Pod + Debug>(&mut self, len: usize) -> Result<Placed<T>> {
        let noise = self.noise(len);
        self.place(&noise)
    }
}
