"""The plug-in for Pyomo, against HiGHS and Pyomo's own tests."""

import io

import numpy as np
import pyomo.environ as pyo
import pyomo.kernel as pmo
import pytest
from modelling import fail_every_check, finite, highs_answer, random_model
from numpy.testing import assert_allclose
from pyomo import gdp
from pyomo.contrib.solver.common import factory, util
from pyomo.contrib.solver.common.results import SolutionStatus
from pyomo.contrib.solver.tests.solvers import test_solvers as pyomos_tests

from pivotry.pyomo import Pivotry

Condition = pyo.TerminationCondition


def block_of(model):
    rows, columns = map(range, model.matrix.shape)
    m = pyo.ConcreteModel()
    m.x = pyo.Var(columns, bounds=lambda _, j: (model.column_lower[j], model.column_upper[j]))

    def row(_, i):
        body = sum(model.matrix[i, j] * m.x[j] for j in columns) + 3
        return finite(model.row_lower[i] + 3), body, finite(model.row_upper[i] + 3)

    m.rows = pyo.Constraint(rows, rule=row)
    value = sum(model.costs[j] * m.x[j] for j in columns) + model.constant
    m.objective = pyo.Objective(expr=value, sense=pyo.maximize if model.maximize else pyo.minimize)
    for name in "dual", "rc", "slack":
        m.add_component(name, pyo.Suffix(direction=pyo.Suffix.IMPORT))
    return m


def condition_of(m, solver=None, **keywords):
    results = (solver or pyo.SolverFactory("pivotry")).solve(m, load_solutions=False, **keywords)
    return results.solver.termination_condition


@pytest.mark.parametrize("loads_later", [False, True])
@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_against_highs(seed, maximize, loads_later):
    model = random_model(seed, maximize, has_ranges=True)
    expected, m = highs_answer(model), block_of(model)
    results = pyo.SolverFactory("pivotry").solve(m, load_solutions=not loads_later)
    if loads_later:
        assert m.x[0].value is None
        m.solutions.load_from(results)
    assert pyo.check_optimal_termination(results)
    bounds = results.problem.lower_bound, results.problem.upper_bound
    assert_allclose([m.objective(), *bounds], expected.objective)
    assert_allclose([x.value for x in m.x.values()], expected.x, atol=1e-8)
    assert_allclose([m.rc[x] for x in m.x.values()], expected.reduced_costs, atol=1e-8)
    assert_allclose([m.dual[row] for row in m.rows.values()], expected.duals, atol=1e-8)
    for row in m.rows.values():
        slacks = [bound - row() for bound in (row.lb, row.ub) if bound is not None]
        assert m.slack[row] == pytest.approx(max(slacks, key=abs), abs=1e-8)


def pyomos_linear_tests():
    """Those that Pyomo runs on both HiGHS and Ipopt, which need no integers and no quadratics."""
    for case in pyomos_tests.TestDualSignConvention, pyomos_tests.TestSolvers:
        solvers_of = {}
        for name, test in vars(case).items():
            if body := getattr(test, "place_as", None):
                solvers_of.setdefault(body, set()).add(name.rpartition("_")[2])
        for body, solvers in solvers_of.items():
            if {"highs", "ipopt"} <= solvers and "quadratic" not in body.__name__:
                yield pytest.param(case, body, id=f"{case.__name__}.{body.__name__}")


@pytest.mark.parametrize(("case", "body"), list(pyomos_linear_tests()))
def test_pyomos_own(monkeypatch, case, body):
    monkeypatch.setattr(pyomos_tests, "dual_solvers", [("pivotry", Pivotry)])
    arguments = case(), "pivotry", Pivotry, None
    body(*arguments[: body.__code__.co_argcount])


def test_pyomos_own_are_found():
    assert len(list(pyomos_linear_tests())) >= 40


def test_the_statuses(monkeypatch):
    m = block_of(random_model(0, False))
    assert condition_of(m, timelimit=0) == Condition.maxTimeLimit
    assert condition_of(m, options={"iteration_limit": 1}) == Condition.maxIterations
    near = factory.SolverFactory("pivotry").solve(m, solver_options={"tolerance": 1e-4})
    assert (near.solution_status, near.objective_bound) == (SolutionStatus.feasible, -np.inf)
    with monkeypatch.context() as patch:
        fail_every_check(patch)
        assert condition_of(m) == Condition.error
    m.rows.deactivate()
    assert condition_of(m) == Condition.unbounded

    m.low, m.high = pyo.Constraint(expr=m.x[5] >= 2), pyo.Constraint(expr=m.x[5] <= 1)
    solver = pyo.SolverFactory("pivotry")
    assert condition_of(m, solver) == Condition.infeasible
    assert solver.last_run.constraints == [m.low, m.high]
    assert solver.last_run.solution.farkas.tolist() == [1, -1]
    with pytest.raises(util.NoFeasibleSolutionError, match=r"infeasible.*load_solutions=False"):
        solver.solve(m)


def test_a_calls_options_add_to_the_solvers_and_do_not_last():
    m, solver = block_of(random_model(0, False)), pyo.SolverFactory("pivotry")
    solver.options["method"] = "barrier"
    assert condition_of(m, solver, options={"iteration_limit": 2}) == Condition.maxIterations
    assert solver.last_run.solution.method == "barrier"
    assert condition_of(m, solver, timelimit=0) == Condition.maxTimeLimit
    assert condition_of(m, solver, warmstart=True) == Condition.optimal
    assert solver.last_run.solution.method == "barrier"
    with pytest.raises(TypeError, match="no option 'mipgap'"):
        solver.solve(m, options={"mipgap": 0.1})
    assert dict(solver.options) == {"method": "barrier"}
    with pytest.warns(RuntimeWarning, match="OMP_NUM_THREADS"):
        Pivotry().solve(m, threads=2)


