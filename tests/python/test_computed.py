"""Models that a modelling tool's own rounding would leave without an optimum."""

import cvxpy as cp
import numpy as np
import pulp
import pyomo.environ as pyo
import pytest

import pivotry.cvxpy
import pivotry.pulp
import pivotry.pyomo


# Each minimises cost(x, y) over x, y ≥ 0 within rows(x, y), and returns the status.
def by_cvxpy(cost, rows, **options):
    x, y = cp.Variable(nonneg=True), cp.Variable(nonneg=True)
    problem = cp.Problem(cp.Minimize(cost(x, y)), rows(x, y))
    problem.solve(solver=pivotry.cvxpy.PIVOTRY(**options))
    return problem.status


def by_pulp(cost, rows, **options):
    problem = pulp.LpProblem("test")
    x, y = problem.add_variable("x", 0), problem.add_variable("y", 0)
    for part in (cost(x, y), *rows(x, y)):
        problem += part
    return pulp.LpStatus[problem.solve(pivotry.pulp.PIVOTRY(msg=False, **options))].lower()


def by_pyomo(cost, rows, **options):
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(bounds=(0, None)), pyo.Var(bounds=(0, None))
    m.cost, m.rows = pyo.Objective(expr=cost(m.x, m.y)), pyo.ConstraintList()
    for row in rows(m.x, m.y):
        m.rows.add(row)
    results = pyo.SolverFactory("pivotry").solve(m, load_solutions=False, options=options)
    return str(results.solver.termination_condition)


@pytest.fixture(params=[by_cvxpy, by_pulp, by_pyomo])
def solve(request):
    return request.param


@pytest.mark.parametrize("offset", [1e3, 1e5, 1e7])
def test_constants_that_cancel(solve, offset):
    def status(least, **options):
        def rows(x, y):
            return [x + (offset + 0.1) == offset + 0.3, y == least, x == y]

        return solve(lambda x, y: x + y, rows, **options)

    assert status(0.2) == "optimal"
    assert status(0.2, feasibility_tolerance=0) == "infeasible"
    assert status(0.200001) == "infeasible"


def test_what_is_left_of_a_zero(solve):
    def rows(x, y):
        return [x + 0.1 + 0.2 <= 0.3, y >= x]

    assert solve(lambda x, y: x + y, rows) == "optimal"
    with pytest.warns(RuntimeWarning, match="terms that cancel"):
        assert (
            solve(lambda x, y: x + 0.3 * y - 0.1 * y - 0.2 * y, lambda x, y: [y >= x]) == "optimal"
        )
    assert solve(lambda x, y: x + 0.3 * y - 0.1 * y - 0.2 * y, rows) == "optimal"


def test_arithmetic_after_a_cancellation(solve):
    for row in (
        lambda x, y: x + 1000.1 - 1000.4 + 0.1 == 0,
        lambda x, y: 1.1 * (x + 1000.1 - 1000.3) == 0,
        lambda x, y: 95.3 * x + 95.1 * y == 95.2 * (x + y),
    ):
        assert (
            solve(lambda x, y: x, lambda x, y, row=row: [row(x, y), x == 0.2, y == 0.2])
            == "optimal"
        )


def test_a_coefficient_that_cancels_is_zero(solve):
    def net(x):
        return 0.1 * x + 0.2 * x - 0.3 * x

    with pytest.warns(RuntimeWarning, match="terms that cancel"):
        assert solve(lambda x, y: -x, lambda x, y: [net(x) + y <= 1]) == "unbounded"
    with pytest.warns(RuntimeWarning, match="terms that cancel"):
        assert solve(lambda x, y: x + y, lambda x, y: [net(x) + y >= 1, y <= 0]) == "infeasible"
    assert solve(lambda x, y: -y, lambda x, y: [net(x) + y <= 1, x <= 1]) == "optimal"


@pytest.mark.parametrize("unit", [2.0**-40, 2.0**-50])
def test_a_binary_unit_is_no_residue(solve, unit):
    assert solve(lambda x, y: -x, lambda x, y: [unit * x + y <= 5]) == "optimal"
    assert solve(lambda x, y: x, lambda x, y: [unit * x - y >= 5]) == "optimal"


def test_a_computed_number_excuses_no_other(solve):
    single = float(np.float32(0.3))
    assert (
        solve(lambda x, y: x, lambda x, y: [x <= 1e8 * y, y <= 0, x >= 5, y <= single])
        == "infeasible"
    )
    assert solve(lambda x, y: single * y - x, lambda x, y: [y <= 1e8 * x, y <= 1]) == "unbounded"

    def short(x, y):
        return [x + y >= 10000004.5, x <= 5000000.25, y <= 5000000.25, x >= single]

    assert solve(lambda x, y: x, short) == "infeasible"


def test_small_numbers_as_typed_are_not_excused(solve):
    assert solve(lambda x, y: x + y, lambda x, y: [x + y <= -1e-12]) == "infeasible"
    assert solve(lambda x, y: x - 1e-12 * y, lambda x, y: [x + y >= 0.5]) == "unbounded"
    with pytest.warns(RuntimeWarning, match="rounding of float32"):
        assert (
            solve(lambda x, y: x, lambda x, y: [x >= 1234567.25, x + y <= 1234567]) == "infeasible"
        )
    assert solve(lambda x, y: x, lambda x, y: [x >= 1234567.25, x + y <= 1234560]) == "infeasible"


@pytest.mark.parametrize("total", [1e-3, 1, 1e5])
@pytest.mark.parametrize("seed", range(4))
def test_marginals_in_single_precision(seed, total):
    rng = np.random.default_rng(seed)
    supply, demand = (w * np.float32(total) / w.sum() for w in rng.random((2, 7), np.float32))
    x = cp.Variable((7, 7), nonneg=True)

    def status(supply):
        rows = [cp.sum(x, axis=1) == supply, cp.sum(x, axis=0) == demand]
        problem = cp.Problem(cp.Minimize(cp.sum(cp.multiply(rng.random((7, 7)), x))), rows)
        problem.solve(solver=pivotry.cvxpy.PIVOTRY())
        return problem.status

    assert status(supply) == "optimal"
    assert status(supply * np.float32(1.001)) == "infeasible"
