"""Keeps the buffers of memory pools out of their pools, while the device may still use them."""

from threading import RLock
from typing import Any, NamedTuple

# A program that runs far ahead of its queue would otherwise take more and more from the pool.
MOST_CALLS = 16
CL_COMPLETE = 0


class Held(NamedTuple):
    queue: Any
    end: Any
    buffers: list[Any]


LOCK = RLock()
HELD: list[Held] = []


def hold(queue: Any, end: Any, buffers: list[Any]) -> None:
    """Keeps `buffers` until the event `end` of PyOpenCL's `queue` has ended."""
    queue.flush()
    with LOCK:
        HELD.append(Held(queue, end, buffers))
        ends = [it.end for it in HELD if it.queue == queue]
    if len(ends) > MOST_CALLS:
        ends[0].wait()


def let_go_of_finished() -> None:
    with LOCK:
        # The status of a command that failed is negative.
        HELD[:] = [it for it in HELD if it.end.command_execution_status > CL_COMPLETE]
