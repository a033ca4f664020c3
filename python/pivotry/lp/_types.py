"""Models and their solutions."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple

import numpy as np

from .._arrays import Array, HostArray


def is_maximizing(maximize: Array) -> bool:
    """Refuses whatever only has a truth value, such as "min" or [False, False]."""
    if type(maximize) is bool:
        return maximize
    if isinstance(maximize, list | tuple) or getattr(maximize, "ndim", 0) > 0:
        raise TypeError(
            "maximize must be True or False: a model or a batch has one sense, so negate the costs"
            " of the items that have the other"
        )
    if not isinstance(maximize, int | float | np.generic | np.ndarray) or maximize not in (0, 1):
        raise TypeError(f"maximize must be True or False, not {maximize!r}")
    return bool(maximize)


class Epsilons(NamedTuple):
    """The epsilon of the type in which each kind of number came."""

    matrix: float
    costs: float
    row_bounds: float
    column_bounds: float


@dataclass(eq=False)
class Model:
    """Optimise costs @ x + constant, within bounds on the rows of matrix @ x and on x.

    The matrix is dense or sparse. A bound is a vector or one number for all, and infinite where
    there is none. The names are only for the reader. Numbers are taken to be rounded in their
    arrays' types, unless `epsilons` says that they came in coarser ones.
    """

    costs: Array
    matrix: Array
    _: KW_ONLY
    row_lower: Array = -math.inf
    row_upper: Array = math.inf
    column_lower: Array = 0.0
    column_upper: Array = math.inf
    maximize: bool = False
    constant: float = 0.0
    row_names: list[str] | None = None
    column_names: list[str] | None = None
    epsilons: Epsilons | None = None

    def __post_init__(self) -> None:
        self.maximize = is_maximizing(self.maximize)


class Basis(NamedTuple):
    """Where each column and row stands: "basic", "at_lower", "at_upper" or "at_zero".

    As a start it must have the model's size. It is repaired if it is singular, or does not suit
    the bounds.
    """

    columns: HostArray
    rows: HostArray


class Point(NamedTuple):
    """A start for the first-order method or for crossover. None stands for zeros."""

    x: Array = None
    duals: Array = None


class Check(NamedTuple):
    """What a check measured in high precision. A figure that does not apply is NaN."""

    passed: bool
    primal_violation: float
    dual_violation: float
    gap: float
    margin: float
    """What a Farkas vector or a ray proves."""
    residual: float
    """Its largest wrong-signed residual."""
    accuracy: Literal["exact", "rounding", "tolerance"] = "tolerance"
    """Whether it is true of the model as given, of one within the rounding of its numbers, or only
    within tolerances: the caller's, or fixed ones if the solution has no basis."""
    largest_violation: float = math.nan
    """For an approximate point: the most by which a row or a column misses a bound."""

    def __bool__(self) -> bool:
        return self.passed


@dataclass(eq=False)
class Solution:
    """A claim about a model, with its proof. A vector that the status does not call for is None.

    optimal
        `x`, `activities` (matrix @ x), `duals` and `reduced_costs`. A dual is the objective's rate
        of change with its row's bound.
    infeasible
        `farkas`, a multiplier y for each row such that y @ matrix @ x is smaller, for every x
        within its bounds, than the rows' bounds allow. It is zero if a pair of bounds is crossed.
    unbounded
        A feasible `x`, and a `ray` along which it stays so and the objective improves.
    approximate
        The lists of an optimum, with no basis. The check's violations and gap are within
        `tolerance`, as norms relative to those of the bounds and the costs.
    limit, check_failed
        Nothing is claimed. `x` is the best point reached, and as `start` it lets a run go on.

    `basis_form` is how the solver held the basis, and `method` is the last of "pdhg" and "barrier"
    that ran, or else "simplex".
    """

    status: Literal["optimal", "infeasible", "unbounded", "approximate", "limit", "check_failed"]
    _: KW_ONLY
    objective: float = math.nan
    x: Array = None
    activities: Array = None
    duals: Array = None
    reduced_costs: Array = None
    farkas: Array = None
    ray: Array = None
    basis: Basis | None = None
    iterations: int = 0
    check: Check | None = None
    basis_form: Literal["dense", "sparse"] | None = None
    tolerance: float = 0.0
    method: Literal["simplex", "pdhg", "barrier"] | None = None
    pdhg_iterations: int = 0
    barrier_iterations: int = 0
