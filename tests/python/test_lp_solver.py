"""lp.Solver through runs of changes, against a simplex method in fractions and SciPy."""

import copy
import runpy
from math import inf

import exact_lp
import lp_families
import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
from numpy.testing import assert_array_equal
from test_exact_lp import REPEATS, agrees, draw

from pivotry import lp

pytestmark = pytest.mark.filterwarnings("error")


def change(rng, solver, p):
    """Makes one random change to both."""
    (m, n), whole = p.matrix.shape, lp_families.integers
    i, j, value = rng.integers(m), rng.integers(n), float(rng.integers(-5, 6))
    lower, upper = rng.choice([-inf, value - 3, value]), rng.choice([value, value + 4, inf])
    match rng.integers(9):
        case 0:
            p.costs[j] = value
            solver.set_costs(value, j)
        case 1:
            p.column_lower[j], p.column_upper[j] = lower, upper
            solver.set_column_bounds(lower, upper, j)
        case 2:
            p.row_lower[i], p.row_upper[i] = lower, upper
            solver.set_row_bounds(lower, upper, [i])
        case 3:
            p.matrix[i, j] = value
            solver.set_coefficients(i, j, value)
        case 4:
            p.add_column(column := whole(rng, m), value, lower, upper)
            solver.add_columns(value, column, lower, upper)
        case 5:
            p.add_row(row := whole(rng, n), lower, upper)
            solver.add_rows(scipy.sparse.csr_array([row]), lower, upper)
        case 6 if n > 1:
            for name in "costs", "matrix", "column_lower", "column_upper":
                setattr(p, name, np.delete(getattr(p, name), j, axis=-1))
            solver.remove_columns(j)
        case 7 if m > 1:
            for name in "matrix", "row_lower", "row_upper":
                setattr(p, name, np.delete(getattr(p, name), i, axis=0))
            solver.remove_rows([i])
        case _:
            p.maximize, p.constant = not p.maximize, value
            solver.set_objective(maximize=p.maximize, constant=value)


@pytest.mark.parametrize("basis", ["auto", "sparse"])
def test_every_answer_is_that_of_the_changed_model(basis, rng):
    statuses = set()
    for _ in range(REPEATS * 25):
        program = lp_families.small(rng).in_doubles()
        solver = lp.Solver(lp.Model(**vars(program)))
        for _ in range(25):
            found = solver.solve(basis=basis)
            assert agrees(found, exact_lp.solve(program))
            assert lp.check(solver.model(), found).passed
            statuses.add(found.status)
            for _ in range(rng.integers(3)):
                change(rng, solver, program)
        assert_array_equal(solver.model().matrix.toarray(), program.matrix)
    assert statuses == {"optimal", "infeasible", "unbounded"}


@pytest.mark.parametrize("family", lp_families.FAMILIES, ids=lambda family: family.__name__)
def test_a_hard_model_gets_its_answer_from_another_basis(family):
    for seed in range(REPEATS * 30):
        given = draw(family, seed).in_doubles()
        model = lp.Model(**vars(given))
        solver = lp.Solver(model)
        solver.set_costs(0)
        solver.solve()
        solver.solve()
        solver.set_costs(given.costs)
        found, afresh = solver.solve(), lp.solve(model)
        if found.check.accuracy == afresh.check.accuracy == "exact":
            assert agrees(found, afresh), seed
        assert found.check.passed or not afresh.check.passed, seed


def packing(rng, rows=60, columns=120):
    return lp.Model(rng.random(columns), rng.random((rows, columns)), row_upper=1, maximize=True)


def test_a_small_change_takes_few_pivots(rng):
    solver = lp.Solver(packing(rng))
    first = solver.solve()
    assert solver.solve().iterations == 0
    solver.add_columns(0, np.ones(60))
    solver.add_rows(np.ones(121), upper=1e6)
    solver.remove_columns(np.flatnonzero(first.x == 0)[:5])
    same = solver.solve()
    assert (same.iterations, same.objective) == (0, first.objective)
    solver.set_column_bounds(upper=0.99 * same.x.max(), columns=same.x.argmax())
    assert 0 < solver.solve().iterations < first.iterations / 4


