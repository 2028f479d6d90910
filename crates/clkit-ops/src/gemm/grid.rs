//! Launches the kernels that give each work-group a tile of C, as `grid.cl` describes.

use clkit::{ArgList, Kernel, Queue, Result, Untyped};

use super::direct;
use super::product::{Product, SCRATCH_NAME, Shape};
use crate::epilogue::{Epilogue, Fusion};
use crate::factor::{Factor, Formats};
use crate::matrix::Matrix;
use crate::runtime::element::Element;
use crate::runtime::scratch::{SCRATCH_BYTES, with_scratch};

/// Slices start at multiples of this, which keeps their loads aligned.
const SLICE_STEP: usize = 64;
/// No slice is deeper, as kernels count their slabs in an `int`.
pub(super) const DEEPEST_SLICE: usize = 1 << 30;
/// The usual [`Tile::overhead`].
pub(super) const TILE_OVERHEAD: usize = 32;
/// The cost of adding up slices, in multiply-adds.
const SLICING_OVERHEAD: f64 = 1e6;
/// How much longer than average the slowest compute unit takes, in tiles.
const IMBALANCE: f64 = 0.5;
/// The scratch memory of a [resident](Tile::is_resident) work-group, in `u64`.
pub(super) const RESIDENT_SCRATCH: usize = 48;

/// How a product is divided among work-groups.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    /// The work-groups for one slice of one product.
    groups: usize,
    are_groups_resident: bool,
    /// If there are too few tiles to fill the device, each is cut along k into slices, which are
    /// added up afterwards.
    slices: usize,
    slice_depth: usize,
    /// The estimated time, in multiply-adds of one compute unit.
    pub cost: f64,
}

/// The properties of a kernel that decide which grid it gets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    pub rows: usize,
    pub columns: usize,
    /// How many work-groups a compute unit needs to be kept busy.
    pub groups_to_fill: usize,
    /// The time for one multiply-add, relative to a plain one with no loads.
    pub slowness: f64,
    /// The cost of starting and storing a tile, in steps along k.
    pub overhead: usize,
    /// Whether one work-group stays on each compute unit, and takes many tiles. Such a kernel takes
    /// no batch and no slices. Its last parameter is scratch memory for each work-group.
    pub is_resident: bool,
}

impl Tile {
    fn count_in(self, Shape { m, n, .. }: Shape) -> usize {
        m.div_ceil(self.rows) * n.div_ceil(self.columns)
    }
}

impl Grid {
    /// Each of `kernels` with its grid for `product`, the quickest first.
    pub(super) fn ranked<T: Factor, C: Element, K: Copy>(
        product: &Product<'_, T, C>,
        kernels: &[K],
        tile_of: fn(&K) -> Tile,
        compute_units: usize,
    ) -> Vec<(K, Self)> {
        let with_grid = |kernel: &K| (*kernel, Self::new(product, tile_of(kernel), compute_units));
        let mut ranked: Vec<_> = kernels.iter().map(with_grid).collect();
        ranked.sort_by(|(_, a), (_, b)| a.cost.total_cmp(&b.cost));
        ranked
    }

    /// The fastest way to divide `product` into such tiles for this many compute units.
    fn new<T: Factor, C: Element>(
        product: &Product<'_, T, C>,
        tile: Tile,
        compute_units: usize,
    ) -> Self {
        let shape @ Shape { m, n, k } = product.shape();
        if product.count > 1 {
            // The other products fill the device in the place of slices.
            assert!(k <= DEEPEST_SLICE);
            return Self::for_batch(product.count, 1, shape, tile, compute_units);
        }
        let room = product.scratch_limit().min(SCRATCH_BYTES / size_of::<T::Sum>()) / (m * n);
        let enough = (compute_units * tile.groups_to_fill).div_ceil(tile.count_in(shape));
        let most = room.min(enough).min(k / SLICE_STEP);
        if most <= 1 || tile.is_resident {
            return Self::cut_into(1, shape, tile, compute_units);
        }
        // With one slice fewer, the groups may just fit on the device at once.
        let counts = [1, most / 2, most - 1, most];
        let grids = counts.map(|slices| Self::cut_into(slices, shape, tile, compute_units));
        grids.into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("there are four")
    }

    /// A grid with approximately this number of slices.
    pub(super) fn cut_into(slices: usize, shape: Shape, tile: Tile, compute_units: usize) -> Self {
        Self::for_batch(1, slices, shape, tile, compute_units)
    }

