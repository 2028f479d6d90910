"""Products of matrices and vectors."""

import math
from ctypes import c_size_t
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ._call import Call
from ._copies import contiguous, converted, copied
from ._elementwise import evaluate
from ._epilogue import Epilogue, require_activation, varying_axis
from ._native import CONSTANTS
from ._operands import (
    ALL,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    FLOATS,
    INTEGERS,
    begin,
    operand,
    require_dtype,
)
from ._view import ROW_MAJOR, DType, View, merged, parts

BLAS_LETTERS = {FLOAT16: "h", FLOAT32: "s", FLOAT64: "d"}
DOT_TYPES = (*INTEGERS, FLOAT32, FLOAT64)


def matmul(
    a: Any, b: Any, /, out: Any = None, *, bias: Any = None, activation: str | None = None
) -> Any:
    """Like `numpy.matmul`, for floats: matrices, vectors, and stacks that are broadcast.

    The result is `activation(a @ b + bias)`, rounded once. For an m x n product, `bias` has the
    shape (n,), (m, 1) or (), and is converted to the dtype of `a @ b`. `activation` is "relu", or
    "gelu" for PyTorch's default GELU.
    """
    a, b = operand("matmul", a, ALL), operand("matmul", b, ALL)
    bias = None if bias is None else operand("matmul", bias, ALL)
    require_activation(activation)
    dtype = require_dtype("matmul", np.result_type(a.dtype, b.dtype), FLOATS)
    require_aligned("matmul", a, -1, b, -min(b.ndim, 2))
    stack = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    rows, columns = a.shape[-2:-1], b.shape[1:][-1:]
    with begin(a, b, bias, out=out) as call:
        result = call.output((*stack, *map(int, rows + columns)), dtype)
        epilogue = None if activation is None else Epilogue(activation)
        if bias is not None:
            axis = varying_axis(bias.shape, result.shape, len(rows + columns))
            vector = factor(call, bias, dtype).broadcast(result.shape).with_new_axis(0)
            vector = vector.moved(axis, -1).at(*[0] * result.ndim)
            epilogue = Epilogue(activation, vector, is_per_row=axis == -2 or b.ndim == 1)
        left, right = factor(call, a, dtype), factor(call, b, dtype)
        left = left.with_new_axis(0) if left.ndim == 1 else left
        right = right.with_new_axis(1) if right.ndim == 1 else right
        matrices = result.reshaped((*stack, left.shape[-2], right.shape[-1]))
        multiply(call, left, right, matrices, epilogue)
        return call.finish(result)


def dot(a: Any, b: Any, out: Any = None) -> Any:
    """Like `numpy.dot`. Integers work only for two vectors, or with a scalar."""
    a, b = operand("dot", a, ALL), operand("dot", b, ALL)
    dtype = np.result_type(a.dtype, b.dtype)
    if a.ndim == 0 or b.ndim == 0:
        return scale(a, b, require_dtype("dot", dtype, DOT_TYPES), out)
    require_aligned("dot", a, -1, b, -min(b.ndim, 2))
    if a.ndim == b.ndim == 1 and dtype in DOT_TYPES:
        return vecdot(a, b, out)
    if dtype not in FLOATS and max(a.ndim, b.ndim) > 1:
        names = ", ".join(map(str, FLOATS))
        raise TypeError(
            f"for matrices, clkit.dot does not support {dtype}; it supports {names}\n"
            "  help: convert them first, as in `a.astype(numpy.float64)`"
        )
    dtype = require_dtype("dot", dtype, FLOATS)
    if b.ndim <= 2:
        return matmul(a, b, out)
    with begin(a, b, out=out) as call:
        left, right = factor(call, a, dtype), factor(call, b, dtype).moved(-2, 0)
        result = call.output(left.shape[:-1] + right.shape[1:], dtype)
        m, k, n = math.prod(left.shape[:-1]), left.shape[-1], math.prod(right.shape[1:])
        left, right = contiguous(call, left), contiguous(call, right)
        multiply(call, left.reshaped((m, k)), right.reshaped((k, n)), result.reshaped((m, n)))
        return call.finish(result)


