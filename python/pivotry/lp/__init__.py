"""Linear programs in general form, with a certificate for every answer."""

from ._batch import BatchSolution, solve_batch
from ._explain import Conflict, Inequality, Ranges, Ranging, conflict, ranging
from ._solve import check, solve
from ._solver import Solver
from ._types import Basis, Check, Epsilons, Model, Point, Solution

__all__ = [
    "Basis",
    "BatchSolution",
    "Check",
    "Conflict",
    "Epsilons",
    "Inequality",
    "Model",
    "Point",
    "Ranges",
    "Ranging",
    "Solution",
    "Solver",
    "check",
    "conflict",
    "ranging",
    "solve",
    "solve_batch",
]
