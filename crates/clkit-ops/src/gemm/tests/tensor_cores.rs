//! Every kernel that an NVIDIA GPU with tensor cores may get. `scripts/test-gpu` runs these.

use clkit::{Context, Queue, Result, Version};
use clkit_testing::device_of;
use half::{bf16, f16};

use super::case::{Case, Outcome};
use super::fused::FUSIONS;
use super::support::{check_far_indices, default_tilings, gemm_with};
use super::units::{HARD_DATA, UNSPLITTABLE_DATA};
use crate::epilogue::Fusion;
use crate::factor::Factor;
use crate::gemm::matrix_units::{Unit, nvidia, units_for};
use crate::gemm::tuning::Method;
use crate::runtime::element::{Element, Format};
use crate::{Gemm, GemmPath, Matrix, Precision, Tuning};

/// Ragged and whole tiles, thin matrices, and depths from one step to many slices.
const SHAPES: [[usize; 3]; 8] = [
    [520, 392, 264],
    [257, 385, 129],
    [1, 300, 77],
    [256, 512, 64],
    [300, 1, 1],
    [40, 24, 5000],
    [1100, 270, 15],
    [131, 130, 1030],
];

const THIN_SHAPES: [[usize; 3]; 8] = [
    [2, 4096, 4096],
    [32, 4096, 4096],
    [64, 4096, 4096],
    [16, 1024, 4096],
    [64, 1024, 4096],
    [16, 4096, 512],
    [16, 14336, 1024],
    [16, 16, 65536],
];

fn gpu() -> Result<Queue> {
    Context::new(&device_of("libnvidia-opencl.so.1"))?.queue()
}

/// The card's own units but its pipelines, and those of earlier cards that it can run too: of
/// compute capability 7.5, and for `f64` of 8.0. Not every card has units for every type.
fn units<T: Factor>(queue: &Queue) -> Result<Vec<Unit>> {
    let (device, sm_75) = (queue.device(), Version::new(7, 5));
    let capability = device.compute_capability()?;
    let mut units = units_for::<T>(queue)?;
    units.retain(|unit| !unit.sizes.is_pipeline);
    let sm_80 = Version::new(8, 0);
    if capability > Some(sm_80) && T::FORMAT == Format::F64 {
        units.extend(nvidia::units(sm_80, "", T::FORMAT));
    }
    if capability > Some(sm_75) {
        units.extend(nvidia::units(sm_75, "", T::FORMAT));
    }
    // Only Hopper is known to allow more local memory than its driver promises.
    if capability != Some(Version::new(9, 0)) {
        units.retain(|unit| {
            let outcome =
                Case::plain(8, 8, 8).check::<T, T>(queue, &Gemm::new(), &[*unit]).unwrap();
            let refusal = outcome.fell_back_because.filter(|it| unit.may_be_refused_with(it));
            refusal.inspect(|error| eprintln!("Left out {:?}: {error}", unit.sizes)).is_none()
        });
    }
    let has_none = capability == Some(sm_75) && T::FORMAT != Format::F16;
    assert_eq!(units.is_empty(), has_none, "the tensor cores of `{}`", device.name());
    Ok(units)
}

/// The card's pipelines. Only Hopper has any.
fn pipelines<T: Factor>(queue: &Queue) -> Result<Vec<Unit>> {
    let mut units = units_for::<T>(queue)?;
    units.retain(|unit| unit.sizes.is_pipeline);
    assert_eq!(!units.is_empty(), queue.device().compute_capability()? == Some(Version::new(9, 0)));
    Ok(units)
}

fn every_unit<T: Factor>(queue: &Queue) -> Result<Vec<Unit>> {
    Ok([units::<T>(queue)?, pipelines::<T>(queue)?].concat())
}

/// Every pipeline in every layout, with and without a bias. `part` is 0 or 1, and halves the work.
fn check_pipelines<T: Factor, C: Element>(part: usize) -> Result<()> {
    // The second has several tiles for each compute unit, and the last is smaller than a box.
    const SHAPES: [[usize; 3]; 4] = [[520, 392, 777], [2312, 2056, 9], [136, 264, 1600], [8, 8, 1]];
    let (queue, gemm) = (gpu()?, Gemm::new());
    for (turn, unit) in pipelines::<T>(&queue)?.into_iter().enumerate() {
        for number in 4 * part..4 * part + 4 {
            let fusion =
                [Fusion::NONE, FUSIONS[0], FUSIONS[1 + 4 * part], FUSIONS[turn + 2]][number % 4];
            for (i, shape) in SHAPES.into_iter().enumerate() {
                let mut case = Case { fusion, ..Case::numbered(number + 8 * i, shape) };
                case.layouts.iter_mut().for_each(|layout| layout.is_aligned = true);
                let outcome = case.check::<T, C>(&queue, &gemm, &[unit])?;
                assert_eq!(outcome.path, unit.path, "{:?} {case:?}", outcome.fell_back_because);
            }
        }
        for case in [Case::plain(131, 136, 200), Case::along_k(1, 8, 3)] {
            assert_eq!(case.check::<T, C>(&queue, &gemm, &[unit])?.path, unit.path);
        }
    }
    Ok(())
}

