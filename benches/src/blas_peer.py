"""The peer of blas.rs: for each line of input, times some calls of one subject."""

import functools
import importlib
import sys
import time
from collections.abc import Callable


def main(name: str) -> None:
    library = importlib.import_module(name)
    if name == "torch":
        random = functools.partial(library.rand, device="cuda")
        copy, wait = library.Tensor.copy_, library.cuda.synchronize
        rest = 0.0
    else:
        random = functools.partial(library.random.default_rng().random, dtype="float32")
        copy, wait = library.copyto, lambda: None
        # OpenBLAS's threads spin for a while after a call, and would slow down the other side.
        rest = 0.2

    @functools.lru_cache(maxsize=1)
    def subjects(count: int, side: int) -> dict[str, Callable[[], object]]:
        a, b, c = (random((count, side, side)) for _ in range(3))
        matrix, x, y = a[0], b[0, 0], c[0, 0]
        batched = functools.partial(library.matmul, a, b, out=c)
        return {
            "gemv-rows": functools.partial(library.matmul, matrix, x, out=y),
            "gemv-columns": functools.partial(library.matmul, matrix.T, x, out=y),
            "copy": functools.partial(copy, c, a),
            "transpose": functools.partial(copy, c[0], matrix.T),
            "batched": batched,
            "loop": batched,
        }

    print(library.__version__, flush=True)
    for line in sys.stdin:
        subject, count, side, calls = line.split()
        call = subjects(int(count), int(side))[subject]
        wait()
        start = time.perf_counter()
        for _ in range(int(calls)):
            call()
        wait()
        seconds = time.perf_counter() - start
        time.sleep(rest)
        print(seconds, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
