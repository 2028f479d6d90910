"""Runs an expression on views of any strides, with as few calls of the C library as they allow."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from ._call import Call
from ._native import CONSTANTS, Input, type_of
from ._view import View, merged, parts


def evaluate(call: Call, expression: str, out: View, /, **inputs: View | np.generic) -> None:
    """Sets `out`. The inputs are broadcast to its shape. Each is `out` itself, or apart from it."""
    arrays = {name: it.broadcast(out.shape) for name, it in inputs.items() if isinstance(it, View)}
    values = {name: np.asarray(it) for name, it in inputs.items() if not isinstance(it, View)}
    scalars = [
        Input(name.encode(), CONSTANTS["SCALAR"], type_of(value.dtype), value.ctypes.data)
        for name, value in values.items()
    ]
    for target, *sources in blocks([out, *arrays.values()]):
        described = [*scalars, *map(describe, arrays, sources)]
        head = (expression.encode(), len(described), (Input * len(described))(*described))
        if target.ndim == 1:
            call.run("map", *head, out.dtype, target.size, *target.vector)
        else:
            assert target.matrix
            layout, ld = target.matrix
            call.run("map_matrix", *head, out.dtype, layout, *target.shape, *target.start, ld)


def blocks(views: Sequence[View]) -> Iterator[list[View]]:
    """Cuts an output and its inputs into the largest vectors or matrices that a map takes."""
    if views[0].size <= 1:
        yield [view._replace(shape=(view.size,), strides=(1,)) for view in views]
        return
    views = merged(views)
    shape, axes = views[0].shape, range(views[0].ndim)
    best: tuple[int, ...] = (max(reversed(axes), key=shape.__getitem__),)
    largest = shape[best[0]]
    for pair in itertools.combinations(axes, 2):
        size = shape[pair[0]] * shape[pair[1]]
        out, *inputs = (view.permuted(pair) for view in views)
        if size > largest and out.matrix and all(it.matrix or 0 in it.strides for it in inputs):
            best, largest = pair, size
    order = [*(axis for axis in axes if axis not in best), *best]
    yield from parts([view.permuted(order) for view in views], len(best))


def describe(name: str, view: View) -> Input:
    described = Input(name.encode(), element_type=type_of(view.dtype))
    if view.ndim == 2 and view.matrix:
        described.kind = CONSTANTS["MATRIX"]
        described.buffer, described.offset = view.start
        described.layout, described.ld = view.matrix
        return described
    if view.ndim == 1:
        kind, line = "VECTOR", view
    elif view.strides[0] == 0:
        kind, line = "ROW", view.at(0)
    else:
        kind, line = "COLUMN", view.transposed().at(0)
    described.kind = CONSTANTS[kind]
    described.buffer, described.offset, described.inc = line.vector
    return described
