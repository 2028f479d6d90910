"""Element-wise maps, and transposes."""

import re
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ._copies import copied
from ._elementwise import evaluate
from ._operands import ALL, BOOL, FLOAT64, NUMBERS, begin, operand, require_dtype
from ._view import DType, View


def map(expression: str, /, *, dtype: Any = None, out: Any = None, **inputs: Any) -> Any:
    """Computes each element from an expression, as in `map("a * x + y", a=2, x=x, y=y)`.

    The inputs are broadcast. The expression follows the rules of C, and its value is cast to
    `dtype`. By default that is the dtype of `out`, or else the inputs' common type of floats.
    """
    if not isinstance(expression, str):
        raise TypeError(f"the expression must be a str, not {type(expression).__name__}")
    if any("\0" in text for text in (expression, *inputs)):
        raise ValueError("the expression or the name of an input has a null character")
    numbers = {name: fitted(it) for name, it in inputs.items() if type(it) in (int, float)}
    arrays = {k: operand("map", it, NUMBERS) for k, it in inputs.items() if k not in numbers}
    with begin(*arrays.values(), out=out) as call:
        types = [array.dtype for array in arrays.values()]
        if dtype is None:
            dtype = out.dtype if out is not None else common_float(types, list(numbers.values()))
        dtype = require_dtype("map", dtype, NUMBERS)
        shapes = [array.shape for array in (*arrays.values(), out) if array is not None]
        result = call.output(np.broadcast_shapes(*shapes), dtype, may_be_an_input=True)

        is_unsigned = needs_ulong(types, list(numbers.values()))
        sources: dict[str, View | np.generic] = {
            name: typed(number, types, dtype, is_unsigned) for name, number in numbers.items()
        }
        for name, array in arrays.items():
            is_scalar = isinstance(array, np.ndarray) and array.ndim == 0
            sources[name] = array[()] if is_scalar else call.input(array)
        masks = [name for name, array in arrays.items() if array.dtype == BOOL]
        if masks or dtype == BOOL:
            # A map of no elements checks the caller's own text, before more is put around it.
            nothing = View(None, dtype, (0,), (1,))
            empty = {name: nothing._replace(dtype=it.dtype) for name, it in sources.items()}
            evaluate(call, expression, nothing, **empty)
        for name in masks:
            expression = with_comparison(expression, name)
        if dtype == BOOL:
            expression = f"({expression}) != 0"
        evaluate(call, expression, result, **sources)
        return call.finish(result)


def with_comparison(expression: str, mask: str) -> str:
    """Writes a bool input as a comparison. So any byte but 0 is 1, and `~` of it means "not"."""
    return re.sub(rf"(?<![\w.]){mask}\b", f"({mask} != 0)", expression)


def common_float(types: list[DType], numbers: list[float]) -> DType:
    # C computes a `float` with any integer as a `float`, where NumPy may choose float64.
    floats = [it for it in types if it.kind == "f"]
    common = np.result_type(BOOL, *(floats or types), *numbers)
    if common.kind != "f":
        # To guess an integer type would silently cut off the result of `x * 0.5` or `sqrt(x)`.
        raise TypeError("no input of clkit.map holds floats, so give the result's `dtype`")
    return common


def fitted(number: float) -> float:
    """An integer that does not fit in 64 bits counts as a float."""
    return number if -(2**63) <= number < 2**64 else float(number)


def needs_ulong(types: list[DType], numbers: list[float]) -> bool:
    """An expression cannot mix a signed integer with a `ulong`, so an `int` follows the inputs."""
    has_negative = any(isinstance(it, int) and it < 0 for it in numbers)
    has_signed = has_negative or any(it.kind == "i" for it in types)
    return not has_signed and any(it.kind == "u" and it.itemsize == 8 for it in types)


def typed(number: float, types: list[DType], result: DType, is_unsigned: bool) -> np.generic:
    """A Python float takes the type of the other floats. A Python integer has 64 bits."""
    if isinstance(number, float):
        floats = [it for it in (*types, result) if it.kind == "f"]
        dtype = np.result_type(*floats) if floats else FLOAT64
    else:
        dtype = np.dtype(np.uint64 if is_unsigned or number >= 2**63 else np.int64)
    scalar: np.generic = dtype.type(number)
    return scalar


def transpose(a: Any, axes: Any = None) -> Any:
    """Like `numpy.transpose`, but the result is a new array in C order, and not a view."""
    a = operand("transpose", a, ALL)
    axes = range(a.ndim)[::-1] if axes is None else normalize_axis_tuple(axes, a.ndim, "axes")
    if len(axes) != a.ndim:
        raise ValueError(f"`axes` names {len(axes)} axes, but the array has {a.ndim}")
    with begin(a) as call:
        return call.finish(copied(call, call.input(a).permuted(axes)))
