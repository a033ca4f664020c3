"""Models for the plug-ins' tests, and their answers from SciPy's HiGHS."""

import dataclasses
from types import SimpleNamespace

import numpy as np
from scipy import optimize

from pivotry import lp


def random_model(seed, maximize, has_ranges=False, rows=12, columns=16):
    """It has every kind of row and bound. Real entries make the optimum and its duals unique."""
    rng = np.random.default_rng(seed)
    matrix, point = rng.normal(size=(rows, columns)), rng.normal(size=columns)

    def bounds_around(values, kinds):
        kind = np.resize(kinds, values.size)
        below, above = values - rng.uniform(0.1, 1, values.size), values + rng.uniform(0.1, 1)
        lower = np.select([kind == "=", np.isin(kind, [">", "range"])], [values, below], -np.inf)
        upper = np.select([kind == "=", np.isin(kind, ["<", "range"])], [values, above], np.inf)
        return lower, upper

    row_lower, row_upper = bounds_around(matrix @ point, ["<", ">", "=", *["range"] * has_ranges])
    lower, upper = bounds_around(point, ["range", ">", "range", "<", "range", "free", "="])

    def multipliers(lower, upper):
        weights = rng.uniform(0.1, 1, (2, lower.size))
        return weights[0] * np.isfinite(lower) - weights[1] * np.isfinite(upper)

    # Costs that are dual feasible keep the model bounded.
    costs = multipliers(row_lower, row_upper) @ matrix + multipliers(lower, upper)
    return lp.Model(
        -costs if maximize else costs,
        matrix,
        row_lower=row_lower,
        row_upper=row_upper,
        column_lower=lower,
        column_upper=upper,
        maximize=maximize,
        constant=7.5,
    )


def highs_answer(model):
    """Duals and reduced costs are rates of change of the objective, in its own sense."""
    sign = -1 if model.maximize else 1
    sides = np.append(model.row_upper, -model.row_lower)
    is_finite = np.isfinite(sides)
    found = optimize.linprog(
        sign * model.costs,
        np.vstack([model.matrix, -model.matrix])[is_finite],
        sides[is_finite],
        bounds=np.column_stack([model.column_lower, model.column_upper]),
    )
    assert found.success
    marginals = np.zeros(sides.size)
    marginals[is_finite] = found.ineqlin.marginals
    of_upper, of_lower = marginals.reshape(2, -1)
    return SimpleNamespace(
        objective=sign * found.fun + model.constant,
        x=found.x,
        activities=model.matrix @ found.x,
        duals=sign * (of_upper - of_lower),
        reduced_costs=sign * (found.lower.marginals + found.upper.marginals),
    )


def finite(bound):
    return float(bound) if np.isfinite(bound) else None


def fail_every_check(monkeypatch):
    """No small model ends so by itself."""
    solve = lp.solve

    def failing(*arguments, **keywords):
        return dataclasses.replace(solve(*arguments, **keywords), status="check_failed")

    monkeypatch.setattr(lp, "solve", failing)
