"""What the operations take and refuse, beside plain arrays."""

import array

import numpy as np
import pytest
from support import assert_same, queue, to_device

import clkit
from clkit import _native

X = np.arange(6, dtype=np.float32).reshape(2, 3)
UNARY = "argmax argmin argsort bincount cumsum histogram max min norm sort sum transpose".split()
BINARY = "dot extract matmul sort_pairs vecdot".split()
OPERATIONS = {
    **{name: getattr(clkit, name) for name in UNARY},
    **{name: lambda x, name=name: getattr(clkit, name)(x, x) for name in BINARY},
    "map": lambda x: clkit.map("x", x=x),
}


class WithUnits(np.ndarray):
    pass


class SkipsNaN:
    def __array__(self, dtype=None, copy=None):
        return X


def test_every_operation_is_listed():
    others = "Error release_context release_scratch set_scratch_limit __version__".split()
    assert {*OPERATIONS, *others} == set(clkit.__all__)


@pytest.mark.parametrize("name", OPERATIONS)
def test_unsupported_dtypes_are_named(name):
    for dtype in map(np.dtype, ["c8", "O", "U1", "M8[s]", "m8[s]", "i4,i4"]):
        with pytest.raises(TypeError) as error:
            OPERATIONS[name](np.zeros(3, dtype))
        assert f"clkit.{name} does not support {dtype}; it supports" in str(error.value)


@pytest.mark.parametrize("name", OPERATIONS)
def test_classes_with_their_own_rules_are_refused(name):
    for value in [np.ma.masked_equal(X, 2), X.view(np.matrix), X.view(WithUnits), SkipsNaN(), None]:
        with pytest.raises(TypeError, match=f"does not take a {type(value).__name__}"):
            OPERATIONS[name](value)


def test_types_that_only_some_operations_lack():
    square = np.ones((2, 2), np.int32)
    for operation in (clkit.matmul, clkit.dot):
        with pytest.raises(TypeError, match="int32; it supports float16, float32, float64"):
            operation(square, square)
    with pytest.raises(TypeError, match="does not support float16"):
        clkit.sum(X.astype(np.float16))
    with pytest.raises(TypeError, match="from float16 to float32"):
        clkit.matmul(to_device(X.astype(np.float16)), X.T)
    assert_same(clkit.matmul(X.astype(np.float16), X.T), X @ X.T)


def test_sequences_scalars_and_files(tmp_path):
    mapped = np.memmap(tmp_path / "x", np.float32, "w+", shape=X.shape)
    mapped[...] = X
    assert_same(clkit.sum(mapped), X.sum())
    for value in [[[1, 2], [3, 4]], range(4), 7, array.array("f", [1, 2]), [True, True, False]]:
        assert_same(clkit.sum(value), np.sum(value))


def test_shapes_that_do_not_fit():
    with pytest.raises(ValueError, match=r"shapes \(2, 3\) and \(2, 3\)"):
        clkit.matmul(X, X)
    with pytest.raises(ValueError, match="does not take a scalar"):
        clkit.matmul(X, 2.0)
    with pytest.raises(ValueError, match="broadcast"):
        clkit.map("x + y", x=X, y=X.T)
    with pytest.raises(ValueError, match="has 3 elements, but `arr` has 6"):
        clkit.extract(X[0], X)
    with pytest.raises(ValueError, match="two vectors of one length"):
        clkit.sort_pairs(X[0], X[:, 0])
    with pytest.raises(ValueError, match="`ord` is 2"):
        clkit.norm(X, 2)
    with pytest.raises(ValueError, match="sort kind"):
        clkit.sort(X, kind="fastest")


def test_out():
    memory = np.full((2, 4), -1, np.float32)
    out = memory[:, ::2]
    assert clkit.matmul(X, X.T, out=out) is out
    assert memory.tolist() == [[5, -1, 14, -1], [14, -1, 50, -1]]
    for error, message, wrong in [
        (ValueError, "has the shape", np.zeros((1, 3), np.float32)),
        (TypeError, "has the dtype", np.zeros(3, np.int32)),
        (ValueError, "read-only", np.broadcast_to(np.float32(0), 3)),
        (TypeError, "plain NumPy", np.ma.zeros(3, np.float32)),
    ]:
        with pytest.raises(error, match=message):
            clkit.sum(X, axis=0, out=wrong)
        assert not wrong.any()


def test_the_dtypes_of_a_map():
    small = np.array([1, 200], np.uint8)
    with pytest.raises(TypeError, match="give the result's `dtype`"):
        clkit.map("x * 0.5", x=small)
    assert_same(clkit.map("x + n", x=small, n=-300, dtype=np.int16), np.int16([-299, -100]))
    assert_same(clkit.map("x * 256", x=X, dtype=bool), X != 0)
    assert_same(clkit.map("x * a", x=small, a=0.1), small * 0.1)
    # The dtype is the one that C computes in, which rounds this integer.
    assert_same(clkit.map("x + y", x=np.float32([0]), y=np.int32([2**24 + 1])), np.float32([2**24]))