/// Every unit in every layout. `part` is 0 or 1, and halves the work.
fn check_units<T: Factor, C: Element>(part: usize) -> Result<()> {
    let (queue, gemm) = (gpu()?, Gemm::new());
    for (turn, unit) in units::<T>(&queue)?.into_iter().enumerate() {
        for number in 4 * part..4 * part + 4 {
            let case = Case::numbered(number, SHAPES[(number + 3 * turn) % 8]);
            let Outcome { path, fell_back_because, .. } =
                case.check::<T, C>(&queue, &gemm, &[unit])?;
            assert_eq!(path, unit.path, "{fell_back_because:?} {case:?}");
            // The same layouts with whole tiles and many slabs, which are copied without checks.
            let case = Case::numbered(number, [136, 264, 1600]);
            assert_eq!(case.check::<T, C>(&queue, &gemm, &[unit])?.path, unit.path);
        }
    }
    Ok(())
}

/// Every default tiling in every layout. `part` is 0 or 1, and halves the work.
fn check_tiles<T: Factor, C: Element>(part: usize) -> Result<()> {
    let queue = gpu()?;
    let Tuning { hardware, sum, method, .. } = Tuning::default_for::<T>(queue.device())?;
    let Method::Tiles(largest) = method else { panic!("a GPU got {method:?}") };
    for (turn, tiling) in default_tilings(largest, &hardware, sum).into_iter().enumerate() {
        for number in 4 * part..4 * part + 4 {
            let case = Case::numbered(number, SHAPES[(number + 3 * turn) % 8]);
            case.check::<T, C>(&queue, &gemm_with::<T>(&queue, Method::Tiles(tiling))?, &[])?;
        }
    }
    Ok(())
}

/// Every unit and the portable kernels, with each kind of bias and both ways to store C.
/// `part` is 0, 1 or 2, and takes a third of the work.
fn check_fused<T: Factor, C: Element>(part: usize) -> Result<()> {
    let (queue, gemm) = (gpu()?, Gemm::new());
    let units = units::<T>(&queue)?;
    for (turn, units) in units.chunks(1).chain([&[][..]]).enumerate().skip(part).step_by(3) {
        let path = units.first().map_or(GemmPath::Portable, |unit| unit.path);
        // The first three are too shallow to be cut into slices.
        for (number, shape, fusion) in [
            (0, [520, 392, 120], FUSIONS[0]),
            (5, [264, 520, 72], FUSIONS[5]),
            (1, [257, 385, 77], FUSIONS[turn % 8]),
            (2, SHAPES[5], FUSIONS[(turn + 4) % 8]),
            (3, SHAPES[2], FUSIONS[turn % 2]),
        ] {
            let case = Case { fusion, ..Case::numbered(number, shape) };
            let outcome = case.check::<T, C>(&queue, &gemm, units)?;
            assert_eq!(outcome.path, path, "{:?} {case:?}", outcome.fell_back_because);
        }
        let case =
            Case { fusion: FUSIONS[0], data: UNSPLITTABLE_DATA[0], ..Case::plain(300, 280, 72) };
        assert_eq!(case.check::<T, C>(&queue, &gemm, units)?.path, path);
    }
    Ok(())
}

/// The largest tiles, which small products would not get.
fn check_fused_tiles<T: Factor>() -> Result<()> {
    let queue = gpu()?;
    let gemm = Gemm::new().tuning(Tuning::default_for::<T>(queue.device())?);
    for (number, fusion) in [(0, FUSIONS[0]), (1, FUSIONS[1]), (5, FUSIONS[0])] {
        Case { fusion, ..Case::numbered(number, [520, 392, 120]) }.check::<T, T>(
            &queue,
            &gemm,
            &[],
        )?;
    }
    Ok(())
}

macro_rules! gpu_tests {
    ($($name:ident: $check:expr;)*) => {$(
        #[test]
        #[ignore = "needs an NVIDIA GPU"]
        fn $name() -> Result<()> {
            $check
        }
    )*};
}