def vecdot(a: Any, b: Any, /, out: Any = None, *, axis: int = -1) -> Any:
    """Like `numpy.vecdot`: the dot products along one axis. The other axes are broadcast."""
    a, b = operand("vecdot", a, ALL), operand("vecdot", b, ALL)
    dtype = require_dtype("vecdot", np.result_type(a.dtype, b.dtype), DOT_TYPES)
    require_aligned("vecdot", a, axis, b, axis)
    with begin(a, b, out=out) as call:
        x, y = (factor(call, it, dtype).moved(axis, -1) for it in (a, b))
        shape = np.broadcast_shapes(x.shape, y.shape)
        result = call.output(shape[:-1], dtype)
        are_blocks = x.ndim == 2 and x.shape == y.shape
        if len(shape) == 1:
            call.run("dot", dtype, dtype, x.size, *x.vector, *y.vector, *result.start)
        elif are_blocks and x.matrix and y.matrix and x.matrix[0] == y.matrix[0]:
            blocks = (x.matrix[0], *shape, 1, *x.start, x.matrix[1], *y.start, y.matrix[1])
            call.run("dot_along_matrix", dtype, dtype, *blocks, *result.start)
        else:
            # The axis goes back to its place, so that contiguous operands need no copy.
            place = axis % len(shape)
            x, y = (contiguous(call, it.broadcast(shape).moved(-1, place)) for it in (x, y))
            lanes = (x.ndim, (c_size_t * x.ndim)(*x.shape), place)
            call.run("dot_along", dtype, dtype, *lanes, *x.start, *y.start, *result.start)
        return call.finish(result)


def scale(a: Any, b: Any, dtype: DType, out: Any) -> Any:
    with begin(a, b, out=out) as call:
        x, y = factor(call, a, dtype), factor(call, b, dtype)
        result = call.output(x.shape + y.shape, dtype)
        evaluate(call, "x * y", result, x=x, y=y)
        return call.finish(result)


def require_aligned(function: str, a: Any, a_axis: int, b: Any, b_axis: int) -> None:
    if a.ndim == 0 or b.ndim == 0:
        raise ValueError(f"clkit.{function} does not take a scalar")
    a_axis, b_axis = normalize_axis_index(a_axis, a.ndim), normalize_axis_index(b_axis, b.ndim)
    if a.shape[a_axis] != b.shape[b_axis]:
        raise ValueError(
            f"clkit.{function} cannot multiply the shapes {a.shape} and {b.shape}: axis {a_axis} "
            f"of the first must have the size of axis {b_axis} of the second"
        )


def factor(call: Call, array: Any, dtype: DType) -> View:
    # The device has no conversion for halves.
    if isinstance(array, np.ndarray) and FLOAT16 in (dtype, array.dtype.newbyteorder("=")):
        array = array.astype(dtype, copy=False)
    return converted(call, call.input(array), dtype)


def multiply(call: Call, a: View, b: View, c: View, epilogue: Epilogue | None = None) -> None:
    """Sets each matrix of `c`, which is contiguous, to the product of those of `a` and `b`."""
    if c.size == 0:
        return
    if b.ndim == 2 and a.is_contiguous and not (epilogue and epilogue.is_per_row):
        # With one right factor, the whole stack is one tall product.
        rows = math.prod(c.shape[:-1])
        a, c = a.reshaped((rows, a.shape[-1])), c.reshaped((rows, c.shape[-1]))
    a, b = (for_blas(call, it).broadcast(c.shape[:-2] + it.shape[-2:]) for it in (a, b))
    a, b, c = merged([a, b, c], kept=2)

    assert a.matrix and b.matrix
    (a_layout, lda), (b_layout, ldb) = a.matrix, b.matrix
    flags = (CONSTANTS["NO_TRANS" if it == ROW_MAJOR else "TRANS"] for it in (a_layout, b_layout))
    (m, n), k = c.shape[-2:], a.shape[-1]
    gemm, head = f"{BLAS_LETTERS[c.dtype]}gemm", (ROW_MAJOR, *flags, m, n, k, 1.0)
    fused, tail = ("_fused", epilogue.arguments) if epilogue else ("", ())
    if c.ndim == 2:
        call.run(gemm + fused, *head, *a.start, lda, *b.start, ldb, 0.0, *c.start, n, *tail)
        return
    longest = max(range(c.ndim - 2), key=c.shape.__getitem__)
    for x, y, z in parts([it.moved(longest, -3) for it in (a, b, c)], 3):
        factors = (*x.start, lda, x.strides[0], *y.start, ldb, y.strides[0])
        results = (*z.start, n, z.strides[0], z.shape[0])
        call.run(f"{gemm}_batched{fused}", *head, *factors, 0.0, *results, *tail)


def for_blas(call: Call, view: View) -> View:
    fits = view.matrix and all(stride >= 0 for stride in view.strides[:-2])
    return view if fits else copied(call, view)
