//! The bias and the activation, on each path.

use clkit::{Access, Context, Device, Queue, Result};
use clkit_testing::*;
use half::{bf16, f16};

use super::case::Case;
use super::support::{gemm_with, gemm_with_panels, gemm_with_small_tiles};
use super::units::{
    EMULATED, EMULATED_LAYERS, EMULATED_SPLIT, EMULATED_SYNCHRONOUS, UNSPLITTABLE_DATA,
};
use crate::epilogue::{Fusion, Per};
use crate::factor::MultipliesInto;
use crate::gemm::tuning::Method;
use crate::runtime::element::{Element, Format};
use crate::runtime::hardware::Hardware;
use crate::testing::{epsilon, is_oclgrind};
use crate::{Activation, Batch, Gemm, Matrix, Vector};

/// Each kind of bias with each activation, and the two most common first.
pub(super) const FUSIONS: [Fusion; 8] = [
    Fusion { bias: Some(Per::Column), activation: Activation::Gelu },
    Fusion { bias: Some(Per::Row), activation: Activation::Relu },
    Fusion { bias: None, activation: Activation::Gelu },
    Fusion { bias: Some(Per::Column), activation: Activation::Identity },
    Fusion { bias: Some(Per::Row), activation: Activation::Gelu },
    Fusion { bias: Some(Per::Column), activation: Activation::Relu },
    Fusion { bias: None, activation: Activation::Relu },
    Fusion { bias: Some(Per::Row), activation: Activation::Identity },
];

fn case(number: usize, shape: [usize; 3], fusion: usize) -> Case {
    Case { fusion: FUSIONS[fusion], ..Case::numbered(number, shape) }
}

#[test]
fn oclgrind_finds_each_path_right_with_no_bad_access_or_race() -> Result<()> {
    if !is_own_process() {
        passes_under_oclgrind(
            "gemm::tests::fused::oclgrind_finds_each_path_right_with_no_bad_access_or_race",
        );
        return Ok(());
    }
    let queue = Context::new(&Device::best()?)?.queue()?;
    let (tiles, panels) = (gemm_with_small_tiles::<f32>(&queue)?, gemm_with_panels::<f32>(&queue)?);
    let direct = gemm_with::<f32>(&queue, Method::Direct)?;
    // Moved tiles, narrow operands and two slices, with each layout of C.
    let shapes = [[20, 24, 19], [17, 19, 8], [5, 21, 9], [4, 7, 130]];
    for number in 0..8 {
        let case = case(number, shapes[number % 4], number);
        case.check::<f32, f32>(&queue, &tiles, &[])?;
        case.check::<f32, f32>(&queue, &direct, &[])?;
    }
    case(0, shapes[0], 1).check::<f16, f16>(&queue, &tiles, &[])?;
    case(1, shapes[3], 0).check::<bf16, bf16>(&queue, &tiles, &[])?;
    case(5, shapes[0], 0).check::<f64, f64>(&queue, &gemm_with_small_tiles::<f64>(&queue)?, &[])?;
    for (number, fusion) in [(0, 0), (1, 1), (5, 1)] {
        case(number, shapes[0], fusion).check::<f32, f32>(&queue, &panels, &[])?;
    }
    // The route through gemv, and the empty sum with beta = 1.
    for shape in [[1, 9, 20], [9, 1, 20], [1, 1, 5], [3, 4, 0]] {
        for (number, fusion) in [(2, 0), (5, 0), (2, 1), (5, 1)] {
            case(number, shape, fusion).check::<f32, f32>(&queue, &Gemm::new(), &[])?;
        }
    }
    let outcome = case(1, [3, 19, 20], 0).check::<f16, f16>(&queue, &Gemm::new(), &[EMULATED])?;
    assert_eq!(outcome.path, EMULATED.path);
    Ok(())
}

