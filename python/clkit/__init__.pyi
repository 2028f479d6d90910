from collections.abc import Sequence
from typing import Any, Literal, Protocol, SupportsIndex, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from pyopencl import CommandQueue, Context
from pyopencl.array import Array

__all__ = [
    "Error",
    "__version__",
    "argmax",
    "argmin",
    "argsort",
    "bincount",
    "cumsum",
    "dot",
    "extract",
    "histogram",
    "map",
    "matmul",
    "max",
    "min",
    "norm",
    "release_context",
    "release_scratch",
    "set_scratch_limit",
    "sort",
    "sort_pairs",
    "sum",
    "transpose",
    "vecdot",
]
__version__: str

class _OnDevice(Protocol):
    """A PyOpenCL array. Unlike `Array`, it does not match everything when PyOpenCL is missing."""

    @property
    def base_data(self) -> object: ...

_Any: TypeAlias = _OnDevice | ArrayLike
_Axis: TypeAlias = SupportsIndex | None
_Axes: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...] | None
_Kind: TypeAlias = Literal["quicksort", "mergesort", "heapsort", "stable"] | None
_Ord: TypeAlias = Literal[2, "fro"] | None
_Bins: TypeAlias = SupportsIndex | ArrayLike
_Range: TypeAlias = tuple[float, float] | None
_Indices: TypeAlias = NDArray[np.int64]
_T = TypeVar("_T", bound=np.generic)
_U = TypeVar("_U", bound=np.generic)

class Error(RuntimeError):
    code: int

