//! Which kernel each card and each product gets. Nothing here is built or run.

use clkit::{Context, Result, Version};
use clkit_testing::*;
use half::f16;

use crate::factor::Factor;
use crate::gemm::choice::gain;
use crate::gemm::matrix_units::{Unit, nvidia, ranked, retain_suitable};
use crate::gemm::product::Product;
use crate::gemm::tiles::Tiling;
use crate::gemm::tuning::Method;
use crate::runtime::element::{Element, Format};
use crate::runtime::hardware::Hardware;
use crate::{GemmPath, Matrix, Tuning};

#[test]
fn each_generation_gets_its_own_instructions() {
    use GemmPath::{MmaSync, Wgmma};
    let paths = |major, minor, factor| {
        let units = nvidia::units(Version::new(major, minor), "NVIDIA TITAN RTX", factor);
        let mut paths: Vec<_> = units.iter().filter(|it| it.is_faster).map(|it| it.path).collect();
        paths.dedup();
        paths
    };
    for factor in [Format::F16, Format::Bf16] {
        assert_eq!(paths(7, 0, factor), []);
        assert_eq!(paths(8, 0, factor), [MmaSync]);
        assert_eq!(paths(9, 0, factor), [Wgmma, MmaSync]);
        assert_eq!(paths(12, 0, factor), [MmaSync]);
    }
    assert_eq!(paths(7, 5, Format::F16), [MmaSync]);
    assert_eq!(paths(7, 5, Format::Bf16), []);
    assert_eq!(paths(7, 5, Format::F32), []);
    assert_eq!(paths(8, 0, Format::F32), [MmaSync]);
    assert_eq!(paths(8, 9, Format::F32), []);
    assert_eq!(paths(9, 0, Format::F32), [Wgmma]);
    for (major, minor, has_f64) in [(8, 0, true), (8, 6, false), (9, 0, true), (12, 0, false)] {
        assert_eq!(paths(major, minor, Format::F64) == [MmaSync], has_f64);
    }
}

#[test]
fn cards_without_tensor_cores_get_mma_sync_only_on_request() {
    for (name, has_tensor_cores) in [
        ("NVIDIA GeForce RTX 2060", true),
        ("Tesla T4", true),
        ("NVIDIA GeForce GTX 1660 Ti", false),
        ("NVIDIA T400", false),
    ] {
        let units = nvidia::units(Version::new(7, 5), name, Format::F16);
        assert!(!units.is_empty());
        assert!(units.iter().all(|unit| unit.is_faster == has_tensor_cores), "{name}");
    }
}

#[test]
fn rtx_20_cards_write_f32_from_tensor_cores_only_on_request() {
    let has_default = |major, minor, output| {
        let units = nvidia::units(Version::new(major, minor), "RTX", Format::F16);
        units.iter().any(|unit| unit.is_default_for(output))
    };
    assert!(has_default(7, 5, Format::F16));
    assert!(!has_default(7, 5, Format::F32));
    assert!(has_default(8, 6, Format::F32));
}

#[test]
fn mma_sync_fits_in_local_memory_and_has_a_large_tile_below_48_kib() {
    for (capability, most_kib) in [(Version::new(7, 5), 64), (Version::new(8, 6), 99)] {
        let units = nvidia::units(capability, "", Format::F16);
        let kib = |unit: &Unit| unit.sizes.local_kib();
        assert!(units.iter().all(|unit| kib(unit) <= most_kib));
        assert!(units.iter().any(|unit| kib(unit) <= 48 && unit.sizes.layers == 1));
    }
}

#[test]
fn layers_are_only_for_thin_aligned_products() -> Result<()> {
    let context = Context::new(&device_of(POCL))?;
    let (input, mut output) = (context.buffer::<f16>(1 << 18)?, context.buffer::<f16>(1 << 18)?);
    let [rtx_20, rtx_30, hopper] = [(7, 5), (8, 6), (9, 0)].map(|(a, b)| Version::new(a, b));
    for (capability, [m, n, k], has_layers) in [
        (hopper, [64, 1024, 8], true),
        (hopper, [1024, 64, 8], true),
        (hopper, [65, 1024, 8], false),
        (hopper, [64, 1024, 9], false),
        (hopper, [2, 32000, 8], false),
        (rtx_30, [2, 32000, 8], true),
        (rtx_20, [64, 1024, 8], true),
        (rtx_20, [64, 1024, 9], false),
    ] {
        let (a, b) = (Matrix::row_major(&input, m, k), Matrix::row_major(&input, k, n));
        let product =
            Product::new(&context.queue()?, 1.0, a, b, 0.0, Matrix::row_major(&mut output, m, n))?;
        let mut units = nvidia::units(capability, "", Format::F16);
        retain_suitable(&mut units, &product);
        assert!(units.iter().any(|unit| unit.sizes.layers == 1));
        assert_eq!(units.iter().any(|unit| unit.sizes.layers > 1), has_layers, "{m} {n} {k}");
    }
    Ok(())
}

