"""Changes the layout or the dtype of an array on the device."""

import numpy as np

from ._call import Call
from ._elementwise import blocks, evaluate
from ._view import COLUMN_MAJOR, ROW_MAJOR, DType, View, merged

TRANSPOSE = (COLUMN_MAJOR, ROW_MAJOR)


def copy(call: Call, source: View, target: View) -> None:
    """Copies the bits. The two have the same shape, and share no elements."""
    if source.size == 0:
        return
    for to, of in blocks([target.bits(), source.bits()]):
        # A transpose goes through memory in tiles, so it is much faster than a map.
        match (of.matrix, to.matrix) if to.ndim == 2 else None:
            case (of_layout, of_ld), (to_layout, to_ld) if (of_layout, to_layout) == TRANSPOSE:
                matrices = (*of.start, of_ld, *to.start, to_ld)
                call.run("transpose_matrix", ROW_MAJOR, to.dtype, *to.shape[::-1], *matrices)
            case _:
                evaluate(call, "x", to, x=of)


def copied(call: Call, view: View) -> View:
    """A new array in C order."""
    target = call.empty(view.shape, view.dtype)
    copy(call, view, target)
    return target


def contiguous(call: Call, view: View) -> View:
    return view if view.is_contiguous else copied(call, view)


def flat(call: Call, view: View) -> View:
    """Like `numpy.ravel`, but the result may have any stride."""
    if view.size > 1 and (line := merged([view])[0]).ndim == 1:
        return line
    return contiguous(call, view).reshaped((view.size,))


def converted(call: Call, view: View, dtype: DType) -> View:
    """Like `astype`, with no copy if the view has this dtype."""
    if view.dtype == dtype:
        return view
    if np.float16 in (view.dtype, dtype):
        raise TypeError(f"clkit cannot convert a PyOpenCL array from {view.dtype} to {dtype}")
    target = call.empty(view.shape, dtype)
    evaluate(call, "x != 0" if np.bool_ in (view.dtype, dtype) else "x", target, x=view)
    return target


def as_numbers(call: Call, view: View) -> View:
    """Turns booleans into 0 and 1. In NumPy's arrays, any byte but 0 is true."""
    return converted(call, view, np.dtype(np.uint8)) if view.dtype == np.bool_ else view
