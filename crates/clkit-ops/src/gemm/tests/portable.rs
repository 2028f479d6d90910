//! The kernels in plain OpenCL C.

use clkit::{Context, Device, Queue, Result};
use clkit_testing::*;
use fastrand::Rng;
use half::{bf16, f16};

use super::case::{Case, Data};
use super::support::{check_far_indices, gemm_with, gemm_with_panels, gemm_with_small_tiles};
use super::units;
use crate::factor::Factor;
use crate::gemm::tiles::Tiling;
use crate::gemm::tuning::Method;
use crate::runtime::element::{Element, Format};
use crate::runtime::hardware::Hardware;
use crate::{Gemm, Matrix, Tuning};

fn check_random<T: Factor, C: Element>(
    queue: &Queue,
    gemm: &Gemm,
    count: usize,
    most: [usize; 3],
) -> Result<()> {
    let mut random = Rng::with_seed((count + size_of::<C>()) as u64);
    (0..count)
        .try_for_each(|_| Case::random(most, &mut random).check::<T, C>(queue, gemm, &[]).map(drop))
}

#[test]
fn random_products_are_right_on_every_driver() {
    on_each_driver(|context| {
        let (queue, gemm) = (context.queue()?, Gemm::new());
        // Oclgrind interprets, and compiles a kernel for nearly every case.
        let (count, most) = match context.device().platform().name() {
            "Oclgrind" => (3, [24; 3]),
            _ => (40, [100; 3]),
        };
        check_random::<f32, f32>(&queue, &gemm, count, most)?;
        check_random::<f16, f16>(&queue, &gemm, count / 2, most)?;
        if context.device().has_extension("cl_khr_fp64")? {
            check_random::<f64, f64>(&queue, &gemm, count / 2, most)?;
        }
        Ok(())
    });
}

#[test]
fn random_packed_products_are_right_on_pocl_and_rusticl() -> Result<()> {
    for driver in [POCL, RUSTICL] {
        let queue = Context::new(&device_of(driver))?.queue()?;
        check_random::<f32, f32>(&queue, &gemm_with_panels::<f32>(&queue)?, 40, [100; 3])?;
        check_random::<f16, f16>(&queue, &gemm_with_panels::<f16>(&queue)?, 20, [100; 3])?;
        if driver == POCL {
            check_random::<f64, f64>(&queue, &gemm_with_panels::<f64>(&queue)?, 20, [100; 3])?;
        }
    }
    Ok(())
}

#[test]
fn a_small_product_takes_one_launch_and_is_no_less_accurate_by_proxy() -> Result<()> {
    let proxy = Proxy::new(&[]);
    let context = Context::new(&proxy.device())?;
    // With a second queue, every launch makes an event.
    let (queue, _second) = (context.queue()?, context.queue()?);
    let (plain, packed) = (Gemm::new(), gemm_with_panels::<f32>(&queue)?);
    let launches = |gemm: &Gemm, [m, n, k]: [usize; 3]| -> Result<_> {
        let (a, b) = (context.buffer::<f32>(m * k)?, context.buffer(k * n)?);
        let mut c = context.buffer::<f32>(m * n)?;
        let (a, b) = (Matrix::row_major(&a, m, k), Matrix::row_major(&b, k, n));
        let mut run = || gemm.run(&queue, 1.0, a, b, 0.0, Matrix::row_major(&mut c, m, n));
        // The first call also zeroes the buffers.
        run()?;
        let before = proxy.events_made();
        run()?;
        Ok(proxy.events_made() - before)
    };
    for shape in [[2; 3], [16; 3], [64; 3], [256; 3], [600, 64, 600]] {
        assert_eq!(launches(&plain, shape)?, 1, "{shape:?}");
    }
    assert_eq!([launches(&plain, [288; 3])?, launches(&packed, [96; 3])?], [3, 3]);

    for case in [Case::plain(200, 40, 256), Case::along_k(7, 20, 1 << 16)] {
        let error = |gemm| case.check::<f32, f32>(&queue, gemm, &[]).map(|outcome| outcome.error);
        assert!(error(&plain)? <= error(&packed)?, "{case:?}");
    }
    Ok(())
}

#[test]
fn oclgrind_finds_no_bad_access_or_race() -> Result<()> {
    if !is_own_process() {
        passes_under_oclgrind("gemm::tests::portable::oclgrind_finds_no_bad_access_or_race");
        return Ok(());
    }
    let queue = Context::new(&Device::best()?)?.queue()?;
    let (tiles, panels) = (gemm_with_small_tiles::<f32>(&queue)?, gemm_with_panels::<f32>(&queue)?);
    // Moved tiles, narrow operands, thin last slabs, and two slices.
    let shapes = [[20, 24, 19], [17, 19, 8], [5, 21, 9], [18, 3, 1], [4, 7, 130]];
    for number in 0..10 {
        let case = Case::numbered(number, shapes[number % 5]);
        case.check::<f32, f32>(&queue, &tiles, &[])?;
        case.check::<f32, f32>(&queue, &panels, &[])?;
    }
    Case::numbered(0, shapes[0]).check::<f64, f64>(
        &queue,
        &gemm_with_small_tiles::<f64>(&queue)?,
        &[],
    )?;
    Case::numbered(5, shapes[0]).check::<bf16, bf16>(&queue, &tiles, &[])?;
    Case::numbered(1, shapes[4]).check::<f16, f16>(&queue, &tiles, &[])?;
    Ok(())
}

