"""Checks the caller's arguments, and chooses where the call runs."""

import array
import sys
from typing import Any

import numpy as np

from ._call import Call
from ._native import require_same_process
from ._numpy import NumPyCall
from ._view import DType


def dtypes(names: str) -> tuple[DType, ...]:
    return tuple(map(np.dtype, names.split()))


BOOL, UINT8, UINT32, INDEX, FLOAT16, FLOAT32, FLOAT64 = dtypes("? u1 u4 i8 f2 f4 f8")
INTEGERS = dtypes("i1 i2 i4 i8 u1 u2 u4 u8")
FLOATS = (FLOAT16, FLOAT32, FLOAT64)
NUMBERS = (BOOL, *INTEGERS, FLOAT32, FLOAT64)
ALL = (BOOL, *INTEGERS, *FLOATS)

# NumPy's functions treat these as plain arrays. Other classes may have their own rules, such as
# masks, units or skipped NaNs, which a conversion would drop.
PLAIN_ARRAYS = (np.ndarray, np.memmap)
PLAIN_VALUES = (np.generic, int, float, complex, list, tuple, range, memoryview, array.array)


def is_on_device(value: object) -> bool:
    # A program that has not imported PyOpenCL has none of its arrays.
    return isinstance(value, getattr(sys.modules.get("pyopencl.array"), "Array", ()))


def operand(function: str, value: Any, supported: tuple[DType, ...]) -> Any:
    """`value` as an array of NumPy or of PyOpenCL."""
    if type(value) in PLAIN_ARRAYS or isinstance(value, PLAIN_VALUES):
        value = np.asarray(value)
    elif not is_on_device(value):
        raise TypeError(
            f"clkit.{function} does not take a {type(value).__name__}\n"
            "  help: if only its elements matter, pass `numpy.asarray(value)`"
        )
    require_dtype(function, value.dtype, supported)
    return value


def require_dtype(function: str, dtype: Any, supported: tuple[DType, ...]) -> DType:
    """`dtype` in this machine's byte order."""
    native: DType = np.dtype(dtype)
    native = native if native.isnative else native.newbyteorder("=")
    if native not in supported:
        names = ", ".join(map(str, supported))
        raise TypeError(f"clkit.{function} does not support {native}; it supports {names}")
    return native


def begin(*operands: Any, out: Any = None) -> Call:
    require_same_process()
    on_device = [it for it in operands if is_on_device(it)]
    uses_pyopencl = bool(on_device) or is_on_device(out)
    if out is not None:
        require_out(out, on_device=uses_pyopencl)
    if not uses_pyopencl:
        return NumPyCall(out)
    from ._pyopencl import PyOpenClCall

    return PyOpenClCall(on_device, out)


def require_out(out: Any, *, on_device: bool) -> None:
    if not (is_on_device(out) if on_device else type(out) in PLAIN_ARRAYS):
        kind = "PyOpenCL" if on_device else "plain NumPy"
        raise TypeError(f"`out` must be a {kind} array like the result, not {type(out).__name__}")
    if not on_device and not out.flags.writeable:
        raise ValueError("`out` is read-only")
    if out.size and any(
        n > 1 and step == 0 for n, step in zip(out.shape, out.strides, strict=True)
    ):
        raise ValueError("`out` has a stride of 0, so its elements are not distinct")
