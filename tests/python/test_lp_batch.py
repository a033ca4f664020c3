"""Batches of linear programs, against single solves, exact fractions and SciPy."""

import _thread
import dataclasses
import runpy
import threading
from math import inf

import exact_lp
import lp_families
import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from test_exact_lp import REPEATS, agrees, device, draw  # noqa: F401

from pivotry import lp

pytestmark = pytest.mark.filterwarnings("error")


def stacked(programs):
    arrays = {name: np.stack([getattr(p, name) for p in programs]) for name in exact_lp.ARRAYS}
    return lp.Model(**arrays)


def mixed(rng, count, rows, columns):
    """Degenerate items of every status, with every kind of bound."""
    programs = [
        lp_families.around(rng, lp_families.integers(rng, (rows, columns))) for _ in range(count)
    ]
    for program in programs[::4]:
        program.matrix[0] = program.matrix[-1]
        program.row_lower[[0, -1]], program.row_upper[[0, -1]] = (1, -inf), (inf, 0)
    return [program.in_doubles() for program in programs]


def assert_agree(models, found):
    for k, model in enumerate(models):
        alone, item = lp.solve(model), found[k]
        assert agrees(item, alone), k
        assert lp.check(model, item).passed, k


@pytest.mark.parametrize("family", lp_families.FAMILIES, ids=lambda family: family.__name__)
def test_an_item_keeps_the_promise_of_exact_answers(family, device):  # noqa: F811
    proved = 0
    for seed in range(REPEATS * 60):
        given = draw(family, seed).in_doubles()
        model = lp.Model(**vars(given))
        found, alone = lp.solve_batch(model, device=device), lp.solve(model)
        assert agrees(found[0], alone), seed
        if found.solved_singly == 0:
            proved += 1
            assert agrees(found[0], exact_lp.solve(given)), seed
    assert proved > 0


@pytest.mark.parametrize("shape", [(2, 3), (6, 5), (20, 30), (40, 9)], ids=str)
def test_mixed_items_agree_with_single_solves(shape, device, rng):  # noqa: F811
    programs = mixed(rng, REPEATS * 120, *shape)
    found = lp.solve_batch(stacked(programs), device=device)
    assert_agree([lp.Model(**vars(program)) for program in programs], found)
    assert {"optimal", "infeasible"} <= set(found.status)
    assert found.solved_singly <= len(found) / 50


def test_what_a_status_does_not_call_for_is_nan(place):
    costs, limits = [[-1, -1], [-1, -1], [1, -1]], [[4], [-1], [4]]
    matrix = place.put([[[1.0, 2]], [[1, 2]], [[1, -2]]])
    found = lp.solve_batch(lp.Model(costs, matrix, row_upper=limits), **place.keywords)
    assert found.status.tolist() == ["optimal", "infeasible", "unbounded"]
    assert_array_equal(place.get(found.x)[0], [4, 0])
    due = {"objective": "101", "x": "101", "activities": "101", "duals": "100"}
    for name, marks in (due | {"reduced_costs": "100", "farkas": "010", "ray": "001"}).items():
        is_nan = np.isnan(place.get(getattr(found, name))).reshape(3, -1)
        assert_array_equal(is_nan.all(1), [mark == "0" for mark in marks], name)
        assert_array_equal(is_nan.any(1), is_nan.all(1), name)
    assert [item.status for item in found] == found.status.tolist()
    assert found[-3].basis.columns.tolist() == ["basic", "at_lower"]


@pytest.mark.parametrize("varied", [*exact_lp.ARRAYS, "constant"])
def test_any_array_may_have_the_batch(varied, place, rng):
    shared = lp.Model(
        rng.normal(size=5),
        rng.normal(size=(3, 5)),
        row_lower=-np.ones(3),
        row_upper=np.ones(3),
        column_lower=-np.ones(5),
        column_upper=np.ones(5),
        constant=2.0,
        maximize=True,
    )
    own = np.array(getattr(shared, varied))
    values = own * rng.uniform(0.5, 2, (7, *own.shape))
    batch = dataclasses.replace(shared, **{varied: place.put(values)})
    found = lp.solve_batch(batch, **place.keywords)
    for k, value in enumerate(values):
        alone = lp.solve(dataclasses.replace(shared, **{varied: value}))
        for name in "objective", "x", "activities", "duals", "reduced_costs":
            assert_allclose(place.get(getattr(found, name))[k], getattr(alone, name), 1e-14)


def test_items_that_hinge_on_rounding_go_to_the_full_solver(place):
    limits = np.tile([0.1, 0.2, 0.25], (3000, 1))
    hard = [0, 7, 1500, 2999]
    limits[hard, 2] = 0.3
    matrix = np.array([[1.0, 0], [0, 1], [1, 1]])
    model = lp.Model([1, 1], matrix, row_lower=place.put(limits), row_upper=limits)
    found = lp.solve_batch(model, **place.keywords)
    assert found.solved_singly == len(hard)
    assert_array_equal(np.flatnonzero(found.status == "optimal"), hard)
    assert_array_equal(np.flatnonzero(found.accuracy == "rounding"), hard)
    assert_allclose(place.get(found.objective)[hard], 0.3)
    assert np.isfinite(np.delete(place.get(found.farkas), hard, axis=0)).all()


