"""A call on PyOpenCL's arrays. It uses their queue, their events and their allocator."""

from collections.abc import Sequence
from ctypes import byref, c_void_p
from typing import Any

import pyopencl as cl
from pyopencl.array import Array

from ._call import Call
from ._copies import contiguous, copy
from ._held import hold, is_unfinished, let_go_of_finished, make_room
from ._native import call_c
from ._view import Buffer, DType, Shape, View, c_strides


class PyOpenClCall(Call):
    def __init__(self, inputs: Sequence[Array], out: Array | None) -> None:
        super().__init__(out)
        self.inputs = inputs
        self.arrays = arrays = [*inputs] if out is None else [*inputs, out]
        queues = [array.queue for array in arrays if array.queue is not None]
        if not queues:
            raise ValueError("the PyOpenCL array has no queue: pass `array.with_queue(queue)`")
        self.queue = queues[0]
        self.context = self.queue.context
        if any(array.context != self.context for array in arrays):
            raise ValueError("the PyOpenCL arrays belong to different contexts")
        for queue in queues[1:]:
            if queue != self.queue:
                # An event of a queue that is never flushed may never complete.
                queue.flush()
        out_of_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        self.is_in_order = not self.queue.properties & out_of_order
        # The pool of another queue may hand out a buffer that this other queue still uses.
        allocators = (array.allocator for array in arrays if array.queue == self.queue)
        self.allocator = next((it for it in allocators if it is not None), None)
        self.earlier = [event for array in arrays for event in array.events]
        self.waits = self.earlier
        self.buffers: list[Buffer] = []
        let_go_of_finished()

    def allocate(self, size: int) -> Buffer:
        try:
            buffer = self.new_buffer(size)
        except cl.MemoryError:
            make_room(self.queue)
            call_c("release_scratch", self.queue.int_ptr, None)
            buffer = self.new_buffer(size)
        self.buffers.append(buffer)
        return buffer

    def new_buffer(self, size: int) -> Buffer:
        if self.allocator is None:
            return cl.Buffer(self.context, cl.mem_flags.READ_WRITE, size)
        return require_buffer(self.allocator(size))

    def run(self, name: str, *arguments: object) -> None:
        count, event = len(self.waits), c_void_p()
        waits = (c_void_p * count)(*(it.int_ptr for it in self.waits)) if count else None
        wanted = None if self.is_in_order else byref(event)
        call_c(name, self.queue.int_ptr, *arguments, count, waits, wanted)
        self.waits = [cl.Event.from_int_ptr(event.value, retain=False)] if event.value else []

    def input(self, array: Any) -> View:
        return view_of(array) if isinstance(array, Array) else super().input(array)

    def output(self, shape: Shape, dtype: DType, *, may_be_an_input: bool = False) -> View:
        self.check_out(shape, dtype)
        if self.out is None or self.out.size == 0:
            return self.empty(shape, dtype)
        out = view_of(self.out)
        whole = allocation_of(out.buffer)
        views = (view_of(array) for array in self.inputs if array.size)
        sharers = [view for view in views if allocation_of(view.buffer) == whole]
        if out.is_contiguous and all(may_be_an_input and view == out for view in sharers):
            return out
        return self.empty(shape, dtype)

    def finish(self, view: View) -> Array:
        self.check_out(view.shape, view.dtype)
        result: Array | None = self.out
        if result is None:
            view = contiguous(self, view)
            assert view.offset == 0
            data: Any = view.buffer
            result = Array(self.queue, view.shape, view.dtype, allocator=self.allocator, data=data)
        elif view != (out := view_of(result)):
            copy(self, view, out)
        event = cl.enqueue_marker(self.queue, wait_for=self.waits or None)
        self.waits = [event]
        self.replace_events(result, event)
        # Where the queue does not order them, a later write to an input must wait for this work.
        for array in self.inputs:
            if not self.is_in_order or array.queue != self.queue:
                self.replace_events(array, event)
        # This starts the work, so that another queue can wait for the event.
        self.queue.flush()
        return result

    def replace_events(self, array: Array, end: cl.Event) -> None:
        """Puts `end` in place of the events that it follows. `add_event` would wait for some."""
        followed = {id(it) for it in (*self.earlier, end)}

        def must_stay(event: cl.Event) -> bool:
            # PyOpenCL waits for a copy when its event is dropped.
            is_copying = isinstance(event, cl.NannyEvent) and is_unfinished(event)
            return is_copying or id(event) not in followed

        # The views of an array share this list.
        array.events[:] = [*filter(must_stay, array.events), end]

    def close(self) -> None:
        # A pool hands a dropped buffer out again at once, and does not tell which queue it serves.
        used: list[Any] = [*self.buffers, *(array.base_data for array in self.arrays)]
        # The driver itself keeps a plain buffer until its commands have ended.
        if pooled := [it for it in used if it is not None and type(it) is not cl.Buffer]:
            end = cl.enqueue_marker(self.queue, wait_for=self.waits or None)
            gates = (it for it in self.earlier if isinstance(it, cl.UserEvent))
            hold(self.queue, end, pooled, is_gated=any(map(is_unfinished, gates)))
        self.buffers.clear()


def view_of(array: Array) -> View:
    dtype, shape = array.dtype, tuple(map(int, array.shape))
    if not dtype.isnative:
        raise TypeError(f"the PyOpenCL array has the dtype {dtype}, whose bytes are swapped")
    if array.size == 0:
        return View(None, dtype, shape, c_strides(shape))
    if any(step % dtype.itemsize for step in (array.offset, *array.strides)):
        raise ValueError(
            f"the PyOpenCL array has the offset {array.offset} and the strides {array.strides}, "
            f"which must be multiples of {dtype.itemsize} bytes"
        )
    offset, *strides = (int(step) // dtype.itemsize for step in (array.offset, *array.strides))
    return View(require_buffer(array.base_data), dtype, shape, tuple(strides), offset)


def require_buffer(memory: object) -> Buffer:
    if not isinstance(memory, cl.MemoryObjectHolder):
        raise TypeError(
            f"clkit needs a PyOpenCL array in a buffer, but its memory is {type(memory).__name__}\n"
            "  help: do not use shared virtual memory; `pyopencl.tools.MemoryPool` works"
        )
    return memory


def allocation_of(buffer: Any) -> int:
    """Sub-buffers can overlap only if this is the same for them."""
    parent = buffer.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT)
    return int((buffer if parent is None else parent).int_ptr)
