"""Stable sorts.

The C library sorts one vector. Many short lanes would need too many calls, so they are sorted all
together by value, and then by the number of their lane. The second sort keeps the first's order.
"""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ._copies import contiguous, copied
from ._elementwise import evaluate
from ._operands import ALL, INDEX, UINT32, begin, operand
from ._session import Session
from ._view import View, parts


def sort(a: Any, axis: Any = -1, kind: Any = None, *, stable: bool | None = None) -> Any:
    """Like `numpy.sort`. NaNs come last. It is stable, whatever `kind` and `stable` say."""
    a = operand("sort", a, ALL)
    check_kind(kind, stable)
    place = None if axis is None else normalize_axis_index(axis, a.ndim)
    with begin(a) as session:
        view = session.input(a)
        if place is None:
            keys = copied(session, view).reshaped((view.size,))
        else:
            keys = copied(session, view.moved(place, -1))
        if keys.has_many_short_lanes(-1):
            indices = session.empty((keys.size,), INDEX)
            evaluate(session, "1", indices)
            session.run("exclusive_scan", INDEX, INDEX, keys.size, *indices.vector, *indices.vector)
            lanes = lanes_of(session, indices, keys.shape[-1])
            sort_by(session, keys, lanes)
            sort_by(session, lanes, keys)
        elif keys.size:
            for [lane] in parts([keys], 1):
                session.run("sort", lane.dtype, lane.size, *lane.start)
        return session.finish(keys.moved(-1, place or 0))


def argsort(a: Any, axis: Any = -1, kind: Any = None, *, stable: bool | None = None) -> Any:
    """Like `numpy.argsort`. NaNs come last. It is stable, whatever `kind` and `stable` say."""
    a = operand("argsort", a, ALL)
    check_kind(kind, stable)
    place = 0 if axis is None else normalize_axis_index(axis, max(a.ndim, 1))
    with begin(a) as session:
        view = session.input(a)
        if axis is None or a.ndim == 0:
            keys = contiguous(session, view).reshaped((view.size,))
        else:
            keys = contiguous(session, view.moved(place, -1))
        indices = session.empty(keys.shape, INDEX)
        if keys.has_many_short_lanes(-1):
            session.run("argsort", keys.dtype, INDEX, keys.size, *keys.start, *indices.start)
            sort_by(session, lanes_of(session, indices, keys.shape[-1]), indices)
            evaluate(session, "i % n", indices, i=indices, n=np.int64(keys.shape[-1]))
        elif keys.size:
            for lane, order in parts([keys, indices], 1):
                session.run("argsort", lane.dtype, INDEX, lane.size, *lane.start, *order.start)
        return session.finish(indices.moved(-1, place))


def sort_pairs(keys: Any, values: Any) -> tuple[Any, Any]:
    """Sorts two vectors by the first: `keys[order], values[order]` for a stable `argsort(keys)`."""
    keys, values = operand("sort_pairs", keys, ALL), operand("sort_pairs", values, ALL)
    if keys.ndim != 1 or keys.shape != values.shape:
        raise ValueError(
            f"clkit.sort_pairs needs two vectors of one length, but they have the shapes "
            f"{keys.shape} and {values.shape}"
        )
    with begin(keys, values) as session:
        first, second = (copied(session, session.input(it)) for it in (keys, values))
        sort_by(session, first, second)
        return session.finish(first), session.finish(second)


def check_kind(kind: Any, stable: bool | None) -> None:
    """Refuses what NumPy refuses."""
    if kind is not None:
        np.sort((), kind=kind, stable=stable)


def lanes_of(session: Session, indices: View, length: int) -> View:
    lanes = session.empty(indices.shape, UINT32 if indices.size // length <= 2**32 else INDEX)
    evaluate(session, "i / n", lanes, i=indices, n=np.int64(length))
    return lanes


def sort_by(session: Session, keys: View, values: View) -> None:
    session.run("sort_pairs", keys.dtype, values.dtype, keys.size, *keys.start, *values.start)