gpu_tests! {
    f16_is_right: check_units::<f16, f16>(0);
    f16_into_f32_is_right: check_units::<f16, f32>(1);
    bf16_is_right: check_units::<bf16, bf16>(1);
    bf16_into_f32_is_right: check_units::<bf16, f32>(0);
    split_is_right: check_units::<f32, f32>(0);
    split_into_columns_is_right: check_units::<f32, f32>(1);
    f64_is_right: check_units::<f64, f64>(0);
    f64_into_columns_is_right: check_units::<f64, f64>(1);
    pipelined_f16_is_right: check_pipelines::<f16, f16>(0);
    pipelined_f16_into_f32_is_right: check_pipelines::<f16, f32>(1);
    pipelined_bf16_is_right: check_pipelines::<bf16, bf16>(1);
    pipelined_bf16_into_f32_is_right: check_pipelines::<bf16, f32>(0);
    pipelined_f64_is_right: check_pipelines::<f64, f64>(0);
    pipelined_f64_into_columns_is_right: check_pipelines::<f64, f64>(1);
    pipelined_split_is_right: check_pipelines::<f32, f32>(0);
    pipelined_split_into_columns_is_right: check_pipelines::<f32, f32>(1);
    portable_f32_is_right: check_tiles::<f32, f32>(0);
    portable_f32_into_columns_is_right: check_tiles::<f32, f32>(1);
    portable_f64_is_right: check_tiles::<f64, f64>(0);
    portable_f16_is_right: check_tiles::<f16, f16>(1);
    fused_f16_is_right: check_fused::<f16, f16>(0);
    fused_bf16_is_right: check_fused::<bf16, bf16>(1);
    fused_f16_into_f32_is_right: check_fused::<f16, f32>(2);
    fused_split_is_right: (0..3).try_for_each(check_fused::<f32, f32>);
    fused_f64_is_right: (0..3).try_for_each(check_fused::<f64, f64>);
    fused_portable_f32_is_right: check_fused_tiles::<f32>();
    fused_portable_f64_is_right: check_fused_tiles::<f64>();
    splitting_is_as_accurate_as_f32: check_accuracy();
    infinities_and_nans_come_out_as_in_plain_f32: check_unsplittable();
    indices_past_2_to_the_31_work: check_indices();
    thin_f16_along_k_is_right: check_layers_along_k::<f16, f16>();
    thin_bf16_into_f32_along_k_is_right: check_layers_along_k::<bf16, f32>();
    thin_products_are_as_accurate_with_layers: check_thin_accuracy();
    the_options_choose_the_path: check_options();
}

fn check_accuracy() -> Result<()> {
    let (queue, gemm) = (gpu()?, Gemm::new());
    for (name, data) in HARD_DATA {
        let case = Case { data, ..Case::plain(256, 256, 512) };
        let plain = case.check::<f32, f32>(&queue, &gemm, &[])?.error;
        for unit in every_unit::<f32>(&queue)? {
            let split = case.check::<f32, f32>(&queue, &gemm, &[unit])?;
            assert_eq!(split.path, unit.path);
            assert!(split.error < 2.0 * plain, "{name}: {} against {plain}", split.error);
        }
    }
    Ok(())
}

/// Thin tiles in the layout that they are made for.
fn check_layers_along_k<T: Factor, C: Element>() -> Result<()> {
    let (queue, gemm) = (gpu()?, Gemm::new());
    for unit in units::<T>(&queue)?.into_iter().filter(|unit| unit.sizes.layers > 1) {
        for case in [Case::along_k(5, 200, 1000), Case::along_k(64, 256, 4096)] {
            assert_eq!(case.check::<T, C>(&queue, &gemm, &[unit])?.path, unit.path);
        }
    }
    Ok(())
}

/// Tensor cores round toward zero, so the error grows with the depth of each running sum. Layers
/// must cut k as finely as the slices of a large tile do.
fn check_thin_accuracy() -> Result<()> {
    let (queue, gemm) = (gpu()?, Gemm::new());
    let (own, mut all) = (units_for::<f16>(&queue)?, every_unit::<f16>(&queue)?);
    all.retain(|unit| own.iter().any(|it| it.sizes == unit.sizes));
    let large: Vec<_> =
        all.iter().copied().filter(|it| it.sizes.layers == 1 && !it.sizes.is_pipeline).collect();
    let mut have_layers_run = false;
    for [m, n, k] in THIN_SHAPES {
        let case = Case::along_k(m, n, k);
        let error_of = |units| {
            let outcome = case.check::<f16, f32>(&queue, &gemm, units)?;
            assert!(outcome.path != GemmPath::Portable && outcome.fell_back_because.is_none());
            Ok::<_, clkit::Error>(outcome.error)
        };
        let (chosen, sliced) = (error_of(&all)?, error_of(&large)?);
        println!("{m} x {n} x {k}: the error is {chosen:.3e}, and {sliced:.3e} without layers");
        assert!(chosen < 1.1 * sliced);
        // The same kernel would give exactly the same error.
        have_layers_run |= chosen != sliced;
    }
    assert_eq!(have_layers_run, all.len() > large.len());
    Ok(())
}

