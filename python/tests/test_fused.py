"""`matmul` with a bias and an activation."""

import math

import numpy as np
import pytest
from support import assert_same, to_device

import clkit


def numbers(shape, dtype="f4"):
    return np.random.default_rng(len(shape)).integers(-4, 5, shape).astype(dtype)


@pytest.mark.parametrize("place", [np.asarray, to_device])
@pytest.mark.parametrize(
    ("a", "b", "bias"),
    [
        ((3, 4), (4, 2), (2,)),
        ((3, 4), (4, 2), (3, 1)),
        ((3, 4), (4, 2), ()),
        ((2, 3, 4), (4, 2), (1, 1, 2)),
        ((2, 3, 4), (4, 2), (3, 1)),
        ((2, 3, 4), (2, 4, 2), (2,)),
        ((2, 3, 4), (4,), (3,)),
        ((4,), (2, 4, 2), (2,)),
        ((4,), (4,), ()),
        ((3, 0), (0, 2), (2,)),
        ((3, 4), (4, 0), (0,)),
    ],
)
def test_the_bias_is_broadcast_as_in_numpy(place, a, b, bias):
    a, b, bias = numbers(a), numbers(b), np.array(numbers(bias) + 0.5)
    result = clkit.matmul(place(a), place(b), bias=place(bias), activation="relu")
    assert_same(result, np.maximum(a @ b + bias, 0), on_device=place is to_device)


def test_the_bias_may_be_a_view_of_out_or_have_another_dtype():
    a, old = numbers((3, 3)), numbers((3, 3)) + 1
    out = to_device(old)
    clkit.matmul(to_device(a), a, out, bias=out[1, ::-1])
    assert_same(out.get(), a @ a + old[1, ::-1])
    assert_same(clkit.matmul(a, a, bias=[1, 2, 3]), a @ a + np.float32([1, 2, 3]))


def test_gelu_is_the_form_with_erf_and_keeps_nan():
    x = np.float32([[-3, -1], [2, np.nan]])
    expected = np.vectorize(lambda x: x * math.erfc(-x / math.sqrt(2)) / 2)(x.astype("f8"))
    result = clkit.matmul(x.reshape(2, 2, 1, 1), np.ones((2, 1, 1), "f4"), activation="gelu")
    np.testing.assert_allclose(result.reshape(2, 2), expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("shape", [(3,), (3, 2), (5, 1, 1), (1, 1, 1, 2)])
def test_other_biases_are_refused(shape):
    with pytest.raises(ValueError, match="`bias` has the shape"):
        clkit.matmul(numbers((5, 3, 4)), numbers((4, 2)), bias=numbers(shape))


def test_other_activations_are_refused():
    with pytest.raises(ValueError, match="`activation` is 'tanh'"):
        clkit.matmul(numbers((2, 2)), numbers((2, 2)), activation="tanh")
