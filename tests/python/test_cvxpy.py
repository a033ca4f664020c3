"""The plug-in for CVXPY, against HiGHS and CVXPY's own tests."""

import runpy

import cvxpy as cp
import numpy as np
import pytest
from cvxpy.tests import solver_test_helpers
from modelling import fail_every_check, highs_answer, random_model
from numpy.testing import assert_allclose

from pivotry.cvxpy import PIVOTRY


def problem_of(model, shift=0):
    x = cp.Variable(model.costs.size, bounds=[model.column_lower, model.column_upper])
    lower, upper, rows = model.row_lower, model.row_upper, model.matrix @ x + shift
    constraints = [rows[::3] <= upper[::3], rows[1::3] >= lower[1::3], rows[2::3] == lower[2::3]]
    sense = cp.Maximize if model.maximize else cp.Minimize
    return cp.Problem(sense(model.costs @ x + model.constant), constraints), x


@pytest.mark.parametrize("method", ["auto", "barrier", "pdhg"])
@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_against_highs(seed, maximize, method):
    model = random_model(seed, maximize)
    expected = highs_answer(model)
    problem, x = problem_of(model)
    assert problem.solve(solver=PIVOTRY(method=method)) == pytest.approx(expected.objective)
    assert problem.solution.opt_val == pytest.approx(expected.objective)
    assert_allclose(x.value, expected.x, atol=1e-8)
    duals = expected.duals if maximize else -expected.duals
    for first, sign in enumerate([1, -1, 1]):
        assert_allclose(problem.constraints[first].dual_value, sign * duals[first::3], atol=1e-8)
    solution = problem.solver_stats.extra_stats
    assert solution.check.passed
    assert solution.method == method.replace("auto", "simplex")


@pytest.mark.parametrize("name", [*(f"lp_{number}" for number in range(7)), "lp_bound_attr"])
def test_cvxpys_own_linear_programs(name):
    getattr(solver_test_helpers.StandardTestLPs, f"test_{name}")(solver=PIVOTRY())


def test_what_reduces_to_a_linear_program(rng):
    a, b, x = rng.normal(size=(20, 4)), rng.normal(size=(20, 3)), cp.Variable((4, 3))
    limit = cp.abs(x) <= 0.1
    problem = cp.Problem(cp.Minimize(cp.norm1(a @ x - b) + cp.sum(cp.pos(x))), [limit])
    expected = problem.solve(solver=cp.SCIPY), x.value, limit.dual_value
    found = problem.solve(solver=PIVOTRY()), x.value, limit.dual_value
    for ours, theirs in zip(found, expected, strict=True):
        assert_allclose(ours, theirs, atol=1e-8)


@pytest.mark.skipif(
    not hasattr(solver_test_helpers, "StandardTestInfeasibleProblems"),
    reason="this CVXPY carries no certificates",
)
@pytest.mark.parametrize("sense", [cp.Minimize, cp.Maximize])
def test_the_duals_of_an_infeasible_problem_prove_it(sense):
    x = cp.Variable(2)
    constraints = [x[0] + x[1] == 3, x[0] <= 1, -2 * x[1] >= -2, x[0] >= -9]
    problem = cp.Problem(sense(x[0]), constraints)
    problem.solve(solver=PIVOTRY())
    assert (problem.status, x.value) == (cp.INFEASIBLE, None)
    y = np.array([constraint.dual_value for constraint in constraints])
    assert y[1] > 0
    assert_allclose(y / y[1], [-1, 1, 0.5, 0])
    solver_test_helpers.StandardTestInfeasibleProblems.test_lp_ineq_constraints(PIVOTRY())
    solver_test_helpers.StandardTestInfeasibleProblems.test_lp_eq_constraints(PIVOTRY())


