//! The bytes of an allocation that an operand covers.

/// `lines` runs of `line_bytes` bytes, whose starts are `pitch` bytes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Footprint {
    start: usize,
    lines: usize,
    line_bytes: usize,
    pitch: usize,
}

impl Footprint {
    pub(super) const EMPTY: Self = Self { start: 0, lines: 0, line_bytes: 0, pitch: 0 };

    /// There must be at least one line, of at least one byte.
    pub(super) fn new(start: usize, lines: usize, line_bytes: usize, pitch: usize) -> Self {
        if lines == 1 || pitch <= line_bytes {
            let line_bytes = (lines - 1) * pitch + line_bytes;
            return Self { start, lines: 1, line_bytes, pitch: line_bytes };
        }
        Self { start, lines, line_bytes, pitch }
    }

    /// Whether the two share any byte. The answer is exact, so lines may interleave.
    pub(super) fn intersects(&self, other: &Self) -> bool {
        if self.end() <= other.start || other.end() <= self.start {
            return false;
        }
        if self.pitch == other.pitch {
            // Whether two lines meet then depends only on the difference of their numbers.
            return self.meets_line(other, 0) || other.meets_line(self, 0);
        }
        let (few, many) = if self.lines < other.lines { (self, other) } else { (other, self) };
        (0..few.lines).any(|line| many.meets_line(few, line))
    }

    fn end(&self) -> usize {
        self.start + self.lines.saturating_sub(1) * self.pitch + self.line_bytes
    }

    fn meets_line(&self, other: &Self, line: usize) -> bool {
        let start = other.start + line * other.pitch;
        let ended_before = (start + 1).saturating_sub(self.start + self.line_bytes);
        let next = ended_before.div_ceil(self.pitch);
        next < self.lines && self.start + next * self.pitch < start + other.line_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn footprints_intersect_exactly_if_they_share_a_byte() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any = || {
            let [start, lines, line_bytes, pitch] =
                [0..40, 1..6, 1..6, 0..12].map(|range| random.usize(range));
            let line = (1u128 << line_bytes) - 1;
            let bytes = (0..lines).fold(0, |bytes, index| bytes | line << (start + index * pitch));
            (Footprint::new(start, lines, line_bytes, pitch), bytes)
        };
        for _ in 0..50_000 {
            let ((a, a_bytes), (b, b_bytes)) = (any(), any());
            assert_eq!(a.intersects(&b), a_bytes & b_bytes != 0, "{a:?} and {b:?}");
            assert!(!a.intersects(&Footprint::EMPTY) && !Footprint::EMPTY.intersects(&a));
        }
    }
}
