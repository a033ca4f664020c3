"""lp.Solver through runs of changes, against a simplex method in fractions and SciPy."""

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
