//! Tests the kernel for matrix units on the CPU, with an emulated unit in place of the real
//! instructions.

use clkit::{Context, Device, Program, ProgramBuilder, Queue, Result};
use clkit_testing::*;
use half::{bf16, f16};

use super::case::{Case, Data, UNIFORM};
use super::support::gemm_with_panels;
use crate::gemm::matrix_units::unit::{SOURCE, Sizes, Unit};
use crate::{Gemm, GemmPath};

const EMULATOR: &str = include_str!("emulated.cl");

pub(super) const EMULATED: Unit = Unit {
    path: GemmPath::MmaSync,
    is_faster: true,
    is_for_f32_output: true,
    is_for_aligned: false,
    sizes: Sizes::new([16, 16, 16], 3, 32),
    build: |builder, _| build(builder, EMULATOR),
};

pub(super) const EMULATED_SPLIT: Unit = Unit { sizes: Sizes::new([16, 16, 16], 2, 32), ..EMULATED };
pub(super) const EMULATED_LAYERS: Unit =
    Unit { sizes: Sizes::layered([16, 16, 64], 3, 2), ..EMULATED };
/// Like compute capability 7.5, this unit has no asynchronous copies. Its stages hold only a
/// quarter of the tile's sums.
pub(super) const EMULATED_SYNCHRONOUS: Unit = Unit {
    sizes: Sizes::new([64, 64, 16], 2, 128),
    build: |builder, _| build(builder.define("HAS_ASYNC_COPIES", 0), EMULATOR),
    ..EMULATED
};

fn build(builder: ProgramBuilder<'_>, unit: &str) -> Result<Program> {
    builder.header("unit.cl", unit).build(SOURCE)
}

/// Splitting must be as accurate as plain f32 on all of these.
pub(super) const HARD_DATA: [(&str, Data); 5] = [
    ("uniform", UNIFORM),
    ("positive", |_, _, _, random| random.f64()),
    ("tiny", |_, _, _, random| (random.f64() - 0.5) * 1e-15),
    ("huge", |_, _, _, random| (random.f64() - 0.5) * 1e15),
    ("spread", |_, _, _, random| (random.f64() - 0.5) * 10f64.powf(12.0 * random.f64() - 6.0)),
];

/// Data with values that cannot be split into three `bf16`, in a few rows and columns.
pub(super) const UNSPLITTABLE_DATA: [Data; 3] = [
    |is_a, row, column, random| match (is_a, row, column) {
        (true, 1, 2) | (false, 5, 3) => f64::INFINITY,
        (true, 2, 7) => f64::NEG_INFINITY,
        (false, 0, 6) => f64::NAN,
        (false, 2, 9) => 0.0,
        _ => random.i8(1..4).into(),
    },
    // The first rounds to an infinite `bf16`, and the others' product overflows.
    |is_a, row, column, random| match (is_a, row, column) {
        (true, 1, 2) => f32::MAX.into(),
        (true, 3, 4) | (false, 4, 5) => 1.001e30,
        _ => random.f64() / 2.0,
    },
    |is_a, _, _, random| random.f64() * if is_a { 1e-37 } else { 1e17 },
];

fn pocl() -> Result<Queue> {
    Context::new(&device_of(POCL))?.queue()
}

#[test]
fn splitting_is_as_accurate_as_f32_and_leaves_it_what_does_not_split_on_pocl() -> Result<()> {
    let (queue, gemm) = (pocl()?, Gemm::new());
    for (name, data) in HARD_DATA {
        let case = Case { data, ..Case::plain(32, 32, 1000) };
        // Like a GPU's tiles, panels keep one running sum. A CPU's kernel for small products does
        // not.
        let plain = case.check::<f32, f32>(&queue, &gemm_with_panels::<f32>(&queue)?, &[])?;
        let split = case.check::<f32, f32>(&queue, &gemm, &[EMULATED_SPLIT])?;
        assert_eq!(split.path, EMULATED.path);
        assert!(split.error < plain.error, "{name}: {} against {}", split.error, plain.error);
    }
    for data in UNSPLITTABLE_DATA {
        let case = Case { data, ..Case::plain(40, 24, 37) };
        assert_eq!(case.check::<f32, f32>(&queue, &gemm, &[EMULATED_SPLIT])?.path, EMULATED.path);
    }
    Ok(())
}

#[test]
fn layers_and_copies_through_registers_are_right_on_pocl() -> Result<()> {
    let (queue, gemm) = (pocl()?, Gemm::new());
    for unit in [EMULATED_LAYERS, EMULATED_SYNCHRONOUS] {
        // Each has whole and partial tiles. The last case has unaligned matrices.
        for (number, k) in [(0, 5), (0, 384), (0, 401), (1, 401)] {
            let case = Case::numbered(number, [70, 136, k]);
            let outcome = case.check::<f16, f32>(&queue, &gemm, &[unit])?;
            assert_eq!(outcome.path, unit.path, "{:?} {case:?}", outcome.fell_back_because);
        }
    }
    Ok(())
}