#[test]
fn a_cpu_s_paths_are_right_on_pocl() -> Result<()> {
    let queue = Context::new(&device_of(POCL))?.queue()?;
    let (halves, doubles) = (gemm_with_panels::<f16>(&queue)?, gemm_with_panels::<f64>(&queue)?);
    // The scratch memory has no room for all rows and columns, and the second carries its sums.
    for (number, shape, fusion) in [(0, [130, 150, 9], 0), (5, [50, 37, 2100], 4)] {
        case(number, shape, fusion).check::<f16, f16>(&queue, &halves, &[])?;
    }
    case(2, [130, 150, 9], 1).check::<f64, f64>(&queue, &doubles, &[])?;
    // Whole vectors get the activation here, with infinities and NaNs in some lanes.
    let special = |fusion| Case { data: UNSPLITTABLE_DATA[0], ..case(0, [130, 150, 9], fusion) };
    special(0).check::<f16, f16>(&queue, &Gemm::new(), &[])?;
    special(1).check::<f64, f64>(&queue, &Gemm::new(), &[])?;
    // gemv cuts this one into slices.
    case(1, [3, 1, 300_000], 1).check::<f32, f32>(&queue, &Gemm::new(), &[]).map(drop)
}

#[test]
fn a_deep_product_is_right_on_rusticl() -> Result<()> {
    let queue = Context::new(&device_of(RUSTICL))?.queue()?;
    case(1, [50, 37, 600], 0).check::<f32, f32>(&queue, &Gemm::new(), &[]).map(drop)
}

#[test]
fn matrix_units_are_right_on_pocl() -> Result<()> {
    let (queue, gemm) = (Context::new(&device_of(POCL))?.queue()?, Gemm::new());
    let shape = [70, 136, 40];
    let outcomes = [
        case(0, shape, 0).check::<f16, f16>(&queue, &gemm, &[EMULATED_LAYERS])?,
        // This unit stores a tile in four parts.
        case(5, shape, 5).check::<bf16, f32>(&queue, &gemm, &[EMULATED_SYNCHRONOUS])?,
        case(1, shape, 4).check::<f32, f32>(&queue, &gemm, &[EMULATED_SPLIT])?,
    ];
    for outcome in outcomes {
        assert_eq!(outcome.path, EMULATED.path, "{:?}", outcome.fell_back_because);
    }
    Ok(())
}

/// The most that GELU may add to the error of rounding to `output`, as the docs promise.
pub(super) fn gelu_bound(output: Format, x: f64) -> f64 {
    match output {
        Format::F64 => 1e-15 * x.abs(),
        Format::F32 => 2e-7 * x.abs(),
        Format::F16 | Format::Bf16 => 6e-5 * Activation::Gelu.of(x).abs() + 1e-8 * x.abs(),
    }
}

/// Applies each activation to many values, as the C of an empty sum.
fn check_activations<T: MultipliesInto<T>>(queue: &Queue, count: i32) -> Result<()> {
    let special = [f64::NAN, f64::INFINITY, 0.0, 1e-4, 13.0, 63.0, 65.0, 6e4, 3e38, 1e300];
    let values = (0..count).map(|i| 9.0 * f64::from(i) / f64::from(count)).chain(special);
    let values: Vec<T> = values.flat_map(|x| [x, -x]).map(T::nearest_to).collect();
    let (context, [zero, one]) = (queue.context(), [0.0, 1.0].map(T::Sum::nearest_to));
    for activation in [Activation::Relu, Activation::Gelu] {
        let mut c = context.buffer_from(&values)?;
        let input = context.buffer::<T>(1)?;
        let (a, b) = (Matrix::row_major(&input, 2, 0), Matrix::row_major(&input, 0, c.len() / 2));
        let all = Matrix::row_major(&mut c, 2, b.columns);
        Gemm::new().fused().activation(activation).run(queue, zero, a, b, one, all)?;
        for (x, got) in values.iter().zip(queue.read(&c)?) {
            let (x, got) = (x.widened(), got.widened());
            let right = activation.of(x);
            let rounding = epsilon(T::FORMAT) * right.abs()
                + if T::FORMAT == Format::F16 { 3e-8 } else { 0.0 };
            let is_right = got == right
                || got.is_nan() && right.is_nan()
                || activation == Activation::Gelu
                    && x.is_finite()
                    && (got - right).abs() <= rounding + gelu_bound(T::FORMAT, x);
            assert!(is_right, "{activation:?} of {x} is {got}, not {right}, in {}", T::FORMAT);
        }
    }
    Ok(())
}

