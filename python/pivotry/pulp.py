"""Pivotry as a solver of PuLP's linear programs."""

import math
import sys
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from . import lp
from ._computed import solve_as_computed
from ._modelling import (
    Run,
    Terms,
    checked_options,
    numbers_of,
    require_tool,
    starting_point,
    takes_start,
)

require_tool("pulp", "3.3.2")

import pulp

__all__ = ["PIVOTRY"]

# The problem's status, and its solution's. The second of "approximate" reads "Solution Found".
_STATUSES = {
    "optimal": (pulp.LpStatusOptimal, pulp.LpSolutionOptimal),
    "approximate": (pulp.LpStatusOptimal, pulp.LpSolutionIntegerFeasible),
    "infeasible": (pulp.LpStatusInfeasible, pulp.LpSolutionInfeasible),
    "unbounded": (pulp.LpStatusUnbounded, pulp.LpSolutionUnbounded),
    "limit": (pulp.LpStatusNotSolved, pulp.LpSolutionNoSolutionFound),
    "check_failed": (pulp.LpStatusUndefined, pulp.LpSolutionNoSolutionFound),
}

_key_of = attrgetter("hash")  # By which PuLP itself tells variables apart.


def _refuse_integers(variables: Sequence[pulp.LpVariable]) -> None:
    for variable in variables:
        if variable.cat == pulp.LpContinuous:
            continue
        # One that is fixed at a whole number leaves nothing to relax.
        if not (variable.isConstant() and variable.lowBound % 1 == 0):
            raise pulp.PulpSolverError(
                f"PIVOTRY solves only linear programs, but the variable {variable.name} is an "
                "integer; PIVOTRY(mip=False) solves the relaxation"
            )


def _model_of(
    problem: pulp.LpProblem,
    constraints: Sequence[pulp.LpConstraint],
    variables: Sequence[pulp.LpVariable],
) -> lp.Model:
    objective = pulp.LpAffineExpression(problem.objective)
    costs, rows = Terms(), Terms()
    costs.add_row(map(_key_of, objective.keys()), objective.values())
    for constraint in constraints:
        rows.add_row(map(_key_of, constraint.keys()), constraint.values())
    keys = list(map(_key_of, variables))
    return lp.Model(
        costs.vector(keys),
        rows.matrix(keys),
        row_lower=numbers_of((constraint.getLb() for constraint in constraints), -math.inf),
        row_upper=numbers_of((constraint.getUb() for constraint in constraints), math.inf),
        column_lower=numbers_of((variable.lowBound for variable in variables), -math.inf),
        column_upper=numbers_of((variable.upBound for variable in variables), math.inf),
        maximize=problem.sense == pulp.LpMaximize,
        constant=objective.constant,
    )


def _report(run: Run) -> None:
    """With no optimum it clears the values, so that an earlier solve's cannot pass for one."""
    solution = run.solution
    if not run.has_optimum:
        for variable in run.variables:
            variable.varValue = variable.dj = None
        for constraint in run.constraints:
            constraint.pi = constraint.slack = None
        return
    columns = zip(run.variables, solution.x.tolist(), solution.reduced_costs.tolist(), strict=True)
    for variable, value, reduced_cost in columns:
        variable.varValue, variable.dj = value, reduced_cost
    rows = zip(run.constraints, solution.duals.tolist(), solution.activities.tolist(), strict=True)
    for constraint, dual, activity in rows:
        constraint.pi, constraint.slack = dual, 0.0 - float(constraint.constant) - activity


class PIVOTRY(pulp.LpSolver):
    """The solver for `LpProblem.solve`. It sets `varValue`, `dj`, `pi` and `slack`.

    The `lp.Solution` is in `problem.solverModel.solution`.

    Parameters
    ----------
    mip : bool
        False relaxes integer variables, which otherwise raise `PulpSolverError`.
    msg : bool
        Whether to show progress and the outcome on standard error.
    timeLimit : seconds
    warmStart : bool
        Whether to start from the problem's last basis, or else from its variables' values.
    **options
        Those of `pivotry.lp.solve`. Keywords of `LpProblem.solve` override them.

    Examples
    --------
    >>> import pulp
    >>> problem = pulp.LpProblem("mix", pulp.LpMaximize)
    >>> x, y = problem.add_variable("x", 0, 1), problem.add_variable("y", 0)
    >>> limit = x + y <= 4
    >>> problem += 3 * x + 2 * y
    >>> problem += limit
    >>> pulp.LpStatus[problem.solve(PIVOTRY(msg=False))], y.value(), limit.pi, x.dj
    ('Optimal', 3.0, 2.0, 1.0)
    """

    name = "PIVOTRY"

    def __init__(
        self,
        mip: bool = True,
        msg: bool = True,
        timeLimit: float | None = None,
        warmStart: bool = False,
        **options: Any,
    ) -> None:
        options = checked_options(options)
        super().__init__(mip=mip, msg=msg, timeLimit=timeLimit, warmStart=warmStart, **options)

    def available(self) -> bool:
        return True

    def copy(self) -> "PIVOTRY":
        return type(self)(self.mip, self.msg, self.timeLimit, **self.optionsDict)

    def toDict(self) -> dict[str, Any]:
        # PuLP would leave out a limit of 0.
        limit = {} if self.timeLimit is None else {"timeLimit": self.timeLimit}
        return {**super().toDict(), **limit}

    def actualSolve(self, problem: pulp.LpProblem, **overrides: Any) -> int:
        given = {
            "progress": self.msg,
            "time_limit": self.timeLimit,
            **self.optionsDict,
            **overrides,
        }
        is_warm = given.pop("warmStart", False)
        options = checked_options(given)
        if problem.sos1 or problem.sos2:
            raise pulp.PulpSolverError(
                "PIVOTRY solves only linear programs, with no SOS constraints"
            )
        constraints, variables = problem.constraints(), list(problem.variables())
        if self.mip:
            _refuse_integers(variables)
        model = _model_of(problem, constraints, variables)

        start: lp.Solution | lp.Point | None = None
        if is_warm and takes_start(options):
            if isinstance(last := getattr(problem, "solverModel", None), Run):
                start = last.start_for(constraints, variables)
            else:
                start = starting_point([variable.varValue for variable in variables])
        run = Run(model, solve_as_computed(model, start, options), constraints, variables)

        problem.solverModel = run
        _report(run)
        problem.assignStatus(*_STATUSES[run.solution.status])
        if self.msg:
            print(run.summary(), file=sys.stderr)
        return int(problem.status)


# PuLP has no other way to make a name known to getSolver, which also restores a stored solver.
pulp.apis._all_solvers.append(PIVOTRY)
