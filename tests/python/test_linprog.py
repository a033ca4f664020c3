"""linprog and pivotry.lp against HiGHS."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, sparse

import pivotry
from pivotry import lp

SEEDS = st.integers(0, 2**32)
PARTS = ["ineqlin", "eqlin", "lower", "upper"]


def random_problem(seed, columns, inequalities, equalities):
    """Real entries make the optimum and its duals unique. Some are infeasible or unbounded."""
    rng = np.random.default_rng(seed)
    point = rng.uniform(0, 1, columns)
    problem = {"c": rng.normal(size=columns)}
    if inequalities:
        problem["A_ub"] = rng.normal(size=(inequalities, columns))
        problem["b_ub"] = problem["A_ub"] @ point + rng.uniform(-0.2, 1, inequalities)
    if equalities := min(equalities, columns - 1):
        problem["A_eq"] = rng.normal(size=(equalities, columns))
        problem["b_eq"] = problem["A_eq"] @ point
    choices = [(0, None), (None, 2), (-1, 1), (-1, 1), (None, None), (0.5, 0.5), (-np.inf, 1e30)]
    problem["bounds"] = [choices[i] for i in rng.integers(0, len(choices), columns)]
    return problem


def assert_same_result(ours, theirs, get=np.asarray):
    assert isinstance(ours, optimize.OptimizeResult)
    assert set(ours) >= set(theirs)
    assert (ours.status, ours.success) == (theirs.status, theirs.success)
    if not theirs.success:
        assert [ours.x, ours.fun, ours.slack, ours.con, ours.lower.marginals] == [None] * 5
        return
    assert ours.fun == pytest.approx(theirs.fun, rel=1e-8, abs=1e-8)
    for name in ("x", "slack", "con"):
        assert_allclose(get(ours[name]), theirs[name], rtol=1e-6, atol=1e-6, err_msg=name)
    for name in PARTS:
        residuals = np.minimum(get(ours[name].residual), 1e20), theirs[name].residual.clip(max=1e20)
        assert_allclose(*residuals, rtol=1e-6, atol=1e-6, err_msg=name)
        assert_allclose(get(ours[name].marginals), theirs[name].marginals, rtol=1e-6, atol=1e-6)


@given(SEEDS, st.integers(1, 12), st.integers(0, 20), st.integers(0, 4), st.booleans())
def test_against_highs(place, seed, columns, inequalities, equalities, is_sparse):
    problem = random_problem(seed, columns, inequalities, equalities)
    given = {key: value if key == "bounds" else place.put(value) for key, value in problem.items()}
    if is_sparse and "A_ub" in problem:
        given["A_ub"] = sparse.coo_matrix(problem["A_ub"])
    ours = pivotry.linprog(**given, **place.keywords)
    assert_same_result(ours, optimize.linprog(**problem, options={"presolve": False}), place.get)
    assert ours.certificate.check.passed


@pytest.mark.parametrize(
    "problem",
    [
        {"c": 2},
        {"c": [[1], [2]], "bounds": None},
        {"c": [1, -2], "bounds": (-3, 4)},
        {"c": [1, -2], "bounds": [(-3, 4)]},
        {"c": [1, -2], "bounds": np.array([[-3, 4], [0, 5]])},
        {"c": [1, 2], "bounds": []},
        {"c": [-1], "A_ub": [[1]], "b_ub": [1e25]},
        {"c": [1, 2], "bounds": [(3, 1), (0, 1)]},
        {"c": [1, 2], "bounds": [(0, 1), (np.inf, np.inf)]},
        {"c": [1, 2], "A_ub": [[1, 1]], "b_ub": [1], "bounds": (None, -np.inf)},
        {"c": [-1, -2], "A_ub": [[1, 1]], "b_ub": 3, "method": "highs-ds"},
        {"c": [-1, -2], "A_ub": [[1, 1], [0, 1]], "b_ub": [[3], [2]], "integrality": 0},
        {
            "c": [1, 2],
            "A_eq": sparse.csr_array([[1, 1]]),
            "b_eq": [3],
            "options": {"presolve": True},
        },
    ],
)
def test_scipys_ways_to_write_arguments(problem):
    assert_same_result(pivotry.linprog(**problem), optimize.linprog(**problem))


def test_certificates_prove_what_they_claim():
    a, b = np.array([[1.0, 2], [-2, -1], [1, -1]]), np.array([2, -7, 0.5])
    y = pivotry.linprog([0, 0], a, b).certificate.farkas
    assert (y <= 0).all()
    assert (y @ a <= 1e-12).all()
    assert y @ b > 0

    certificate = pivotry.linprog([-1, 0], a[1:], b[1:]).certificate
    assert (a[1:] @ certificate.x <= b[1:] + 1e-9).all()
    assert (a[1:] @ certificate.ray <= 1e-12).all()
    assert certificate.ray[0] > 0
    assert (certificate.ray >= 0).all()


def packing(rng, rows=40, columns=80):
    matrix = rng.random((rows, columns))
    return lp.Model(rng.random(columns), matrix, row_upper=1, maximize=True, constant=5)


@pytest.mark.parametrize("options", [{"maxiter": 1}, {"time_limit": 0}])
def test_limits(rng, options):
    model = packing(rng)
    result = pivotry.linprog(-model.costs, model.matrix, np.ones(40), options=options)
    assert (result.status, result.success, result.x) == (1, False, None)


def test_a_general_model_and_a_warm_start(place, rng):
    model = packing(rng)
    expected = 5 - optimize.linprog(-model.costs, model.matrix, np.ones(40)).fun
    model.matrix = place.put(model.matrix)
    cold = lp.solve(model, **place.keywords)
    assert (cold.status, cold.objective) == ("optimal", pytest.approx(expected))
    assert_allclose(place.get(cold.activities), place.get(model.matrix) @ place.get(cold.x))
    assert np.count_nonzero(np.concatenate(cold.basis) == "basic") == 40
    assert cold.iterations > 0
    assert lp.solve(model, start=cold.basis, **place.keywords).iterations == 0

    assert lp.check(model, cold)
    assert not lp.check(model, dataclasses.replace(cold, x=cold.x * 1.001))
    assert not lp.check(model, lp.Solution("infeasible", farkas=-np.ones(40)))


def sparse_packing(rng, rows=1000, columns=2000):
    matrix = sparse.random_array((rows, columns), density=3 / rows, rng=rng)
    return lp.Model(rng.random(columns), matrix, row_upper=1, column_upper=1, maximize=True)


@pytest.mark.parametrize("presolve", [False, True])
@pytest.mark.parametrize("basis", ["dense", "sparse"])
def test_each_basis_against_highs(rng, basis, presolve):
    model = sparse_packing(rng, 200, 400)
    expected = -optimize.linprog(-model.costs, model.matrix, np.ones(200), bounds=(0, 1)).fun
    solution = lp.solve(model, basis=basis, presolve=presolve)
    assert (solution.basis_form, solution.objective) == (basis, pytest.approx(expected, rel=1e-8))
    assert lp.check(model, solution)
    assert lp.solve(model, basis=basis, start=solution.basis).iterations == 0


def test_the_basis_follows_the_model_on_any_device(place, rng):
    model = sparse_packing(rng)
    model.costs = place.put(model.costs)
    assert lp.solve(model, **place.keywords).basis_form == "sparse"
    assert lp.solve(packing(rng, 200, 400), **place.keywords).basis_form == "dense"


def test_the_sparse_basis_warns_of_an_idle_gpu(gpu_place, rng):
    model = packing(rng)
    expected = lp.solve(model)
    model.matrix = gpu_place.put(model.matrix)
    with pytest.warns(RuntimeWarning, match="runs on the CPU"):
        solution = lp.solve(model, basis="sparse")
    assert solution.basis_form == "sparse"
    assert_allclose(gpu_place.get(solution.x), expected.x, atol=1e-9)


def test_presolve_can_be_turned_off():
    # Every row is a mere bound, so presolve leaves nothing to iterate on.
    problem = {"c": -np.ones(50), "A_ub": 2 * sparse.eye_array(50), "b_ub": np.full(50, 6)}
    presolved = pivotry.linprog(**problem)
    whole = pivotry.linprog(**problem, options={"presolve": False})
    assert (presolved.fun, presolved.nit) == (-150, 0)
    assert (whole.fun, whole.nit) == (-150, 50)


@pytest.mark.parametrize(
    "problem",
    [
        {"c": []},
        {"c": [[1, 2], [3, 4]]},
        {"c": [1, np.nan]},
        {"c": [1, None]},
        {"c": [1, 2], "A_ub": [[1, 2, 3]], "b_ub": [1]},
        {"c": [1, 2], "A_ub": [1, 2], "b_ub": [1]},
        {"c": [1, 2], "A_ub": [[1, 2]]},
        {"c": [1, 2], "b_eq": [1]},
        {"c": [1, 2], "A_eq": [[1, np.inf]], "b_eq": [1]},
        {"c": [1, 2], "A_ub": [[1, 2]], "b_ub": [np.inf]},
        {"c": [1, 2, 3], "bounds": [(0, 1), (0, 1)]},
        {"c": [1, 2], "method": "magic"},
    ],
)
def test_what_scipy_refuses_is_refused(problem):
    for linprog in (optimize.linprog, pivotry.linprog):
        with pytest.raises(ValueError, match=r"\w"):
            linprog(**problem)


def test_what_is_not_supported_is_never_ignored_silently():
    with pytest.raises(NotImplementedError, match="integer"):
        pivotry.linprog([1, 1], integrality=[0, 1])
    with pytest.raises(NotImplementedError, match="callback"):
        pivotry.linprog([1], callback=print)
    with pytest.warns(optimize.OptimizeWarning, match="x0"):
        pivotry.linprog([1], x0=[0])
    with pytest.warns(optimize.OptimizeWarning, match="tol"):
        pivotry.linprog([1], options={"tol": 1e-3})


SMALL = {"c": [-3, -2, -4], "A_ub": [[1, 1, 2], [2, 1, 1]], "b_ub": [4, 5]}
NUMBERS = ["maxiter", "time_limit", "primal_feasibility_tolerance", "dual_feasibility_tolerance"]


@pytest.mark.parametrize(
    ("name", "value"),
    [(name, -1) for name in NUMBERS]
    + [(name, value) for name in ("disp", "presolve") for value in (-1, 0, 1, "off")],
)
def test_an_odd_option_warns_and_takes_its_default_as_in_scipy(capsys, name, value):
    with pytest.warns(optimize.OptimizeWarning):
        theirs = optimize.linprog(**SMALL, options={name: value})
    with pytest.warns(optimize.OptimizeWarning, match=f"{name} must be") as caught:
        ours = pivotry.linprog(**SMALL, options={name: value})
    assert (ours.fun, ours.nit) == (theirs.fun, pivotry.linprog(**SMALL).nit)
    assert [warning.filename for warning in caught] == [__file__]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("name", NUMBERS)
def test_an_option_that_is_no_number(name):
    for linprog in optimize.linprog, pivotry.linprog:
        assert linprog(**SMALL, options={name: None}).fun == -10
        for value in "3", [1]:
            with pytest.raises(TypeError):
                linprog(**SMALL, options={name: value})
    with pytest.warns(optimize.OptimizeWarning, match=name):
        assert pivotry.linprog(**SMALL, options={name: np.nan}).fun == -10


def test_maxiter_is_any_whole_number():
    statuses = [
        pivotry.linprog(**SMALL, options={"maxiter": value}).status
        for value in (0, np.int8(1), 1.0, 1e30, np.inf)
    ]
    assert statuses == [1, 1, 1, 0, 0]
    with pytest.raises(TypeError, match="whole"):
        pivotry.linprog(**SMALL, options={"maxiter": 2.5})


def test_no_tolerance_meets_an_infinite_bound():
    options = {"primal_feasibility_tolerance": 10}
    result = pivotry.linprog([1], bounds=(np.inf, None), options=options)
    assert (result.status, result.certificate.check.passed) == (2, True)
    assert "No finite value" in result.message


def test_bad_models(rng):
    model = packing(rng)
    with pytest.raises(ValueError, match="row_lower must have 40 entries"):
        lp.solve(dataclasses.replace(model, row_lower=[0]))
    with pytest.raises(ValueError, match="must be one of"):
        lp.solve(model, start=lp.Basis(["basic"] * 80, ["free"] * 40))
    with pytest.raises(ValueError, match="'auto', 'dense' or 'sparse', not 'lu'"):
        lp.solve(model, basis="lu")
    with pytest.raises(TypeError, match="a Basis goes in start"):
        lp.solve(model, basis=lp.solve(model).basis)
    with pytest.raises(ValueError, match="claim"):
        lp.check(model, lp.Solution("limit"))


BALANCE = {"c": [1, 1], "A_eq": [[1, 0], [0, 1], [1, 1]]}


@pytest.mark.parametrize(
    "bounds", [(0, None), [(0, None), (None, 1)], None, np.array([[0, 9]] * 2)]
)
def test_rounding_is_that_of_the_type_in_which_an_array_came(place, bounds):
    sides = np.float32([0.1, 0.2, 0.3])
    result = pivotry.linprog(**BALANCE, b_eq=place.put(sides), bounds=bounds)
    assert result.fun == pytest.approx(0.3)
    assert result.certificate.check.accuracy == "rounding"
    assert pivotry.linprog(**BALANCE, b_eq=sides.astype(float), bounds=bounds).status == 2


def test_a_slight_infeasibility_is_measured_and_scipys_tolerance_accepts_it():
    problem = BALANCE | {"b_eq": [1, 2, 3 + 2e-8]}
    refused = pivotry.linprog(**problem)
    assert refused.status == 2
    assert "of A_eq misses by at least 2e-08" in refused.message
    assert "primal_feasibility_tolerance" in refused.message

    accepted = pivotry.linprog(**problem, options={"primal_feasibility_tolerance": 1e-7})
    assert accepted.fun == pytest.approx(3, abs=1e-7)
    assert "only within the feasibility tolerances" in accepted.message


def test_scipys_dual_tolerance_accepts_a_ray_that_gains_less():
    assert pivotry.linprog([1, -1e-10]).status == 3
    accepted = pivotry.linprog([1, -1e-10], options={"dual_feasibility_tolerance": 1e-7})
    assert (accepted.status, accepted.fun) == (0, 0)
    assert accepted.certificate.check.accuracy == "tolerance"


def test_ctrl_c_keeps_the_basis(monkeypatch, rng):
    class Keyboard:
        def write(self, text):
            if "iteration" in text and "iteration 0," not in text:
                raise KeyboardInterrupt

        def flush(self): ...

    a = rng.normal(size=(1000, 2000))
    model = lp.Model(rng.normal(size=2000), a, row_upper=1, column_upper=9)
    monkeypatch.setattr("sys.stderr", Keyboard())
    with pytest.raises(KeyboardInterrupt) as caught:
        lp.solve(model, progress=True)
    last = caught.value.solution
    assert last.status == "limit"
    assert last.iterations > 0
    stopped = lp.solve(model, iteration_limit=last.iterations)
    assert (last.basis.columns == stopped.basis.columns).all()
    assert lp.solve(model, start=last.basis).status == "optimal"


def test_an_approximate_point_is_stored_checked_and_crossed_over_from(place, rng, tmp_path):
    matrix = rng.uniform(0.1, 1, (30, 50))
    model = lp.Model(np.ones(50), matrix, row_upper=1, maximize=True)
    best = -optimize.linprog(-np.ones(50), matrix, np.ones(30)).fun
    near = lp.solve(model, tolerance=1e-6, **place.keywords)
    assert (near.status, near.method, near.basis) == ("approximate", "pdhg", None)
    assert near.objective == pytest.approx(best, rel=1e-4)
    assert near.check.largest_violation == pytest.approx(max(matrix @ near.x - 1), abs=1e-14)

    stored = pivotry.io.read_solution(
        pivotry.io.write_solution(tmp_path / "near.json", model, near), model
    )
    assert lp.check(model, stored)
    assert not lp.check(model, dataclasses.replace(stored, x=stored.x * 1.01))
    for start in stored, lp.Point(near.x, near.duals), lp.Point(near.x):
        assert lp.solve(model, start=start).objective == pytest.approx(best, rel=1e-9)
    assert lp.solve(model, start=stored).iterations < 5


@pytest.mark.parametrize(
    ("name", "method"), [("highs-ds", "simplex"), ("highs-ipm", "barrier"), ("pdhg", "pdhg")]
)
def test_a_name_picks_the_method(name, method):
    result = pivotry.linprog([-3, -2, -4], [[1, 1, 2], [2, 1, 1]], [4, 5], method=name)
    assert (result.fun, result.certificate.method) == (-10, method)


@pytest.mark.parametrize("method", ["highs-ds", "highs-ipm"])
@pytest.mark.parametrize(
    ("problem", "status"),
    [
        ({"c": [1, 2], "A_eq": [[0, 0], [1, 1]], "b_eq": [3, 1]}, 2),
        ({"c": [1, 2], "A_eq": [[1, 0], [1, 0]], "b_eq": [1, 2]}, 2),
        ({"c": [1, -2], "A_eq": [[1, 0]], "b_eq": [1]}, 3),
    ],
)
def test_what_presolve_can_see_takes_no_iteration(method, problem, status):
    result = pivotry.linprog(**problem, method=method)
    assert (result.status, result.nit) == (status, 0)
