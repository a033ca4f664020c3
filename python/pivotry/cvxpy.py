"""Pivotry as a solver of CVXPY's linear programs."""

import math
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from . import lp
from ._computed import solve_as_computed
from ._modelling import checked_options, require_tool, takes_start

require_tool("cvxpy", "1.7")

from cvxpy import SolverError, settings
from cvxpy.reductions.solution import Solution, failure_solution
from cvxpy.reductions.solvers.conic_solvers.conic_solver import ConicSolver
from cvxpy.reductions.solvers.utilities import extract_dual_value, get_dual_values

__all__ = ["PIVOTRY"]

_STATUSES = {
    "optimal": settings.OPTIMAL,
    "approximate": settings.OPTIMAL_INACCURATE,
    "infeasible": settings.INFEASIBLE,
    "unbounded": settings.UNBOUNDED,
    "limit": settings.USER_LIMIT,
    "check_failed": settings.SOLVER_ERROR,
}


class _Outcome(NamedTuple):
    solution: lp.Solution
    seconds: float


def _model_of(data: Mapping[str, Any]) -> lp.Model:
    """CVXPY minimises c @ x, with A @ x == b in the first rows and A @ x <= b in the rest."""
    sides = data[settings.B]
    is_equation = np.arange(sides.size) < data[ConicSolver.DIMS].zero
    lower, upper = data[settings.LOWER_BOUNDS], data[settings.UPPER_BOUNDS]
    return lp.Model(
        data[settings.C],
        data[settings.A],
        row_lower=np.where(is_equation, sides, -math.inf),
        row_upper=sides,
        column_lower=-math.inf if lower is None else lower,
        column_upper=math.inf if upper is None else upper,
    )


class PIVOTRY(ConicSolver):
    """The solver for `Problem.solve`, of any problem that CVXPY reduces to a linear program.

    CVXPY refuses an integer or a conic problem with its `SolverError`. The `lp.Solution` is in
    `problem.solver_stats.extra_stats`.

    Parameters
    ----------
    **options
        Those of `pivotry.lp.solve`. Keywords of `Problem.solve` override them, except `method`,
        which means something else there.

    Examples
    --------
    >>> import cvxpy as cp
    >>> x = cp.Variable(2, nonneg=True)
    >>> limit = cp.sum(x) <= 4
    >>> problem = cp.Problem(cp.Maximize(3 * x[0] + 2 * x[1]), [limit, x[0] <= 1])
    >>> float(problem.solve(solver=PIVOTRY())), x.value, float(limit.dual_value)
    (9.0, array([1., 3.]), 2.0)
    """

    MIP_CAPABLE = False
    BOUNDED_VARIABLES = True

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self._options = checked_options(options)

    # A problem keeps its compiled form and its warm start only while the solver compares equal.
    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(type(self))

    def name(self) -> str:
        return "PIVOTRY"

    def import_solver(self) -> None:
        """The solver was imported with this module."""

    def cite(self, data: Mapping[str, Any]) -> str:
        return "@misc{pivotry, title = {Pivotry: checked elimination on the GPU and the CPU}}"

    def apply(self, problem: Any) -> Any:
        # CVXPY judges a problem before it reduces it, and so lets through a FiniteSet's integers
        # and the cone of a complex modulus, whose rows would pass for inequalities.
        is_linear = all(type(each) in self.SUPPORTED_CONSTRAINTS for each in problem.constraints)
        if not is_linear or problem.is_mixed_integer():
            raise SolverError("PIVOTRY cannot solve this problem, which is not a linear program.")
        return super().apply(problem)

    def solve_via_data(
        self,
        data: Mapping[str, Any],
        warm_start: bool,
        verbose: bool,
        solver_opts: Mapping[str, Any],
        solver_cache: dict[str, Any] | None = None,
    ) -> _Outcome:
        # CVXPY reads use_quad_obj itself, and passes it on all the same.
        given = {name: value for name, value in solver_opts.items() if name != "use_quad_obj"}
        options = {"progress": verbose, **self._options, **checked_options(given)}
        model = _model_of(data)
        cache = {} if solver_cache is None else solver_cache
        shape, last = cache.get(self.name(), (None, None))
        is_warm = warm_start and takes_start(options) and shape == model.matrix.shape
        began = time.perf_counter()
        solution = solve_as_computed(model, last if is_warm else None, options)
        cache[self.name()] = model.matrix.shape, solution
        return _Outcome(solution, time.perf_counter() - began)

    def invert(self, outcome: _Outcome, inverse_data: Mapping[str, Any]) -> Solution:
        solution = outcome.solution
        status = _STATUSES[solution.status]
        statistics = {
            settings.SOLVE_TIME: outcome.seconds,
            settings.NUM_ITERS: solution.iterations,
            settings.EXTRA_STATS: solution,
        }
        constraints = inverse_data[self.EQ_CONSTR] + inverse_data[self.NEQ_CONSTR]
        multipliers = solution.farkas if solution.status == "infeasible" else solution.duals
        duals = None
        if multipliers is not None:
            # CVXPY's Lagrangian adds y @ (A @ x - b), so its y is minus our rate of change.
            duals = get_dual_values(0.0 - multipliers, extract_dual_value, constraints)
        if status not in settings.SOLUTION_PRESENT:
            failure = failure_solution(status, statistics)
            failure.dual_vars = duals or {}
            return failure
        objective = solution.objective + inverse_data[settings.OFFSET]
        values = {inverse_data[self.VAR_ID]: solution.x.copy()}
        return Solution(status, objective, values, duals, statistics)
