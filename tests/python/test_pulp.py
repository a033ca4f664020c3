"""The plug-in for PuLP, against HiGHS and PuLP's own tests."""

import copy
from decimal import Decimal

import numpy as np
import pulp
import pytest
from modelling import fail_every_check, finite, highs_answer, random_model
from numpy.testing import assert_allclose
from pulp.tests import test_pulp as pulps_tests

from pivotry.pulp import PIVOTRY


def problem_of(model):
    problem = pulp.LpProblem("test", pulp.LpMaximize if model.maximize else pulp.LpMinimize)
    bounds = enumerate(zip(model.column_lower, model.column_upper, strict=True))
    x = [
        problem.add_variable(f"é{j}", finite(lower), finite(upper)) for j, (lower, upper) in bounds
    ]
    problem += pulp.lpDot(model.costs.tolist(), x) + model.constant
    for row, lower, upper in zip(model.matrix, model.row_lower, model.row_upper, strict=True):
        body = pulp.lpDot(row.tolist(), x)
        if lower == upper:
            problem += body == lower
        else:
            problem += body >= lower if np.isfinite(lower) else body <= upper
    return problem, x


def solve(problem, **options):
    return pulp.LpStatus[problem.solve(PIVOTRY(msg=False, **options))]


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_against_highs(seed, maximize):
    model = random_model(seed, maximize)
    expected = highs_answer(model)
    problem, x = problem_of(model)
    assert (solve(problem), problem.sol_status) == ("Optimal", pulp.LpSolutionOptimal)
    assert problem.objective.value() == pytest.approx(expected.objective)
    assert problem.solverModel.solution.objective == pytest.approx(expected.objective)
    assert_allclose([each.varValue for each in x], expected.x, atol=1e-8)
    assert_allclose([each.dj for each in x], expected.reduced_costs, atol=1e-8)
    rows = problem.constraints()
    sides = np.where(np.isfinite(model.row_lower), model.row_lower, model.row_upper)
    assert_allclose([row.pi for row in rows], expected.duals, atol=1e-8)
    assert_allclose([row.slack for row in rows], sides - expected.activities, atol=1e-8)


@pytest.mark.filterwarnings("ignore")
class TestPulpsOwn(pulps_tests.BaseSolverTest.PuLPTest):
    solveInst = PIVOTRY

    @pytest.fixture(autouse=True)
    def _files_go_elsewhere(self, monkeypatch, tmp_path):
        monkeypatch.chdir(tmp_path)


def _refused(name):
    def test(self):
        with pytest.raises(pulp.PulpSolverError, match="is an integer"):
            getattr(pulps_tests.BaseSolverTest.PuLPTest, name)(self)

    return test


for _name in (
    *("export_dict_MIP", "feasibility_only", "initial_value", "mip", "mip_floats_objective"),
    *("integer_infeasible", "integer_infeasible_2"),
):
    setattr(TestPulpsOwn, f"test_{_name}", _refused(f"test_{_name}"))


def test_no_optimum_leaves_no_old_values():
    problem = pulp.LpProblem("test")
    x, y = problem.add_variable("x", 0), problem.add_variable("y", 0)
    low, idle = x + y >= 2, x - y <= 50
    problem += x
    problem += idle
    problem += low
    assert (solve(problem), y.value()) == ("Optimal", 2)
    problem.setObjective(-x)
    assert (solve(problem), y.value(), y.dj, low.pi, low.slack) == ("Unbounded", *[None] * 4)
    problem += x + y <= 1, "high"
    assert (solve(problem), problem.sol_status) == ("Infeasible", pulp.LpSolutionInfeasible)
    run = problem.solverModel
    assert run.constraints[2].name == "high"
    assert run.solution.farkas.tolist() == [0, 1, -1]


@pytest.mark.parametrize("options", [{"timeLimit": 0}, {"iteration_limit": 1}])
def test_a_limit_is_never_optimal(options):
    problem, x = problem_of(random_model(0, False))
    assert (solve(problem, **options), x[0].value()) == ("Not Solved", None)
    assert problem.sol_status == pulp.LpSolutionNoSolutionFound
    assert solve(problem, warmStart=True) == "Optimal"


def test_an_approximate_point_and_a_failed_check(monkeypatch):
    problem, x = problem_of(random_model(0, False))
    assert solve(problem, tolerance=1e-4) == "Optimal"
    assert pulp.LpSolution[problem.sol_status] == "Solution Found"
    fail_every_check(monkeypatch)
    assert (solve(problem), x[0].value()) == ("Undefined", None)


def test_a_warm_start_survives_new_rows_and_columns():
    model = random_model(2, False)
    problem, x = problem_of(model)
    solve(problem)
    assert problem.solverModel.solution.iterations > 0
    # Its name puts the new column first.
    new = problem.add_variable("a", 0)
    problem.objective += new
    problem += new + x[0] <= 100
    for each in problem, copy.deepcopy(problem):
        assert solve(each, warmStart=True) == "Optimal"
        assert each.solverModel.solution.iterations == 0
        assert each.objective.value() == pytest.approx(highs_answer(model).objective)
    assert solve(problem, warmStart=True, method="barrier") == "Optimal"


def test_a_first_warm_start_takes_the_initial_values():
    model = random_model(2, False)
    problem, x = problem_of(model)
    for variable, value in zip(x, highs_answer(model).x, strict=True):
        variable.setInitialValue(value, check=False)
    given = [variable.varValue for variable in problem.variables()]
    assert solve(problem, warmStart=True, method="pdhg", iteration_limit=0) == "Not Solved"
    assert_allclose(problem.solverModel.solution.x, given)


def test_integers_are_relaxed_only_on_request():
    problem = pulp.LpProblem("test", pulp.LpMaximize)
    x = problem.add_variable("x", 0, cat=pulp.LpInteger)
    problem += x
    problem += Decimal(2) * x <= 3
    assert (solve(problem, mip=False), x.value()) == ("Optimal", 1.5)
    for bounds in (0, None), (0.5, 0.5):
        x.bounds(*bounds)
        with pytest.raises(pulp.PulpSolverError, match="x is an integer"):
            solve(problem)
    x.bounds(1, 1)
    assert (solve(problem), x.value()) == ("Optimal", 1)
    problem.sos1["set"] = {x: 1}
    with pytest.raises(pulp.PulpSolverError, match="SOS"):
        solve(problem)


def test_an_empty_problem_and_a_row_with_no_variables():
    problem = pulp.LpProblem("test")
    assert solve(problem) == "Optimal"
    problem += pulp.lpSum([]) >= 1
    assert solve(problem) == "Infeasible"


def test_options_are_copied_stored_and_overridden(capsys):
    problem, _ = problem_of(random_model(0, False))
    solver = PIVOTRY(timeLimit=0, method="barrier")
    for each in solver.copy(), pulp.getSolverFromDict(solver.toDict()):
        assert problem.solve(each) == pulp.LpStatusNotSolved
        assert problem.solve(each, time_limit=600) == pulp.LpStatusOptimal
        assert problem.solverModel.solution.method == "barrier"
        assert "Pivotry: optimal" in capsys.readouterr().err
    solve(problem)
    assert capsys.readouterr() == ("", "")
    with pytest.raises(TypeError, match="no option 'gapRel'"):
        PIVOTRY(gapRel=0.1)