#[test]
fn activations_are_accurate_and_keep_nan_on_every_driver() {
    on_each_driver(|context| {
        let queue = context.queue()?;
        let count = if is_oclgrind(&queue) { 100 } else { 20_000 };
        check_activations::<f32>(&queue, count)?;
        check_activations::<f16>(&queue, count)?;
        if context.device().has_extension("cl_khr_fp64")? {
            check_activations::<f64>(&queue, count)?;
        }
        if !Hardware::of(context.device())?.is_cpu {
            check_activations::<bf16>(&queue, count)?;
        }
        Ok(())
    });
}

#[test]
fn the_result_is_rounded_only_once_on_oclgrind() -> Result<()> {
    let context = Context::new(&device_of(OCLGRIND))?;
    let queue = context.queue()?;
    let upload = |values: &[f32]| {
        context.buffer_from(&values.iter().map(|&x| f16::from_f32(x)).collect::<Vec<_>>())
    };
    // f16 has neither 2049 nor 90,000.
    let (a, b) = (upload(&[1.0, 300.0])?, upload(&[2048.0, 0.0, 1.0 / 256.0, 300.0])?);
    let (bias, mut c) = (upload(&[-2048.0, -60_000.0])?, upload(&[0.0; 2])?);
    let (a, b) = (Matrix::row_major(&a, 1, 2), Matrix::row_major(&b, 2, 2));
    let fused = Gemm::new().fused().bias_per_column(&bias);
    fused.run(&queue, 1.0, a, b, 0.0, Matrix::row_major(&mut c, 1, 2))?;
    assert_eq!(queue.read(&c)?, [300.0 / 256.0, 30_000.0].map(f16::from_f32));
    Ok(())
}

#[test]
fn the_bias_is_checked_like_any_operand_on_oclgrind() -> Result<()> {
    let context = Context::new(&device_of(OCLGRIND))?;
    let queue = context.queue()?;
    let (input, all) = (context.buffer_from(&[1.0f32; 6])?, context.buffer_from(&[5.0f32; 15])?);
    let write_only = context.buffer_builder().access(Access::WriteOnly).copy_of(&[0.0f32; 3])?;
    let foreign = Context::new(context.device())?.buffer::<f32>(3)?;
    let a = Batch::new(Matrix::row_major(&input, 2, 2), 2).stride(0);
    let b = Batch::new(Matrix::row_major(&input, 2, 3), 2).stride(0);
    let run = |fused: crate::FusedGemm<'_, f32>| {
        let mut same = all.slice(..)?;
        let c = Batch::new(Matrix::column_major(&mut same, 2, 3), 2);
        fused.run_batched(&queue, 1.0, a, b, 0.0, c)
    };
    let (fused, three) = (|| Gemm::new().fused(), Vector::new(&all, 3));
    for (fused, reason) in [
        (fused().bias_per_row(three), "`bias` has 3 elements, but it needs 2"),
        (fused().bias_per_column(&input), "one element for each column of `c`"),
        (fused().bias_per_column(three.offset(13)), "reaches index 15"),
        (fused().bias_per_column(three.offset(11)), "`c` shares elements with `bias`"),
        (fused().bias_per_column(&write_only), "`bias` is write-only"),
        (fused().bias_per_column(&foreign), "`bias` belongs to another context"),
    ] {
        assert_mentions(run(fused).unwrap_err(), &[reason]);
    }
    assert_eq!(queue.read(&all)?, [5.0; 15]);
    run(fused().bias_per_column(three.offset(12)))?;
    assert_eq!(queue.read(&all)?[..12], [7.0; 12]);
    Ok(())
}
