"""Linear programs in general form, with a certificate for every answer."""

from ._batch import BatchSolution, solve_batch
from ._solve import check, solve
from ._solver import Solver
from ._types import Basis, Check, Epsilons, Model, Point, Solution

__all__ = [
    "Basis",
    "BatchSolution",
    "Check",
    "Epsilons",
    "Model",
    "Point",
    "Solution",
    "Solver",
    "check",
    "solve",
    "solve_batch",
]
