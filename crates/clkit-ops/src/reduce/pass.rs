//! Shares one pass of a reduction among work-items. `reduce.cl` explains the terms.

use clkit::{Kernel, Result};

use super::lanes::{Place, Shape};
use super::variant::{BLOCK, Operation, Reduction, Variant};
use crate::runtime::hardware::Hardware;
use crate::runtime::kernels::cached;
use crate::runtime::launch::{GROUP_SIZE, Parts, group_size};
use crate::runtime::operands::Call;
use crate::runtime::wide::{Spacing, serial_width};

const GPU_WIDTH: usize = 4;
/// The most blocks in one running sum. It limits the error, and the loops on llvmpipe.
const MOST_BLOCKS: usize = 32;
// `extreme.cl` counts a work-item's vectors in a type that may have only one byte.
const _: () = assert!(MOST_BLOCKS * BLOCK <= 256);
/// With fewer blocks for each work-item, another pass would cost more than it gains.
const FEWEST_BLOCKS: usize = 4;
/// Enough work-items to fill a compute unit of a GPU several times over.
const GPU_ITEMS_PER_UNIT: usize = 8192;
const CPU_ITEMS_PER_UNIT: usize = 16;
/// A work-group leaves at least this many work-items to each job that can use them.
const SMALLEST_TEAM: usize = 8;
/// How many neighbouring lanes a work-item takes on a CPU, which prefetches only long runs.
const CPU_LANES: usize = 2048;

pub(super) struct Pass {
    pub kernel: Kernel,
    pub shape: Shape,
    /// The places of x and y. Without a y, both are that of x.
    pub places: [Place; 2],
    pub parts: Parts,
    /// How many jobs the inner axis is cut into.
    pub chunks: usize,
    pub team: usize,
    pub side: usize,
    pub group: usize,
}

/// What a pass reads.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Inputs(Place, Option<Place>),
    /// The partial states that start at this index of the scratch memory.
    Partials(usize),
}

impl Pass {
    /// There must be at least one lane.
    pub(super) fn plan(
        call: Call<'_>,
        mut reduction: Reduction,
        mut shape: Shape,
        source: Source,
    ) -> Result<Self> {
        let hardware = Hardware::of_queue(call.queue)?;
        let serial = serial_width(&hardware);
        let width = serial.unwrap_or(GPU_WIDTH);
        let (mut places, inputs) = match source {
            Source::Inputs(x, y) => ([x, y.unwrap_or(x)], 1 + usize::from(y.is_some())),
            Source::Partials(start) => ([Place::packed(shape, start, 1); 2], 0),
        };
        // Vectors go across the lanes if those are short, or lie closer together than their elements.
        let is_interleaved = places[0].outer.unsigned_abs() < places[0].along.unsigned_abs();
        if shape.inner == 1 && shape.outer > 1 && (is_interleaved || shape.len < 2 * width) {
            (shape, places) = (shape.swapped(), places.map(Place::swapped));
        }
        let is_across = shape.inner > 1;
        if inputs == 0 && reduction.operation == Operation::Sum {
            // Sums of all element types then share the kernel that merges.
            reduction.element = reduction.result;
        }

        let spacing = |input: usize| {
            let Place { offset, outer, along, inner } = places[input];
            let outer = if shape.outer == 1 { 0 } else { outer };
            let (step, other) = if is_across { (inner, along) } else { (along, 0) };
            (input < inputs).then(|| Spacing::of(step, &[offset, outer, other], width, &hardware))
        };
        let span = if serial.is_some() && is_across { CPU_LANES / width } else { 1 };
        let state_bytes = reduction.operation.fields() * width * size_of::<u64>();
        // Half of the local memory is left to the driver.
        let fitting = (hardware.local_bytes / 2 / state_bytes).clamp(1, GROUP_SIZE);
        let group = if serial.is_some() { 1 } else { 1 << fitting.ilog2() };
        // llvmpipe takes many seconds to compile an unrolled block.
        let (spacings, unrolls) = ([0, 1].map(spacing), !hardware.cuts_loops_short);
        let variant = Variant { reduction, spacings, is_across, width, span, group, unrolls };
        let kernel = cached(call.queue.context(), variant, |variant| variant.build(call))?;
        let group = group_size(call.queue, &kernel, group)?;

        let (step, chunks) =
            (if is_across { 1 } else { width }, shape.inner.div_ceil(span * width));
        let blocks = shape.len.div_ceil(step * BLOCK);
        let side = chunks.next_power_of_two().min(group.div_ceil(SMALLEST_TEAM));
        let team = blocks.next_power_of_two().min(group / side);
        let per_unit = if serial.is_some() { CPU_ITEMS_PER_UNIT } else { GPU_ITEMS_PER_UNIT };
        let per_item =
            blocks.saturating_mul(shape.outer * chunks) / (hardware.compute_units * per_unit);
        let count = blocks.div_ceil(team * per_item.clamp(FEWEST_BLOCKS, MOST_BLOCKS));
        let parts = Parts::of(shape.len.max(1), count, team * BLOCK * step);
        Ok(Self { kernel, shape, places, parts, chunks, team, side, group })
    }

    pub(super) fn groups(&self) -> usize {
        (self.shape.outer * self.parts.count * self.chunks).div_ceil(self.group / self.team)
    }

    /// The shape of the partial states that the pass writes. The last pass writes none.
    pub(super) fn partials(&self) -> Option<Shape> {
        (self.parts.count > 1).then_some(Shape { len: self.parts.count, ..self.shape })
    }
}
