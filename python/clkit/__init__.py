"""NumPy's matrix products, reductions, scans and sorts, on any OpenCL device.

PyOpenCL's arrays stay on their device and their queue. NumPy's arrays go to the best device, or to
the one that the environment variable CLKIT_DEVICE names, and the result comes back.
"""

from ._contexts import release_context, release_scratch, set_scratch_limit
from ._histograms import bincount, histogram
from ._maps import map, transpose
from ._native import VERSION as __version__
from ._native import Error
from ._products import dot, matmul, vecdot
from ._reductions import argmax, argmin, max, min, norm, sum
from ._scans import cumsum, extract
from ._sorts import argsort, sort, sort_pairs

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
