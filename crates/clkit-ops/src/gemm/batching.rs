//! Decides how much one launch does: how many products of a batch, and whether all of one product.

use super::grid::DEEPEST_SLICE;
use super::product::Shape;
use crate::factor::Factor;
use crate::runtime::hardware::Hardware;

/// GPUs allow no more work-groups along dimension 2.
const MOST_AT_ONCE: usize = 65_535;
/// Above this many multiply-adds, a product on a CPU gains more from packing than its launches cost.
const LARGE_ON_CPU: usize = 1 << 24;
/// The same for 16-bit factors. Without packing, A is converted again for each panel of B.
const LARGE_IF_CONVERTED: usize = 1 << 20;
/// With no more columns than this, A is read too few times to be worth packing.
const FEW_COLUMNS: usize = 64;
/// With more steps, packing makes the error smaller, because it sums k in longer runs.
const DEEPEST_UNPACKED: usize = 1 << 16;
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
        work > large || on.cuts_loops_short && k > DEEPEST_WITH_SHORT_LOOPS
    } else {
        let leaves_units_idle = count * m * n < on.compute_units * ELEMENTS_PER_UNIT;
        leaves_units_idle && k / count > STEPS_PER_LAUNCH || m.min(n) == 1 && work >= LARGE_MATRIX
    };
    if is_better_alone || k > DEEPEST_SLICE { 1 } else { MOST_AT_ONCE }
}

/// Whether a single product on a CPU should be packed, which takes at least three launches.
pub(super) fn gains_by_packing<T: Factor>(Shape { m, n, k }: Shape, on: &Hardware) -> bool {
    let work = (m * n).saturating_mul(k);
    let is_large = match T::FORMAT == T::FORMAT.sum() {
        true => work > LARGE_ON_CPU && n > FEW_COLUMNS,
        false => work > LARGE_IF_CONVERTED,
    };
    is_large || k > if on.cuts_loops_short { DEEPEST_WITH_SHORT_LOOPS } else { DEEPEST_UNPACKED }
}