#[test]
fn f64_moves_in_chunks_of_two_on_pocl() -> Result<()> {
    let (queue, gemm) = (pocl()?, Gemm::new());
    let unit = Unit { sizes: EMULATED.sizes.for_f64(), ..EMULATED };
    // The second has unaligned matrices.
    for number in [0, 1] {
        let outcome =
            Case::numbered(number, [37, 50, 101]).check::<f64, f64>(&queue, &gemm, &[unit])?;
        assert_eq!(outcome.path, unit.path, "{:?}", outcome.fell_back_because);
    }
    Ok(())
}

#[test]
fn oclgrind_finds_no_bad_access_or_race() -> Result<()> {
    if !is_own_process() {
        passes_under_oclgrind("gemm::tests::units::oclgrind_finds_no_bad_access_or_race");
        return Ok(());
    }
    let (queue, gemm) = (Context::new(&Device::best()?)?.queue()?, Gemm::new());
    let unsplittable = Case { data: UNSPLITTABLE_DATA[0], ..Case::numbered(3, [9, 19, 17]) };
    let paths = [
        Case::numbered(0, [17, 10, 21]).check::<f16, f16>(&queue, &gemm, &[EMULATED])?.path,
        Case::numbered(1, [3, 19, 70]).check::<bf16, f32>(&queue, &gemm, &[EMULATED])?.path,
        unsplittable.check::<f32, f32>(&queue, &gemm, &[EMULATED_SPLIT])?.path,
        // The last whole slab ends where the buffers do, so an unchecked read of one more is found.
        Case::plain(16, 16, 96).check::<f16, f32>(&queue, &gemm, &[EMULATED])?.path,
        Case::numbered(1, [16, 16, 96]).check::<f16, f32>(&queue, &gemm, &[EMULATED])?.path,
        Case::plain(17, 16, 200).check::<f16, f16>(&queue, &gemm, &[EMULATED_LAYERS])?.path,
    ];
    assert_eq!(paths, [EMULATED.path; 6]);
    Ok(())
}

#[test]
fn a_unit_that_fails_to_build_or_is_slightly_wrong_gives_way_on_pocl() -> Result<()> {
    let (queue, gemm, case) = (pocl()?, Gemm::new(), Case::plain(40, 40, 40));
    let refused =
        Unit { build: |builder, _| build(builder, "#error no such instruction"), ..EMULATED };
    let outcome = case.check::<bf16, f32>(&queue, &gemm, &[refused])?;
    assert_eq!(outcome.path, GemmPath::Portable);
    assert_mentions(outcome.fell_back_because.unwrap(), &["no such instruction"]);

    // A unit of the same path can take over. This tile is small enough that it should build.
    let larger = Unit { sizes: Sizes::new([64, 64, 16], 3, 128), ..refused };
    let outcome =
        Case::plain(512, 512, 16).check::<bf16, bf16>(&queue, &gemm, &[EMULATED, larger])?;
    assert_eq!(outcome.path, EMULATED.path);
    assert_mentions(outcome.fell_back_because.unwrap(), &["no such instruction"]);

    // This unit loses the first and smallest of the six products.
    let lossy = Unit {
        path: GemmPath::Wgmma,
        build: |builder, _| build(builder, &EMULATOR.replace("= product;", "= product * keeps;")),
        ..EMULATED_SPLIT
    };
    let outcome = case.check::<f32, f32>(&queue, &gemm, &[lossy, EMULATED_SPLIT])?;
    assert_eq!(outcome.path, EMULATED.path);
    assert_mentions(
        outcome.fell_back_because.unwrap(),
        &["wgmma kernel got a small product wrong"],
    );

    let imprecise = Unit {
        build: |builder, _| build(builder, &EMULATOR.replace("= product;", "= product * 1.00001;")),
        ..EMULATED
    };
    assert_eq!(case.check::<f16, f32>(&queue, &gemm, &[imprecise])?.path, GemmPath::Portable);
    Ok(())
}

#[test]
fn refusing_more_local_memory_than_promised_is_no_fault_on_pocl() -> Result<()> {
    let (queue, gemm, case) = (pocl()?, Gemm::new(), Case::plain(256, 256, 16));
    let fault_of = |units: &[Unit]| {
        case.check::<f16, f16>(&queue, &gemm, units).map(|outcome| outcome.fell_back_because)
    };
    let refused = Unit {
        sizes: Sizes::new([128, 128, 32], 3, 128),
        build: |builder, _| build(builder, "#error too much shared data"),
        ..EMULATED
    };
    assert!(fault_of(&[refused, EMULATED])?.is_none());

    // The refusal is reported if it costs the whole path.
    let other_path = Unit { path: GemmPath::Wgmma, ..refused };
    for units in [&[refused][..], &[other_path, EMULATED]] {
        assert_mentions(fault_of(units)?.unwrap(), &["too much shared data"]);
    }

    // A wrong result is a fault at any size.
    let idle = Unit {
        sizes: Sizes { stages: 4, ..refused.sizes },
        build: |builder, _| {
            builder.build(
                "#include <formats.cl>\n#include <grid.cl>\n\
                 kernel void multiply(PRODUCT_PARAMETERS) {}",
            )
        },
        ..EMULATED
    };
    assert_mentions(fault_of(&[refused, idle, EMULATED])?.unwrap(), &["small product wrong"]);
    Ok(())
}