def test_a_mistake_in_an_expression():
    with pytest.raises(ValueError, match=r"write a power as `pow\(x, y\)`"):
        clkit.map("x ^ 2", x=X)
    for expression in ("x) + (x", "x ^ 2"):
        with pytest.raises(ValueError) as error:
            clkit.map(expression, x=X, dtype=bool)
        assert f"\n    {expression}\n" in str(error.value)
    with pytest.raises(ValueError, match="null character"):
        clkit.map("x\0 + 1", x=X)


def test_a_histogram_keeps_integers_that_its_edges_round_away():
    times = np.array([2**60, 2**60 + 2**20, 2**61 + 1])
    assert clkit.histogram(times, 2)[0].tolist() == [2, 1]
    with pytest.raises(ValueError, match="float64 holds exactly"):
        clkit.histogram(times, times)


def test_a_result_that_cannot_fit():
    for length in (2**50, 2**61 + 1):
        with pytest.raises(MemoryError):
            clkit.bincount(np.int8([]), minlength=length)


@pytest.mark.parametrize("place", [np.asarray, to_device])
def test_scratch_memory_can_be_limited_and_freed(place):
    keys, on = place(np.ones(5000, np.float32)), queue() if place is to_device else None
    for limit, keeps in [(0, False), (2**64, True)]:
        clkit.set_scratch_limit(limit, on)
        clkit.sort(keys)
        assert (clkit.release_scratch(on) >= keys.nbytes) == keeps
        assert clkit.release_scratch(on) == 0
    with pytest.raises(ValueError, match="negative"):
        clkit.set_scratch_limit(-1, on)
    with pytest.raises(TypeError, match="needs a pyopencl.CommandQueue"):
        clkit.release_scratch(queue().context)


def test_a_bool_in_a_map_is_like_a_comparison():
    m = np.uint8([0, 1, 2]).view(bool)
    n, u = np.array([True, False, True]), np.uint64([1, 1, 2**63])
    for expression, expected in [
        ("~m", ~m),
        ("m & ~n", m & ~n),
        ("~(m ^ n)", ~(m ^ n)),
        ("~(u > 1 ? m : n)", ~np.where(u > 1, m, n)),
        ("~min(m, n)", ~(m & n)),
        ("(m & n) > 0", m & n),
        ("(m) > 0", m | m),
        ("((u > 1) & (u > 0)) > 0", u > 1),
        ("m < u", m < u),
    ]:
        assert_same(clkit.map(expression, m=m, n=n, u=u, dtype=bool), expected)
    with pytest.raises(ValueError, match="a < b && b < c"):
        clkit.map("0 < m < 1", m=m, dtype=bool)
    assert_same(clkit.map("!m", m=m, dtype=bool), ~m)
    assert_same(clkit.map("(m > 0) & m ^ !m", m=m, dtype=bool), m | ~m)
    assert_same(clkit.map("e * 1.e+1f + e", e=m, dtype="f4"), np.float32([0, 11, 11]))


def test_a_python_integer_in_a_map_has_64_bits_or_is_a_float():
    x, i = np.float32([1]), np.int32([1])
    assert_same(clkit.map("a * a * x + i * 0", a=100_000, x=x, i=i), np.float32([1e10]))
    assert_same(clkit.map("n * x", n=10**30, x=x), np.float32([1e30]))
    assert_same(clkit.map("u + n", u=np.uint64([2**63]), n=1, dtype="u8"), np.uint64([2**63 + 1]))
    for signed in (np.int64([-3]), -3):
        result = clkit.map("(long)u + n * i", u=np.uint64([1]), i=signed, n=2, dtype="i8")
        assert_same(result, np.int64([-5]))


def test_dot_says_what_to_do_with_integer_matrices():
    with pytest.raises(TypeError, match="(?s)for matrices.*int64.*astype"):
        clkit.dot([[1]], [[1]])


def test_a_failed_release_hides_no_error_and_stops_no_other_release(monkeypatch):
    releases = []

    def call_c(name, *arguments):
        _native.call_c(name, *arguments)
        if name == "release_buffer":
            releases.append(arguments)
            raise clkit.Error("the release failed")

    monkeypatch.setattr("clkit._numpy.call_c", call_c)
    with pytest.raises(ValueError, match="needs integers"):
        clkit.map("x ^ 2", x=X)
    assert len(releases) == 2
    with pytest.raises(clkit.Error, match="the release failed"):
        clkit.map("x", x=X)
