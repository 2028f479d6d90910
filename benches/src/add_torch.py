"""PyTorch's side of add.rs: for each line of input, times one batch of additions."""

import sys
import time

import torch


def main(length: int, batch: int) -> None:
    a = torch.rand(length, device="cuda")
    b = torch.rand(length, device="cuda")
    c = torch.empty_like(a)
    print(torch.__version__, flush=True)
    for _ in sys.stdin:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(batch):
            torch.add(a, b, out=c)
        torch.cuda.synchronize()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
