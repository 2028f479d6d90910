//! NVIDIA's tensor cores, reached through PTX inside OpenCL C.

mod rewrite;

use clkit::{Device, Program, ProgramBuilder, Result, Version};

use super::unit::{Build, SOURCE, Sizes, Unit, unit_error};
use crate::gemm::report::GemmPath;
use crate::runtime::element::Format;

// A kernel may declare more local memory than the 48 KiB that the driver reports, but no
// specification promises that. So each list for `mma.sync` has a large tile that stays below
// 48 KiB, with the 1 KiB that the driver adds.

const WGMMA: &[Sizes] = &[Sizes::new([128, 256, 64], 4, 256), Sizes::new([128, 128, 64], 4, 256)];
const WGMMA_SPLIT: &[Sizes] = &[Sizes::new([128, 128, 32], 2, 256)];
/// These fit in the 99 KiB of a GeForce card.
const MMA_SYNC: &[Sizes] = &[
    Sizes::new([128, 256, 32], 4, 256),
    Sizes::new([128, 128, 16], 5, 128),
    Sizes::layered([32, 64, 128], 4, 8),
    Sizes::layered([32, 32, 256], 3, 8),
    Sizes::layered([16, 32, 256], 4, 8),
];
const MMA_SYNC_SPLIT: &[Sizes] = &[Sizes::new([128, 64, 16], 2, 128)];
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
        add(GemmPath::Wgmma, build_wgmma, true, if is_split { WGMMA_SPLIT } else { WGMMA });
    }
    if capability >= Version::new(8, 0) && factor != Format::F64 {
        // A split needs six products. With `mma.sync`, those beat one plain f32 product only on the
        // A100, whose tensor cores are rated 16 times as fast as its f32 units.
        let is_faster = !is_split || capability == Version::new(8, 0);
        let list = if is_split { MMA_SYNC_SPLIT } else { MMA_SYNC };
        add(GemmPath::MmaSync, build_mma_sync, is_faster, list);
    }
    // This generation has no bf16. Some of its cards, such as the GTX 16 series, accept the
    // instructions but have no tensor cores. Only the name tells them apart.
    if is_sm_75 && factor == Format::F16 {
        let has_tensor_cores = name.split(' ').any(|word| ["RTX", "T4", "T4G"].contains(&word));
        add(GemmPath::MmaSync, build_mma_sync_sm_75, has_tensor_cores, MMA_SYNC_SM_75);
    }
    units
}

fn compile(builder: &ProgramBuilder<'_>, unit: &str) -> Result<Program> {
    let builder = builder.clone().header("ptx.cl", include_str!("ptx.cl")).define("HAS_PTX", 1);
    builder.header("unit.cl", unit).build(SOURCE)
}

fn build_mma_sync(builder: ProgramBuilder<'_>, _: &Sizes) -> Result<Program> {
    compile(&builder, include_str!("mma_sync.cl"))
}

fn build_mma_sync_sm_75(builder: ProgramBuilder<'_>, sizes: &Sizes) -> Result<Program> {
    build_mma_sync(builder.define("SM_75", 1), sizes)
}

fn build_wgmma(builder: ProgramBuilder<'_>, sizes: &Sizes) -> Result<Program> {
    let builder =
        builder.header("sums.cl", &wgmma_operands(sizes.tile_m * sizes.tile_n / sizes.items));
    let hidden = compile(&builder, include_str!("wgmma.cl"))?.binaries()?;
    let revealed: Option<Vec<_>> = hidden.iter().map(|ptx| rewrite::reveal(ptx)).collect();
    let revealed =
        revealed.ok_or_else(|| unit_error("the driver's binary is not PTX for sm_90".into()))?;
    // SAFETY: each binary is the complete PTX from its own device, and the driver parses it again.
    // The revealed instructions touch only the kernel's registers and local memory.
    unsafe { builder.build_binaries(&revealed) }
}

/// Generates `sums.cl`: the operand lists, which the preprocessor cannot build because it cannot
/// count.
fn wgmma_operands(sums: usize) -> String {
    let list = |items: Vec<String>| items.join(", ");
    let operands = |first, count| list((first..first + count).map(|i| format!("%{i}")).collect());
    let constraints = list((0..sums).map(|i| format!("\"+f\"(sums[{i}])")).collect());
    format!(
        "#define HIDDEN \"{}\"\n\
         #define SUM_CONSTRAINTS {constraints}\n\
         #define SUM_OPERANDS \"{{{}}}\"\n\
         #define DESCRIPTOR_OPERANDS \"{}\"\n\
         #define KEEPS_OPERAND \"{}\"\n\
         #define TRANSPOSE_OPERANDS \"{}\"\n",
        rewrite::HIDDEN,
        operands(0, sums),
        operands(sums, 2),
        operands(sums + 2, 1),
        operands(sums + 3, 2),
    )
}
