//! Options that force one kernel, and a check that several tests share.

use clkit::{Queue, Result};
use half::bf16;

use crate::factor::Factor;
use crate::gemm::matrix_units::Unit;
use crate::gemm::panels::Blocking;
use crate::gemm::product::Product;
use crate::gemm::tiles::Tiling;
use crate::gemm::tuning::Method;
use crate::runtime::element::{Element, Format};
use crate::runtime::hardware::Hardware;
use crate::testing::lazy_zeros;
use crate::{Gemm, GemmPath, Matrix, Tuning};

pub(super) fn gemm_with<T: Factor>(queue: &Queue, method: Method) -> Result<Gemm> {
    Ok(Gemm::new().tuning(Tuning { method, ..Tuning::default_for::<T>(queue.device())? }))
}

/// Every tiling that a GPU with this largest one may get.
pub(super) fn default_tilings(largest: Tiling, hardware: &Hardware, sum: Format) -> Vec<Tiling> {
    largest.and_smaller(hardware, sum).into_iter().chain(Tiling::narrow(hardware, sum)).collect()
}

pub(super) fn gemm_with_panels<T: Factor>(queue: &Queue) -> Result<Gemm> {
    let Tuning { hardware, sum, .. } = Tuning::default_for::<T>(queue.device())?;
    gemm_with::<T>(queue, Method::Panels(Blocking::for_vectors(hardware.vector_bytes, sum.bytes())))
}

/// The smallest tiles, as if on a device large enough to cut deep products into slices.
pub(super) fn gemm_with_small_tiles<T: Factor>(queue: &Queue) -> Result<Gemm> {
    let mut tuning = Tuning::default_for::<T>(queue.device())?;
    tuning.method = Method::Tiles(Tiling::new([16, 16, 8], [4, 4]));
    tuning.hardware.compute_units = 8;
    Ok(Gemm::new().tuning(tuning))
}

/// Multiplies, in each of `ways`, matrices whose last lines start more than 2^31 elements after
/// their first. Returns the paths that were used.
pub(super) fn check_far_indices(
    queue: &Queue,
    ways: &[(Gemm, Vec<Unit>)],
) -> Result<Vec<GemmPath>> {
    const N: usize = 40;
    const STRIDE: usize = 56_000_000;
    let context = queue.context();
    let (inputs, mut c) = (lazy_zeros(context, N * STRIDE)?, lazy_zeros(context, N * STRIDE)?);
    let value = |row: usize, column: usize| ((row * 7 + column * 3) % 5) as f64 - 2.0;
    for row in 0..N {
        let line: Vec<_> = (0..2 * N).map(|column| bf16::nearest_to(value(row, column))).collect();
        queue.write(&mut inputs.slice(row * STRIDE..row * STRIDE + 2 * N)?, &line)?;
    }
    let a = Matrix::row_major(&inputs, N, N).leading_dimension(STRIDE);

    let mut check = |(gemm, units): &(Gemm, Vec<Unit>)| {
        let last_row = (N - 1) * STRIDE..(N - 1) * STRIDE + N;
        assert!(last_row.start > 1 << 31);
        queue.write(&mut c.slice(last_row.clone())?, &[bf16::NAN; N])?;
        let output = Matrix::row_major(&mut c, N, N).leading_dimension(STRIDE);
        let path =
            gemm.run_on(units, queue, Product::new(queue, 1.0, a, a.offset(N), 0.0, output)?)?.path;
        let sum = |column| (0..N).map(|l| value(N - 1, l) * value(l, N + column)).sum();
        let right: Vec<_> = (0..N).map(|column| bf16::nearest_to(sum(column))).collect();
        assert_eq!(queue.read(&c.slice(last_row)?)?, right, "{gemm:?} {units:?}");
        Ok(path)
    };
    ways.iter().map(&mut check).collect()
}
