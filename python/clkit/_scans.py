"""Running sums, and compaction."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ._copies import converted, copied, flat
from ._elementwise import evaluate
from ._operands import ALL, BOOL, INDEX, NUMBERS, begin, operand
from ._reductions import sum_dtype, summable
from ._session import Session
from ._view import View, parts


def cumsum(
    a: Any, axis: Any = None, dtype: Any = None, out: Any = None, *, exclusive: bool = False
) -> Any:
    """Like `numpy.cumsum`. If `exclusive`, each sum leaves out its own element."""
    a = operand("cumsum", a, NUMBERS)
    dtype = sum_dtype("cumsum", a.dtype, dtype)
    place = 0 if axis is None else normalize_axis_index(axis, max(a.ndim, 1))
    with begin(a, out=out) as session:
        terms = summable(session, session.input(a), dtype)
        if axis is None or a.ndim == 0:
            terms = flat(session, terms)
        sums = session.output(terms.shape, dtype, may_be_an_input=terms.ndim == 1)
        if sums.size:
            # A call takes one lane, or one step of all lanes. Choose the way with fewer calls.
            scan = scan_lanes if sums.shape[place] ** 2 >= sums.size else scan_steps
            scan(session, terms, sums, place, exclusive)
        return session.finish(sums)


def scan_lanes(session: Session, terms: View, sums: View, axis: int, exclusive: bool) -> None:
    name = "exclusive_scan" if exclusive else "inclusive_scan"
    for x, y in parts([terms.moved(axis, -1), sums.moved(axis, -1)], 1):
        session.run(name, x.dtype, y.dtype, x.size, *x.vector, *y.vector)


def scan_steps(session: Session, terms: View, sums: View, axis: int, exclusive: bool) -> None:
    terms, sums = terms.moved(axis, 0), sums.moved(axis, 0)
    evaluate(session, "x", sums.at(0), x=sums.dtype.type(0) if exclusive else terms.at(0))
    for i in range(1, sums.shape[0]):
        term = terms.at(i - 1 if exclusive else i)
        evaluate(session, "total + x", sums.at(i), total=sums.at(i - 1), x=term)


def extract(condition: Any, arr: Any) -> Any:
    """Like `numpy.extract`, or `arr[condition]`: the elements whose condition is not 0, in order.

    Both have the same number of elements. It waits for the device, to learn the result's length.
    """
    condition, arr = operand("extract", condition, NUMBERS), operand("extract", arr, ALL)
    if condition.size != arr.size:
        raise ValueError(f"`condition` has {condition.size} elements, but `arr` has {arr.size}")
    with begin(arr, condition) as session:
        values, mask = flat(session, session.input(arr)), session.input(condition)
        mask = flat(session, mask if mask.dtype.itemsize == 1 else converted(session, mask, BOOL))
        n = values.size
        kept, count = session.empty((n,), values.dtype), session.empty((), INDEX)
        inputs = (values.dtype, n, *values.vector, *mask.vector)
        session.run("compact", *inputs, n, *kept.start, *count.start)
        kept = kept._replace(shape=(int(session.read(count)),))
        # A short result should not hold on to a long buffer.
        is_wasteful = kept.size < n // 2 and not isinstance(arr, np.ndarray)
        return session.finish(copied(session, kept) if is_wasteful else kept)
