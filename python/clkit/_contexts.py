"""Controls what clkit keeps for a context between calls."""

import sys
from ctypes import byref, c_size_t, c_void_p
from operator import index
from typing import Any

from ._held import let_go_of_finished
from ._native import call_c, default_queue, require_same_process


def release_context(context: Any) -> None:
    """Releases the kernels and the memory that clkit keeps for a `pyopencl.Context`.

    It first waits for clkit's queues in the context. Without this call, the context lives until
    the program ends. The context still works afterwards, but its kernels are built again.
    """
    require_same_process()
    call_c("release_context", handle_of("release_context", context, "Context"))
    let_go_of_finished()


def set_scratch_limit(nbytes: int, queue: Any = None) -> None:
    """Sets how much scratch memory a context may keep between calls, and frees what is over that.

    The context is that of a `pyopencl.CommandQueue`, or else the one for NumPy's arrays. The
    default limit is 1/64 of the device's memory, but at least 64 MiB.
    """
    if index(nbytes) < 0:
        raise ValueError(f"`nbytes` is {nbytes}, but must not be negative")
    # ctypes would drop the high bits.
    limit = min(index(nbytes), sys.maxsize)
    call_c("set_scratch_limit", queue_of("set_scratch_limit", queue), limit)


def release_scratch(queue: Any = None) -> int:
    """Frees the scratch memory that a context keeps, and returns its size in bytes.

    The context is that of a `pyopencl.CommandQueue`, or else the one for NumPy's arrays.
    """
    size = c_size_t()
    call_c("release_scratch", queue_of("release_scratch", queue), byref(size))
    let_go_of_finished()
    return size.value


def queue_of(function: str, queue: Any) -> c_void_p:
    require_same_process()
    return default_queue() if queue is None else handle_of(function, queue, "CommandQueue")


def handle_of(function: str, value: Any, kind: str) -> c_void_p:
    if not isinstance(value, getattr(sys.modules.get("pyopencl"), kind, ())):
        raise TypeError(f"clkit.{function} needs a pyopencl.{kind}, not {value!r}")
    return c_void_p(value.int_ptr)
