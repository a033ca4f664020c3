"""A Pyomo model as an lp.Model."""

import math
from typing import Any, NamedTuple

import pyomo.environ as pyo
from pyomo.common.gc_manager import PauseGC
from pyomo.contrib.solver.common.util import IncompatibleModelError, get_objective
from pyomo.network import Port
from pyomo.repn.linear import LinearRepnVisitor
from pyomo.repn.util import InvalidNumber, categorize_valid_components

from . import lp
from ._modelling import Terms, numbers_of

# Any other active component, such as a disjunction or an SOS, restricts the model beyond its rows.
_LINEAR_COMPONENTS = {
    *(pyo.Block, pyo.Constraint, pyo.Objective, pyo.Var, pyo.Param, pyo.Expression),
    *(pyo.ExternalFunction, pyo.Set, pyo.RangeSet, pyo.Suffix, Port),
}
# Integers are often fixed at a MIP solver's answer, and Gurobi's may be this far from whole.
_INTEGRALITY_TOLERANCE = 1e-5


class Extracted(NamedTuple):
    model: lp.Model
    constraints: list[Any]
    variables: list[Any]
    has_objective: bool


def _refusal(reason: str) -> Exception:
    error: Exception = IncompatibleModelError(f"Pivotry solves only linear programs, but {reason}")
    return error


class _Recorder:
    """The variables that a visitor meets. Pyomo's own adds all that share an index set with one."""

    def __init__(self, known: dict[int, Any]) -> None:
        self.var_map = known

    def add(self, variable: Any) -> None:
        self.var_map[id(variable)] = variable


class _Linearizer:
    """Reads expressions as linear forms, whose keys are the ids of their variables.

    A fixed variable stays a column where it can. Its value would otherwise be summed with others
    in double, and the solver would not know of that rounding: 0.1 + 0.2 − 0.3 = 0 is infeasible.
    Where it is a factor or a function's argument, its value is put in.
    """

    def __init__(self, block: Any) -> None:
        self.variables = {
            id(variable): variable
            for variable in block.component_data_objects(pyo.Var, active=True)
            if variable.fixed and variable.value is not None and math.isfinite(variable.value)
        }
        # A visitor takes each variable that its recorder already knows to be free.
        self._keeping = LinearRepnVisitor({}, var_recorder=_Recorder(self.variables))
        self._substituting = LinearRepnVisitor({}, var_recorder=_Recorder({}))

    def form_of(self, expression: Any, owner: Any) -> Any:
        form = self._keeping.walk_expression(expression)
        if form.nonlinear is not None:
            form = self._substituting.walk_expression(expression)
            if form.nonlinear is not None:
                raise _refusal(f"{owner.name} is not linear")
            self.variables.update((key, self._substituting.var_map[key]) for key in form.linear)
        if InvalidNumber in map(type, (form.constant, *form.linear.values())):
            raise ValueError(f"{owner.name} has a term whose value is missing or not a number")
        return form


def _bounds_of(variable: Any) -> tuple[Any, Any]:
    if variable.fixed:
        value = variable.value
        if variable.is_integer() and abs(value - round(value)) > _INTEGRALITY_TOLERANCE:
            raise ValueError(f"{variable.name} is an integer variable, but is fixed at {value}")
        return value, value
    if not variable.is_continuous():
        raise _refusal(
            f"{variable.name} is not continuous; the transformation core.relax_integer_vars "
            "gives the relaxation"
        )
    lower, upper = variable.bounds
    return lower, upper


def extract(block: Any) -> Extracted:
    """Each active constraint with a bound is one row, even a range or one with no variables."""
    _, others = categorize_valid_components(block, active=True, valid=_LINEAR_COMPONENTS)
    for kind, components in others.items():
        raise _refusal(f"{components[0].name} is an active {kind.__name__}")

    # The visitors make many small objects and no cycles, so collections would only cost time.
    with PauseGC():
        linearizer = _Linearizer(block)
        costs, constant = Terms(), 0.0
        if (objective := get_objective(block)) is not None:
            form = linearizer.form_of(objective.expr, objective)
            costs.add_row(form.linear, form.linear.values())
            constant = form.constant

        constraints, rows, row_lower, row_upper = [], Terms(), [], []
        for constraint in block.component_data_objects(pyo.Constraint, active=True):
            lower, body, upper = constraint.to_bounded_expression(evaluate_bounds=True)
            if lower is None and upper is None:
                continue
            constraints.append(constraint)
            form = linearizer.form_of(body, constraint)
            rows.add_row(form.linear, form.linear.values())
            row_lower.append(None if lower is None else lower - form.constant)
            row_upper.append(None if upper is None else upper - form.constant)

        variables = list(linearizer.variables.values())
        bounds = list(map(_bounds_of, variables))
        model = lp.Model(
            costs.vector(linearizer.variables),
            rows.matrix(linearizer.variables),
            row_lower=numbers_of(row_lower, -math.inf),
            row_upper=numbers_of(row_upper, math.inf),
            column_lower=numbers_of((lower for lower, _ in bounds), -math.inf),
            column_upper=numbers_of((upper for _, upper in bounds), math.inf),
            maximize=objective is not None and objective.sense == pyo.maximize,
            constant=constant,
        )
    return Extracted(model, constraints, variables, objective is not None)