def release_context(context: Context) -> None: ...
def set_scratch_limit(nbytes: SupportsIndex, queue: CommandQueue | None = None) -> None: ...
def release_scratch(queue: CommandQueue | None = None) -> int: ...
@overload
def matmul(
    a: _OnDevice,
    b: _Any,
    /,
    out: Array | None = None,
    *,
    bias: _Any | None = None,
    activation: Literal["relu", "gelu"] | None = None,
) -> Array: ...
@overload
def matmul(
    a: ArrayLike,
    b: _OnDevice,
    /,
    out: Array | None = None,
    *,
    bias: _Any | None = None,
    activation: Literal["relu", "gelu"] | None = None,
) -> Array: ...
@overload
def matmul(
    a: ArrayLike,
    b: ArrayLike,
    /,
    out: _OnDevice,
    *,
    bias: _Any | None = None,
    activation: Literal["relu", "gelu"] | None = None,
) -> Array: ...
@overload
def matmul(
    a: ArrayLike,
    b: ArrayLike,
    /,
    out: None = None,
    *,
    bias: _OnDevice,
    activation: Literal["relu", "gelu"] | None = None,
) -> Array: ...
@overload
def matmul(
    a: NDArray[np.generic],  # As in NumPy's stubs for `@`, though two vectors give a scalar.
    b: ArrayLike,
    /,
    out: NDArray[Any] | None = None,
    *,
    bias: ArrayLike | None = None,
    activation: Literal["relu", "gelu"] | None = None,
) -> NDArray[Any]: ...
@overload
def matmul(
    a: ArrayLike,
    b: ArrayLike,
    /,
    out: NDArray[Any] | None = None,
    *,
    bias: _Any | None = None,
    activation: Literal["relu", "gelu"] | None = None,
) -> Any: ...
@overload
def dot(a: _OnDevice, b: _Any, out: Array | None = None) -> Array: ...
@overload
def dot(a: ArrayLike, b: _OnDevice, out: Array | None = None) -> Array: ...
@overload
def dot(a: ArrayLike, b: ArrayLike, out: _OnDevice) -> Array: ...
@overload
def dot(a: ArrayLike, b: ArrayLike, out: NDArray[Any] | None = None) -> Any: ...
@overload
def vecdot(a: _OnDevice, b: _Any, /, out: Array | None = None, *, axis: int = -1) -> Array: ...
@overload
def vecdot(a: ArrayLike, b: _OnDevice, /, out: Array | None = None, *, axis: int = -1) -> Array: ...
@overload
def vecdot(a: ArrayLike, b: ArrayLike, /, out: _OnDevice, *, axis: int = -1) -> Array: ...
@overload
def vecdot(
    a: ArrayLike, b: ArrayLike, /, out: NDArray[Any] | None = None, *, axis: int = -1
) -> Any: ...
@overload
def sum(
    a: _OnDevice,
    axis: _Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    keepdims: bool = False,
) -> Array: ...
@overload
def sum(
    a: ArrayLike,
    axis: _Axes = None,
    dtype: DTypeLike | None = None,
    *,
    out: _OnDevice,
    keepdims: bool = False,
) -> Array: ...
@overload
def sum(
    a: ArrayLike, axis: _Axes, dtype: DTypeLike | None, out: _OnDevice, keepdims: bool = False
) -> Array: ...
@overload
def sum(
    a: ArrayLike,
    axis: _Axes = None,
    dtype: DTypeLike | None = None,
    out: NDArray[Any] | None = None,
    keepdims: bool = False,
) -> Any: ...
@overload
def min(
    a: _OnDevice, axis: _Axes = None, out: Array | None = None, keepdims: bool = False
) -> Array: ...
@overload
def min(
    a: NDArray[_T], axis: None = None, out: None = None, keepdims: Literal[False] = False
) -> _T: ...
@overload
def min(a: ArrayLike, axis: _Axes = None, *, out: _OnDevice, keepdims: bool = False) -> Array: ...
@overload
def min(a: ArrayLike, axis: _Axes, out: _OnDevice, keepdims: bool = False) -> Array: ...
@overload
def min(
    a: ArrayLike, axis: _Axes = None, out: NDArray[Any] | None = None, keepdims: bool = False
) -> Any: ...
@overload
def max(
    a: _OnDevice, axis: _Axes = None, out: Array | None = None, keepdims: bool = False
) -> Array: ...
@overload
def max(
    a: NDArray[_T], axis: None = None, out: None = None, keepdims: Literal[False] = False
) -> _T: ...
@overload
def max(a: ArrayLike, axis: _Axes = None, *, out: _OnDevice, keepdims: bool = False) -> Array: ...
@overload
def max(a: ArrayLike, axis: _Axes, out: _OnDevice, keepdims: bool = False) -> Array: ...
@overload
def max(
    a: ArrayLike, axis: _Axes = None, out: NDArray[Any] | None = None, keepdims: bool = False
) -> Any: ...
@overload
def argmin(
    a: _OnDevice, axis: _Axis = None, out: Array | None = None, *, keepdims: bool = False
) -> Array: ...
@overload
def argmin(
    a: ArrayLike, axis: None = None, out: None = None, *, keepdims: Literal[False] = False
) -> np.int64: ...
@overload
def argmin(
    a: ArrayLike, axis: _Axis = None, *, out: _OnDevice, keepdims: bool = False
) -> Array: ...
@overload
def argmin(a: ArrayLike, axis: _Axis, out: _OnDevice, *, keepdims: bool = False) -> Array: ...
@overload
def argmin(
    a: ArrayLike, axis: _Axis = None, out: NDArray[Any] | None = None, *, keepdims: bool = False
) -> Any: ...
@overload
def argmax(
    a: _OnDevice, axis: _Axis = None, out: Array | None = None, *, keepdims: bool = False
) -> Array: ...
@overload
def argmax(
    a: ArrayLike, axis: None = None, out: None = None, *, keepdims: Literal[False] = False
) -> np.int64: ...
@overload
def argmax(
    a: ArrayLike, axis: _Axis = None, *, out: _OnDevice, keepdims: bool = False
) -> Array: ...
@overload
def argmax(a: ArrayLike, axis: _Axis, out: _OnDevice, *, keepdims: bool = False) -> Array: ...
@overload
def argmax(
    a: ArrayLike, axis: _Axis = None, out: NDArray[Any] | None = None, *, keepdims: bool = False
) -> Any: ...
@overload
def norm(x: _OnDevice, ord: _Ord = None, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@overload
def norm(
    x: ArrayLike, ord: _Ord = None, axis: None = None, keepdims: Literal[False] = False
) -> np.floating[Any]: ...
@overload
def norm(x: ArrayLike, ord: _Ord = None, axis: _Axes = None, keepdims: bool = False) -> Any: ...
@overload
def cumsum(
    a: _OnDevice,
    axis: _Axis = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    *,
    exclusive: bool = False,
) -> Array: ...
@overload
def cumsum(
    a: ArrayLike,
    axis: _Axis = None,
    dtype: DTypeLike | None = None,
    *,
    out: _OnDevice,
    exclusive: bool = False,
) -> Array: ...
@overload
def cumsum(
    a: ArrayLike, axis: _Axis, dtype: DTypeLike | None, out: _OnDevice, *, exclusive: bool = False
) -> Array: ...
@overload
def cumsum(
    a: ArrayLike,
    axis: _Axis = None,
    dtype: DTypeLike | None = None,
    out: NDArray[Any] | None = None,
    *,
    exclusive: bool = False,
) -> NDArray[Any]: ...
@overload
def extract(condition: _Any, arr: _OnDevice) -> Array: ...
@overload
def extract(condition: _OnDevice, arr: ArrayLike) -> Array: ...
@overload
def extract(condition: ArrayLike, arr: NDArray[_T]) -> NDArray[_T]: ...
@overload
def extract(condition: ArrayLike, arr: ArrayLike) -> NDArray[Any]: ...
@overload
def histogram(
    a: _OnDevice, bins: _Bins = 10, range: _Range = None
) -> tuple[Array, NDArray[Any]]: ...
@overload
def histogram(
    a: ArrayLike, bins: _Bins = 10, range: _Range = None
) -> tuple[_Indices, NDArray[Any]]: ...
@overload
def bincount(x: _OnDevice, /, *, minlength: SupportsIndex = 0) -> Array: ...
@overload
def bincount(x: ArrayLike, /, *, minlength: SupportsIndex = 0) -> _Indices: ...
@overload
def sort(
    a: _OnDevice, axis: _Axis = -1, kind: _Kind = None, *, stable: bool | None = None
) -> Array: ...
@overload
def sort(
    a: NDArray[_T], axis: _Axis = -1, kind: _Kind = None, *, stable: bool | None = None
) -> NDArray[_T]: ...
@overload
def sort(
    a: ArrayLike, axis: _Axis = -1, kind: _Kind = None, *, stable: bool | None = None
) -> NDArray[Any]: ...
@overload
def argsort(
    a: _OnDevice, axis: _Axis = -1, kind: _Kind = None, *, stable: bool | None = None
) -> Array: ...
@overload
def argsort(
    a: ArrayLike, axis: _Axis = -1, kind: _Kind = None, *, stable: bool | None = None
) -> _Indices: ...
@overload
def sort_pairs(keys: _OnDevice, values: _Any) -> tuple[Array, Array]: ...
@overload
def sort_pairs(keys: ArrayLike, values: _OnDevice) -> tuple[Array, Array]: ...
@overload
def sort_pairs(keys: NDArray[_T], values: NDArray[_U]) -> tuple[NDArray[_T], NDArray[_U]]: ...
@overload
def sort_pairs(keys: ArrayLike, values: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]: ...
@overload
def transpose(a: _OnDevice, axes: Sequence[SupportsIndex] | None = None) -> Array: ...
@overload
def transpose(a: NDArray[_T], axes: Sequence[SupportsIndex] | None = None) -> NDArray[_T]: ...
@overload
def transpose(a: ArrayLike, axes: Sequence[SupportsIndex] | None = None) -> NDArray[Any]: ...
@overload
def map(
    expression: str, /, *, dtype: DTypeLike | None = None, out: _OnDevice, **inputs: _Any
) -> Array: ...
@overload
def map(
    expression: str, /, *, dtype: DTypeLike | None = None, out: NDArray[_T], **inputs: ArrayLike
) -> NDArray[_T]: ...
@overload
def map(  # type: ignore[overload-overlap]  # With only numbers, this first one is right.
    expression: str,
    /,
    *,
    dtype: DTypeLike | None = None,
    out: None = None,
    **inputs: NDArray[Any] | np.generic | float,
) -> NDArray[Any]: ...
@overload
def map(
    expression: str,
    /,
    *,
    dtype: DTypeLike | None = None,
    out: None = None,
    **inputs: _OnDevice | np.generic | float,
) -> Array: ...
@overload
def map(
    expression: str, /, *, dtype: DTypeLike | None = None, out: None = None, **inputs: _Any
) -> Any: ...
