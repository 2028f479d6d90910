//! Records the programs that each vendor's GPUs get by default, for `scripts/test-compilers`.

use clkit::{Code, Context, Pod, Queue, Result, Version};
use clkit_testing::Proxy;
use half::{bf16, f16};

use super::case::Case;
use super::fused::FUSIONS;
use super::support::{default_tilings, gemm_with};
use crate::factor::{Factor, MultipliesInto};
use crate::gemm::matrix_units::{Unit, nvidia};
use crate::gemm::tiles::Tiling;
use crate::gemm::tuning::Method;
use crate::runtime::element::{Element, Format};
use crate::{Batch, GemmPath, Matrix, Number, Tuning, add, gemv, transpose};

const INTEL: u32 = 0x8086;
const AMD: u32 = 0x1002;
const NVIDIA: u32 = 0x10de;

/// No tile is wider than this product, and it is too shallow to be cut into slices.
const WIDE: [usize; 3] = [256, 256, 16];
const NARROW: [usize; 3] = [8, 8, 16];

/// A GPU of `vendor` that writes each program to `folder`, and then refuses to build it.
fn recorder(vendor: u32, folder: &str) -> Result<Queue> {
    let root = std::env::var("CLKIT_TEST_PROGRAMS").expect("run scripts/test-compilers");
    let macros = ["DISCRETE", &format!("VENDOR={vendor}"), &format!("RECORD=\"{root}/{folder}\"")];
    Context::new(&Proxy::new(&macros).device())?.queue()
}

fn record<T: Factor, C: Element>(queue: &Queue, case: Case, method: Method, units: &[Unit]) {
    let outcome = case.check::<T, C>(queue, &gemm_with::<T>(queue, method).unwrap(), units);
    assert_eq!(outcome.err().map(|error| error.code()), Some(Code::CL_BUILD_PROGRAM_FAILURE));
}

/// Records each default tiling with aligned matrices, the largest one in each of the numbered
/// `layouts`, the smallest one with narrow matrices, and the kernels with no tiles.
fn record_portable<T: Factor, C: Element>(queue: &Queue, layouts: &[usize]) -> Result<()> {
    let Tuning { hardware, sum, method, .. } = Tuning::default_for::<T>(queue.device())?;
    let Method::Tiles(largest) = method else { panic!("a GPU got {method:?}") };
    let tilings = largest.and_smaller(&hardware, sum);
    for tiling in default_tilings(largest, &hardware, sum) {
        record::<T, C>(queue, Case::numbered(0, WIDE), Method::Tiles(tiling), &[]);
    }
    // These tiles are often wider than the matrix, which needs more registers.
    for tiling in Tiling::narrow(&hardware, sum).filter(|_| T::FORMAT == Format::F32) {
        let shape = if tiling.tile_m > tiling.tile_n { [256, 24, 16] } else { [24, 256, 16] };
        record::<T, C>(queue, Case::numbered(0, shape), Method::Tiles(tiling), &[]);
    }
    for &number in layouts {
        record::<T, C>(queue, Case::numbered(number, WIDE), method, &[]);
    }
    let smallest = Method::Tiles(tilings[tilings.len() - 1]);
    record::<T, C>(queue, Case::numbered(layouts[0], NARROW), smallest, &[]);
    record::<T, C>(queue, Case::numbered(0, WIDE), Method::Direct, &[]);
    Ok(())
}

fn record_add<T: Number>(queue: &Queue) -> Result<()> {
    let (input, mut sum) = (queue.context().buffer::<T>(1)?, queue.context().buffer(1)?);
    let error = add(queue, &input, &input, &mut sum).unwrap_err();
    assert_eq!(error.code(), Code::CL_BUILD_PROGRAM_FAILURE);
    Ok(())
}

fn record_scan_and_sort(queue: &Queue) -> Result<()> {
    let context = queue.context();
    let (x, y) = (context.buffer::<f32>(1)?, context.buffer::<f32>(1)?);
    let (mask, counts) = (context.buffer::<u8>(1)?, context.buffer::<u64>(1)?);
    for outcome in [
        crate::inclusive_scan(queue, &x, &y),
        crate::compact(queue, &x, &mask, &y, &counts),
        crate::histogram(queue, &mask, crate::Bins::Indices, &counts),
        crate::sort(queue, &x),
        crate::argsort(queue, &x, &counts),
    ] {
        assert_eq!(outcome.unwrap_err().code(), Code::CL_BUILD_PROGRAM_FAILURE);
    }
    Ok(())
}

fn record_map_and_reductions(queue: &Queue) -> Result<()> {
    let context = queue.context();
    let (x, y) = (context.buffer::<f32>(16)?, context.buffer::<f32>(4)?);
    let (one, index) = (context.buffer::<f32>(1)?, context.buffer::<u64>(1)?);
    for outcome in [
        crate::map(queue, "x > 0 ? (int)x / 3 : exp(x)", &[crate::Input::vector("x", &x)], &x),
        crate::sum(queue, crate::Lanes::along(&x, &[4, 4], 0), &y),
        crate::norm(queue, &x, &one),
        crate::argmax(queue, &x, &index),
    ] {
        assert_eq!(outcome.unwrap_err().code(), Code::CL_BUILD_PROGRAM_FAILURE);
    }
    Ok(())
}

/// Records `gemv` for a square matrix. Only some sides allow vector loads.
fn record_gemv<T: MultipliesInto<T>>(queue: &Queue, side: usize) -> Result<()> {
    let (context, one) = (queue.context(), T::Sum::nearest_to(1.0));
    let (a, x, y) =
        (context.buffer::<T>(side * side)?, context.buffer(side)?, context.buffer(side)?);
    let error =
        gemv::<T, T>(queue, one, Matrix::row_major(&a, side, side), &x, one, &y).unwrap_err();
    assert_eq!(error.code(), Code::CL_BUILD_PROGRAM_FAILURE);
    Ok(())
}

