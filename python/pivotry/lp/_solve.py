"""Solving one model, and checking a solution."""

import math
from dataclasses import replace
from typing import Literal

from .._arrays import HOST, NUMPY, is_sparse, kind_of
from .._calls import Device, settings_for
from .._loader import native
from ._call import call_solver, export_options
from ._fields import (
    PROOFS,
    export_model,
    export_solution,
    kind_of_model,
)
from ._types import Basis, Check, Model, Point, Solution


def solve(
    model: Model,
    *,
    method: Literal["auto", "simplex", "pdhg", "barrier"] = "auto",
    tolerance: float = 0.0,
    start: Basis | Point | Solution | None = None,
    basis: Literal["auto", "dense", "sparse"] = "auto",
    presolve: bool = True,
    time_limit: float | None = math.inf,
    iteration_limit: int | None = None,
    feasibility_tolerance: float = 0.0,
    dual_feasibility_tolerance: float = 0.0,
    device: Device = None,
    progress: bool = False,
) -> Solution:
    """Solves a model, and proves the answer.

    Parameters
    ----------
    method : "auto", "simplex", "pdhg" or "barrier"
        Whether to find the basis by pivots, or by crossover from the point of a first-order or an
        interior-point method. "auto" chooses by counted work.
    tolerance : float
        Above 0, either of the last two stops at a point with such relative errors, whose status is
        "approximate".
    start : Basis, Point or Solution
        A basis of the model's size that no longer suits it is repaired. A point starts the
        first-order method or, with "simplex", crossover. A solution has both. "barrier" takes no
        start.
    basis : "auto", "dense" or "sparse"
        Whether to hold the basis as a dense inverse, or as sparse LU factors on one CPU thread.
        "auto" starts with the faster for the model, and moves to dense if the factors fill in.
    presolve : bool
        Whether to shrink a sparse model first. A run from `start` never does.
    time_limit : seconds
    iteration_limit : int
        Reaching either gives the status "limit".
    feasibility_tolerance, dual_feasibility_tolerance : float
        How far a row or a column may miss its bounds, and a reduced cost have the wrong sign, where
        the model would otherwise be infeasible or unbounded. `check.accuracy` is then "tolerance".

    Raises
    ------
    KeyboardInterrupt
        At Ctrl-C. It has the attribute `solution`, as a limit would have left it, which goes on
        as `start`. So has whatever another signal's handler raises during the iterations.

    Examples
    --------
    >>> model = Model([3, 2], [[1, 1], [1, 0]], row_upper=[4, 1], maximize=True)
    >>> best = solve(model)
    >>> best.status, best.objective, best.x, best.duals
    ('optimal', 9.0, array([1., 3.]), array([2., 1.]))
    >>> near = solve(model, tolerance=1e-6)
    >>> near.status, round(near.objective, 3)
    ('approximate', 9.0)
    """
    options = export_options(
        method,
        tolerance,
        start,
        basis,
        presolve,
        time_limit,
        iteration_limit,
        (feasibility_tolerance, dual_feasibility_tolerance),
    )
    kind, arrays = kind_of_model(model), export_model(model)
    return call_solver(
        kind,
        device,
        progress,
        lambda settings, found: native.solve_lp(settings, arrays, options, found),
    )


def check(
    model: Model,
    solution: Solution,
    *,
    feasibility_tolerance: float = 0.0,
    dual_feasibility_tolerance: float = 0.0,
) -> Check:
    """Checks a solution from anywhere. The result is true if it passed.

    It needs `x` and `duals`, or `farkas`, or `x` and `ray`, as its status says. An objective,
    activities or reduced costs that are given must agree with those. With a `basis` it is held to
    the solver's own standard. Without one it can pass only with the accuracy "tolerance". An
    approximate point is held to its own `tolerance`.

    >>> model = Model([1], [[1]], row_upper=-1)
    >>> check(model, Solution("infeasible", farkas=[-1])).passed
    True
    """
    if kind_of(model.matrix).gpu != HOST and not is_sparse(model.matrix):
        model = replace(model, matrix=NUMPY.adopt(model.matrix))
    if solution.status not in PROOFS:
        raise ValueError(
            "only optimal, approximate, infeasible and unbounded claim anything to check"
        )
    claim = export_solution(solution)
    tolerances = float(feasibility_tolerance), float(dual_feasibility_tolerance)
    return Check(
        *native.check_lp(settings_for(NUMPY, None), export_model(model), claim, tolerances)
    )
