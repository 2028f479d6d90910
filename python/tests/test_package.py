"""The installed package: its command, its header, its threads and its processes."""

import ast
import ctypes
import inspect
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from support import assert_same, to_device

import clkit
from clkit import _native


def python(*arguments, **variables):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_the_command_is_native_and_runs_as_a_module():
    assert not Path(sys.executable).with_name("clkit").read_bytes().startswith(b"#!")
    assert python("-m", "clkit", "--version").stdout == f"clkit {clkit.__version__}\n"
    assert python("-m", "clkit", "--no-such-flag").returncode == 2
    assert clkit.__version__ == metadata.version("clkit")
    assert "Tag: py3-none-linux" in metadata.distribution("clkit").read_text("WHEEL")


def test_every_function_of_the_header_can_be_bound():
    names = re.findall(r"^cl_int clkit_(\w+)\(", _native.HEADER, re.MULTILINE)
    bound = {name: _native.function(name).argtypes for name in names}
    assert bound["create_buffer"] == (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p)
    for count in (0, 2):
        with pytest.raises(TypeError):
            _native.call_c("release_context", *[None] * count)


def test_the_examples_in_the_docs():
    page = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    printed = re.findall(r"^print\(.*  # (.*)$", code, re.MULTILINE)
    assert printed
    outcome = python("-c", code)
    assert outcome.stdout.splitlines() == printed, outcome.stderr


def test_no_device_is_an_error_and_pyopencl_is_not_needed():
    code = """
import sys
sys.modules["pyopencl"] = None
import clkit
try:
    clkit.sum([1])
except clkit.Error as error:
    print(error.code, error)
"""
    outcome = python("-c", code, CLKIT_DEVICE="no such device")
    assert outcome.stdout.startswith("-1 CL_DEVICE_NOT_FOUND"), outcome.stderr


def test_the_loader_in_pyopencls_wheel_is_enough():
    code = """
import clkit, numpy, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
print(clkit.sum(pyopencl.array.to_device(queue, numpy.ones(3, "f4"))).get())
print(*{line.split("/")[-2] for line in open("/proc/self/maps") if "libOpenCL" in line})
"""
    total, folder = python("-c", code).stdout.split()
    assert total == "3.0" and folder.endswith(".libs")


def test_a_forked_process_gets_an_error_only_after_a_first_use():
    code = """
import clkit, numpy, os
def use():
    try:
        print(clkit.sum(numpy.ones(3, "f4")), flush=True)
    except RuntimeError as error:
        print("spawn" in str(error), flush=True)
for _ in range(2):
    if os.fork() == 0:
        use()
        os._exit(0)
    os.wait()
    use()
"""
    assert python("-c", code).stdout.split() == ["3.0", "3.0", "True", "3.0"]


@pytest.mark.parametrize("place", [np.asarray, to_device])
def test_threads_share_a_queue(place):
    def work(seed):
        x = np.random.default_rng(seed).integers(0, 9, 100_000).astype(np.float32)
        for name in ("sum", "cumsum", "sort"):
            result = getattr(clkit, name)(place(x))
            assert_same(result, getattr(np, name)(x), on_device=place is to_device)

    place(np.ones(1))
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(16)))


def test_the_type_stubs_have_the_parameters_of_the_functions():
    def names(parameters):
        return [it.arg for it in parameters]

    stubs = ast.parse(Path(clkit.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    functions = [node for node in stubs.body if isinstance(node, ast.FunctionDef)]
    assert {it.name for it in functions} == set(clkit.__all__) - {"Error", "__version__"}
    for stub in functions:
        real = ast.parse(inspect.getsource(getattr(clkit, stub.name))).body[0]
        ours, theirs = stub.args, real.args
        assert names(ours.posonlyargs) == names(theirs.posonlyargs), stub.name
        # An overload that needs `out` after optional parameters takes it by keyword.
        assert names(ours.args) == names(theirs.args)[: len(ours.args)], stub.name
        assert names(ours.args + ours.kwonlyargs) == names(theirs.args + theirs.kwonlyargs)