def test_other_methods_and_limits_leave_it_able_to_go_on(rng):
    model = packing(rng)
    solver, best = lp.Solver(model), lp.solve(model).objective
    assert solver.solve(iteration_limit=2).status == "limit"
    assert solver.solve(iteration_limit=2).status == "limit"
    assert solver.solve(tolerance=1e-4).status == "approximate"
    solver.add_columns(0, np.ones(60))
    for method in "auto", "barrier", "pdhg", "simplex":
        assert solver.solve(method=method).objective == pytest.approx(best)


def test_rows_and_columns_are_chosen_in_many_ways():
    model = lp.Model([0, 0, 0], np.eye(3), column_names=["a", "b", "c"], row_names=["r", "r", "s"])
    solver = lp.Solver(model)
    for value, chosen in enumerate(
        ["b", ["b"], -2, slice(1, 2), [False, True, False], range(1, 2)]
    ):
        solver.set_costs(value + 1, chosen)
        assert_array_equal(solver.model().costs, [0, value + 1, 0])
    assert solver.add_columns([1, 2], np.ones((3, 2)), names=["d", "é"]) == range(3, 5)
    solver.remove_columns(["a", "d"])
    solver.set_coefficients("s", ["b", "é"], [7, 0])
    assert solver.model().column_names == ["b", "c", "é"]
    assert_array_equal(solver.model().matrix.toarray()[2], [7, 1, 0])
    assert model.column_names == ["a", "b", "c"]
    with pytest.raises(ValueError, match="several rows are named 'r'"):
        solver.remove_rows("r")


def test_a_refused_change_changes_nothing():
    solver = lp.Solver(lp.Model([1, 2], [[1, 1]], row_lower=1))
    for call, error, message in [
        (lambda: solver.set_costs([5, np.nan]), ValueError, "cost of column 1 is nan"),
        (lambda: solver.set_costs(1, 2), IndexError, "not among the 2"),
        (lambda: solver.set_costs(1, "x"), KeyError, "no column is named 'x'"),
        (lambda: solver.set_costs(1, 0.5), TypeError, "numbers, names"),
        (lambda: solver.set_row_bounds(7, -inf), ValueError, "upper bound of row 0 is -inf"),
        (lambda: solver.set_coefficients(0, [0, 1], [9, inf]), ValueError, "row 0, column 1"),
        (lambda: solver.add_columns(1, [1, 1]), ValueError, "have 2 rows, but the model has 1"),
        (lambda: solver.add_rows([1, 1], names=["a", "b"]), ValueError, "2 names for 1 rows"),
        (lambda: solver.set_objective(constant=inf), ValueError, "constant is inf"),
    ]:
        with pytest.raises(error, match=message):
            call()
        assert (solver.shape, solver.solve().objective) == ((1, 2), 1)


def test_numbers_in_single_precision_count_as_rounded():
    solver = lp.Solver(lp.Model([0, 0], [[1, 0], [0, 1], [1, 1]]))
    solver.solve()
    sides = np.float32([0.1, 0.2, 0.3])
    solver.set_row_bounds(sides, sides)
    found = solver.solve()
    assert (found.status, found.check.accuracy) == ("optimal", "rounding")


SINGLE, DOUBLE = float(np.finfo(np.float32).eps), float(np.finfo(float).eps)


def test_a_coarse_number_loosens_the_model_only_while_it_is_there():
    tight = lp.Model([1], [[1], [1]], row_lower=[1000.5, -inf], row_upper=[inf, 1000.4999])
    solver = lp.Solver(tight)
    solver.add_rows([1], upper=np.float32(5000))
    solver.set_row_bounds(np.zeros(0, np.float32), rows=[])
    assert solver.solve().status == "infeasible"
    for undo in lambda: solver.set_row_bounds(upper=5000.1, rows=2), lambda: solver.remove_rows(2):
        solver.set_row_bounds(upper=np.float32(5000.1), rows=2)
        solver.set_row_bounds(lower=0.0, rows=2)
        assert solver.solve().check.accuracy == "rounding"
        undo()
        assert solver.solve().status == "infeasible"


