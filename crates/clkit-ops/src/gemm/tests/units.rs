//! Tests the kernel for matrix units on the CPU, with an emulated unit in place of the real
//! instructions.

use clkit::{Context, Device, Program, ProgramBuilder, Queue, Result, Version};
use clkit_testing::*;
use half::{bf16, f16};

use super::case::{Case, Data, UNIFORM};
use crate::gemm::matrix_units::unit::{SOURCE, Sizes, Unit};
use crate::gemm::matrix_units::{nvidia, ranked, retain_suitable};
use crate::gemm::product::Product;
use crate::runtime::element::Format;
use crate::{Gemm, GemmPath, Matrix};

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
        let plain = case.check::<f32, f32>(&queue, &gemm, &[])?;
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
    assert_eq!(paths(9, 0, Format::F64), []);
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
    let large: Vec<_> = hopper.iter().copied().filter(|unit| unit.sizes.layers == 1).collect();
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