def test_marginals_need_only_balance_in_single_precision(device, rng):  # noqa: F811
    weights = rng.random((2, 200, 4), np.float32)
    marginals = np.hstack(weights / weights.sum(2, keepdims=True))
    matrix = np.vstack([np.repeat(np.eye(4), 4, axis=1), np.tile(np.eye(4), 4)])
    model = lp.Model(rng.random(16), matrix, row_lower=marginals, row_upper=marginals)
    assert set(lp.solve_batch(model, device=device).status) == {"optimal"}


def test_the_tolerances_apply_to_each_item(device):  # noqa: F811
    model = lp.Model([1], [[1]], row_upper=[[-1e-4], [-1], [1]])
    found = lp.solve_batch(model, feasibility_tolerance=1e-3, device=device)
    assert found.status.tolist() == ["optimal", "infeasible", "optimal"]
    assert found.accuracy.tolist() == ["tolerance", "exact", "exact"]


@pytest.mark.parametrize(("side", "count"), [(6, 40), (30, 3), (30, 70)])
def test_a_sparse_matrix_is_shared(side, count, rng):
    ones, each = np.ones((1, side)), scipy.sparse.identity(side)
    matrix = scipy.sparse.vstack([scipy.sparse.kron(each, ones), scipy.sparse.kron(ones, each)])
    costs = rng.integers(1, 50, (count, side * side))
    found = lp.solve_batch(lp.Model(costs, matrix, row_lower=1, row_upper=1))
    for prices, objective in zip(costs.reshape(count, side, side), found.objective, strict=True):
        assert objective == prices[scipy.optimize.linear_sum_assignment(prices)].sum()


@pytest.mark.parametrize("shape", [(0, 2, 3), (4, 0, 3), (4, 2, 0)], ids=str)
def test_empty_batches_and_models(shape, device):  # noqa: F811
    model = lp.Model(np.ones(shape[2]), np.ones(shape), row_upper=1, column_lower=2, constant=1)
    found = lp.solve_batch(model, device=device)
    assert (found.x.shape, found.duals.shape) == (shape[::2], shape[:2])
    assert_array_equal(found.objective, np.full(shape[0], 1 + 2 * shape[2]))


def test_a_repeated_matrix_is_not_copied():
    matrix = np.broadcast_to(np.eye(300), (10**6, 300, 300))
    with pytest.raises(ValueError, match="batch of 1000000, but costs of 2"):
        lp.solve_batch(lp.Model(np.ones((2, 300)), matrix))


def test_bad_input_names_its_cause(device):  # noqa: F811
    costs = np.ones((5, 2))
    for changes, message in [
        ({"row_upper": np.ones(5)}, r"row_upper must have the shape \(3,\), \(count, 3\)"),
        ({"row_upper": np.ones((4, 3))}, "costs has a batch of 5, but row_upper of 4"),
        ({"costs": np.ones((2, 5, 2))}, "more than one batch axis"),
        ({"costs": np.where(np.eye(5, 2, -3), np.nan, 1)[:4]}, "item 3.*cost of column 0 is nan"),
        ({"column_lower": inf}, "lower bound of column 0 is inf"),
    ]:
        model = dataclasses.replace(lp.Model(costs, np.ones((3, 2))), **changes)
        with pytest.raises(ValueError, match=message):
            lp.solve_batch(model, device=device)
    with pytest.raises(ValueError, match="solve_batch takes a batch"):
        lp.solve(lp.Model(costs, np.ones((5, 3, 2))))


def test_ctrl_c_stops_a_batch(rng):
    model = lp.Model(-rng.random((20_000, 200)), rng.random((400, 200)), row_upper=1)
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        lp.solve_batch(model)


def test_the_efficiency_example(examples):
    example = runpy.run_path(str(examples / "efficiency.py"))
    inputs, outputs = example["make_branches"](30)
    scores = example["efficiency"](inputs, outputs).objective
    for k, score in enumerate(scores):
        # The dual: the weights that show the branch in its best light.
        best = scipy.optimize.linprog(
            np.r_[np.zeros(inputs.shape[1]), -outputs[k]],
            np.hstack([-inputs, outputs]),
            np.zeros(len(inputs)),
            [np.r_[inputs[k], np.zeros(outputs.shape[1])]],
            [1],
        )
        assert score == pytest.approx(-best.fun)
    example["main"]()


def test_an_item_has_its_accuracy():
    lower = [[0.1 + 0.2, -inf], [0.25, -inf], [1, -inf]]
    found = lp.solve_batch(lp.Model([1], [[1], [1]], row_lower=lower, row_upper=[inf, 0.3]))
    assert [item.check.accuracy for item in found] == ["rounding", "exact", "exact"]
    assert all(item.check.passed for item in found)
    with pytest.raises(TypeError, match="choose one item by its number"):
        found[0:1]
