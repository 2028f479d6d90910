//! Sums over the rows of a square matrix of [`Pattern::UNSCALED`], in a time that is linear in its
//! side.

use super::pattern::{PERIOD, Pattern};

/// The sums of one row. They wrap at 64 bits.
pub(super) struct RowSums {
    /// The sum of the values.
    pub(super) plain: u64,
    /// The sum of each value times the number of its column.
    pub(super) by_column: u64,
}

/// The sums of each row, where `value` gives the value of a word.
pub(super) fn row_sums(side: usize, value: fn(u32) -> u64) -> impl Iterator<Item = RowSums> {
    // Every row is a window of these words.
    let mut words = vec![0; PERIOD + side];
    Pattern::UNSCALED.write_to(&mut words);
    let mut before = vec![[0u64; 2]];
    for (at, word) in words.into_iter().enumerate() {
        let [plain, by_place] = before[at];
        let weighted = value(word).wrapping_mul(at as u64);
        before.push([plain.wrapping_add(value(word)), by_place.wrapping_add(weighted)]);
    }
    (0..side).map(move |row| {
        let start = row * side % PERIOD;
        let [plain, by_place] =
            [0, 1].map(|i| before[start + side][i].wrapping_sub(before[start][i]));
        RowSums { plain, by_column: by_place.wrapping_sub(plain.wrapping_mul(start as u64)) }
    })
}
