//! Builds the kernels for CPUs or for GPUs.

use clkit::{Kernel, Result};

use super::division::{CPU_LINES, CPU_MOST_ROWS, GPU_LOADS};
use crate::factor::Formats;
use crate::runtime::hardware::Hardware;
use crate::runtime::kernels::cached;
use crate::runtime::launch::GROUP_SIZE;
use crate::runtime::operands::Call;

#[derive(Clone)]
pub(super) struct Kernels {
    pub multiply_rows: Kernel,
    pub multiply_columns: Kernel,
    pub add_slices: Kernel,
}

/// Everything that the compiled kernels depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    formats: Formats,
    /// How many elements are loaded at once.
    pub width: usize,
    /// The size of a work-group of `gpu.cl`. `None` selects `cpu.cl`.
    pub gpu_items: Option<usize>,
}

impl Variant {
    /// `aligned_width` is the most elements that a GPU can load at once.
    pub(super) fn new(formats: Formats, hardware: &Hardware, aligned_width: usize) -> Self {
        let sum_bytes = formats.factor.sum().bytes();
        // llvmpipe runs work-items side by side like a GPU, which also keeps their loops short.
        if hardware.is_cpu && !hardware.cuts_loops_short {
            let width = hardware.vector_bytes.clamp(16, 64).next_power_of_two() / sum_bytes;
            return Self { formats, width, gpu_items: None };
        }
        let with_room = hardware.local_bytes / (aligned_width * sum_bytes);
        let items = GROUP_SIZE.min(hardware.group_size).min(with_room).max(1);
        Self { formats, width: aligned_width, gpu_items: Some(1 << items.ilog2()) }
    }

    pub(super) fn kernels(self, call: Call<'_>) -> Result<Kernels> {
        let context = call.queue.context();
        cached(context, self, |_| {
            let builder = self.formats.program(context, call.name)?;
            let builder =
                builder.header("parts.cl", include_str!("parts.cl")).define("WIDTH", self.width);
            let program = match self.gpu_items {
                Some(items) => builder
                    .define("ITEMS", items)
                    .define("LOADS", GPU_LOADS)
                    .build(include_str!("gpu.cl"))?,
                None => builder
                    .define("LINES", CPU_LINES)
                    .define("MOST_ROWS", CPU_MOST_ROWS)
                    .build(include_str!("cpu.cl"))?,
            };
            Ok(Kernels {
                multiply_rows: program.kernel("multiply_rows")?,
                multiply_columns: program.kernel("multiply_columns")?,
                add_slices: program.kernel("add_slices")?,
            })
        })
    }
}
