"""Reductions of one array, whole or along axes."""

import math
from ctypes import c_size_t
from operator import index
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ._call import Call
from ._copies import as_numbers, contiguous, converted, flat
from ._operands import FLOAT32, FLOAT64, INDEX, NUMBERS, begin, operand, require_dtype
from ._view import DType, Shape, View, merged


def sum(
    a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False
) -> Any:
    """Like `numpy.sum`. Small integers widen to 64 bits. Floats are added in a tree."""
    a = operand("sum", a, NUMBERS)
    axes, dtype = axes_of(a, axis), sum_dtype("sum", a.dtype, dtype)
    with begin(a, out=out) as call:
        terms = summable(call, call.input(a), dtype)
        return call.finish(reduce(call, "sum", terms, axes, dtype, keepdims))


def min(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    """Like `numpy.min`. If an element is NaN, the result is NaN."""
    return extreme("min", a, axis, out, keepdims)


def max(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    """Like `numpy.max`. If an element is NaN, the result is NaN."""
    return extreme("max", a, axis, out, keepdims)


def argmin(a: Any, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
    """Like `numpy.argmin`: the index of the first NaN, or else of the first least element."""
    return extreme("argmin", a, axis if axis is None else index(axis), out, keepdims)


def argmax(a: Any, axis: Any = None, out: Any = None, *, keepdims: bool = False) -> Any:
    """Like `numpy.argmax`: the index of the first NaN, or else of the first greatest element."""
    return extreme("argmax", a, axis if axis is None else index(axis), out, keepdims)


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    """Like `numpy.linalg.norm`, for the Euclidean and Frobenius norms. Squares do not overflow."""
    x = operand("norm", x, NUMBERS)
    axes = axes_of(x, axis)
    if ord is not None and (ord, len(axes)) not in ((2, 1), ("fro", 2)):
        raise ValueError(f"`ord` is {ord!r}, but must be None, 2 for vectors or 'fro' for matrices")
    with begin(x) as call:
        view = call.input(x)
        view = converted(call, view, FLOAT32 if view.dtype == FLOAT32 else FLOAT64)
        return call.finish(reduce(call, "norm", view, axes, view.dtype, keepdims))


def extreme(name: str, a: Any, axis: Any, out: Any, keepdims: bool) -> Any:
    a = operand(name, a, NUMBERS)
    axes = axes_of(a, axis)
    if any(a.shape[it] == 0 for it in axes):
        raise ValueError(f"clkit.{name} needs an element, but the array has the shape {a.shape}")
    with begin(a, out=out) as call:
        view = call.input(a)
        if not name.startswith("arg"):
            result = reduce(call, name, as_numbers(call, view), axes, view.dtype, keepdims)
            return call.finish(result)
        shape, view = reduced(view.shape, axes, keepdims), as_numbers(call, view)
        if len(axes) != 1:
            # The index counts in C order, whatever the order in memory is.
            view, axes = flat(call, view), (0,)
        result = reduce(call, name, view, axes, INDEX, keepdims)
        return call.finish(contiguous(call, result).reshaped(shape))


def axes_of(array: Any, axis: Any) -> Shape:
    # NumPy lets an array with no axes be reduced along axis 0.
    if axis is None or (array.ndim == 0 and axis in (0, -1)):
        return tuple(range(array.ndim))
    return normalize_axis_tuple(axis, array.ndim)


def reduced(shape: Shape, axes: Shape, keepdims: bool) -> Shape:
    if keepdims:
        return tuple(1 if axis in axes else n for axis, n in enumerate(shape))
    return tuple(n for axis, n in enumerate(shape) if axis not in axes)


def sum_dtype(function: str, terms: DType, wanted: Any) -> DType:
    if wanted is None:
        wanted = {"b": np.int64, "i": np.int64, "u": np.uint64}.get(terms.kind, terms)
    return require_dtype(function, wanted, tuple(it for it in NUMBERS if it.kind != "b"))


def summable(call: Call, view: View, dtype: DType) -> View:
    """Converts the terms of a sum to `dtype`, unless the C library widens them as it adds."""
    view = as_numbers(call, view)
    widens = np.can_cast(view.dtype, dtype) and (view.dtype.kind == "f") == (dtype.kind == "f")
    return view if widens else converted(call, view, dtype)


def reduce(
    call: Call, name: str, view: View, axes: Shape, dtype: DType, keepdims: bool = False
) -> View:
    """Reduces along `axes`. Axes that are next to each other take one pass together."""
    shape = reduced(view.shape, axes, keepdims)
    if not view.is_contiguous and view.ndim > 1 and view.transposed().is_contiguous:
        mirrored = tuple(view.ndim - 1 - axis for axis in axes)
        return reduce(call, name, view.transposed(), mirrored, dtype, keepdims).transposed()

    def types(source: View) -> list[DType]:
        return [source.dtype, dtype] if name == "sum" else [source.dtype]

    if not view.is_contiguous and (block := as_block(view, axes)):
        assert block.matrix
        (layout, ld), result = block.matrix, call.empty(block.shape[:1], dtype)
        lanes = (layout, *block.shape, 1, *block.start, ld)
        call.run(f"{name}_along_matrix", *types(view), *lanes, *result.start)
        if len(axes) == view.ndim:
            result = reduce(call, name, result, (0,), dtype)
        return result.reshaped(shape)

    if len(axes) == view.ndim:
        view, result = flat(call, view), call.empty(shape, dtype)
        call.run(name, *types(view), view.size, *view.vector, *result.start)
        return result

    view = contiguous(call, view)
    for first, end in reversed(runs(axes)):
        before, after = view.shape[:first], view.shape[end:]
        sizes = (math.prod(before), math.prod(view.shape[first:end]), math.prod(after))
        result = call.empty(before + after, dtype)
        array = (3, (c_size_t * 3)(*sizes), 1)
        call.run(f"{name}_along", *types(view), *array, *view.start, *result.start)
        view = result
    return view.reshaped(shape)


def as_block(view: View, axes: Shape) -> View | None:
    """The view as a matrix of BLAS, if it is one. Each row is a lane, or part of the only lane."""
    if others := [axis for axis in range(view.ndim) if axis not in axes]:
        rows, columns = (merged([view.permuted(it)])[0] for it in (others, sorted(axes)))
        if rows.ndim != 1 or columns.ndim != 1:
            return None
        block = view._replace(
            shape=rows.shape + columns.shape, strides=rows.strides + columns.strides
        )
    else:
        [block] = merged([view])
    return block if block.ndim == 2 and block.matrix else None


def runs(axes: Shape) -> list[tuple[int, int]]:
    """The ranges of consecutive axes. No axes give one empty range, for lanes of one element."""
    firsts = sorted(axis for axis in axes if axis - 1 not in axes)
    ends = sorted(axis + 1 for axis in axes if axis + 1 not in axes)
    return list(zip(firsts, ends, strict=True)) or [(0, 0)]
