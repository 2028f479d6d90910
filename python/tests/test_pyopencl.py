"""PyOpenCL's queues, events, allocators and contexts."""

import threading
import time
from contextlib import contextmanager

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pytest
from pyopencl.tools import ImmediateAllocator, MemoryPool, SVMAllocator
from support import assert_same, queue, to_device

import clkit
from clkit._held import MOST_CALLS

X = np.arange(12, dtype=np.float32).reshape(3, 4)
COMPLETE = cl.command_execution_status.COMPLETE
OUT_OF_ORDER = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE


def test_slices_that_pyopencl_makes():
    x = to_device(X)
    for index in [np.s_[1:], np.s_[::-1, 1], np.s_[1:, ::-2], np.s_[2, 3], np.s_[2:2]]:
        assert_same(clkit.sum(x[index]), X[index].sum(), on_device=True)


def test_only_the_result_is_allocated_and_with_the_arrays_allocator():
    sizes = []

    def allocator(size):
        sizes.append(size)
        return cl.Buffer(queue().context, cl.mem_flags.READ_WRITE, size)

    x = cl_array.to_device(queue(), X, allocator=allocator)
    sizes.clear()
    product, total = clkit.matmul(x[1:, 1:], x[:, :3].T), clkit.sum(x[1:], axis=1)
    assert (product.allocator, product.queue) == (allocator, queue())
    assert_same(product, X[1:, 1:] @ X[:, :3].T, on_device=True)
    assert clkit.map("x + x", x=total, out=total) is total
    assert_same(total, 2 * X[1:].sum(axis=1), on_device=True)
    assert sizes == [product.nbytes, total.nbytes]

    for axis in (0, 1):
        sizes.clear()
        total, squares = clkit.sum(x[:, 1:], axis), clkit.vecdot(x[:, 1:], x[:, :3], axis=axis)
        assert_same(total, X[:, 1:].sum(axis), on_device=True)
        assert_same(squares, np.vecdot(X[:, 1:], X[:, :3], axis=axis), on_device=True)
        assert sizes == [total.nbytes, squares.nbytes]
    sizes.clear()
    assert_same(clkit.max(x[:, :3]), X[:, :3].max(), on_device=True)
    assert sizes == [X[:, 0].nbytes, X.itemsize]


def test_a_numpy_operand_joins_the_device():
    assert_same(clkit.matmul(X, to_device(X.T)), X @ X.T, on_device=True)
    with pytest.raises(TypeError, match="must be a PyOpenCL array"):
        clkit.sum(to_device(X), axis=0, out=X[0].copy())


def test_out_alone_chooses_the_device():
    out = to_device(X[0].copy())
    assert_same(clkit.map("a", a=2.0, out=out), np.full(4, 2, np.float32), on_device=True)
    assert_same(clkit.sum(X, axis=0, out=out), X.sum(axis=0), on_device=True)


def test_out_may_overlap_an_input():
    x = to_device(X[:, :3].copy())
    expected = X[:, :3] @ X[:, :3]
    assert_same(clkit.matmul(x, x, out=x), expected, on_device=True)
    clkit.map("x + x", x=x[:2], out=x[1:])
    expected[1:] = 2 * expected[:2]
    clkit.sum(x, axis=1, out=x[::-1, 0])
    expected[::-1, 0] = expected.sum(axis=1)
    assert_same(x, expected, on_device=True)


def test_out_may_be_a_sub_buffer_of_an_input():
    x = to_device(X.copy())
    alias = cl_array.Array(queue(), X.shape, X.dtype, data=x.base_data.get_sub_region(0, X.nbytes))
    assert_same(clkit.cumsum(x, axis=0, out=alias), X.cumsum(axis=0), on_device=True)


@pytest.mark.parametrize("properties", [0, OUT_OF_ORDER])
def test_work_waits_for_the_events_of_its_inputs(properties):
    context = queue().context
    x = to_device(np.zeros_like(X), cl.CommandQueue(context, properties=properties))
    gate = cl.UserEvent(context)
    x.add_event(cl.enqueue_copy(queue(), x.base_data, X, wait_for=[gate], is_blocking=False))
    try:
        result = clkit.sum(clkit.cumsum(x[:, ::-1], axis=1), axis=0)
        assert result.events[-1].command_execution_status != COMPLETE
        assert len(x.events) == (2 if properties else 1)
    finally:
        gate.set_status(COMPLETE)
    expected = X[:, ::-1].cumsum(axis=1).sum(axis=0)
    assert_same(result.with_queue(queue()), expected, on_device=True)


@contextmanager
def held_back(array):
    """No work on the array starts before the end of the block."""
    array.add_event(gate := cl.UserEvent(array.context))
    try:
        yield
    finally:
        gate.set_status(COMPLETE)


def pooled(properties=0):
    own = cl.CommandQueue(queue().context, properties=properties)
    pool = MemoryPool(ImmediateAllocator(own))
    return cl_array.to_device(own, X, allocator=pool), pool


@pytest.mark.parametrize("properties", [0, OUT_OF_ORDER])
def test_a_memory_pool_gets_its_blocks_back_when_that_is_safe(properties):
    x, pool = pooled(properties)
    with held_back(x):
        result = clkit.sum(clkit.cumsum(x[:, ::-1]))
        # The two others are the copy of the view, and the dropped sums.
        assert pool.active_blocks == 4
    assert_same(result, X[:, ::-1].cumsum().sum(), on_device=True)
    x.queue.finish()
    clkit.sum(to_device(X))
    assert pool.active_blocks == 2