def test_the_log_goes_only_where_it_is_asked_for(capsys):
    m, stream = block_of(random_model(0, False)), io.StringIO()
    assert Pivotry().solve(m).solver_log.startswith("Pivotry: optimal")
    Pivotry().solve(m, tee=stream)
    assert capsys.readouterr() == ("", "")
    assert "lp: done" in stream.getvalue()
    assert "Pivotry: optimal" in stream.getvalue()


def test_a_warm_start_survives_changed_rows_and_columns():
    model = random_model(2, False, has_ranges=True)
    m, solver = block_of(model), pyo.SolverFactory("pivotry")
    solver.solve(m)
    assert solver.last_run.solution.iterations > 0
    next(row for row in m.rows.values() if m.dual[row] == 0).deactivate()
    m.new = pyo.Var(bounds=(0, None))
    m.objective.expr = m.new + m.objective.expr
    m.loose = pyo.Constraint(expr=m.new + m.x[0] <= 100)
    solver.solve(m, warmstart=True)
    assert solver.last_run.solution.iterations == 0
    assert m.objective() == pytest.approx(highs_answer(model).objective)

    # Another solver has only the variables' values.
    other = pyo.SolverFactory("pivotry", options={"method": "pdhg", "iteration_limit": 0})
    assert condition_of(m, other, warmstart=True) == Condition.maxIterations
    assert_allclose(other.last_run.solution.x, [x.value for x in other.last_run.variables])


def test_fixed_variables():
    m = pyo.ConcreteModel()
    m.x, m.y, m.on = pyo.Var(range(3)), pyo.Var(), pyo.Var(domain=pyo.Binary)
    for variable, value in zip([*m.x.values(), m.on], [0.1, 0.2, 0.3, 1], strict=True):
        variable.fix(value)
    m.rounded = pyo.Constraint(expr=m.x[0] + m.x[1] - m.x[2] == 0)
    m.product = pyo.Constraint(expr=m.x[1] * m.y >= pyo.exp(m.on - 1))
    m.objective = pyo.Objective(expr=m.y + 4 * m.on)
    results = Pivotry().solve(m)
    assert (m.y.value, results.incumbent_objective) == pytest.approx((5, 9))
    m.x[0].fix(None)
    with pytest.raises(ValueError, match="rounded has a term whose value is missing"):
        Pivotry().solve(m)


@pytest.mark.parametrize("domain", [pyo.Binary, pyo.Integers])
def test_an_integer_fixed_at_a_fraction_is_refused(domain):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(domain=domain)
    m.objective = pyo.Objective(expr=m.x)
    m.x.fix(0.5, skip_validation=True)
    with pytest.raises(ValueError, match=r"x is an integer variable, but is fixed at 0\.5"):
        pyo.SolverFactory("pivotry").solve(m)
    m.x.fix(1 - 1e-7, skip_validation=True)
    assert Pivotry().solve(m).incumbent_objective == 1 - 1e-7


def test_the_kernels_blocks():
    m = pmo.block()
    m.x = pmo.variable_list(pmo.variable(lb=0) for _ in range(2))
    m.rows = pmo.matrix_constraint(np.array([[2, 1], [1, 3]]), ub=np.array([10, 15]), x=m.x)
    m.profit = pmo.objective(5 * m.x[0] + 4 * m.x[1], sense=pmo.maximize)
    m.dual = pmo.suffix(direction=pmo.suffix.IMPORT)
    pyo.SolverFactory("pivotry").solve(m)
    assert [m.profit(), *(m.dual[row] for row in m.rows)] == pytest.approx([31, 2.2, 0.6])


@pytest.mark.parametrize(
    "component",
    [
        lambda m: pyo.Constraint(expr=m.x[0] * m.x[1] <= 1),
        lambda m: pyo.Constraint(expr=abs(m.x[0]) <= 1),
        lambda m: pyo.Objective(expr=m.x[0] ** 2),
        lambda m: pyo.SOSConstraint(var=m.x, sos=1),
        lambda m: gdp.Disjunction(expr=[[m.x[0] == 0], [m.x[1] == 0]]),
        lambda m: pyo.LogicalConstraint(expr=m.truth),
    ],
)
def test_what_is_not_linear_is_refused_by_name(component):
    m = pyo.ConcreteModel()
    m.x, m.truth = pyo.Var(range(2), bounds=(0, 1)), pyo.BooleanVar()
    m.culprit = component(m)
    with pytest.raises(util.IncompatibleModelError, match="culprit"):
        pyo.SolverFactory("pivotry").solve(m)


@pytest.mark.parametrize("domain", [pyo.Binary, pyo.Integers, pyo.Set(initialize=[0, 0.25, 1])])
def test_a_discrete_variable_is_refused(domain):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(domain=domain)
    m.objective = pyo.Objective(expr=m.x)
    m.row = pyo.Constraint(expr=2 * m.x >= 1)
    with pytest.raises(util.IncompatibleModelError, match="x is not continuous"):
        Pivotry().solve(m)
    if domain is pyo.Binary:
        pyo.TransformationFactory("core.relax_integer_vars").apply_to(m)
        assert Pivotry().solve(m).incumbent_objective == 0.5