@pytest.mark.parametrize(
    ("costs", "epsilon"),
    [
        (np.float32([1, 2**24 - 1]), DOUBLE),
        (np.float32([1, 2**24]), SINGLE),
        (np.float32([0.1, 1]), DOUBLE),
        (np.float16([1, 0.1]), 2**-10),
    ],
)
def test_only_the_last_value_counts_and_only_if_it_may_be_rounded(costs, epsilon):
    solver = lp.Solver(lp.Model([0.1], [[1]], row_upper=np.float32(inf)))
    solver.set_costs(costs, [0, 0])
    assert solver.model().epsilons == (DOUBLE, epsilon, DOUBLE, DOUBLE)


def test_epsilons_follow_the_numbers_through_any_changes(rng):
    def numbers(*shape):
        """0.5 comes only in float32, and 0.25 only in float64."""
        if rng.random() < 0.3:
            return rng.choice(np.float32([0, 1, 1, 0.5]), shape)
        return rng.choice([0, 1, 0.25], shape)

    for _ in range(REPEATS * 60):
        solver = lp.Solver(lp.Model(numbers(3), numbers(2, 3), row_upper=numbers(2)))
        for _ in range(20):
            (m, n), form = solver.shape, rng.choice([np.asarray, scipy.sparse.csr_array])
            i, j = rng.integers(m), rng.integers(n)
            match rng.integers(10):
                case 0:
                    solver.set_costs(numbers(), rng.choice([j, None]))
                case 1:
                    solver.set_row_bounds(upper=numbers(2), rows=[i, 0])
                case 2:
                    solver.set_column_bounds(numbers(), numbers(), j)
                case 3:
                    solver.set_coefficients(slice(i, None), None, numbers(n))
                case 4:
                    solver.add_rows(form(numbers(2, n)), numbers(2))
                case 5:
                    solver.add_columns(numbers(), numbers(m), upper=numbers())
                case 6 if m > 2:
                    solver.remove_rows([i, 1, i])
                case 7 if n > 1:
                    solver.remove_columns(j)
                case 8:
                    solver = solver.copy()
                case 9:
                    solver.set_coefficients(i, j, numbers())
            now = solver.model()
            bounds = [now.row_lower, now.row_upper], [now.column_lower, now.column_upper]
            kinds = now.matrix.data, now.costs, *map(np.array, bounds)
            assert now.epsilons == tuple(SINGLE if 0.5 in kind else DOUBLE for kind in kinds)


def test_stated_epsilons_last_as_long_as_their_numbers():
    solver = lp.Solver(lp.Model([0.1], [[0.1]], epsilons=lp.Epsilons(*[SINGLE] * 4)))
    solver.set_costs(0.1)
    assert solver.model().epsilons == (SINGLE, DOUBLE, DOUBLE, DOUBLE)


def bakery():
    return lp.Solver(lp.Model([5, 4], [[2, 1], [1, 3]], row_upper=[10, 15], maximize=True))


@pytest.mark.parametrize("sense", ["min", "", [False], np.array([True, False]), 2, -1, np.nan])
def test_a_sense_is_true_or_false(sense):
    solver, model = bakery(), lp.Model([1], [[1]])
    model.maximize = sense
    for call in [
        lambda: lp.Model([1], [[1]], maximize=sense),
        lambda: lp.solve(model),
        lambda: lp.solve_batch(model),
        lambda: solver.set_objective(maximize=sense),
    ]:
        with pytest.raises(TypeError, match="negate the costs" if np.ndim(sense) else "or False"):
            call()
    for valid, objective in (0, 0), (np.True_, 31), (np.int8(0), 0), (1, 31):
        solver.set_objective(maximize=valid)
        assert solver.solve().objective == objective


