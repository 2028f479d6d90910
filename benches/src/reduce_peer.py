"""The peer's side of reduce.rs: for each subject on the input, times one batch of calls."""

import sys
import time


def main(library: str, side: int, calls: int) -> None:
    if library == "PyTorch":
        import torch as peer

        x, y, out = (peer.rand(side * side, device="cuda") for _ in range(3))
        finish = peer.cuda.synchronize
    else:
        import numpy as peer

        random = peer.random.default_rng(1)
        x, y, out = (random.random(side * side, dtype=peer.float32) for _ in range(3))

        def finish() -> None:
            """NumPy has finished when its call returns."""

    square = x.reshape(side, side)
    subjects = {
        "map-add": lambda: peer.add(x, y, out=out),
        "map-unaligned": lambda: peer.add(x[1:], y[1:], out=out[1:]),
        "map-exp": lambda: peer.exp(x, out=out),
        "map-row": lambda: peer.add(square, y[:side], out=out.reshape(side, side)),
        "sum": x.sum,
        "sum-rows": lambda: square.sum(1),
        "sum-columns": lambda: square.sum(0),
        "max": x.max,
        "argmax": x.argmax,
        "dot": lambda: x.dot(y),
        "norm": lambda: peer.linalg.norm(x),
    }
    print(peer.__version__, flush=True)
    for line in sys.stdin:
        work = subjects[line.strip()]
        finish()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        finish()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
