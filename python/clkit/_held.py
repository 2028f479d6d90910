"""Keeps the buffers of memory pools out of their pools, while the device may still use them."""

import time
from dataclasses import dataclass
from threading import RLock
from typing import Any

# A program that runs far ahead of its queue would otherwise take more and more from the pool.
MOST_CALLS = 4
# The queue may be behind a user event that only this thread can set, so no wait is endless.
LONGEST_PAUSE = 1.0
# Without this pause the call would fail, so it may be longer.
LONGEST_PAUSE_FOR_MEMORY = 10.0
POLLING_INTERVAL = 1e-4
CL_COMPLETE = 0


@dataclass
class Held:
    queue: Any
    end: Any
    buffers: list[Any]
    is_worth_a_pause: bool


LOCK = RLock()
HELD: list[Held] = []


def is_unfinished(event: Any) -> bool:
    # The status of a command that failed is negative.
    return bool(event.command_execution_status > CL_COMPLETE)


def hold(queue: Any, end: Any, buffers: list[Any], *, is_gated: bool) -> None:
    """Keeps `buffers` until the event `end` of PyOpenCL's `queue` has ended.

    `is_gated` says that the work is known to wait for a user event.
    """
    queue.flush()
    with LOCK:
        HELD.append(Held(queue, end, buffers, is_worth_a_pause=not is_gated))
        oldest, *newer = (it for it in HELD if it.queue == queue)
    if len(newer) >= MOST_CALLS and oldest.is_worth_a_pause:
        pause_for([oldest.end], LONGEST_PAUSE)
        oldest.is_worth_a_pause = False


def make_room(queue: Any) -> None:
    """Pauses for the calls on `queue` that hold buffers, and lets go of those that have ended."""
    with LOCK:
        ends = [it.end for it in HELD if it.queue == queue]
    pause_for(ends, LONGEST_PAUSE_FOR_MEMORY)
    let_go_of_finished()


def pause_for(events: list[Any], most_seconds: float) -> None:
    deadline = time.monotonic() + most_seconds
    while any(map(is_unfinished, events)) and time.monotonic() < deadline:
        time.sleep(POLLING_INTERVAL)


def let_go_of_finished() -> None:
    with LOCK:
        HELD[:] = [it for it in HELD if is_unfinished(it.end)]
