"""A call on NumPy's arrays. They go to the default device, and the result comes back."""

from contextlib import ExitStack
from ctypes import byref, c_void_p
from typing import Any, NamedTuple

from ._call import Call
from ._copies import contiguous
from ._native import call_c, default_queue
from ._view import View


class OwnBuffer(NamedTuple):
    int_ptr: int


class NumPyCall(Call):
    def __init__(self, out: Any) -> None:
        super().__init__(out)
        self.queue = default_queue()
        self.buffers: list[c_void_p] = []

    def allocate(self, size: int) -> OwnBuffer:
        # It is listed first, so that a KeyboardInterrupt cannot lose it.
        self.buffers.append(buffer := c_void_p())
        call_c("create_buffer", self.queue, size, byref(buffer))
        return OwnBuffer(buffer.value or 0)

    def run(self, name: str, *arguments: object) -> None:
        call_c(name, self.queue, *arguments, 0, None, None)

    def finish(self, view: View) -> Any:
        self.check_out(view.shape, view.dtype)
        array = self.read(contiguous(self, view))
        if self.out is None:
            return array if array.ndim else array[()]
        self.out[...] = array
        return self.out

    def close(self) -> None:
        # The stack makes every call, even after one has failed.
        with ExitStack() as releases:
            while self.buffers:
                releases.callback(call_c, "release_buffer", self.queue, self.buffers.pop())
