//! How a product is divided among work-groups. `parts.cl` describes blocks and slices.

/// How many loads of A a GPU's work-item starts before it uses the first.
pub(super) const GPU_LOADS: usize = 4;
/// How many lines of A a CPU reads at a time.
pub(super) const CPU_LINES: usize = 8;
/// The most rows of a column-major A that a CPU's work-item takes.
pub(super) const CPU_MOST_ROWS: usize = 2048;

/// No running sum has more terms. That limits the rounding error, and keeps loops far below
/// llvmpipe's limit.
const LONGEST_SUM: usize = 1024;
/// A GPU's work-item should have this many loads, to pay for adding up the work-group's sums.
const FEWEST_LOADS: usize = 8;
/// Neighbouring work-items read at least this many adjacent bytes of a row.
const TRANSACTION_BYTES: usize = 128;
/// How many work-items take different rows of a column.
const COLUMN_LANES: usize = 32;
/// A matrix with this many elements is too large for a GPU's cache.
const LARGE_MATRIX: usize = 1 << 22;
/// How many work-items keep the memory of a GPU's compute unit busy.
const ITEMS_PER_UNIT: usize = 1024;
/// With this many parts for each core, the cores that finish first wait only a short time.
const PARTS_PER_CORE: usize = 4;
/// A smaller part is not worth waking another core.
const FEWEST_CPU_ELEMENTS: usize = 1 << 16;

/// What the division depends on.
#[derive(Clone, Copy)]
pub(super) struct Work {
    /// The number of rows, which is not 0.
    pub m: usize,
    pub k: usize,
    pub is_row_major: bool,
    /// How many elements the kernel loads at once.
    pub width: usize,
    pub element_bytes: usize,
    pub compute_units: usize,
    /// How many partial sums fit in the scratch memory.
    pub room: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Division {
    /// The number of rows in a block.
    pub height: usize,
    /// The number of columns in a slice.
    pub depth: usize,
    pub slices: usize,
    /// The number of rows for each work-group of `add_slices`.
    pub adding_height: usize,
}

impl Work {
    /// The division for work-groups of `items`, which is a power of two.
    pub(super) fn on_gpu(self, items: usize) -> Division {
        let Self { m, k, width, .. } = self;
        let (height, round) = if self.is_row_major {
            let pieces = k.div_ceil(width);
            let together = pieces.min(TRANSACTION_BYTES / (width * self.element_bytes));
            let lanes = (pieces / FEWEST_LOADS).max(together).next_power_of_two().min(items);
            (items / lanes, lanes * width)
        } else {
            // With few columns, more layers would have nothing to do.
            let most_layers = (k / FEWEST_LOADS).next_power_of_two();
            // Single elements from a few lanes would be a short and unaligned run of each column,
            // which wastes much of each access to memory.
            let fewest_lanes =
                if width == 1 && m * k >= LARGE_MATRIX { items } else { COLUMN_LANES };
            let wanted = fewest_lanes.max(items / most_layers);
            let lanes = m.div_ceil(width).next_power_of_two().min(wanted).min(items);
            (lanes * width, items / lanes)
        };
        let groups = self.compute_units * ITEMS_PER_UNIT / items;
        let slices = (groups / m.div_ceil(height)).min(k / (round * FEWEST_LOADS));
        self.cut(height, slices, round, m.next_power_of_two().min(COLUMN_LANES).min(items))
    }

    pub(super) fn on_cpu(self) -> Division {
        let Self { m, k, .. } = self;
        let parts = (m * k / FEWEST_CPU_ELEMENTS).clamp(1, self.compute_units * PARTS_PER_CORE);
        let (height, round) = match self.is_row_major {
            true => (m.div_ceil(parts).next_multiple_of(CPU_LINES).min(1 << 20), self.width),
            false => {
                (m.div_ceil(m.div_ceil(CPU_MOST_ROWS)).next_multiple_of(self.width), CPU_LINES)
            }
        };
        self.cut(height, parts / m.div_ceil(height), round, CPU_MOST_ROWS)
    }

    /// Cuts k into about this many slices. A running sum gets a term for every `round` columns.
    fn cut(self, height: usize, slices: usize, round: usize, adding_height: usize) -> Division {
        let slices =
            slices.max(self.k.div_ceil(round * LONGEST_SUM)).min(self.room / self.m).max(1);
        let depth = self.k.div_ceil(slices).next_multiple_of(round).max(round);
        Division { height, depth, slices: self.k.div_ceil(depth).max(1), adding_height }
    }
}
