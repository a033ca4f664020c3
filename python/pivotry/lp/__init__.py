"""Linear programs in general form, with a certificate for every answer."""

from ._solve import check, solve
from ._types import Basis, Check, Epsilons, Model, Point, Solution

__all__ = ["Basis", "Check", "Epsilons", "Model", "Point", "Solution", "check", "solve"]