#[test]
fn the_largest_tiles_are_right_on_pocl_and_small_ones_on_rusticl() -> Result<()> {
    let queue = Context::new(&device_of(POCL))?.queue()?;
    let gemm = gemm_with::<f32>(&queue, Method::Tiles(Tiling::new([128, 128, 8], [16, 8])))?;
    Case::plain(2180, 132, 21).check::<f32, f32>(&queue, &gemm, &[])?;
    let queue = Context::new(&device_of(RUSTICL))?.queue()?;
    let case = Case::numbered(1, [33, 50, 140]);
    case.check::<f32, f32>(&queue, &gemm_with_small_tiles::<f32>(&queue)?, &[]).map(drop)
}

#[test]
fn deep_products_are_right_on_pocl_and_rusticl() -> Result<()> {
    let shapes = [[50, 37, 2100], [2, 3, 70_000], [90, 1, 1025], [1, 1, 7000], [97, 20, 1024]];
    for driver in [POCL, RUSTICL] {
        let queue = Context::new(&device_of(driver))?.queue()?;
        for (number, shape) in shapes.into_iter().enumerate() {
            Case::numbered(number, shape).check::<f32, f32>(&queue, &Gemm::new(), &[])?;
            Case::numbered(number, shape).check::<f16, f16>(&queue, &Gemm::new(), &[])?;
        }
        let packed = gemm_with_panels::<f32>(&queue)?;
        Case::numbered(0, shapes[0]).check::<f32, f32>(&queue, &packed, &[])?;
    }
    Ok(())
}

#[test]
fn alpha_scales_only_the_whole_sum_on_pocl() -> Result<()> {
    let queue = Context::new(&device_of(POCL))?.queue()?;
    // Half of the sum would overflow, and the other half cancels it.
    let data: Data = |is_a, _, step, _| if is_a && step >= 1024 { -1.0 } else { 1.0 };
    let case = Case { alpha: 1e36, data, ..Case::plain(30, 30, 2047) };
    case.check::<f32, f32>(&queue, &Gemm::new(), &[])?;
    case.check::<f32, f32>(&queue, &gemm_with_panels::<f32>(&queue)?, &[]).map(drop)
}

#[test]
fn with_alpha_0_the_factors_are_not_read_on_pocl() -> Result<()> {
    let queue = Context::new(&device_of(POCL))?.queue()?;
    for beta in [0.0, 0.5] {
        let case = Case { alpha: 0.0, beta, data: |_, _, _, _| f64::NAN, ..Case::plain(30, 40, 9) };
        case.check::<f32, f32>(&queue, &Gemm::new(), &[])?;
    }
    Ok(())
}

#[test]
fn indices_past_2_to_the_31_work_on_pocl() -> Result<()> {
    let queue = Context::new(&device_of(POCL))?.queue()?;
    // Two panels have to fit in the room that these small matrices leave.
    let narrow = Tuning::default_for::<bf16>(queue.device())?.with([("WIDTH", 4)])?;
    let ways = [
        (Gemm::new().tuning(narrow), vec![]),
        (gemm_with_small_tiles::<bf16>(&queue)?, vec![]),
        (gemm_with::<bf16>(&queue, Method::Direct)?, vec![]),
        (Gemm::new(), vec![units::EMULATED]),
        (Gemm::new(), vec![]),
    ];
    assert_eq!(check_far_indices(&queue, &ways)?[3], units::EMULATED.path);
    Ok(())
}

#[test]
fn defaults_suit_small_and_large_gpus() {
    let gpu = |group_size, local_kib: usize, bytes_for_sums| Hardware {
        is_cpu: false,
        cuts_loops_short: false,
        compute_units: 4,
        group_size,
        local_bytes: local_kib * 1024,
        buffer_bytes: 1 << 27,
        vector_bytes: 4,
        bytes_for_sums,
    };
    let cases = [
        (gpu(1024, 48, 512), Format::F32, Some(128)),
        (gpu(256, 64, 256), Format::F32, Some(128)),
        (gpu(256, 64, 256), Format::F64, Some(64)),
        (gpu(256, 16, 128), Format::F32, Some(32)),
        (gpu(16, 16, 128), Format::F64, Some(16)),
        (gpu(12, 32, 128), Format::F32, None),
    ];
    for (hardware, sum, side) in cases {
        let tiling = Tiling::default_for(&hardware, sum);
        assert_eq!(tiling.map(|tiling| tiling.tile_m), side, "{hardware:?} {sum}");
    }
}