    /// The grid for each of `count` products.
    fn for_batch(
        count: usize,
        slices: usize,
        shape: Shape,
        tile: Tile,
        compute_units: usize,
    ) -> Self {
        let (tiles, k) = (tile.count_in(shape), shape.k);
        let slice_depth = k.div_ceil(slices).next_multiple_of(SLICE_STEP).min(DEEPEST_SLICE);
        let slices = k.div_ceil(slice_depth);
        let groups = (count * tiles * slices).div_ceil(compute_units) as f64;
        // A compute unit that is not full runs each group faster, but not proportionally. After
        // several rounds of groups, some compute units fall behind.
        let turns = groups.max((groups * tile.groups_to_fill as f64).sqrt())
            + if groups > 2.0 && !tile.is_resident { IMBALANCE } else { 0.0 };
        let steps = (slice_depth.min(k) + tile.overhead) as f64;
        let slicing = if slices > 1 { SLICING_OVERHEAD } else { 0.0 };
        let cost = turns * (tile.rows * tile.columns) as f64 * steps * tile.slowness + slicing;
        let groups = if tile.is_resident { tiles.min(compute_units) } else { tiles };
        Self { groups, are_groups_resident: tile.is_resident, slices, slice_depth, cost }
    }

    /// How many steps of k one work-group adds up, at most.
    pub(super) fn depth(&self, shape: Shape) -> usize {
        self.slice_depth.min(shape.k)
    }

    /// The element types that the kernel must read and write, and what it fuses. Partial sums get
    /// no bias and no activation.
    pub(super) fn formats<T: Factor, C: Element>(&self, product: &Product<'_, T, C>) -> Formats {
        match self.slices {
            1 => product.formats(),
            _ => Formats { factor: T::FORMAT, output: T::Sum::FORMAT, fusion: Fusion::NONE },
        }
    }

    /// Whether the kernel can write `width` elements at once, without going past the end of a row.
    pub(super) fn can_store<T: Factor, C: Element>(
        &self,
        product: &Product<'_, T, C>,
        width: usize,
    ) -> bool {
        let is_aligned = self.slices > 1 || product.alignments(width)[2];
        is_aligned && product.c.columns.is_multiple_of(width)
    }
}

/// A kernel that takes `PRODUCT_PARAMETERS`, and how to launch it for one product.
pub(super) struct Plan {
    pub grid: Grid,
    pub kernel: Kernel,
    /// The number of work-items in a work-group.
    pub items: usize,
}

impl Plan {
    /// # Safety
    /// The grid must have been made for this product. The kernel must be built for the grid's tile
    /// and [`formats`](Grid::formats), and for these matrices' layouts and alignments.
    pub(super) unsafe fn launch<T: Factor, C: Element>(
        &self,
        queue: &Queue,
        product: Product<'_, T, C>,
    ) -> Result<()> {
        if self.grid.slices == 1 {
            // SAFETY: the caller's promise.
            return unsafe { self.launch_slices(queue, product) };
        }
        let Shape { m, n, .. } = product.shape();
        with_scratch(queue, SCRATCH_NAME, self.grid.slices * m * n, |scratch| {
            let [alpha, beta] = [1.0, 0.0].map(T::Sum::nearest_to);
            let c = Matrix::row_major(&mut *scratch, m, n);
            let (a, b, epilogue) = (product.a, product.b, Epilogue::NONE);
            let partial = Product { alpha, beta, a, b, c, epilogue, count: 1, steps: [0; 3] };
            // SAFETY: the caller's promise, and the scratch has room for every slice.
            unsafe { self.launch_slices(queue, partial) }?;
            direct::add_slices(queue, product, scratch, self.grid.slices)
        })
    }

    /// # Safety
    /// The requirements are those of [`launch`](Self::launch), and C's buffer must have room for
    /// every slice.
    unsafe fn launch_slices<T: Factor, C: Element>(
        &self,
        queue: &Queue,
        product: Product<'_, T, C>,
    ) -> Result<()> {
        let Shape { m, n, k } = product.shape();
        let Product { alpha, beta, a, b, c, epilogue, count, steps } = product;
        let mut arguments = ArgList::new();
        for size in [m, n, k, self.grid.slice_depth] {
            arguments.push(size as u64);
        }
        arguments.push(alpha).push(beta);
        for input in [a, b] {
            arguments.push(Untyped(input.buffer));
            arguments.push(input.offset as u64).push(input.leading_dimension as u64);
        }
        arguments.push(Untyped(c.buffer)).push(c.offset as u64).push(c.leading_dimension as u64);
        for step in steps {
            arguments.push(step as u64);
        }
        epilogue.push_bias(&mut arguments);
        let Grid { groups, are_groups_resident, slices, .. } = self.grid;
        let launch = |arguments: &ArgList| {
            let launch = queue.launch_builder(&self.kernel, [groups * self.items, slices, count]);
            // SAFETY: a product's matrices lie inside their buffers, the caller guarantees that the
            // kernel suits them, and each element of each slice belongs to one work-item.
            unsafe { launch.local([self.items, 1, 1]).run(arguments) }
        };
        if !are_groups_resident {
            return launch(&arguments);
        }
        with_scratch::<u64, _>(queue, SCRATCH_NAME, groups * RESIDENT_SCRATCH, |scratch| {
            // This moves the list, so that it does not outlive the scratch memory.
            let mut arguments = arguments;
            launch(arguments.push(scratch))
        })
    }
}
