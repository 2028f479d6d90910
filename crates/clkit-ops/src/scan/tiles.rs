//! Builds and launches kernels that give each work-group one tile of an array.
//!
//! Work-groups never wait for each other, because OpenCL does not promise that they run side by
//! side. So one kernel summarises each tile, a scan combines the summaries, and a second kernel
//! finishes each tile. Compaction and sorting work in the same way.

use std::hash::Hash;

use clkit::{Args, Kernel, ProgramBuilder, Queue, Result, Scalar};

use crate::runtime::hardware::Hardware;
use crate::runtime::kernels::cached;
use crate::runtime::launch::GROUP_SIZE;
use crate::runtime::operands::Call;
use crate::runtime::wide::integer;

/// The local memory that these kernels may use in a work-group of [`GROUP_SIZE`]. Only devices of
/// OpenCL 1.0 and embedded ones may have less.
const LOCAL_BYTES: usize = 32 << 10;

/// How many elements each work-item takes.
#[derive(Clone, Copy)]
pub(crate) struct Items {
    /// If it is alone in its work-group, as on a CPU.
    pub alone: usize,
    pub in_group: usize,
}

/// A kernel that includes `tiles.cl`.
#[derive(Clone)]
pub(crate) struct TileKernel {
    kernel: Kernel,
    group: usize,
    tile_len: usize,
}

impl TileKernel {
    /// Builds the named kernels, with the largest work-group that the device allows for both.
    pub(crate) fn build(
        queue: &Queue,
        builder: ProgramBuilder<'_>,
        source: &str,
        names: [&str; 2],
        items: Items,
    ) -> Result<[Self; 2]> {
        let hardware = Hardware::of_queue(queue)?;
        let builder = builder
            .header("tiles.cl", include_str!("tiles.cl"))
            .header("group.cl", include_str!("group.cl"));
        let mut most = match hardware {
            Hardware { is_cpu: true, .. } => 1,
            Hardware { local_bytes: ..LOCAL_BYTES, .. } => GROUP_SIZE / 4,
            _ => GROUP_SIZE,
        };
        loop {
            let group: usize = 1 << most.min(hardware.group_size).max(1).ilog2();
            let items = if group == 1 { items.alone } else { items.in_group };
            let program =
                builder.clone().define("GROUP", group).define("ITEMS", items).build(source)?;
            let kernels = [program.kernel(names[0])?, program.kernel(names[1])?];
            for kernel in &kernels {
                most = most.min(kernel.limits(queue.device())?.max_work_group_size);
            }
            if group <= most.max(1) {
                return Ok(kernels.map(|kernel| Self { kernel, group, tile_len: group * items }));
            }
        }
    }

    /// The number of tiles in `len` elements. An empty array has one empty tile.
    pub(crate) fn tiles(&self, len: usize) -> usize {
        len.div_ceil(self.tile_len).max(1)
    }

    /// Launches one work-group for each tile of `len` elements.
    ///
    /// # Safety
    /// As for [`Queue::launch`].
    pub(crate) unsafe fn run(&self, queue: &Queue, len: usize, arguments: impl Args) -> Result<()> {
        let launch = queue.launch_builder(&self.kernel, self.tiles(len) * self.group);
        // SAFETY: the caller promises it.
        unsafe { launch.local(self.group).run(arguments) }
    }
}

/// The kernels for `key` and the queue's device. On first use, `build` makes them.
pub(crate) fn cached_for(
    queue: &Queue,
    key: impl Eq + Hash + Send + 'static,
    build: impl FnOnce() -> Result<[TileKernel; 2]>,
) -> Result<[TileKernel; 2]> {
    cached(queue.context(), (queue.device().clone(), key), |_| build())
}

/// The unsigned type in which a kernel copies the elements of the operand `name`.
pub(crate) fn copied_as<T>(call: Call<'_>, name: &str) -> Result<Scalar> {
    match size_of::<T>() {
        bytes @ (1 | 2 | 4 | 8) => Ok(integer(bytes, true)),
        bytes => Err(call.usage_error(
            format!("an element of `{name}` has {bytes} bytes, but it needs 1, 2, 4 or 8"),
            "pass the elements' indices in their place",
        )),
    }
}
