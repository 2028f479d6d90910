//! The bytes that a command names: one range, or the rows of a box.

use std::ops::Range;

/// Two boxes whose rows interleave for longer than this count as disjoint.
const MAX_STEPS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sanitize) struct Region {
    start: u64,
    /// The bytes of a row, the rows of a slice, and the slices. None of them is 0.
    extent: [u64; 3],
    row_pitch: u64,
    slice_pitch: u64,
}

impl Region {
    pub(super) fn range(start: u64, length: u64) -> Option<Self> {
        Self::of_box(start, [0; 3], [length, 1, 1], [0, 0])
    }

    /// A box in memory that starts at `base`. A pitch of 0 means that there is no padding.
    /// Returns `None` if it is empty or impossible, which a careless driver may have accepted.
    pub(super) fn of_box(
        base: u64,
        [x, y, z]: [u64; 3],
        extent @ [width, rows, slices]: [u64; 3],
        [row_pitch, slice_pitch]: [u64; 2],
    ) -> Option<Self> {
        let row_pitch = row_pitch.max(width);
        let slice_pitch = slice_pitch.max(row_pitch.checked_mul(rows)?);
        let steps = [x, y.checked_mul(row_pitch)?, z.checked_mul(slice_pitch)?];
        let start = steps.into_iter().try_fold(base, u64::checked_add)?;
        start.checked_add(slice_pitch.checked_mul(slices)?)?;
        (!extent.contains(&0)).then_some(Self { start, extent, row_pitch, slice_pitch })
    }

    /// From the first byte to the last.
    pub(in crate::sanitize) fn bounds(&self) -> Range<u64> {
        let [width, rows, slices] = self.extent;
        let last_row = (slices - 1) * self.slice_pitch + (rows - 1) * self.row_pitch;
        self.start..self.start + last_row + width
    }

    /// The bytes of each row, in order.
    pub(in crate::sanitize) fn rows(&self) -> impl Iterator<Item = Range<u64>> {
        let [width, rows, slices] = self.extent;
        (0..rows * slices).map(move |row| {
            let start = self.start + row / rows * self.slice_pitch + row % rows * self.row_pitch;
            start..start + width
        })
    }

    pub(super) fn byte_count(&self) -> u64 {
        self.extent.iter().product()
    }

    pub(super) fn covers(&self, other: &Self) -> bool {
        let (outer, inner) = (self.bounds(), other.bounds());
        self.is_contiguous() && outer.start <= inner.start && inner.end <= outer.end
    }

    /// The first run of bytes that both regions have.
    pub(super) fn overlap(&self, other: &Self) -> Option<Range<u64>> {
        let mut position = 0;
        for _ in 0..MAX_STEPS {
            let (a, b) = (self.run_from(position)?, other.run_from(position)?);
            position = a.start.max(b.start);
            if position < a.end.min(b.end) {
                return Some(position..a.end.min(b.end));
            }
        }
        None
    }

    fn is_contiguous(&self) -> bool {
        self.start + self.byte_count() == self.bounds().end
    }

    /// The first run of bytes that ends after `position`.
    fn run_from(&self, position: u64) -> Option<Range<u64>> {
        if position >= self.bounds().end {
            return None;
        } else if self.is_contiguous() {
            return Some(self.bounds());
        }
        let [width, rows, _] = self.extent;
        let offset = position.saturating_sub(self.start);
        let (slice, in_slice) = (offset / self.slice_pitch, offset % self.slice_pitch);
        let row = in_slice / self.row_pitch + u64::from(in_slice % self.row_pitch >= width);
        let in_slice = if row < rows { row * self.row_pitch } else { self.slice_pitch };
        let start = self.start + slice * self.slice_pitch + in_slice;
        Some(start..start + width)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn boxes_overlap_at_their_first_common_byte() {
        let mut boxes = Vec::new();
        for [x, y, z] in [[0, 0, 0], [2, 0, 0], [1, 2, 0], [3, 1, 1]] {
            for extent @ [width, rows, slices] in [[1, 1, 1], [2, 2, 2], [5, 3, 1], [1, 3, 2]] {
                for pitches @ [row_pitch, slice_pitch] in [[5, 15], [6, 30], [8, 24]] {
                    let row_starts = (0..rows * slices)
                        .map(|it| x + (y + it % rows) * row_pitch + (z + it / rows) * slice_pitch);
                    let bytes = BTreeSet::from_iter(row_starts.flat_map(|it| it..it + width));
                    boxes.push((Region::of_box(0, [x, y, z], extent, pitches).unwrap(), bytes));
                }
            }
        }
        for (a, a_bytes) in &boxes {
            for (b, b_bytes) in &boxes {
                let expected = a_bytes.intersection(b_bytes).next().copied();
                assert_eq!(a.overlap(b).map(|run| run.start), expected, "{a:?} {b:?}");
            }
        }
    }

    #[test]
    fn an_impossible_region_is_none() {
        assert_eq!(Region::range(u64::MAX, 2), None);
        assert_eq!(Region::range(8, 0), None);
        assert_eq!(Region::of_box(0, [0, u64::MAX, 0], [4, 1, 1], [0, 0]), None);
    }
}
