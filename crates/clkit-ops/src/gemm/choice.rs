//! Decides which of a device's matrix units may run a product.

use clkit::{Queue, Result};

use super::grid::{DEEPEST_SLICE, Grid};
use super::matrix_units::{self, Unit};
use super::product::{Product, Shape};
use super::tiles::Tiling;
use super::tuning::Method;
use super::{Gemm, Precision, Tuning};
use crate::factor::Factor;
use crate::runtime::element::{Element, Format};

/// Estimates are rough, so a unit must promise to take less than this part of the portable time.
const CLEAR_GAIN: f64 = 0.85;

/// With fewer multiply-adds, the host's time limits a call, and estimating would only add to that.
const LEAST_WORK: usize = 1 << 28;

impl Gemm {
    /// The units that the options allow and that suit the product.
    pub(super) fn units_for<T: Factor, C: Element>(
        &self,
        queue: &Queue,
        product: &Product<'_, T, C>,
    ) -> Result<Vec<Unit>> {
        // Units are at most twice as fast with these types, which their large tiles can waste.
        let can_lose = matches!(T::FORMAT, Format::F32 | Format::F64) && self.path.is_none();
        let Shape { m, n, k } = product.shape();
        let is_small = (product.count * m * n).saturating_mul(k) < LEAST_WORK;
        let mut units = match (T::FORMAT, self.precision) {
            (Format::F32, Precision::Plain) => return Ok(Vec::new()),
            _ if can_lose && is_small => return Ok(Vec::new()),
            // The caller wants to run this tuning, and only the portable kernels have one.
            (Format::F64, _) if can_lose && self.tuning.is_some() => return Ok(Vec::new()),
            _ => matrix_units::units_for::<T>(queue)?,
        };
        units.retain(|unit| {
            self.path.map_or(unit.is_default_for(C::FORMAT), |path| path == unit.path)
        });
        matrix_units::retain_suitable(&mut units, product);
        if can_lose && !units.is_empty() && !gain(&units, product, &self.tuning_for::<T>(queue)?) {
            units.clear();
        }
        Ok(units)
    }
}

/// Whether one of `units` should be clearly faster than the portable kernels. No size is 0.
pub(super) fn gain<T: Factor, C: Element>(
    units: &[Unit],
    product: &Product<'_, T, C>,
    Tuning { hardware, sum, method, .. }: &Tuning,
) -> bool {
    let shape @ Shape { m, n, k } = product.shape();
    let Method::Tiles(largest) = method else { return true };
    // The first goes to `gemv`, and the second has no grid as a batch.
    if m.min(n) == 1 || k > DEEPEST_SLICE {
        return false;
    }
    let tilings = largest.choices(hardware, *sum, shape);
    let (_, portable) = Grid::ranked(product, &tilings, Tiling::tile, hardware.compute_units)[0];
    let ranked = matrix_units::ranked(product, units, hardware.compute_units);
    ranked.first().is_some_and(|(_, grid)| grid.cost < CLEAR_GAIN * portable.cost)
}
