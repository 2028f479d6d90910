"""The queue and the buffers of one call."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._view import Buffer, DType, Shape, View, c_strides


class Call(ABC):
    """An operation gets its operands from `input`, and returns what `finish` gives it."""

    def __init__(self, out: Any) -> None:
        self.out = out

    def __enter__(self) -> Call:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            self.close()
        except Exception:
            # The first error tells what went wrong.
            if error is None:
                raise

    @abstractmethod
    def allocate(self, size: int) -> Buffer:
        """A buffer of `size` bytes, which is not 0."""

    @abstractmethod
    def run(self, name: str, *arguments: object) -> None:
        """Enqueues `clkit_NAME` after the earlier work. It adds the queue and the events."""

    @abstractmethod
    def finish(self, view: View) -> Any:
        """The caller's result. The view must not be a part of an input."""

    @abstractmethod
    def close(self) -> None:
        """Releases the temporary buffers."""

    def input(self, array: Any) -> View:
        # An axis that repeats its elements is copied only once.
        distinct = array[(*(slice(None if it else 1) for it in array.strides), ...)]
        if distinct.flags.f_contiguous:
            return self.write(distinct.T).transposed().broadcast(array.shape)
        return self.write(distinct).broadcast(array.shape)

    def output(self, shape: Shape, dtype: DType, *, may_be_an_input: bool = False) -> View:
        """A contiguous place for the result. Where it can be, it is the caller's `out`."""
        self.check_out(shape, dtype)
        return self.empty(shape, dtype)

    def empty(self, shape: Shape, dtype: DType) -> View:
        size = math.prod(shape) * dtype.itemsize
        # ctypes would drop the high bits.
        if size > np.iinfo(np.intp).max:
            raise MemoryError(f"an array of {dtype} with the shape {shape} is too large")
        return View(self.allocate(size) if size else None, dtype, shape, c_strides(shape))

    def write(self, array: NDArray[Any]) -> View:
        array = np.asarray(array, array.dtype.newbyteorder("="), order="C")
        view = self.empty(array.shape, array.dtype)
        self.run("write_buffer", *view.start, array.nbytes, array.ctypes.data)
        return view

    def read(self, view: View) -> NDArray[Any]:
        assert view.is_contiguous
        array, (buffer, offset) = np.empty(view.shape, view.dtype), view.start
        self.run("read_buffer", buffer, offset * array.itemsize, array.nbytes, array.ctypes.data)
        return array

    def check_out(self, shape: Shape, dtype: DType) -> None:
        if self.out is None:
            return
        if self.out.shape != shape:
            raise ValueError(f"`out` has the shape {self.out.shape}, but the result has {shape}")
        if self.out.dtype != dtype:
            raise TypeError(f"`out` has the dtype {self.out.dtype}, but the result has {dtype}")
