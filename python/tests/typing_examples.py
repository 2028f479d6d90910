"""`scripts/lint` checks with mypy that these calls have these types. They never run."""

from typing import Any, assert_type

import numpy as np
from numpy.typing import NDArray
from pyopencl.array import Array

import clkit


def examples(host: NDArray[np.float32], device: Array) -> None:
    assert_type(clkit.matmul(host, device), Array)
    assert_type(clkit.sum(device, axis=(0, -1), keepdims=True), Array)
    assert_type(clkit.max(host), np.float32)
    assert_type(clkit.argmax([1, 2]), np.int64)
    assert_type(clkit.sort(host), NDArray[np.float32])
    assert_type(clkit.argsort(device), Array)
    assert_type(clkit.extract(host > 0, host), NDArray[np.float32])
    assert_type(clkit.histogram(device), tuple[Array, NDArray[Any]])
    assert_type(clkit.map("a * x", a=2, x=host, out=device), Array)
    clkit.argmax(device, axis=(0, 1))  # type: ignore[call-overload]
    assert_type(clkit.matmul(host, host, out=device), Array)
    assert_type(clkit.sum(host, axis=0, out=device), Array)
    assert_type(clkit.cumsum(host, 0, None, device), Array)
    assert_type(clkit.argmin(host, out=device), Array)
    assert_type(clkit.matmul(host, host), NDArray[Any])
    assert_type(clkit.map("a * x", a=2, x=host), NDArray[Any])
    assert_type(clkit.map("a * x", a=2, x=device), Array)
