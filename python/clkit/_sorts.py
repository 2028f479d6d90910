"""Stable sorts.

The C library sorts one vector. Many short lanes would need too many calls, so they are sorted all
together by value, and then by the number of their lane. The second sort keeps the first's order.
"""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ._call import Call
from ._copies import contiguous, copied
from ._elementwise import evaluate
from ._operands import ALL, INDEX, UINT32, begin, operand
from ._view import View, parts


def sort(a: Any, axis: Any = -1, kind: Any = None, *, stable: bool | None = None) -> Any:
    """Like `numpy.sort`. NaNs come last. It is stable, whatever `kind` and `stable` say."""
    a = operand("sort", a, ALL)
    check_kind(kind, stable)
    place = None if axis is None else normalize_axis_index(axis, a.ndim)
    with begin(a) as call:
        view = call.input(a)
        if place is None:
            keys = copied(call, view).reshaped((view.size,))
        else:
            keys = copied(call, view.moved(place, -1))
        if keys.has_many_short_lanes(-1):
            indices = call.empty((keys.size,), INDEX)
            evaluate(call, "1", indices)
            call.run("exclusive_scan", INDEX, INDEX, keys.size, *indices.vector, *indices.vector)
            lanes = lanes_of(call, indices, keys.shape[-1])
            sort_by(call, keys, lanes)
            sort_by(call, lanes, keys)
        elif keys.size:
            for [lane] in parts([keys], 1):
                call.run("sort", lane.dtype, lane.size, *lane.start)
        return call.finish(keys.moved(-1, place or 0))


def argsort(a: Any, axis: Any = -1, kind: Any = None, *, stable: bool | None = None) -> Any:
    """Like `numpy.argsort`. NaNs come last. It is stable, whatever `kind` and `stable` say."""
    a = operand("argsort", a, ALL)
    check_kind(kind, stable)
    place = 0 if axis is None else normalize_axis_index(axis, max(a.ndim, 1))
    with begin(a) as call:
        view = call.input(a)
        if axis is None or a.ndim == 0:
            keys = contiguous(call, view).reshaped((view.size,))
        else:
            keys = contiguous(call, view.moved(place, -1))
        indices = call.empty(keys.shape, INDEX)
        if keys.has_many_short_lanes(-1):
            call.run("argsort", keys.dtype, INDEX, keys.size, *keys.start, *indices.start)
            sort_by(call, lanes_of(call, indices, keys.shape[-1]), indices)
            evaluate(call, "i % n", indices, i=indices, n=np.int64(keys.shape[-1]))
        elif keys.size:
            for lane, order in parts([keys, indices], 1):
                call.run("argsort", lane.dtype, INDEX, lane.size, *lane.start, *order.start)
        return call.finish(indices.moved(-1, place))


def sort_pairs(keys: Any, values: Any) -> tuple[Any, Any]:
    """Sorts two vectors by the first: `keys[order], values[order]` for a stable `argsort(keys)`."""
    keys, values = operand("sort_pairs", keys, ALL), operand("sort_pairs", values, ALL)
    if keys.ndim != 1 or keys.shape != values.shape:
        raise ValueError(
            f"clkit.sort_pairs needs two vectors of one length, but they have the shapes "
            f"{keys.shape} and {values.shape}"
        )
    with begin(keys, values) as call:
        first, second = (copied(call, call.input(it)) for it in (keys, values))
        sort_by(call, first, second)
        return call.finish(first), call.finish(second)


def check_kind(kind: Any, stable: bool | None) -> None:
    """Refuses what NumPy refuses."""
    if kind is not None:
        np.sort((), kind=kind, stable=stable)


def lanes_of(call: Call, indices: View, length: int) -> View:
    lanes = call.empty(indices.shape, UINT32 if indices.size // length <= 2**32 else INDEX)
    evaluate(call, "i / n", lanes, i=indices, n=np.int64(length))
    return lanes


def sort_by(call: Call, keys: View, values: View) -> None:
    call.run("sort_pairs", keys.dtype, values.dtype, keys.size, *keys.start, *values.start)
