//! The bytes of an allocation that an operand covers.

/// `lines` runs of `line_bytes` bytes, whose starts are `pitch` bytes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Footprint {
    start: usize,
    lines: usize,
    line_bytes: usize,
    pitch: usize,
}

/// `count` copies of a footprint, each `step` bytes after the previous one. `step` is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Copies {
    pub count: usize,
    pub step: usize,
}

impl Copies {
    pub(super) const ONE: Self = Self { count: 1, step: 1 };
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

    /// Whether any of these copies of this footprint intersects any of those of `other`.
    pub(super) fn copies_intersect(&self, own: Copies, other: &Self, theirs: Copies) -> bool {
        if own.step == theirs.step {
            // Whether two copies meet then depends only on the difference of their numbers.
            return self.meets_copies(other, theirs) || other.meets_copies(self, own);
        }
        (0..own.count).any(|copy| self.moved(copy * own.step).meets_copies(other, theirs))
    }

    fn meets_copies(&self, other: &Self, Copies { count, step }: Copies) -> bool {
        let ended_before = (self.start + 1).saturating_sub(other.end()).div_ceil(step);
        let started = self.end().saturating_sub(other.start).div_ceil(step).min(count);
        (ended_before..started).any(|copy| self.intersects(&other.moved(copy * step)))
    }

    fn moved(&self, bytes: usize) -> Self {
        Self { start: self.start + bytes, ..*self }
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

    #[test]
    fn copies_intersect_exactly_if_any_pair_does() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut any = || {
            let [start, lines, line_bytes, pitch, count, step] =
                [0..40, 1..4, 1..4, 0..20, 1..5, 1..12].map(|range| random.usize(range));
            let first = Footprint::new(start, lines, line_bytes, pitch);
            let all: Vec<_> = (0..count).map(|copy| first.moved(copy * step)).collect();
            (all, Copies { count, step })
        };
        for _ in 0..20_000 {
            let ((a, own), (b, theirs)) = (any(), any());
            let expected = a.iter().any(|a| b.iter().any(|b| a.intersects(b)));
            assert_eq!(a[0].copies_intersect(own, &b[0], theirs), expected, "{a:?} and {b:?}");
        }
    }
}
