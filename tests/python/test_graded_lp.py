"""Linear programs of some size whose values fall through hundreds of orders of magnitude."""

import numpy as np
import pytest
from scipy import optimize, sparse

from pivotry import lp


def proved(model, **options):
    solution = lp.solve(model, **options)
    assert solution.status == "optimal"
    assert lp.check(model, solution)
    return solution


def equations(costs, matrix, sides, **bounds):
    return lp.Model(costs, matrix, row_lower=sides, row_upper=sides, **bounds)


def by_highs(model):
    rows = optimize.LinearConstraint(model.matrix, model.row_lower, model.row_upper)
    bounds = (model.column_lower, model.column_upper)
    return optimize.milp(model.costs, constraints=rows, bounds=bounds).fun


@pytest.mark.parametrize("presolve", [True, False])
@pytest.mark.parametrize(("states", "up"), [(50, 0.1), (200, 0.25), (400, 0.45), (1000, 0.3)])
def test_the_mean_length_of_a_queue(states, up, presolve):
    moves = sparse.diags_array([1 - up, up], offsets=[-1, 1], shape=(states, states)).tolil()
    moves[0, 0], moves[-1, -1] = 1 - up, up
    matrix = sparse.vstack([moves.T - sparse.eye_array(states), np.ones((1, states))])
    model = equations(np.arange(states), matrix, np.r_[np.zeros(states), 1])
    assert proved(model, presolve=presolve).objective == pytest.approx(up / (1 - 2 * up), rel=1e-9)


def transport(supply, demand, costs):
    n = len(supply)
    ones, unit = np.ones((1, n)), sparse.eye_array(n)
    matrix = sparse.vstack([sparse.kron(unit, ones), sparse.kron(ones, unit)])
    return equations(costs.ravel(), matrix, np.r_[supply / supply.sum(), demand / demand.sum()])


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_narrow_gaussian_is_shifted_at_the_square_of_the_distance(dtype):
    t = np.linspace(0, 1, 101)
    supply, demand = (np.exp(-(((t - mean) / 0.02) ** 2)).astype(dtype) for mean in (0.3, 0.6))
    solution = proved(transport(supply, demand, (t[:, None] - t) ** 2))
    assert solution.objective == pytest.approx(0.09, abs=100 * float(np.finfo(dtype).eps))


def test_a_basis_passes_that_has_the_rounding_of_all_the_marginals_in_one_row(rng):
    for _ in range(5):
        model = transport(rng.random(60), rng.random(60), rng.random((60, 60)))
        sides = model.row_lower
        lower, upper = np.r_[sides[:-1], -np.inf], np.r_[sides[:-1], np.inf]
        claim = lp.solve(lp.Model(model.costs, model.matrix, row_lower=lower, row_upper=upper))
        assert lp.check(model, claim)
        model.costs[claim.x.argmax()] += 1
        assert not lp.check(model, claim)


def test_a_discounted_plan(rng):
    periods = 2000
    unit, weights = sparse.eye_array(periods), 0.95 ** np.arange(periods)
    matrix = sparse.hstack([unit, 0.98 * sparse.eye_array(periods, k=-1) - unit])
    costs = np.r_[weights * rng.integers(100, 200, periods) / 100, 0.05 * weights]
    model = equations(costs, matrix, rng.integers(10, 300, periods) / 10, column_upper=40)
    assert proved(model).objective == pytest.approx(by_highs(model), rel=1e-7)


@pytest.mark.parametrize("capacity", [1e18, 1e30])
def test_far_bounds_that_bind_beside_decimal_supplies(rng, capacity):
    nodes = 300
    tails = np.r_[np.arange(nodes), rng.integers(nodes, size=3 * nodes)]
    heads = (tails + np.r_[np.ones(nodes, int), rng.integers(1, 60, 3 * nodes)]) % nodes
    matrix = np.eye(nodes)[:, tails] - np.eye(nodes)[:, heads]
    supplies = rng.integers(-9999, 9999, nodes)
    supplies[-1] -= supplies.sum()
    costs = rng.integers(-500, 1000, len(tails)) / 100
    circulation = by_highs(equations(costs, matrix, np.zeros(nodes), column_upper=1))
    solution = proved(equations(costs, matrix, supplies / 100, column_upper=capacity))
    assert solution.objective == pytest.approx(capacity * circulation, rel=1e-9)


def test_an_l1_fit_in_monomials_is_that_in_chebyshev_polynomials():
    t = np.linspace(0, 1, 1000)

    def fit(basis):
        unit, free = sparse.eye_array(len(t)), np.full(basis.shape[1], -np.inf)
        lower = np.r_[free, np.zeros(2 * len(t))]
        matrix = sparse.hstack([basis, unit, -unit])
        return equations(1.0 * (lower == 0), matrix, abs(t - 0.3), column_lower=lower)

    right = by_highs(fit(np.polynomial.chebyshev.chebvander(2 * t - 1, 11)))
    assert proved(fit(np.vander(t, 12))).objective == pytest.approx(right, rel=1e-6)