fn record_transpose<T: Pod>(queue: &Queue) -> Result<()> {
    let (a, mut b) = (queue.context().buffer::<T>(1)?, queue.context().buffer(1)?);
    let outcome = transpose(queue, Matrix::row_major(&a, 1, 1), Matrix::row_major(&mut b, 1, 1));
    assert_eq!(outcome.unwrap_err().code(), Code::CL_BUILD_PROGRAM_FAILURE);
    Ok(())
}

fn record_batch(queue: &Queue, method: Method) -> Result<()> {
    let (a, mut c) = (queue.context().buffer::<f32>(2 << 16)?, queue.context().buffer(2 << 16)?);
    let a = Batch::new(Matrix::row_major(&a, 256, 256), 2);
    let c = Batch::new(Matrix::row_major(&mut c, 256, 256), 2);
    let outcome = gemm_with::<f32>(queue, method)?.run_batched(queue, 1.0, a, a, 0.0, c);
    assert_eq!(outcome.unwrap_err().code(), Code::CL_BUILD_PROGRAM_FAILURE);
    Ok(())
}

#[test]
#[ignore = "scripts/test-compilers runs it"]
fn a_proxy_records_the_portable_kernels() -> Result<()> {
    for (vendor, folder) in [(INTEL, "intel"), (AMD, "amd"), (NVIDIA, "nvidia")] {
        let queue = recorder(vendor, folder)?;
        record_portable::<f32, f32>(&queue, &[1, 2, 3, 4, 5, 6, 7])?;
        record_portable::<f64, f64>(&queue, &[3])?;
        record_portable::<f16, f16>(&queue, &[1])?;
        record_portable::<bf16, bf16>(&queue, &[2])?;
        let Tuning { method, .. } = Tuning::default_for::<f32>(queue.device())?;
        record::<f16, f32>(&queue, Case::numbered(5, WIDE), method, &[]);
        record::<bf16, f32>(&queue, Case::numbered(0, WIDE), method, &[]);
        record::<f32, f32>(
            &queue,
            Case { fusion: FUSIONS[0], ..Case::numbered(0, WIDE) },
            method,
            &[],
        );
        record_batch(&queue, method)?;
        record_gemv::<f32>(&queue, 8)?;
        record_gemv::<f16>(&queue, 8)?;
        record_gemv::<f64>(&queue, 3)?;
        record_transpose::<u32>(&queue)?;
        record_add::<f32>(&queue)?;
        record_add::<f64>(&queue)?;
        record_add::<u8>(&queue)?;
        record_add::<u16>(&queue)?;
        record_add::<u32>(&queue)?;
        record_add::<u64>(&queue)?;
        record_map_and_reductions(&queue)?;
        record_scan_and_sort(&queue)?;
    }
    Ok(())
}

/// An aligned product of transposed matrices, with a bias and GELU.
fn fused_and_transposed() -> Case {
    let mut case = Case { fusion: FUSIONS[0], ..Case::along_k(256, 256, 16) };
    case.layouts[0].is_row_major = false;
    case
}

/// Records each unit of this card and path that suits `case`.
fn record_units<T: Factor, C: Element>(queue: &Queue, card: (Version, GemmPath), case: Case) {
    let is_aligned = case.layouts.iter().all(|layout| layout.is_aligned);
    let mut units = nvidia::units(card.0, "", T::FORMAT);
    let needs_alignment = |unit: &Unit| unit.is_for_aligned || unit.sizes.is_pipeline;
    units.retain(|unit| unit.path == card.1 && (is_aligned || !needs_alignment(unit)));
    if !units.is_empty() {
        record::<T, C>(queue, case, Method::Direct, &units);
    }
}

#[test]
#[ignore = "scripts/test-compilers runs it"]
fn a_proxy_records_the_kernels_for_tensor_cores() -> Result<()> {
    for (folder, card) in [
        ("sm_75", (Version::new(7, 5), GemmPath::MmaSync)),
        ("sm_80", (Version::new(8, 0), GemmPath::MmaSync)),
        ("sm_90a", (Version::new(9, 0), GemmPath::Wgmma)),
    ] {
        let queue = recorder(NVIDIA, folder)?;
        record_units::<f16, f16>(&queue, card, Case::numbered(0, WIDE));
        record_units::<f16, f16>(&queue, card, Case::numbered(1, WIDE));
        record_units::<bf16, f32>(&queue, card, Case::along_k(256, 256, 16));
        record_units::<f32, f32>(&queue, card, Case::numbered(0, WIDE));
        if card.1 == GemmPath::Wgmma {
            let fused = Case { fusion: FUSIONS[0], ..Case::numbered(0, WIDE) };
            record_units::<f16, f16>(&queue, card, fused);
            record_units::<f32, f32>(&queue, card, fused_and_transposed());
        }
    }
    for (folder, major) in [("f64_sm_80", 8), ("f64_sm_90", 9)] {
        let (queue, card) =
            (recorder(NVIDIA, folder)?, (Version::new(major, 0), GemmPath::MmaSync));
        record_units::<f64, f64>(&queue, card, Case::numbered(0, WIDE));
        record_units::<f64, f64>(&queue, card, Case::numbered(1, WIDE));
        record_units::<f64, f64>(&queue, card, fused_and_transposed());
    }
    Ok(())
}
