//! Every kernel that an NVIDIA GPU with tensor cores may get. `scripts/test-gpu` runs these.

use clkit::{Context, Queue, Result, Version};
use clkit_testing::device_of;
use half::{bf16, f16};

use super::case::{Case, Outcome};
use super::fused::FUSIONS;
use super::support::{check_far_indices, gemm_with};
use super::units::{HARD_DATA, UNSPLITTABLE_DATA};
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

/// The card's own units, and those for compute capability 7.5, which later cards can run too.
/// Compute capability 7.5 itself has units only for `f16`.
fn units<T: Factor>(queue: &Queue) -> Result<Vec<Unit>> {
    let (device, sm_75) = (queue.device(), Version::new(7, 5));
    let capability = device.compute_capability()?;
    let mut units = units_for::<T>(queue)?;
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
    for (turn, tiling) in largest.and_smaller(&hardware, sum).into_iter().enumerate() {
        for number in 4 * part..4 * part + 4 {
            let case = Case::numbered(number, SHAPES[(number + 3 * turn) % 8]);
            case.check::<T, C>(&queue, &gemm_with::<T>(&queue, Method::Tiles(tiling))?, &[])?;
        }
    }
    Ok(())
}

/// Every unit and the portable kernels, with each kind of bias and both ways to store C.
fn check_fused<T: Factor, C: Element>() -> Result<()> {
    let (queue, gemm) = (gpu()?, Gemm::new());
    let units = units::<T>(&queue)?;
    for (turn, units) in units.chunks(1).chain([&[][..]]).enumerate() {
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
    portable_f32_is_right: check_tiles::<f32, f32>(0);
    portable_f32_into_columns_is_right: check_tiles::<f32, f32>(1);
    portable_f64_is_right: check_tiles::<f64, f64>(0);
    portable_f16_is_right: check_tiles::<f16, f16>(1);
    fused_f16_is_right: check_fused::<f16, f16>();
    fused_bf16_into_f32_is_right: check_fused::<bf16, f32>();
    fused_split_is_right: check_fused::<f32, f32>();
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
        for unit in units::<f32>(&queue)? {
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
    let (own, mut all) = (units_for::<f16>(&queue)?, units::<f16>(&queue)?);
    all.retain(|unit| own.iter().any(|it| it.sizes == unit.sizes));
    let large: Vec<_> = all.iter().copied().filter(|unit| unit.sizes.layers == 1).collect();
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
        for unit in units::<f32>(&queue)? {
            assert_eq!(case.check::<f32, f32>(&queue, &gemm, &[unit])?.path, unit.path);
        }
    }
    let case = Case { data: UNSPLITTABLE_DATA[0], ..Case::plain(300, 280, 70) };
    for unit in units::<f16>(&queue)? {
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
    let units = units::<bf16>(&queue)?;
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
        let (queue, a) = (context.queue()?, context.buffer_from(&[0.5f32; 64 * 64])?);
        let path_of = |gemm: Gemm| {
            let (a, mut c) = (Matrix::row_major(&a, 64, 64), context.buffer(64 * 64)?);
            let path = gemm.run(&queue, 1.0, a, a, 0.0, Matrix::row_major(&mut c, 64, 64))?.path;
            assert_eq!(queue.read(&c)?, [16.0; 64 * 64]);
            Ok::<_, clkit::Error>(path)
        };
        let split = Gemm::new().precision(Precision::Split);
        assert_eq!(path_of(Gemm::new())?, GemmPath::Portable);
        assert_eq!(path_of(Gemm::new().path(GemmPath::MmaSync))?, GemmPath::Portable);
        assert_eq!(path_of(split.clone())?, fastest);
        assert_eq!(path_of(split.clone().path(GemmPath::MmaSync))?, mma_sync);
        assert_eq!(path_of(split.path(GemmPath::Portable))?, GemmPath::Portable);
    }
    Ok(())
}
