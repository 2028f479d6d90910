//! Scans, compaction and histograms.

use clkit::Result;
use clkit_ops::{Bins, compact, exclusive_scan, histogram, inclusive_scan};

use super::call::{Call, array};
use super::types::*;

operations! {
    /// sums[i] = values[0] + ... + values[i]. `sum_type` is `value_type`, or a wider type that
    /// holds all its values. The two vectors may be the same.
    fn clkit_inclusive_scan(
        call, value_type: clkit_type, sum_type: clkit_type, n: usize,
        values: cl_mem, values_offset: usize, values_inc: isize,
        sums: cl_mem, sums_offset: usize, sums_inc: isize,
    ) {
        let (values, sums) = ((values, values_offset, values_inc), (sums, sums_offset, sums_inc));
        scan(call, value_type, sum_type, n, values, sums, Scan::Inclusive)
    }

    /// Like clkit_inclusive_scan, but sums[i] leaves out values[i]. So sums[0] is 0.
    fn clkit_exclusive_scan(
        call, value_type: clkit_type, sum_type: clkit_type, n: usize,
        values: cl_mem, values_offset: usize, values_inc: isize,
        sums: cl_mem, sums_offset: usize, sums_inc: isize,
    ) {
        let (values, sums) = ((values, values_offset, values_inc), (sums, sums_offset, sums_inc));
        scan(call, value_type, sum_type, n, values, sums, Scan::Exclusive)
    }

    /// Copies the values whose cl_uchar in `mask` is not 0 to `kept`, in order, and writes their
    /// number to `count` as a cl_ulong. If there are more than `capacity`, `kept` gets the first.
    fn clkit_compact(
        call, value_type: clkit_type, n: usize,
        values: cl_mem, values_offset: usize, values_inc: isize,
        mask: cl_mem, mask_offset: usize, mask_inc: isize,
        capacity: usize, kept: cl_mem, kept_offset: usize, count: cl_mem, count_offset: usize,
    ) {
        with_type!(value_type as T in bits => compact(
            call.queue,
            &call.vector::<T>("values", n, (values, values_offset, values_inc))?,
            &call.vector("mask", n, (mask, mask_offset, mask_inc))?,
            &call.vector("kept", capacity, (kept, kept_offset, 1))?,
            &call.vector("count", 1, (count, count_offset, 1))?,
        ))
    }

    /// Counts the values in `bins` bins of equal width, from `low` to `high`. Each count is a
    /// cl_ulong. A bin includes its lower edge, and only the last bin also includes its upper edge.
    /// NaNs and the values in no bin are left out.
    fn clkit_histogram(
        call, value_type: clkit_type, n: usize,
        values: cl_mem, values_offset: usize, values_inc: isize,
        bins: usize, low: f64, high: f64, counts: cl_mem, counts_offset: usize,
    ) {
        let (values, counts) = ((values, values_offset, values_inc), (counts, counts_offset, 1));
        count(call, value_type, n, values, Bins::Even { low, high }, bins, counts)
    }

    /// Like clkit_histogram, with `bins` + 1 edges in ascending order. They are in the host's
    /// memory, and are read before the call returns.
    fn clkit_histogram_with_edges(
        call, value_type: clkit_type, n: usize,
        values: cl_mem, values_offset: usize, values_inc: isize,
        bins: usize, edges: *const f64, counts: cl_mem, counts_offset: usize,
    ) {
        // SAFETY: the C caller's promise.
        let edges = unsafe { array("edges", edges, bins.saturating_add(1))? };
        let (values, counts) = ((values, values_offset, values_inc), (counts, counts_offset, 1));
        count(call, value_type, n, values, Bins::Edges(edges), bins, counts)
    }

    /// Like clkit_histogram, for integers. Bin i counts the values that equal i.
    fn clkit_bincount(
        call, value_type: clkit_type, n: usize,
        values: cl_mem, values_offset: usize, values_inc: isize,
        bins: usize, counts: cl_mem, counts_offset: usize,
    ) {
        let (values, counts) = ((values, values_offset, values_inc), (counts, counts_offset, 1));
        count(call, value_type, n, values, Bins::Indices, bins, counts)
    }
}

enum Scan {
    Inclusive,
    Exclusive,
}

fn scan(
    call: &Call<'_>,
    value_type: clkit_type,
    sum_type: clkit_type,
    n: usize,
    values: (cl_mem, usize, isize),
    sums: (cl_mem, usize, isize),
    kind: Scan,
) -> Result<()> {
    with_sum_types!(value_type as T, sum_type as S => {
        let values = call.vector::<T>("values", n, values)?;
        let sums = call.vector::<S>("sums", n, sums)?;
        match kind {
            Scan::Inclusive => inclusive_scan(call.queue, &values, &sums),
            Scan::Exclusive => exclusive_scan(call.queue, &values, &sums),
        }
    })
}

fn count(
    call: &Call<'_>,
    value_type: clkit_type,
    n: usize,
    values: (cl_mem, usize, isize),
    bins: Bins<'_>,
    bin_count: usize,
    counts: (cl_mem, usize, isize),
) -> Result<()> {
    let counts = call.vector("counts", bin_count, counts)?;
    with_type!(value_type as T in numbers => {
        histogram(call.queue, &call.vector::<T>("values", n, values)?, bins, &counts)
    })
}
