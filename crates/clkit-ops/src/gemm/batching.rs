//! Decides whether the products of a batch run together, or one after another.

use super::grid::DEEPEST_SLICE;
use super::product::Shape;
use crate::runtime::hardware::Hardware;

/// GPUs allow no more work-groups along dimension 2.
const MOST_AT_ONCE: usize = 65_535;
/// From this many multiply-adds on, a product on a CPU gains more from packing than its launches
/// cost.
const LARGE_ON_CPU: usize = 1 << 24;
/// With more steps, a batch's loops could pass llvmpipe's limit.
const DEEPEST_WITH_SHORT_LOOPS: usize = 1024;
/// How many elements of C keep one of a GPU's compute units busy.
const ELEMENTS_PER_UNIT: usize = 64 * 64;
/// A launch on a GPU costs about as much as this many steps along k.
const STEPS_PER_LAUNCH: usize = 512;
/// From this many elements on, a GPU reads a matrix for longer than a launch takes.
const LARGE_MATRIX: usize = 1 << 22;

/// How many of `count` products one launch should compute. Only a product that runs alone can be
/// packed, be cut into slices along k, or go to `gemv`.
pub(super) fn products_at_once(Shape { m, n, k }: Shape, count: usize, on: &Hardware) -> usize {
    let work = (m * n).saturating_mul(k);
    let is_better_alone = if on.is_cpu {
        let large = if m.min(n) == 1 { LARGE_ON_CPU / 64 } else { LARGE_ON_CPU };
        work >= large || on.cuts_loops_short && k > DEEPEST_WITH_SHORT_LOOPS
    } else {
        let leaves_units_idle = count * m * n < on.compute_units * ELEMENTS_PER_UNIT;
        leaves_units_idle && k / count > STEPS_PER_LAUNCH || m.min(n) == 1 && work >= LARGE_MATRIX
    };
    if is_better_alone || k > DEEPEST_SLICE { 1 } else { MOST_AT_ONCE }
}