@pytest.mark.parametrize("duplicate", [lp.Solver.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent_and_starts_from_the_last_basis(duplicate, rng):
    assert duplicate(bakery()).solve().objective == 31
    solver = lp.Solver(packing(rng))
    first = solver.solve()
    solver.add_rows(np.ones(120), upper=1e6, names="loose")
    solver.remove_columns(np.flatnonzero(first.x == 0)[:5])
    other = duplicate(duplicate(solver))
    other.add_columns(0, np.ones(61))
    same = other.solve()
    assert (same.iterations, same.objective) == (0, pytest.approx(first.objective))
    other.set_costs(0)
    other.remove_rows("loose")
    assert (other.shape, other.solve().objective) == ((60, 116), 0)
    assert (solver.shape, solver.solve().objective) == ((61, 115), first.objective)
    assert duplicate(solver).solve(method="barrier").objective == pytest.approx(first.objective)


@pytest.mark.parametrize(
    ("rows", "columns", "values", "expected"),
    [
        (slice(None), slice(None), 0, [[0, 0], [0, 0]]),
        (None, None, [[5, 6], [7, 8]], [[5, 6], [7, 8]]),
        ([True, True], [True, True], [7, 8], [[7, 8], [7, 8]]),
        (None, [1, 0], [[7], [8]], [[7, 7], [8, 8]]),
        (0, None, [7, 8], [[7, 8], [1, 3]]),
        (slice(None), "x2", [7, 8], [[2, 7], [1, 8]]),
        (slice(0), None, 7, [[2, 1], [1, 3]]),
        ([0, 1], [0, 1], [7, 8], [[7, 1], [1, 8]]),
    ],
)
def test_slices_masks_and_none_set_a_block(rows, columns, values, expected):
    solver = bakery()
    solver.set_coefficients(rows, columns, values)
    with pytest.raises(ValueError, match=r"shape \(3,\) do not fit a block of \(2, 2\)"):
        solver.set_coefficients(None, None, [1, 2, 3])
    assert_array_equal(solver.model().matrix.toarray(), expected)


def test_none_removes_all():
    solver = bakery()
    solver.solve()
    solver.remove_rows(None)
    assert (solver.shape, solver.copy().solve().status) == ((0, 2), "unbounded")
    solver.remove_columns(None)
    assert (solver.shape, solver.solve().objective) == ((0, 0), 0)


def test_unnamed_lines_have_the_default_names():
    solver = bakery()
    solver.add_rows([1, 0], lower=6, names="order")
    members = lp.conflict(solver.model()).members
    assert [member.name for member in members] == ["c1", "order", "x2"]
    solver.remove_rows(["order", "c1"])
    solver.add_columns(0, [1], names="x1")
    assert solver.model().row_names == ["c1"]
    assert solver.model().column_names == ["x1_", "x2", "x1"]


def test_a_time_limit_of_none_is_no_limit():
    solver = bakery()
    assert solver.solve(time_limit=None).objective == 31
    assert lp.solve(solver.model(), time_limit=None).objective == 31


def test_results_are_of_the_models_kind(place, rng):
    model = packing(rng, 200, 300)
    solver = lp.Solver(
        lp.Model(**vars(model) | {"matrix": place.put(model.matrix)}), **place.keywords
    )
    solver.solve()
    model.costs = rng.random(300)
    solver.set_costs(place.put(model.costs))
    assert place.get(solver.solve().x) == pytest.approx(lp.solve(model).x)


def test_the_column_generation_example(examples):
    example = runpy.run_path(str(examples / "cutting_stock.py"))
    widths, demands, roll = np.array([3, 5, 7]), np.array([25, 20, 15]), 17
    patterns = np.array([p for p in np.ndindex(6, 4, 3) if p @ widths <= roll])
    whole = scipy.optimize.linprog(np.ones(len(patterns)), -patterns.T, -demands)
    assert example["cut"](widths, demands, roll)[1].objective == pytest.approx(whole.fun)
    example["main"]()
