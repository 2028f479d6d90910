"""The peers of sort.rs: for each line of input, times one scan or one sort.

Each peer is a generator. It yields its version, and then the seconds of each run.
"""

import sys
import time
from collections.abc import Callable, Iterator
from typing import Any


def seconds(
    work: Callable[[], object], wait: Callable[[], object] = lambda: None
) -> float:
    wait()
    start = time.perf_counter()
    work()
    wait()
    return time.perf_counter() - start


def pytorch_scan(length: int, _device_name: str) -> Iterator[str | float]:
    import torch

    values = torch.rand(length, device="cuda")
    sums = torch.empty_like(values)
    yield torch.__version__
    while True:
        yield seconds(lambda: torch.cumsum(values, 0, out=sums), torch.cuda.synchronize)


def numpy_scan(length: int, _device_name: str) -> Iterator[str | float]:
    import numpy

    values = numpy.random.default_rng(1).random(length, numpy.float32)
    sums = numpy.empty_like(values)
    yield numpy.__version__
    while True:
        yield seconds(lambda: numpy.cumsum(values, out=sums))


def random_keys(length: int) -> Any:
    import numpy

    return numpy.random.default_rng(1).integers(
        1 << 32, size=length, dtype=numpy.uint32
    )


def cupy_sort(length: int, _device_name: str) -> Iterator[str | float]:
    import cupy

    unsorted = cupy.asarray(random_keys(length))
    yield cupy.__version__
    while True:
        yield seconds(unsorted.copy().sort, cupy.cuda.Device().synchronize)


def pyopencl_sort(length: int, device_name: str) -> Iterator[str | float]:
    import pyopencl
    import pyopencl.algorithm
    import pyopencl.array

    devices = (
        device
        for platform in pyopencl.get_platforms()
        for device in platform.get_devices()
    )
    context = pyopencl.Context(
        [next(it for it in devices if it.name.strip() == device_name)]
    )
    queue = pyopencl.CommandQueue(context)
    keys = pyopencl.array.to_device(queue, random_keys(length))
    sort = pyopencl.algorithm.RadixSort(context, "uint *keys", "keys[i]", ["keys"])
    yield pyopencl.VERSION_TEXT
    while True:
        yield seconds(lambda: sort(keys, key_bits=32), queue.finish)


PEERS: dict[str, Callable[[int, str], Iterator[str | float]]] = {
    "PyTorch": pytorch_scan,
    "NumPy": numpy_scan,
    "CuPy": cupy_sort,
    "PyOpenCL": pyopencl_sort,
}

if __name__ == "__main__":
    peer = PEERS[sys.argv[1]](int(sys.argv[2]), sys.argv[3])
    print(next(peer), flush=True)
    for _ in sys.stdin:
        print(next(peer), flush=True)