fn check_unsplittable() -> Result<()> {
    let (queue, gemm) = (gpu()?, Gemm::new());
    for data in UNSPLITTABLE_DATA {
        let case = Case { data, ..Case::plain(300, 280, 70) };
        case.check::<f32, f32>(&queue, &gemm, &[])?;
        for unit in every_unit::<f32>(&queue)? {
            assert_eq!(case.check::<f32, f32>(&queue, &gemm, &[unit])?.path, unit.path);
        }
    }
    // A and B are transposed, and more tiles follow those that have such values.
    let mut case = Case { data: UNSPLITTABLE_DATA[0], ..Case::numbered(3, [1544, 1544, 40]) };
    case.layouts.iter_mut().for_each(|layout| layout.is_aligned = true);
    for unit in pipelines::<f32>(&queue)? {
        assert_eq!(case.check::<f32, f32>(&queue, &gemm, &[unit])?.path, unit.path);
    }
    let case = Case { data: UNSPLITTABLE_DATA[0], ..Case::plain(300, 280, 70) };
    for unit in every_unit::<f16>(&queue)? {
        assert_eq!(case.check::<f16, f16>(&queue, &gemm, &[unit])?.path, unit.path);
    }
    for unit in units::<bf16>(&queue)? {
        for data in &UNSPLITTABLE_DATA[..2] {
            let outcome =
                Case { data: *data, ..case }.check::<bf16, f32>(&queue, &gemm, &[unit])?;
            assert_eq!(outcome.path, unit.path);
        }
    }
    Ok(())
}

fn check_indices() -> Result<()> {
    let queue = gpu()?;
    let units = every_unit::<bf16>(&queue)?;
    let choices = units.iter().map(|&unit| vec![unit]).chain([vec![]]);
    let paths =
        check_far_indices(&queue, &choices.map(|it| (Gemm::new(), it)).collect::<Vec<_>>())?;
    assert!(paths.into_iter().eq(units.iter().map(|unit| unit.path).chain([GemmPath::Portable])));
    Ok(())
}

fn check_options() -> Result<()> {
    let queue = gpu()?;
    let units = units::<f32>(&queue)?;
    let first = |is_wanted: fn(&&Unit) -> bool| {
        units.iter().find(is_wanted).map_or(GemmPath::Portable, |unit| unit.path)
    };
    let (fastest, mma_sync) = (first(|it| it.is_faster), first(|it| it.path == GemmPath::MmaSync));
    // A program that comes from the cache has to be rewritten too.
    let cache = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let context = Context::new(queue.device())?;
        context.set_program_cache(Some(clkit::ProgramCache::at(cache.path())));
        let (queue, a) = (context.queue()?, context.buffer_from(&vec![0.5f32; 2048 * 2048])?);
        let path_at = |n: usize, gemm: Gemm| {
            let (a, mut c) = (Matrix::row_major(&a, n, n), context.buffer(n * n)?);
            let path = gemm.run(&queue, 1.0, a, a, 0.0, Matrix::row_major(&mut c, n, n))?.path;
            assert!(queue.read(&c)?.iter().all(|&sum| sum == n as f32 / 4.0));
            Ok::<_, clkit::Error>(path)
        };
        let path_of = |gemm| path_at(2048, gemm);
        let split = Gemm::new().precision(Precision::Split);
        assert_eq!(path_of(Gemm::new())?, GemmPath::Portable);
        assert_eq!(path_of(Gemm::new().path(GemmPath::MmaSync))?, GemmPath::Portable);
        assert_eq!(path_of(split.clone())?, fastest);
        assert_eq!(path_at(64, split.clone())?, GemmPath::Portable);
        assert_eq!(path_at(64, split.clone().path(GemmPath::MmaSync))?, mma_sync);
        assert_eq!(path_of(split.path(GemmPath::Portable))?, GemmPath::Portable);
    }
    Ok(())
}