def test_unbounded_and_infinite_sides():
    x = cp.Variable(2)
    problem = cp.Problem(cp.Maximize(cp.sum(x)), [x <= np.array([1, np.inf])])
    assert (problem.solve(solver=PIVOTRY()), problem.status) == (np.inf, cp.UNBOUNDED)
    assert problem.solver_stats.extra_stats.ray.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"iteration_limit": 1}, cp.USER_LIMIT),
        ({"time_limit": 0}, cp.USER_LIMIT),
        ({"tolerance": 1e-4}, cp.OPTIMAL_INACCURATE),
    ],
)
def test_an_unproved_point_warns_and_the_next_solve_goes_on(options, status):
    model = random_model(0, False)
    problem, _ = problem_of(model)
    with pytest.warns(UserWarning, match="inaccurate"):
        problem.solve(solver=PIVOTRY(), **options)
    assert problem.status == status
    assert problem.solve(solver=PIVOTRY()) == pytest.approx(highs_answer(model).objective)


def test_a_failed_check_raises(monkeypatch):
    problem, x = problem_of(random_model(0, False))
    fail_every_check(monkeypatch)
    with pytest.raises(cp.SolverError):
        problem.solve(solver=PIVOTRY())
    assert x.value is None


def test_a_new_solver_object_keeps_the_warm_start():
    shift = cp.Parameter(value=0)
    problem, _ = problem_of(random_model(1, True), shift)
    problem.solve(solver=PIVOTRY())
    shift.value = 1e-3
    warm = problem.solve(solver=PIVOTRY()), problem.solver_stats.num_iters
    cold = problem.solve(solver=PIVOTRY(), warm_start=False), problem.solver_stats.num_iters
    assert warm[0] == pytest.approx(cold[0])
    assert warm[1] == 0 < cold[1]
    for _ in range(2):  # A start would warn.
        problem.solve(solver=PIVOTRY(method="barrier"))
        assert problem.solver_stats.extra_stats.method == "barrier"


def test_options(capsys):
    problem, _ = problem_of(random_model(0, False))
    problem.solve(solver=PIVOTRY(iteration_limit=0), iteration_limit=999, use_quad_obj=False)
    assert (problem.status, capsys.readouterr().err) == (cp.OPTIMAL, "")
    problem.solve(solver=PIVOTRY(), solver_verbose=True)
    assert "lp: done" in capsys.readouterr().err
    with pytest.raises(TypeError, match="no option 'max_iters'"):
        problem.solve(solver=PIVOTRY(), max_iters=5)


@pytest.mark.parametrize(
    "objective",
    [
        lambda: cp.abs(cp.Variable(integer=True) - 0.5),
        lambda: cp.abs(cp.Variable(boolean=True) - 0.5),
        lambda: cp.sum_squares(cp.Variable(2) - 1),
        lambda: cp.exp(cp.Variable(nonneg=True)),
        lambda: cp.trace(cp.Variable((2, 2), PSD=True)),
        # CVXPY itself takes these for linear programs.
        lambda: cp.abs(cp.Variable(complex=True) / (1 + 1j) - 1),
        lambda: cp.norm1(cp.Variable(2) + 1j),
    ],
)
def test_what_is_no_linear_program_is_refused(objective):
    with pytest.raises(cp.SolverError):
        cp.Problem(cp.Minimize(objective())).solve(solver=PIVOTRY())


@pytest.mark.filterwarnings("ignore::FutureWarning")  # FiniteSet warns of its own reshape.
def test_a_finite_set_is_not_relaxed():
    x = cp.Variable()
    with pytest.raises(cp.SolverError):
        cp.Problem(cp.Minimize(x), [cp.FiniteSet(x, [1, 2]), x >= 1.5]).solve(solver=PIVOTRY())


def test_the_example(examples, capsys):
    example = runpy.run_path(examples / "cvxpy_dispatch.py")
    example["main"]()
    usual, cold, record = capsys.readouterr().out.splitlines()
    problem, demand, _ = example["make_dispatch"]()
    for line, factor in (usual, 1), (cold, 1.1):
        demand.value = factor * (480 - 170 * np.cos((np.arange(24) - 4) * np.pi / 12))
        assert f"costs {problem.solve(solver=cp.SCIPY):.0f}," in line
    assert "infeasible" in record
