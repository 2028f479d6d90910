"""Histograms."""

from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._call import Call
from ._copies import as_numbers, converted, flat
from ._operands import BOOL, FLOAT64, INDEX, INTEGERS, NUMBERS, begin, is_on_device, operand
from ._reductions import reduce
from ._view import View


def histogram(a: Any, bins: Any = 10, range: Any = None) -> tuple[Any, NDArray[Any]]:
    """Like `numpy.histogram`. `bins` is a number or the edges. The edges are a NumPy array.

    With a number of bins and no `range`, it waits for the device, to learn the range.
    """
    a = operand("histogram", a, NUMBERS)
    if isinstance(bins, str) or is_on_device(bins):
        raise TypeError("`bins` must be a number, or the edges in a list or a NumPy array")
    with begin(a) as call:
        values = elements(call, a)
        # NumPy's edges depend only on the dtype, and on the least and the greatest value.
        needs_range = range is None and np.ndim(bins) == 0
        sample = extremes(call, values) if needs_range else np.empty(0, values.dtype)
        edges = np.histogram_bin_edges(sample, bins, range)
        if edges.size < 2:
            raise ValueError("`bins` must have at least two edges")
        doubles = edges.astype(np.float64)
        if doubles.tolist() != edges.tolist():
            raise ValueError("each edge in `bins` must be a number that float64 holds exactly")
        is_large = np.abs(doubles[np.isfinite(doubles)]).max(initial=0) >= 2**53
        if (
            is_large
            and values.dtype.kind in "iu"
            and np.result_type(values.dtype, edges) == FLOAT64
        ):
            # NumPy rounds such integers before it compares them, but the C library does not.
            values = converted(call, values, FLOAT64)
        counts = call.empty((edges.size - 1,), INDEX)
        inputs = (values.dtype, values.size, *values.vector)
        call.run("histogram_with_edges", *inputs, counts.size, doubles.ctypes.data, *counts.start)
        return call.finish(counts), edges


def bincount(x: Any, /, *, minlength: int = 0) -> Any:
    """Like `numpy.bincount`. It waits for the device, to learn the result's length."""
    x, length = operand("bincount", x, (BOOL, *INTEGERS)), index(minlength)
    if x.ndim != 1:
        raise ValueError(f"clkit.bincount needs one axis, but the array has the shape {x.shape}")
    if length < 0:
        raise ValueError(f"`minlength` is {length}, but it must not be negative")
    with begin(x) as call:
        values = elements(call, x)
        if values.size:
            least, greatest = extremes(call, values).tolist()
            if least < 0:
                raise ValueError(f"clkit.bincount cannot count the negative value {least}")
            length = max(length, greatest + 1)
        counts = call.empty((length,), INDEX)
        call.run("bincount", values.dtype, values.size, *values.vector, length, *counts.start)
        return call.finish(counts)


def elements(call: Call, array: Any) -> View:
    """A vector of the elements, in any order."""
    view = as_numbers(call, call.input(array))
    return flat(call, view if view.is_contiguous else view.transposed())


def extremes(call: Call, values: View) -> NDArray[Any]:
    """The least and the greatest value of a vector. An empty vector has neither."""
    names = ("min", "max") if values.size else ()
    results = [reduce(call, name, values, (0,), values.dtype) for name in names]
    return np.array([call.read(result) for result in results], values.dtype)
