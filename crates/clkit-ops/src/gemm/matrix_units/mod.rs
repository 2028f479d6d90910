//! The product on matrix units: `f16`, `bf16` and `f64` as they are, and `f32` in three parts.
//!
//! One kernel, `units.cl`, moves and splits the data. A module for each vendor, such as `nvidia`,
//! says which [`Unit`]s a device has, and supplies their instructions. Hopper also has a pipeline,
//! in which a copy engine moves the data for the same instructions.

pub(super) mod nvidia;
mod self_test;
pub(super) mod unit;
mod variant;

use clkit::{Error, Queue, Result};
pub(super) use unit::Unit;
use variant::Variant;

use super::grid::{Grid, Plan};
use super::product::{Product, Shape};
use super::report::GemmPath;
use crate::factor::Factor;
use crate::runtime::element::{Element, Format};
use crate::runtime::kernels::{cached, cached_kernel};

/// The units that the queue's device should have for `T`.
pub(super) fn units_for<T: Factor>(queue: &Queue) -> Result<Vec<Unit>> {
    cached(queue.context(), (queue.device().clone(), T::FORMAT), |(device, factor)| {
        Ok(nvidia::units_of(device, *factor))
    })
}

/// Removes the units that were made for other products. Layers are for thin products.
pub(super) fn retain_suitable<T: Factor, C: Element>(
    units: &mut Vec<Unit>,
    product: &Product<'_, T, C>,
) {
    let Shape { m, n, .. } = product.shape();
    let is_thin = m.min(n) <= 64;
    let is_aligned = are_factors_aligned(product);
    // Such a long product fills Hopper with large tiles, and `wgmma` then only waits for memory.
    let is_for_wgmma = m.max(n) > 16384 && units.iter().any(|unit| unit.path == GemmPath::Wgmma);
    units.retain(|unit| is_aligned || !unit.is_for_aligned);
    units.retain(|unit| is_thin && !is_for_wgmma || unit.sizes.layers == 1);
    // The smallest pipeline beats layers only if the product has exactly its rows.
    units.retain(|unit| !unit.sizes.is_pipeline || unit.sizes.tile_m > 64 || m == 64);
}

/// Whether every line of A and B starts at a multiple of 16 bytes.
fn are_factors_aligned<T: Factor, C: Element>(product: &Product<'_, T, C>) -> bool {
    matches!(product.alignments(16 / size_of::<T>()), [true, true, _])
}

/// Whether a copy engine can move the product's matrices. It needs lines that start at multiples of
/// 16 bytes, and a pipeline counts their bytes in 32 bits.
fn fits_pipeline<T: Factor, C: Element>(product: &Product<'_, T, C>) -> bool {
    let (Shape { m, n, k }, Product { a, b, c, count, .. }) = (product.shape(), product);
    let sizes = [m, n, k, a.leading_dimension, b.leading_dimension, c.leading_dimension];
    let c_width = 16 / size_of::<C>();
    *count == 1
        && sizes.iter().all(|&size| size < 1 << 28)
        && are_factors_aligned(product)
        && product.alignments(c_width)[2]
        && n.is_multiple_of(c_width)
}

/// The units that can run the product, with their grids, the quickest first.
///
/// The error grows with the depth of a running sum, most of all if a unit rounds toward zero. An
/// `f32` C shows that error. So it gets layers or a pipeline only if their sums are no deeper than
/// those of the best ordinary tile.
pub(super) fn ranked<T: Factor, C: Element>(
    product: &Product<'_, T, C>,
    units: &[Unit],
    compute_units: usize,
) -> Vec<(Unit, Grid)> {
    let mut ranked = Grid::ranked(product, units, Unit::tile, compute_units);
    ranked.retain(|(unit, _)| !unit.sizes.is_pipeline || fits_pipeline(product));
    let is_ordinary = |(unit, _): &(Unit, Grid)| unit.sizes.layers == 1 && !unit.sizes.is_pipeline;
    let depth = |(unit, grid): &(Unit, Grid)| unit.sizes.sum_depth(grid.depth(product.shape()));
    if C::FORMAT == Format::F32
        && let Some(deepest) = ranked.iter().find(|it| is_ordinary(it)).map(depth)
    {
        ranked.retain(|it| is_ordinary(it) || depth(it) <= deepest);
    }
    ranked
}

/// A unit's kernel, ready for one product.
type Choice = (GemmPath, Plan);

/// Chooses the best of `units` that builds and gives right answers, if there is one. Also returns
/// the first error that shows a fault. A tile that is too large for the driver is no fault if
/// another tile of the same path works.
pub(super) fn plan<T: Factor, C: Element>(
    queue: &Queue,
    product: &Product<'_, T, C>,
    units: &[Unit],
    compute_units: usize,
) -> Result<(Option<Choice>, Option<Error>)> {
    let mut refusals: Vec<(Unit, Error)> = Vec::new();
    let mut choice = None;
    for (unit, grid) in ranked(product, units, compute_units) {
        let variant = Variant::new(product, &grid);
        let key = (queue.device().clone(), unit.path, unit.sizes, variant);
        let outcome = cached_kernel(queue.context(), key, |_| {
            let kernel = variant.build(queue.context(), &unit)?;
            self_test::check::<T, C>(queue, &kernel, &unit, &variant).map(|()| kernel)
        })?;
        match outcome {
            Ok(kernel) => {
                refusals
                    .retain(|(it, error)| it.path != unit.path || !it.may_be_refused_with(error));
                choice = Some((unit.path, Plan { grid, kernel, items: unit.sizes.group_size() }));
                break;
            }
            Err(error) => refusals.push((unit, error)),
        }
    }
    Ok((choice, refusals.into_iter().next().map(|(_, error)| error)))
}