def test_the_pool_of_another_queue_lends_nothing_and_gets_nothing_back_early():
    x, (y, pool) = to_device(X), pooled()
    with held_back(x):
        result = clkit.matmul(x[:, ::-1], y.T)
        del y
        assert (pool.active_blocks, pool.held_blocks) == (1, 0)
    assert_same(result, X[:, ::-1] @ X.T, on_device=True)
    queue().finish()
    clkit.release_scratch(queue())
    assert pool.active_blocks == 0


def test_an_array_on_another_queue_than_its_pool_keeps_its_memory_and_its_temporaries():
    x, pool = pooled()
    x = x.with_queue(queue())
    with held_back(x):
        result = clkit.cumsum(x[:, ::-1])
        del x
        assert (pool.active_blocks, pool.held_blocks) == (3, 0)
    assert_same(result, X[:, ::-1].cumsum(), on_device=True)


@pytest.mark.parametrize("properties", [0, OUT_OF_ORDER])
def test_many_calls_return_behind_an_open_user_event(properties):
    x, _ = pooled(properties)
    y = x.copy()
    with held_back(x):
        for _ in range(20):
            clkit.map("x + y", x=x, y=y, out=x)
    assert_same(x, 21 * X, on_device=True)


def test_calls_return_behind_a_user_event_that_only_the_queue_knows(monkeypatch):
    monkeypatch.setattr("clkit._held.LONGEST_PAUSE", 0.01)
    x, _ = pooled()
    cl.enqueue_barrier(x.queue, wait_for=[gate := cl.UserEvent(x.context)])
    for _ in range(2 * MOST_CALLS):
        clkit.map("x + x", x=x, out=x)
    gate.set_status(COMPLETE)
    assert_same(x, 4**MOST_CALLS * X, on_device=True)


def test_any_queue_of_a_context_releases_its_scratch_memory():
    clkit.sort(to_device(np.arange(100_000, dtype=np.float32))).finish()
    assert clkit.release_scratch(cl.CommandQueue(queue().context)) > 0


@pytest.mark.parametrize("properties", [0, OUT_OF_ORDER])
def test_a_long_loop_takes_few_blocks_from_a_pool(properties, monkeypatch):
    monkeypatch.setattr("clkit._held.LONGEST_PAUSE", 600)
    x, pool = pooled(properties)
    for _ in range(200):
        x = clkit.map("x + x", x=x)
        assert pool.active_blocks <= MOST_CALLS + 2


def test_a_full_pool_gets_the_blocks_of_earlier_calls(monkeypatch):
    x, pool = pooled()
    x.add_event(gate := cl.UserEvent(x.context))

    def allocate(size):
        if pool.active_blocks == 2:
            raise cl.MemoryError("the pool is full")
        return pool(size)

    x.allocator = allocate
    x = clkit.map("x + x", x=x)
    try:
        with monkeypatch.context() as patch, pytest.raises(cl.MemoryError):
            patch.setattr("clkit._held.LONGEST_PAUSE_FOR_MEMORY", 0.01)
            clkit.map("x + x", x=x)
    finally:
        opener = threading.Timer(0.1, gate.set_status, [COMPLETE])
        opener.start()
    for _ in range(9):
        x = clkit.map("x + x", x=x)
    opener.join()
    assert_same(x, 1024 * X, on_device=True)


def test_arrays_that_cannot_be_used():
    x = to_device(X)

    def over_x(shape, dtype, **options):
        return cl_array.Array(queue(), shape, dtype, data=x.base_data, **options)

    other = cl.CommandQueue(cl.Context([queue().device]))
    svm = SVMAllocator(queue().context, queue=queue())
    for error, message, wrong in [
        (ValueError, "different contexts", to_device(X[0].copy(), other)),
        (ValueError, "multiples of 4 bytes", over_x(4, "f4", offset=2)),
        (ValueError, "multiples of 4 bytes", over_x(4, "f4", strides=(6,))),
        (ValueError, "its buffer has 12 elements", over_x(4, "f4", offset=40)),
        (TypeError, "bytes are swapped", over_x(4, X.dtype.newbyteorder())),
        (TypeError, "shared virtual memory", cl_array.to_device(queue(), X[0], allocator=svm)),
    ]:
        with pytest.raises(error, match=message):
            clkit.dot(x[0], wrong)
    with pytest.raises(ValueError, match="stride of 0"):
        clkit.cumsum(x, axis=0, out=over_x(X.shape, "f4", strides=(0, 4)))
    with pytest.raises(ValueError, match="has no queue"):
        clkit.sum(x.with_queue(None))


def test_release_context_drops_every_reference():
    own = cl.CommandQueue(context := cl.Context([queue().device]))
    x = to_device(X, own)
    own.finish()
    before = context.reference_count
    for _ in range(2):
        assert clkit.sum(x).get() == X.sum()
        assert context.reference_count > before
        clkit.release_context(context)
    del x, own
    # The driver's threads may drop their own references a little later.
    deadline = time.monotonic() + 30
    while context.reference_count > 1 and time.monotonic() < deadline:
        time.sleep(0.01)
    assert context.reference_count == 1
    with pytest.raises(TypeError, match="needs a pyopencl.Context"):
        clkit.release_context(queue())
