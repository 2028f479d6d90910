//! NVIDIA's tensor cores, reached through PTX inside OpenCL C.

mod build;
mod rewrite;

use clkit::{Device, Version};

use super::unit::{Build, Sizes, Unit};
use crate::gemm::report::GemmPath;
use crate::runtime::element::Format;

// A kernel may declare more local memory than the 48 KiB that the driver reports, but no
// specification promises that. So each list that a GeForce card may get has a large tile that stays
// below 48 KiB, with the 1 KiB that the driver adds.

const WGMMA: &[Sizes] = &[Sizes::new([128, 256, 64], 4, 256), Sizes::new([128, 128, 64], 4, 256)];
const PIPELINES: &[Sizes] = &[
    Sizes::pipeline([128, 256, 64], 4),
    Sizes::pipeline([128, 192, 64], 4),
    Sizes::pipeline([128, 128, 64], 6),
    Sizes::pipeline([64, 32, 256], 4),
];
const PIPELINES_SPLIT: &[Sizes] = &[Sizes::pipeline([128, 128, 32], 3).split()];
const PIPELINES_F64: &[Sizes] = &[Sizes::pipeline([128, 128, 32], 3).for_f64()];
const WGMMA_SPLIT: &[Sizes] = &[Sizes::new([128, 128, 32], 2, 256).split()];
/// These fit in the 99 KiB of a GeForce card.
const MMA_SYNC: &[Sizes] = &[
    Sizes::new([128, 256, 32], 4, 256),
    Sizes::new([128, 128, 16], 5, 128),
    Sizes::layered([32, 64, 128], 4, 8),
    Sizes::layered([32, 32, 256], 3, 8),
    Sizes::layered([16, 32, 256], 4, 8),
];
const MMA_SYNC_SPLIT: &[Sizes] = &[Sizes::new([128, 64, 16], 2, 128).split()];
const MMA_SYNC_F64: &[Sizes] = &[Sizes::new([64, 64, 16], 3, 128).for_f64()];
/// These fit in 64 KiB. With no asynchronous copies, a third stage would not help.
const MMA_SYNC_SM_75: &[Sizes] = &[
    Sizes::new([128, 256, 32], 2, 256),
    Sizes::new([128, 128, 32], 2, 128),
    Sizes::new([128, 128, 16], 2, 128),
    Sizes::layered([32, 32, 128], 2, 4),
    Sizes::layered([16, 32, 128], 2, 4),
];

/// The units that `device` should have for such factors.
pub(crate) fn units_of(device: &Device, factor: Format) -> Vec<Unit> {
    // Other drivers for these cards may crash on PTX.
    let is_nvidias = device.platform().name() == "NVIDIA CUDA";
    let capability = device.compute_capability().ok().flatten().filter(|_| is_nvidias);
    capability.map_or_else(Vec::new, |capability| units(capability, device.name(), factor))
}

/// The units of the card with this compute capability and name.
pub(crate) fn units(capability: Version, name: &str, factor: Format) -> Vec<Unit> {
    let mut units = Vec::new();
    let is_sm_75 = capability == Version::new(7, 5);
    // On these cards, an f32 C keeps the accuracy of the portable kernel by default.
    let is_for_f32_output = !is_sm_75;
    let mut add = |path, build: Build, is_faster, list: &[Sizes]| {
        for &sizes in list {
            // Unaligned factors are loaded one by one. Layers would wait for them, and a deep slab
            // of them would not fit in the registers of compute capability 7.5.
            let is_for_aligned = sizes.layers > 1 || is_sm_75 && sizes.tile_k > 16;
            units.push(Unit { path, is_faster, is_for_f32_output, is_for_aligned, sizes, build });
        }
    };
    let is_split = factor == Format::F32;
    // Later cards than Hopper have no `wgmma`.
    if capability == Version::new(9, 0) && factor != Format::F64 {
        add(GemmPath::Wgmma, build::wgmma, true, if is_split { WGMMA_SPLIT } else { WGMMA });
        let pipelines = if is_split { PIPELINES_SPLIT } else { PIPELINES };
        add(GemmPath::Wgmma, build::wgmma_pipeline, true, pipelines);
    }
    if capability >= Version::new(8, 0) && factor != Format::F64 {
        // A split needs six products. With `mma.sync`, those beat one plain f32 product only on the
        // A100, whose tensor cores are rated 16 times as fast as its f32 units.
        let is_faster = !is_split || capability == Version::new(8, 0);
        let list = if is_split { MMA_SYNC_SPLIT } else { MMA_SYNC };
        add(GemmPath::MmaSync, build::mma_sync, is_faster, list);
    }
    // Only these two have tensor cores that are rated faster than their ordinary `f64` units.
    if capability == Version::new(9, 0) && factor == Format::F64 {
        add(GemmPath::MmaSync, build::mma_f64, true, MMA_SYNC_F64);
        add(GemmPath::MmaSync, build::f64_pipeline, true, PIPELINES_F64);
    }
    if capability == Version::new(8, 0) && factor == Format::F64 {
        add(GemmPath::MmaSync, build::mma_f64_sm_80, true, MMA_SYNC_F64);
    }
    // This generation has no bf16. Some of its cards, such as the GTX 16 series, accept the
    // instructions but have no tensor cores. Only the name tells them apart.
    if is_sm_75 && factor == Format::F16 {
        let has_tensor_cores = name.split(' ').any(|word| ["RTX", "T4", "T4G"].contains(&word));
        add(GemmPath::MmaSync, build::mma_sync_sm_75, has_tensor_cores, MMA_SYNC_SM_75);
    }
    units
}
