"""Checked elimination on the GPU and the CPU, for NumPy, CuPy, PyTorch and JAX arrays.

>>> import pivotry
>>> pivotry.solve([[2, 0], [1, 4]], [2, 9])
array([1., 2.])

A call runs where its arrays are, and returns arrays of the same kind on the same device. Every job
takes these two keywords:

device
    "cpu", "cuda" or "cuda:N". It sends host arrays to a GPU, and their results come back.
    "auto" does that only where it pays, as the command does.
progress
    Whether to show progress on standard error.

For PyTorch's tensors, the dense calls but `rcond` can be differentiated, mapped and compiled.

`pivotry.cvxpy`, `pivotry.pulp` and `pivotry.pyomo` are solvers for those modelling tools. Each is
imported when it is first used.
"""

import importlib as _importlib
import typing as _typing

from numpy.linalg import LinAlgError

from . import csgraph, gf2, io, lp, sparse
from ._calls import cuda_device_count, release_memory
from ._dense import SlogdetResult
from ._factors import cho_factor, cho_solve, cholesky, lu_factor, lu_solve, solve_triangular
from ._include import get_include
from ._linalg import det, inv, rcond, slogdet, solve
from ._linprog import linprog
from ._loader import native as _native
from ._paths import route, shortest_paths
from ._prepared import PreparedGraph
from ._status import Status
from ._trouble import CheckError, DeviceError

__version__: str = _native.version

__all__ = [
    "CheckError",
    "DeviceError",
    "LinAlgError",
    "PreparedGraph",
    "SlogdetResult",
    "Status",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "csgraph",
    "cuda_device_count",
    "det",
    "get_include",
    "gf2",
    "inv",
    "io",
    "linprog",
    "lp",
    "lu_factor",
    "lu_solve",
    "rcond",
    "release_memory",
    "route",
    "shortest_paths",
    "slogdet",
    "solve",
    "solve_triangular",
    "sparse",
]

# These stay out of __all__, so that importing everything needs none of the tools.
if _typing.TYPE_CHECKING:
    from . import cvxpy as cvxpy
    from . import pulp as pulp
    from . import pyomo as pyomo
else:

    def __getattr__(name: str) -> object:
        if name in ("cvxpy", "pulp", "pyomo"):
            return _importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
