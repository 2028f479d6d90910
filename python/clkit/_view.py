"""Where an array's elements are in a buffer. Nothing here uses the device."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from ._native import CONSTANTS

DType = np.dtype[Any]
Shape = tuple[int, ...]

ROW_MAJOR, COLUMN_MAJOR = CONSTANTS["ROW_MAJOR"], CONSTANTS["COL_MAJOR"]
FEW_LANES = 8
LONG_LANE = 1 << 18


class Buffer(Protocol):
    @property
    def int_ptr(self) -> int: ...


class View(NamedTuple):
    """An array on the device. The offset and the strides count elements."""

    buffer: Buffer | None
    dtype: DType
    shape: Shape
    strides: Shape
    offset: int = 0

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_contiguous(self) -> bool:
        """Whether the elements are in C order, with no gaps."""
        axes = zip(self.shape, self.strides, c_strides(self.shape), strict=True)
        return self.size == 0 or all(n == 1 or stride == dense for n, stride, dense in axes)

    @property
    def start(self) -> tuple[int | None, int]:
        """The buffer and the offset, as arguments for C."""
        return (None if self.buffer is None else self.buffer.int_ptr), self.offset

    @property
    def vector(self) -> tuple[int | None, int, int]:
        """The arguments for one axis. As in BLAS, the offset is that of the lowest index."""
        [n], [stride] = self.shape, self.strides
        if n <= 1:
            return *self.start, 1
        return self.start[0], self.offset + min(0, (n - 1) * stride), stride

    @property
    def matrix(self) -> tuple[int, int] | None:
        """The layout and the leading dimension of the last two axes, if BLAS can describe them."""
        (rows, columns), (down, across) = self.shape[-2:], self.strides[-2:]
        if self.size == 0 or (rows == 1 and (columns == 1 or across == 1)):
            return ROW_MAJOR, max(columns, 1)
        if (columns == 1 or across == 1) and down >= columns:
            return ROW_MAJOR, down
        if (rows == 1 or down == 1) and across >= rows:
            return COLUMN_MAJOR, across
        return None

    def has_many_short_lanes(self, axis: int) -> bool:
        """Whether a call for each lane along `axis` would cost more than the work in it."""
        length = self.shape[axis]
        return self.size > FEW_LANES * length and length < LONG_LANE

    def bits(self) -> View:
        """The same bits as unsigned integers."""
        return self._replace(dtype=np.dtype(f"u{self.dtype.itemsize}"))

    def reshaped(self, shape: Shape) -> View:
        assert self.is_contiguous and math.prod(shape) == self.size
        return self._replace(shape=shape, strides=c_strides(shape))

    def permuted(self, axes: Sequence[int]) -> View:
        shape, strides = (tuple(it[axis] for axis in axes) for it in (self.shape, self.strides))
        return self._replace(shape=shape, strides=strides)

    def transposed(self) -> View:
        return self._replace(shape=self.shape[::-1], strides=self.strides[::-1])

    def moved(self, axis: int, place: int) -> View:
        """Like `numpy.moveaxis`."""
        axes = list(range(self.ndim))
        axes.insert(place % self.ndim, axes.pop(axis))
        return self.permuted(axes)

    def with_new_axis(self, place: int) -> View:
        shape = (*self.shape[:place], 1, *self.shape[place:])
        return self._replace(shape=shape, strides=(*self.strides[:place], 0, *self.strides[place:]))

    def broadcast(self, shape: Shape) -> View:
        if shape == self.shape:
            return self
        strides = [0 if n == 1 else it for n, it in zip(self.shape, self.strides, strict=True)]
        return self._replace(shape=shape, strides=(0,) * (len(shape) - self.ndim) + tuple(strides))

    def rows(self, start: int, stop: int, step: int = 1) -> View:
        """Like `array[start:stop:step]`."""
        shape = (len(range(start, stop, step)), *self.shape[1:])
        strides = (step * self.strides[0], *self.strides[1:])
        return View(self.buffer, self.dtype, shape, strides, self.offset + start * self.strides[0])

    def at(self, *index: int) -> View:
        """Like `array[index]`."""
        steps = sum(i * stride for i, stride in zip(index, self.strides, strict=False))
        shape, strides = self.shape[len(index) :], self.strides[len(index) :]
        return View(self.buffer, self.dtype, shape, strides, self.offset + steps)


def c_strides(shape: Shape) -> Shape:
    strides, step = [], 1
    for n in reversed(shape):
        strides.append(step)
        step *= max(n, 1)
    return tuple(reversed(strides))


def merged(views: Sequence[View], kept: int = 0) -> list[View]:
    """The same elements with as few axes as all the views allow. The last `kept` axes stay."""
    count = views[0].ndim - kept
    sizes: list[int] = []
    axes: list[int] = []
    for axis, n in enumerate(views[0].shape[:count]):
        if n == 1:
            continue
        if axes and all(it.strides[axes[-1]] == it.strides[axis] * n for it in views):
            sizes[-1], axes[-1] = sizes[-1] * n, axis
        else:
            sizes.append(n)
            axes.append(axis)
    return [
        it._replace(
            shape=(*sizes, *it.shape[count:]),
            strides=(*(it.strides[axis] for axis in axes), *it.strides[count:]),
        )
        for it in views
    ]


def parts(views: Sequence[View], ndim: int) -> Iterator[list[View]]:
    """Goes through the views side by side, in parts that have their last `ndim` axes."""
    for index in itertools.product(*map(range, views[0].shape[:-ndim])):
        yield [view.at(*index) for view in views]