#[test]
fn layers_do_not_deepen_the_sums_of_an_f32_output() -> Result<()> {
    let context = Context::new(&device_of(POCL))?;
    let (input, mut output) = (context.buffer::<f16>(1 << 24)?, context.buffer::<f32>(1 << 18)?);
    let hopper = nvidia::units(Version::new(9, 0), "", Format::F16);
    let large: Vec<_> =
        hopper.iter().copied().filter(|it| it.sizes.layers == 1 && !it.sizes.is_pipeline).collect();
    for ([m, n, k], needs_layers) in
        [([16, 1024, 4096], false), ([64, 1024, 4096], false), ([16, 4096, 4096], true)]
    {
        let (a, b) = (Matrix::row_major(&input, m, k), Matrix::row_major(&input, k, n));
        let product =
            Product::new(&context.queue()?, 1.0, a, b, 0.0, Matrix::row_major(&mut output, m, n))?;
        let [(chosen, depth), (_, depth_without_layers)] = [&hopper, &large].map(|units| {
            let (unit, grid) = ranked(&product, units, 132)[0];
            (unit, unit.sizes.sum_depth(grid.depth(product.shape())))
        });
        assert!(depth <= depth_without_layers, "{m} {n} {k}: {depth}, {depth_without_layers}");
        assert!(!needs_layers || chosen.sizes.layers > 1, "{m} {n} {k}");
    }
    Ok(())
}

#[test]
fn a_pipeline_gets_only_matrices_that_its_copy_engine_can_move() -> Result<()> {
    let context = Context::new(&device_of(POCL))?;
    let (input, mut output) = (context.buffer::<f16>(5 << 20)?, context.buffer::<f16>(5 << 20)?);
    let hopper = nvidia::units(Version::new(9, 0), "", Format::F16);
    for (n, [a_offset, b_offset, c_offset], fits) in [
        (2048, [8, 16, 24], true),
        (2048, [4, 0, 0], false),
        (2048, [0, 4, 0], false),
        (2048, [0, 0, 4], false),
        (2044, [0, 0, 0], false),
    ] {
        let a = Matrix::row_major(&input, 2047, 2041).leading_dimension(2048).offset(a_offset);
        let b = Matrix::row_major(&input, 2041, n).leading_dimension(2048).offset(b_offset);
        let c = Matrix::row_major(&mut output, 2047, n).leading_dimension(2048).offset(c_offset);
        let ranked = ranked(&Product::new(&context.queue()?, 1.0, a, b, 0.0, c)?, &hopper, 132);
        assert_eq!(ranked[0].0.sizes.is_pipeline, fits);
        assert_eq!(ranked.iter().any(|(unit, _)| unit.sizes.is_pipeline), fits);
    }
    Ok(())
}

/// Whether an H100 uses its tensor cores for a product of this type and shape.
fn hopper_gains<T: Factor + Element>([m, n, k]: [usize; 3]) -> Result<bool> {
    let context = Context::new(&device_of(POCL))?;
    let mut tuning = Tuning::default_for::<T>(&device_of(POCL))?;
    let hardware = Hardware { compute_units: 132, bytes_for_sums: 512, ..tuning.hardware };
    let largest = Tiling::default_for(&hardware, tuning.sum).expect("a tiling fits");
    (tuning.hardware, tuning.method) = (hardware, Method::Tiles(largest));
    let mut units = nvidia::units(Version::new(9, 0), "", T::FORMAT);
    units.retain(|unit| unit.is_faster);

    let (input, mut output) = (context.buffer::<T>(m.max(n) * k)?, context.buffer::<T>(m * n)?);
    let (a, b) = (Matrix::row_major(&input, m, k), Matrix::row_major(&input, k, n));
    let (one, c) = (T::Sum::nearest_to(1.0), Matrix::row_major(&mut output, m, n));
    Ok(gain(&units, &Product::new(&context.queue()?, one, a, b, one, c)?, &tuning))
}

#[test]
fn small_and_thin_products_of_f32_and_f64_stay_portable() -> Result<()> {
    for (shape, gains) in [
        ([2048, 2048, 2048], true),
        ([64, 64, 64], false),
        ([2048, 8, 32], false),
        ([1, 2048, 2048], false),
    ] {
        assert_eq!(
            [hopper_gains::<f32>(shape)?, hopper_gains::<f64>(shape)?],
            [gains; 2],
            "{shape:?}"
        );
    }
    Ok(())
}
