"""Running sums, and compaction."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ._call import Call
from ._copies import converted, copied, copy, flat
from ._elementwise import evaluate
from ._operands import ALL, BOOL, INDEX, NUMBERS, begin, operand
from ._reductions import sum_dtype, summable
from ._view import View, parts


def cumsum(
    a: Any, axis: Any = None, dtype: Any = None, out: Any = None, *, exclusive: bool = False
) -> Any:
    """Like `numpy.cumsum`. If `exclusive`, each sum leaves out its own element."""
    a = operand("cumsum", a, NUMBERS)
    dtype = sum_dtype("cumsum", a.dtype, dtype)
    place = 0 if axis is None else normalize_axis_index(axis, max(a.ndim, 1))
    with begin(a, out=out) as call:
        terms = summable(call, call.input(a), dtype)
        if axis is None or a.ndim == 0:
            terms = flat(call, terms)
        sums = call.output(terms.shape, dtype, may_be_an_input=terms.ndim == 1)
        if sums.has_many_short_lanes(place):
            scan_together(call, terms.moved(place, 0), sums.moved(place, 0), exclusive)
        elif sums.size:
            name = "exclusive_scan" if exclusive else "inclusive_scan"
            for x, y in parts([terms.moved(place, -1), sums.moved(place, -1)], 1):
                call.run(name, x.dtype, y.dtype, x.size, *x.vector, *y.vector)
        return call.finish(sums)


def scan_together(call: Call, terms: View, sums: View, exclusive: bool) -> None:
    """Scans along the first axis with Brent and Kung's tree. Each of its levels is one map."""
    n, work = sums.shape[0], sums if sums.is_contiguous else call.empty(sums.shape, sums.dtype)
    shift = 1 if exclusive else 0
    if exclusive:
        evaluate(call, "0", work.at(0))
    copy(call, converted(call, terms, sums.dtype).rows(0, n - shift), work.rows(shift, n))

    gaps = [1 << level for level in range(n.bit_length() - 1)]
    upward, downward = [(gap, 2 * gap) for gap in gaps], [(gap, 3 * gap) for gap in gaps[::-1]]
    for gap, first in upward + downward:
        later = work.rows(first - 1, n, 2 * gap)
        earlier = work.rows(first - 1 - gap, n - gap, 2 * gap)
        if later.size:
            evaluate(call, "x + y", later, x=earlier, y=later)
    if work is not sums:
        copy(call, work, sums)


def extract(condition: Any, arr: Any) -> Any:
    """Like `numpy.extract`, or `arr[condition]`: the elements whose condition is not 0, in order.

    Both have the same number of elements. It waits for the device, to learn the result's length.
    """
    condition, arr = operand("extract", condition, NUMBERS), operand("extract", arr, ALL)
    if condition.size != arr.size:
        raise ValueError(f"`condition` has {condition.size} elements, but `arr` has {arr.size}")
    with begin(arr, condition) as call:
        values, mask = flat(call, call.input(arr)), call.input(condition)
        mask = flat(call, mask if mask.dtype.itemsize == 1 else converted(call, mask, BOOL))
        n = values.size
        kept, count = call.empty((n,), values.dtype), call.empty((), INDEX)
        inputs = (values.dtype, n, *values.vector, *mask.vector)
        call.run("compact", *inputs, n, *kept.start, *count.start)
        kept = kept._replace(shape=(int(call.read(count)),))
        # A short result should not hold on to a long buffer.
        is_wasteful = kept.size < n // 2 and not isinstance(arr, np.ndarray)
        return call.finish(copied(call, kept) if is_wasteful else kept)
