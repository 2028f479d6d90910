"""Random arrays in every layout, and the comparison with NumPy."""

import math
import os
from functools import cache

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pytest
from hypothesis import strategies as st

INTEGERS = "i1 i2 i4 i8 u1 u2 u4 u8"
NUMBERS = f"? {INTEGERS} f4 f8"
ALL = f"{NUMBERS} f2"
SPECIAL = [np.nan, np.inf, -np.inf, -0.0]


def dtypes(few, every):
    """Each type needs its own kernels, and building them takes most of the time."""
    names = every if os.environ.get("CLKIT_TEST_ALL_TYPES") else few
    return st.sampled_from([np.dtype(name) for name in names.split()])


@cache
def queue():
    return cl.CommandQueue(cl.create_some_context(interactive=False))


def shapes(min_dims=0, max_dims=4):
    sides = st.sampled_from([2, 3, 5, 4, 3, 2, 1, 1, 0])
    ndims = st.integers(min_dims, max_dims)
    return ndims.flatmap(lambda ndim: st.tuples(*[sides] * ndim))


def axes(ndim):
    """An axis, which is sometimes outside the array."""
    return st.sampled_from([*range(ndim), *range(-ndim, 0), None, ndim])


def values(rng, dtype, count, special):
    """Floats are small whole numbers, so that their sums are exact in any order."""
    if dtype.kind == "b":
        return rng.choice(np.array([0, 0, 1, 2 if special else 1], "u1"), count).view(dtype)
    if dtype.kind == "f":
        return rng.choice([*range(-6, 7), *(SPECIAL if special else [])], count).astype(dtype)
    limits = [np.iinfo(dtype).min, np.iinfo(dtype).max] if special else []
    return rng.choice(np.array([*range(7), *limits], dtype), count)


@st.composite
def arrays(draw, dtypes, shapes, special=True):
    """A view of a vector, with any offset, steps, order of axes and repeated axes."""
    dtype, shape = draw(dtypes), draw(shapes)
    ndim = len(shape)
    order, steps = range(ndim), [1] * ndim
    if draw(st.booleans()):
        order = draw(st.permutations(order))
    if draw(st.booleans()):
        steps = [draw(st.sampled_from([1, 1, 2, -1, -2, 0])) for _ in shape]
    sizes = [n * abs(step) if step else 1 for n, step in zip(shape, steps, strict=True)]
    rng, offset = np.random.default_rng(draw(st.integers(0, 999))), draw(st.integers(0, 3))
    memory = values(rng, dtype, offset + math.prod(sizes), special and draw(st.booleans())).copy()
    dense = memory[offset:].reshape([sizes[axis] for axis in order]).transpose(np.argsort(order))
    return np.broadcast_to(dense[(*(slice(None, None, step or 1) for step in steps), ...)], shape)


def to_device(view, on=None):
    """A PyOpenCL array with the same offset and strides, in a copy of the view's memory."""
    memory = view if view.base is None else view.base
    data = cl_array.to_device(on or queue(), memory.ravel("K")).base_data
    offset = view.ctypes.data - memory.ctypes.data if view.size else 0
    return cl_array.Array(
        on or queue(), view.shape, view.dtype, data=data, offset=offset, strides=view.strides
    )


def swapped(view):
    return view.astype(view.dtype.newbyteorder())


def unaligned(view):
    memory = np.empty(view.nbytes + 1, np.uint8)
    copy = np.ndarray(view.shape, view.dtype, memory, offset=1)
    copy[...] = view
    return copy


places = st.sampled_from([to_device, to_device, to_device, np.asarray, swapped, unaligned])


def assert_same(result, expected, *, on_device=False, rtol=0):
    if on_device:
        assert type(result) is cl_array.Array
        assert result.flags.c_contiguous or result.size <= 1
        result = result.get()
    else:
        assert isinstance(result, np.ndarray) == isinstance(expected, np.ndarray)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    if rtol:
        np.testing.assert_allclose(result, expected, rtol=rtol)
    else:
        np.testing.assert_array_equal(result, expected)


def check(ours, theirs, place, *operands, rtol=0, **options):
    """Both functions must give the same result, or the same type of error."""
    placed = [place(operand) for operand in operands]
    try:
        with np.errstate(all="ignore"):
            expected = theirs(*operands, **options)
    except (ValueError, TypeError) as error:
        with pytest.raises(TypeError if isinstance(error, TypeError) else type(error)):
            ours(*placed, **options)
    else:
        assert_same(ours(*placed, **options), expected, on_device=place is to_device, rtol=rtol)
