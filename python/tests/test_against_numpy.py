"""Each operation must give NumPy's result or NumPy's error, for any shape and layout."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from support import (
    ALL,
    INTEGERS,
    NUMBERS,
    arrays,
    assert_same,
    axes,
    check,
    dtypes,
    places,
    shapes,
    to_device,
)

import clkit
from clkit._view import FEW_LANES, LONG_LANE

floats = dtypes("f4", "f2 f4 f8")
numbers = dtypes("f4 i1", NUMBERS)
anything = dtypes("f4", ALL)
long_sides = st.integers(9, 40)
vectors = st.tuples(st.sampled_from([7, 300, 2, 1, 0]))


def several_axes(ndim):
    return st.lists(st.integers(-ndim, ndim - 1), max_size=3).map(tuple) if ndim else st.just(())


def broadcastable(signature):
    return mutually_broadcastable_shapes(signature=signature, min_side=0, max_side=4, max_dims=3)


@pytest.mark.parametrize("name", ["sum", "min", "max", "argmin", "argmax"])
@given(places, st.data(), st.booleans())
def test_reductions(name, place, data, keepdims):
    a = data.draw(arrays(numbers if name == "sum" else dtypes("f4", NUMBERS), shapes()))
    axis = data.draw(axes(a.ndim) if "arg" in name else axes(a.ndim) | several_axes(a.ndim))
    # NumPy gives a byte of 2 back as it is, or takes it as greater than 1.
    theirs = (
        getattr(np, name) if a.dtype != bool else lambda a, **it: getattr(np, name)(a != 0, **it)
    )
    check(getattr(clkit, name), theirs, place, a, axis=axis, keepdims=keepdims)


@pytest.mark.parametrize("name", ["sum", "cumsum"])
@given(places, arrays(dtypes("i1", NUMBERS), shapes(1, 2), special=False), st.data())
def test_sums_in_another_dtype(name, place, a, data):
    dtype = data.draw(dtypes("f4", f"{INTEGERS} f4 f8"))
    # NumPy does not define the cast of a negative float to an unsigned integer.
    a = abs(a) if (a.dtype.kind, dtype.kind) == ("f", "u") else a
    check(getattr(clkit, name), getattr(np, name), place, a, axis=0, dtype=dtype)


@given(places, arrays(dtypes("f4", NUMBERS), shapes()), st.data(), st.booleans())
def test_norm(place, a, data, keepdims):
    axis = data.draw(axes(a.ndim) | st.just((-1, 0))) if a.ndim else None
    check(clkit.norm, np.linalg.norm, place, a, axis=axis, keepdims=keepdims, rtol=1e-5)


@given(
    places, arrays(numbers, shapes() | st.tuples(long_sides, long_sides)), st.data(), st.booleans()
)
def test_cumsum(place, a, data, exclusive):
    def theirs(a, axis):
        sums = np.cumsum(a, axis)
        if exclusive and sums.size:
            sums = np.roll(sums, 1, axis or 0)
            np.moveaxis(sums, axis or 0, 0)[0] = 0
        return sums

    check(
        partial(clkit.cumsum, exclusive=exclusive), theirs, place, a, axis=data.draw(axes(a.ndim))
    )


@pytest.mark.parametrize("name", ["sort", "argsort"])
@given(places, arrays(anything, shapes()), st.data())
def test_sorts(name, place, a, data):
    axis = data.draw(axes(a.ndim))
    check(getattr(clkit, name), getattr(np, name), place, a, axis=axis, kind="stable")


@given(places, vectors, st.data())
def test_sort_pairs(place, shape, data):
    keys, values = (data.draw(arrays(anything, st.just(shape))) for _ in range(2))
    order = np.argsort(keys, kind="stable")
    results = clkit.sort_pairs(place(keys), place(values))
    for result, expected in zip(results, (keys[order], values[order]), strict=True):
        assert_same(result, expected, on_device=place is to_device)


@given(places, arrays(anything, shapes(1)), st.data())
def test_transpose(place, a, data):
    order = data.draw(st.none() | st.permutations(range(a.ndim)) | several_axes(a.ndim))
    check(clkit.transpose, np.transpose, place, a, axes=order)


@given(places, arrays(anything, shapes() | vectors), st.data())
def test_extract(place, a, data):
    condition = data.draw(arrays(dtypes("?", NUMBERS), st.just(a.shape)))
    check(clkit.extract, np.extract, place, condition, a)


@given(places, arrays(dtypes("f4", f"{INTEGERS} f4 f8"), shapes() | vectors), st.data())
def test_histogram(place, a, data):
    bins = data.draw(st.sampled_from([10, 3, 1, [-2, 0.1, 1, 1, 6], [0, 2, 5], [2, 1], 0]))
    limits = data.draw(st.sampled_from([None, None, (0.1, 5.0), (-3, 3), (2, 2), (1, 0)]))
    # NumPy's own subtraction of these overflows.
    a = a // 2 if a.dtype.kind == "i" and a.ndim else a

    def part(histogram, index, a):
        return histogram(a, bins, limits)[index]

    check(partial(part, clkit.histogram, 0), partial(part, np.histogram, 0), place, a)
    check(partial(part, clkit.histogram, 1), partial(part, np.histogram, 1), np.asarray, a)


@given(places, arrays(dtypes("i1", "? i1 u1 i2"), vectors | shapes(0, 2)), st.integers(-1, 9))
def test_bincount(place, x, minlength):
    check(clkit.bincount, np.bincount, place, x, minlength=minlength)


@given(places, broadcastable(np.matmul.signature), floats, st.data())
def test_matmul(place, sizes, dtype, data):
    a, b = (data.draw(arrays(st.just(dtype), st.just(it))) for it in sizes.input_shapes)
    check(clkit.matmul, np.matmul, place, a, b)


@given(places, shapes(0, 3), shapes(0, 3), st.data())
def test_dot(place, a_shape, b_shape, data):
    if a_shape and b_shape and data.draw(st.integers(0, 9)) < 9:
        b_shape = [*b_shape]
        b_shape[-min(len(b_shape), 2)] = a_shape[-1]
    a = data.draw(arrays(dtypes("f4", "f4 f8"), st.just(a_shape), special=False))
    b = data.draw(arrays(dtypes("f4", NUMBERS), st.just(b_shape), special=False))
    check(clkit.dot, np.dot, place, a, b)


@given(places, broadcastable("(n),(n)->()"), st.data())
def test_vecdot(place, sizes, data):
    types = dtypes("f4", f"{INTEGERS} f4 f8")
    a, b = (data.draw(arrays(types, st.just(it), special=False)) for it in sizes.input_shapes)
    axis = data.draw(st.sampled_from([-1, 0]))
    check(
        clkit.vecdot,
        np.vecdot,
        place,
        np.moveaxis(a, -1, axis),
        np.moveaxis(b, -1, axis),
        axis=axis,
    )


@given(places, broadcastable("(),()->()"), st.data())
def test_map(place, sizes, data):
    x = data.draw(arrays(dtypes("f4", "f4 f8"), st.just(sizes.input_shapes[0])))
    y = data.draw(arrays(dtypes("f4", "f4 ? i1"), st.just(sizes.input_shapes[1])))

    def ours(x, y):
        return clkit.map("a * x - y", a=0.5, x=x, y=y)

    check(ours, lambda x, y: 0.5 * x - y, place, x, y)


# By default the random tests use few types and short lanes. These cover the other paths.


@pytest.mark.parametrize("dtype", ["f2", "f8"])
def test_matmul_in_other_precisions(dtype):
    # In float64, these products have more bits than float32 holds.
    a = (np.arange(6).reshape(2, 3) + (2**20 if dtype == "f8" else 0)).astype(dtype)
    check(clkit.matmul, np.matmul, to_device, a, a.T)


@pytest.mark.parametrize("a", [np.uint8([255, 255, 1]), np.uint8([2, 0, 1]).view(bool)])
def test_sums_of_unsigned_integers_and_booleans_widen(a):
    check(clkit.sum, np.sum, to_device, a)


def test_dot_of_mixed_types():
    check(clkit.dot, np.dot, to_device, np.int8([-128, 3]), np.uint8([255, 7]))
    check(clkit.dot, np.dot, to_device, np.float32([[0.5, 2], [1, 3]]), np.int8([-128, 3]))


@pytest.mark.parametrize(("name", "options"), [("cumsum", {}), ("argsort", {"kind": "stable"})])
def test_many_long_lanes(name, options):
    a = np.random.default_rng(1).integers(-6, 7, (FEW_LANES + 1, LONG_LANE)).astype("f4")
    check(getattr(clkit, name), getattr(np, name), to_device, a, axis=1, **options)
