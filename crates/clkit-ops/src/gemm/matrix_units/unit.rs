//! Describes one kind of matrix unit.

use clkit::{Code, Error, ErrorKind, Program, ProgramBuilder, Result};

use crate::gemm::grid::{TILE_OVERHEAD, Tile};
use crate::gemm::product::CALL;
use crate::gemm::report::GemmPath;
use crate::runtime::element::Format;

pub(crate) const SOURCE: &str = include_str!("units.cl");
const PROMISED_LOCAL_KIB: usize = 48;
const UNIT_ERROR_CODE: Code = Code::CL_INVALID_OPERATION;

/// A kind of matrix unit, and sizes for `units.cl` that suit it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit {
    pub path: GemmPath,
    /// Whether the unit is faster than the portable kernel. If not, it runs only when the user asks
    /// for its path.
    pub is_faster: bool,
    /// Whether the unit may write an `f32` C without being asked. Units round their sums toward
    /// zero, and only a 16-bit C hides that error.
    pub is_for_f32_output: bool,
    /// Whether the unit is chosen only if A and B are aligned. It is right for any matrices.
    pub is_for_aligned: bool,
    pub sizes: Sizes,
    pub build: Build,
}

/// Adds `unit.cl`, and builds [`SOURCE`] or a pipeline.
pub(crate) type Build = fn(ProgramBuilder<'_>, &Sizes) -> Result<Program>;

/// The shape of a kernel. The first six are the macros with these names in `units.cl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sizes {
    pub tile_m: usize,
    pub tile_n: usize,
    pub tile_k: usize,
    pub stages: usize,
    pub items: usize,
    pub layers: usize,
    /// The local memory that one factor takes.
    pub factor_bytes: usize,
    /// Whether the kernel is a pipeline, in which other warps than `items` fill the stages.
    pub is_pipeline: bool,
}

impl Sizes {
    /// Sizes with one layer, for 16-bit factors.
    pub(crate) const fn new(tile: [usize; 3], stages: usize, items: usize) -> Self {
        let [tile_m, tile_n, tile_k] = tile;
        Self {
            tile_m,
            tile_n,
            tile_k,
            stages,
            items,
            layers: 1,
            factor_bytes: 2,
            is_pipeline: false,
        }
    }

    /// Sizes with a layer for each warp of 32 work-items.
    pub(crate) const fn layered(tile: [usize; 3], stages: usize, layers: usize) -> Self {
        Self { layers, ..Self::new(tile, stages, 32 * layers) }
    }

    /// Sizes for a pipeline, in which each 4 warps take 64 rows.
    pub(crate) const fn pipeline(tile: [usize; 3], stages: usize) -> Self {
        Self { is_pipeline: true, ..Self::new(tile, stages, 2 * tile[0]) }
    }

    /// These sizes for an `f32` in three parts.
    pub(crate) const fn split(self) -> Self {
        Self { factor_bytes: 6, ..self }
    }

    pub(crate) const fn for_f64(self) -> Self {
        Self { factor_bytes: 8, ..self }
    }

    /// The work-items of a work-group. A pipeline has 4 more warps to load, and 4 to split.
    pub(crate) fn group_size(&self) -> usize {
        let more_teams = match self.is_pipeline {
            true if self.factor_bytes == 6 => 2,
            true => 1,
            false => 0,
        };
        self.items + 128 * more_teams
    }

    /// The KiB of local memory that the stages need, with the 1 KiB that NVIDIA's driver adds.
    pub(crate) fn local_kib(&self) -> usize {
        1 + self.stages * (self.tile_m + self.tile_n) * self.tile_k * self.factor_bytes / 1024
    }

    /// How many steps of k go into one running sum, if a work-group adds up `depth` steps.
    pub(crate) fn sum_depth(&self, depth: usize) -> usize {
        depth.min(depth.next_multiple_of(self.tile_k) / self.layers)
    }
}

impl Unit {
    /// Whether the unit may run if the user asks for no path. `output` is the format of C.
    pub(crate) fn is_default_for(&self, output: Format) -> bool {
        self.is_faster && (self.is_for_f32_output || output != Format::F32)
    }

    /// Whether a healthy driver may give this error, because the unit needs more local memory than
    /// the driver promises. A wrong result is never such an error.
    pub(crate) fn may_be_refused_with(&self, error: &Error) -> bool {
        self.sizes.local_kib() > PROMISED_LOCAL_KIB && error.code() != UNIT_ERROR_CODE
    }

    /// The numbers here are fitted to timings on Hopper.
    pub(crate) fn tile(&self) -> Tile {
        let Sizes { tile_m: rows, tile_n: columns, tile_k, stages, layers, is_pipeline, .. } =
            self.sizes;
        // These kernels wait for memory, so a small tile is slower for its area.
        let loads = 1.0 / rows as f64 + 1.0 / columns as f64;
        let (slowness, overhead) = match (self.path, self.sizes.factor_bytes) {
            (_, 2) if is_pipeline && rows == 64 => (0.31, TILE_OVERHEAD),
            (_, 2) if is_pipeline => (0.112 + 0.8 * loads, TILE_OVERHEAD),
            // Layers have deep slabs, and all stages are filled even if k is small.
            _ if layers > 1 => (6.5 * loads, stages * tile_k),
            (GemmPath::Wgmma, 2) => (0.025 + 9.6 * loads, TILE_OVERHEAD),
            (_, 2) => (0.1 + 9.6 * loads, TILE_OVERHEAD),
            // These are compared with the portable kernels for `f32` and `f64`.
            (_, 6) if is_pipeline => (0.54, 3 * TILE_OVERHEAD),
            (_, 6) => (0.62, 3 * TILE_OVERHEAD),
            _ if is_pipeline => (0.58, 2 * TILE_OVERHEAD),
            _ => (0.7, 2 * TILE_OVERHEAD),
        };
        let groups_to_fill = if self.sizes.factor_bytes == 8 && !is_pipeline { 2 } else { 1 };
        Tile { rows, columns, groups_to_fill, slowness, overhead, is_resident: is_pipeline }
    }
}

/// The error for a unit that does not work as expected.
pub(crate) fn unit_error(message: String) -> Error {
    Error::new(ErrorKind::Unsupported, UNIT_ERROR_CODE, CALL, message)
        .with_help("try another version of the driver")
}
