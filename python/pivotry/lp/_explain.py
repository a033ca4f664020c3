"""The ranges of an optimum, and the conflicts of an infeasible model."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from .._arrays import NUMPY, Array, is_sparse
from .._calls import Device, ProgressLine, settings_for
from .._loader import native
from .._trouble import CheckError, warn
from ._fields import export_model, export_solution, kind_of_model
from ._types import Model, Solution

# In the order of lp::Cause.
_CAUSES = (None, "time_limit", "iteration_limit", "interrupted", "stalled")


class Ranges(NamedTuple):
    """For each number: its `value` in the model, and the least and the most that it may be."""

    value: Array
    lower: Array
    upper: Array


class Ranging(NamedTuple):
    """Over which ranges an optimal basis stays optimal, as one number changes at a time."""

    costs: Ranges
    """For each column. Within its range `x` stays optimal."""
    right_sides: Ranges
    """For each row. Within its range the duals stay optimal. The right-hand side is the bound that
    binds, or else the nearer one. An equation's two move together, and a free row's is NaN."""


@dataclass(frozen=True)
class Inequality:
    """A side of a row, or a bound of a column. Without names they are c1... and x1....

    The `weight` is its part in the Farkas vector, whatever a row's units. The largest is 1.
    """

    kind: Literal["row", "column"]
    index: int
    name: str
    side: Literal["lower", "upper"]
    bound: float
    weight: float

    def __str__(self) -> str:
        relation = ">=" if self.side == "lower" else "<="
        return f"{self.kind} {self.name} {relation} {repr(self.bound + 0.0).removesuffix('.0')}"


@dataclass(frozen=True)
class Conflict:
    """An infeasible set of inequalities: the rows' and then the columns', in the model's order.

    irreducible
        No point meets all the `members`, and without any one of them some point does.
    infeasible
        No point meets them all, but some may not be needed. `cause` says what ended the search.
    feasible
        The model has a feasible point, so there are no members.
    undecided
        The search ended before the model was proved feasible or infeasible.

    The cause "stalled" means that a solve could prove nothing. `accuracy` is the loosest among the
    proofs that the status rests on.
    """

    status: Literal["irreducible", "infeasible", "feasible", "undecided"]
    members: list[Inequality]
    cause: Literal["time_limit", "iteration_limit", "interrupted", "stalled"] | None
    accuracy: Literal["exact", "rounding", "tolerance"]
    solves: int
    iterations: int


def ranging(model: Model, solution: Solution, *, progress: bool = False) -> Ranging:
    """The ranges of costs and right-hand sides over which the solution's basis stays optimal.

    At a degenerate optimum they are those of this one basis, and may be narrower than those over
    which `x` or the duals stay the same. It runs on the CPU.

    Raises
    ------
    ValueError
        The solution is not a proved optimum of this model with its basis.
    CheckError
        The basis needs more work in high precision than is allowed.

    Examples
    --------
    >>> from pivotry.lp import solve
    >>> model = Model([3, 2], [[1, 1], [1, 0]], row_upper=[4, 1], maximize=True)
    >>> costs, right_sides = ranging(model, solve(model))
    >>> costs.lower, costs.upper
    (array([2., 0.]), array([inf,  3.]))
    >>> right_sides.lower, right_sides.upper
    (array([1., 0.]), array([inf,  4.]))
    """
    kind = kind_of_model(model)
    if not is_sparse(model.matrix):
        model = replace(model, matrix=NUMPY.adopt(model.matrix))
    arrays, claim = export_model(model), export_solution(solution)
    with ProgressLine("ranging", progress) as display:
        numbers = native.range_lp(settings_for(NUMPY, None, display), arrays, claim)
    if numbers is None:
        raise CheckError("the optimal basis is too ill-conditioned for ranging at its size")
    parts = np.split(numbers.reshape(-1, 3).T, [arrays["costs"].size], axis=1)
    return Ranging(*(Ranges(*(kind.adopt(row.copy()) for row in part)) for part in parts))


def _names(model: Model) -> dict[str, list[str]]:
    rows, columns = np.shape(model.matrix)
    names = {}
    for kind, letter, count in (("row", "c", rows), ("column", "x", columns)):
        given = getattr(model, f"{kind}_names")
        if given is not None and len(given) != count:
            raise ValueError(f"{kind}_names must have {count} entries, but has {len(given)}")
        defaults = (f"{letter}{number + 1}" for number in range(count))
        names[kind] = list(map(str, defaults if given is None else given))
    return names


def _import_conflict(names: dict[str, list[str]], found: dict[str, Any]) -> Conflict:
    found["members"] = [
        Inequality(kind, index, names[kind][index], *rest)
        for kind, index, *rest in found["members"]
    ]
    found["cause"] = _CAUSES[found["cause"]]
    return Conflict(**found)


def conflict(
    model: Model,
    *,
    start: Solution | None = None,
    time_limit: float = math.inf,
    iteration_limit: int | None = None,
    feasibility_tolerance: float = 0.0,
    device: Device = None,
    progress: bool = False,
) -> Conflict:
    """An irreducible infeasible set (IIS) of the model's row sides and column bounds.

    `solve` proves that the set is infeasible, and feasible without each member. A model may have
    other such sets, and smaller ones. A search that ends early gives a warning.

    Parameters
    ----------
    start : Solution
        An infeasible one spares solving the whole model, which alone can use a GPU.
    time_limit : seconds
    iteration_limit : int
        For all the solves together. Reaching either ends the search with the set that it has.
    feasibility_tolerance : float
        A set that misses its bounds by no more is no conflict.

    Raises
    ------
    KeyboardInterrupt
        At Ctrl-C. It has the attribute `conflict`, as a limit would have left it.

    Examples
    --------
    >>> model = Model([1, 1], [[1, 1], [1, -1]], row_upper=[-1, 7], row_names=["sum", "gap"])
    >>> found = conflict(model)
    >>> found.status, [str(member) for member in found.members]
    ('irreducible', ['row sum <= -1', 'column x1 >= 0', 'column x2 >= 0'])
    """
    if not (start is None or isinstance(start, Solution)):
        raise TypeError("start must be a Solution")
    most = 2**63 - 1
    options = {
        "time_limit": float(time_limit),
        "iteration_limit": most if iteration_limit is None else min(int(iteration_limit), most),
        "tolerances": (float(feasibility_tolerance), 0.0),
        "start": export_solution(start or Solution("limit")),
    }
    arrays, names = export_model(model), _names(model)
    found: dict[str, Any] = {}
    try:
        with ProgressLine("conflict", progress) as display:
            settings = settings_for(kind_of_model(model), device, display)
            native.find_conflict(settings, arrays, options, found)
    except BaseException as interruption:
        if found:
            vars(interruption)["conflict"] = _import_conflict(names, found)
        raise
    result = _import_conflict(names, found)
    if result.cause:
        left = "is not yet shown to be irreducible" if result.members else "has not been found"
        warn(f"a conflict {left}, since the search ended early: {result.cause}")
    return result
