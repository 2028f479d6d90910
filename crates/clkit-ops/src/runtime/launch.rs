//! Chooses the sizes of launches.

use clkit::{Kernel, Queue, Result};

use super::hardware::Hardware;

/// The widest load that GPUs have.
pub(crate) const VECTOR_BYTES: usize = 16;
/// A size of work-group that suits every GPU that allows it.
pub(crate) const GROUP_SIZE: usize = 256;
/// The most loop iterations to give one work-item if [`Hardware::cuts_loops_short`]. It is half of
/// the limit, which leaves room for the short loops around the main one.
pub(crate) const MOST_ITERATIONS: usize = 1 << 15;

/// The largest power of two, up to `wanted`, that the kernel allows as the size of a work-group.
pub(crate) fn group_size(queue: &Queue, kernel: &Kernel, wanted: usize) -> Result<usize> {
    let allowed = kernel.limits(queue.device())?.max_work_group_size;
    Ok(1 << wanted.min(allowed).min(Hardware::of_queue(queue)?.group_size).max(1).ilog2())
}

/// Cuts `groups` work-groups of `group` work-items into launches that every device can count. Gives
/// the number of each launch's first work-group, and its work-items.
pub(crate) fn launches(groups: usize, group: usize) -> impl Iterator<Item = (u64, usize)> {
    let most = (1 << 30) / group;
    (0..groups).step_by(most).map(move |first| (first as u64, most.min(groups - first) * group))
}

/// A run of elements, cut into `count` parts of `len` elements. The last part may be shorter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parts {
    pub count: usize,
    pub len: usize,
}

impl Parts {
    /// Cuts `total` elements into at most `wanted` parts, whose length is a multiple of `unit`.
    pub(crate) fn of(total: usize, wanted: usize, unit: usize) -> Self {
        Self::with_len(total, total.div_ceil(wanted.max(1)).max(1).next_multiple_of(unit))
    }

    /// Cuts `total` elements into parts of `len`.
    pub(crate) fn with_len(total: usize, len: usize) -> Self {
        Self { count: total.div_ceil(len), len }
    }
}
