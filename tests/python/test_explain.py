"""Ranging and conflicts, against exact fractions and HiGHS."""

import os
import signal
import sys
from dataclasses import replace
from fractions import Fraction
from math import inf, nan

import exact_lp
import highs
import lp_families
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import pivotry
from pivotry import io, lp

REPEATS = int(os.environ.get("PIVOTRY_TEST_REPEATS", "1"))


def model_of(program):
    return lp.Model(**vars(program.in_doubles()))


def exact_ranges(program, basis):
    """The textbook's ratio tests on a tableau of fractions, as rows of (lower, upper)."""
    p = program.converted(exact_lp.rational)
    m, n = p.matrix.shape
    places = [*basis.columns, *basis.rows]
    lower, upper = [*p.column_lower, *p.row_lower], [*p.column_upper, *p.row_upper]
    tableau = np.hstack([p.matrix, exact_lp.rational(-np.eye(m))])
    basic = [j for j, place in enumerate(places) if place == "basic"]
    for k, j in enumerate(basic):
        pivot = next(i for i in range(k, m) if tableau[i, j])
        tableau[[k, pivot]] = tableau[[pivot, k]]
        tableau[k] /= tableau[k, j]
        for i in range(m):
            if i != k and tableau[i, j]:
                tableau[i] -= tableau[i, j] * tableau[k]
    at = {"at_lower": lower, "at_upper": upper}
    values = np.array([at[s][j] if s in at else Fraction(0) for j, s in enumerate(places)])
    values[basic] = -tableau @ values
    sign = -1 if p.maximize else 1
    costs = np.concatenate([p.costs, exact_lp.rational(np.zeros(m))])
    reduced = sign * (costs - costs[basic] @ tableau)

    def around(value, conditions):
        """Where room + δ·rate ≥ 0 for each."""
        ends = [(value - max(room, 0) / rate, rate) for room, rate in conditions if rate]
        return [
            max((end for end, rate in ends if rate > 0), default=-inf),
            min((end for end, rate in ends if rate < 0), default=inf),
        ]

    ranges = []
    movable = [j for j in range(n + m) if places[j] != "basic" and lower[j] != upper[j]]
    signs = [(j, 1) for j in movable if places[j] != "at_upper"]
    signs += [(j, -1) for j in movable if places[j] != "at_lower"]
    for j in range(n):
        rates = -tableau[basic.index(j)] if j in basic else [int(k == j) for k in range(n + m)]
        ranges.append(around(costs[j], [(s * reduced[k], s * sign * rates[k]) for k, s in signs]))
    for j in range(n, n + m):
        if places[j] in at:
            rates = dict(zip(basic, -tableau[:, j], strict=True))
            conditions = [(values[k] - lower[k], rates[k]) for k in basic if lower[k] > -inf]
            conditions += [(upper[k] - values[k], -rates[k]) for k in basic if upper[k] < inf]
            if -inf < lower[j] < upper[j] < inf:
                conditions.append((upper[j] - lower[j], -1 if places[j] == "at_lower" else 1))
            ranges.append(around(values[j], conditions))
        elif lower[j] == upper[j] or (lower[j], upper[j]) == (-inf, inf):
            ranges.append([lower[j], upper[j]])
        else:
            is_upper = float(values[j]) >= float(lower[j] + upper[j]) / 2
            ranges.append([values[j], inf] if is_upper else [-inf, values[j]])
    return np.array(ranges, float)


def assert_exact_ranges(program, atol=1e-11):
    """Returns whether it has an optimum."""
    model = model_of(program)
    solution = lp.solve(model)
    if solution.status != "optimal":
        return False
    found = np.hstack(lp.ranging(model, solution))
    assert_allclose(found[1:].T, exact_ranges(program, solution.basis), rtol=1e-11, atol=atol)
    return True


@pytest.mark.parametrize(
    "family", [lp_families.tame, lp_families.penalties, lp_families.far_bounds]
)
def test_ranges_of_degenerate_models_with_every_kind_of_bound(rng, family):
    assert sum(assert_exact_ranges(family(rng)) for _ in range(80 * REPEATS)) > 20


def is_right_within_rounding(rng, program, basis, found):
    """Whether each end is exact, or among those of models whose fractions move by an epsilon."""

    def written(numbers):
        read = np.frompyfunc(lambda x: x if np.floor(x) == x else Fraction(repr(x)), 1, 1)
        return read(numbers)

    def moved(numbers):
        shares = rng.choice([-1, 1], numbers.shape) * np.finfo(float).eps
        return numbers * (1 + shares * (np.floor(numbers) != numbers))

    def neighbours(p):
        yield from (p, program, p.converted(written))
        for _ in range(0 if p.is_whole() else 100):
            near = p.converted(moved)
            near.row_upper = np.where(p.row_lower == p.row_upper, near.row_lower, near.row_upper)
            is_fixed = p.column_lower == p.column_upper
            near.column_upper = np.where(is_fixed, near.column_lower, near.column_upper)
            yield near

    least, most = inf, -inf
    for near in neighbours(program.in_doubles()):
        ends = exact_ranges(near, basis)
        least, most = np.minimum(least, ends), np.maximum(most, ends)
        if np.allclose(found, np.clip(found, least, most), rtol=1e-11, atol=0):
            return True
    return False


@pytest.mark.parametrize("family", lp_families.FAMILIES)
def test_ranges_of_troublesome_models(rng, family):
    optima = 0
    for seed in [*range(30 * REPEATS), 58, 119, 145, 153, 179, 208, 334, 1339]:
        program = family(np.random.default_rng(seed))
        model = model_of(program)
        solution = lp.solve(model)
        if solution.status == "optimal":
            found = np.hstack(lp.ranging(model, solution))[1:].T
            assert is_right_within_rounding(rng, program, solution.basis, found), seed
            optima += 1
    assert optima >= 10


def chain_with_a_tail(depth):
    """The last row is the sum of the others plus x₀ and a slack, and x₀ is 10⁻⁷ᵈ of the d-th x."""
    unit = np.eye(depth + 3)
    rows = np.vstack([1e7 * unit[:depth] - unit[1 : depth + 1], unit[depth] + unit[-2]])
    rows = np.vstack([rows, rows.sum(axis=0) + unit[0] + unit[-1]])
    sides = np.r_[np.zeros(depth), 3, 4]
    bounds = np.r_[np.full(depth + 1, -inf), 0, 0], np.full(depth + 3, inf)
    return exact_lp.Program(unit[-2] - unit[0], rows, sides, sides, *bounds)


@pytest.mark.parametrize("depth", [2, 4, 5, 9, 20, 40])
def test_a_tail_on_entries_near_one_limits_a_range(depth):
    assert assert_exact_ranges(chain_with_a_tail(depth), atol=0)


def test_a_basis_that_is_singular_in_double():
    """Its determinant is 1."""
    k = 1e15
    matrix, sides = np.array([[k, k - 1, 1], [k + 1, k, 0]]), np.array([2 * k - 1, 2 * k + 1])
    program = exact_lp.Program(np.eye(3)[2], matrix, sides, sides, np.zeros(3), np.full(3, inf))
    assert assert_exact_ranges(program, atol=0)


def test_too_much_work_in_high_precision_is_refused():
    p, more = chain_with_a_tail(9), np.zeros(20_000)
    sides = np.r_[p.row_lower, more]
    model = lp.Model(
        np.r_[p.costs, more],
        sparse.block_diag([p.matrix, sparse.eye_array(len(more))], format="csr"),
        row_lower=sides,
        row_upper=sides,
        column_lower=np.r_[p.column_lower, more],
    )
    with pytest.raises(pivotry.CheckError, match="too ill-conditioned"):
        lp.ranging(model, lp.solve(model))


def test_the_rounding_of_decimals_limits_no_range(rng):
    """The oracle has the decimals, whose tableau has zeros where that of their doubles has none."""

    def program():
        tenths = lp_families.integers(rng, (5, 7), most=9).astype(int) * Fraction(1, 10)
        tenths = np.vstack([tenths, tenths[0] + 3 * tenths[1], tenths[2] - tenths[3]])
        tenths = np.column_stack([tenths, tenths[:, 0] * Fraction(3, 10) + tenths[:, 1]])
        x = rng.integers(0, 3, 8) * Fraction(1, 10)
        costs = rng.integers(0, 3, 7) @ tenths + rng.integers(0, 2, 8) * Fraction(7, 10)
        return exact_lp.Program(costs, tenths, tenths @ x, np.full(7, inf), 0 * x, np.full(8, inf))

    assert all(assert_exact_ranges(program()) for _ in range(60 * REPEATS))


def test_a_tiny_entry_of_the_tableau_limits_a_range():
    """Each x is a thousandth of the one before, and the last is at most 1."""
    n = 12
    chain = np.eye(n) - np.eye(n, k=-1) / 1000
    sides = np.eye(n)[0]
    model = lp.Model(np.ones(n), chain, row_lower=sides, row_upper=sides)
    model.column_upper = np.r_[np.full(n - 1, inf), 1]
    ranges = lp.ranging(model, lp.solve(model)).right_sides
    assert_allclose(ranges.upper, 1000.0 ** np.arange(n - 1, -1, -1), rtol=1e-12)


def assert_ranges_are_those_of_highs(model, solution):
    """HiGHS ranges a slack row's activity instead of its bound, so only the others compare."""
    solver = highs.solved(model)
    assert_allclose(solver.getSolution().col_value, solution.x, rtol=1e-7, atol=1e-7)
    theirs, ours = solver.getRanging()[1], lp.ranging(model, solution)
    n, binds = len(model.costs), solution.basis.rows != "basic"
    for found, expected in (
        (ours.costs.lower, theirs.col_cost_dn.value_[:n]),
        (ours.costs.upper, theirs.col_cost_up.value_[:n]),
        (ours.right_sides.lower[binds], np.array(theirs.row_bound_dn.value_)[binds]),
        (ours.right_sides.upper[binds], np.array(theirs.row_bound_up.value_)[binds]),
    ):
        assert_allclose(found, expected, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("maximize", [False, True])
def test_ranges_agree_with_highs(rng, maximize):
    for _ in range(20 * REPEATS):
        m, n = 12, 20
        matrix, x = rng.normal(size=(m, n)), rng.normal(size=n)

        def sides(values, odds):
            lower, upper = lp_families.bounds_around(rng, values, odds)
            slack = rng.random((2, len(values))) * (lower < upper)
            return lower - slack[0], upper + slack[1]

        rows, columns = sides(matrix @ x, [0.3, 0.3, 0.2, 0.2, 0]), sides(x, [0, 0, 0.8, 0.1, 0.1])
        program = exact_lp.Program(rng.normal(size=n), matrix, *rows, *columns, maximize)
        solution = lp.solve(model_of(program))
        if solution.status != "unbounded":
            assert_ranges_are_those_of_highs(model_of(program), solution)


@pytest.mark.parametrize("name", ["afiro", "adlittle", "kb2", "blend"])
def test_a_real_basis_stays_optimal_just_within_its_ranges(data, name):
    model = io.read_lp(data(f"lp/netlib/{name}.mps.gz"))
    solution = lp.solve(model)
    costs, sides = lp.ranging(model, solution)

    def stays(**changes):
        again = lp.solve(replace(model, **changes), start=solution.basis, iteration_limit=1)
        same = all(map(np.array_equal, again.basis, solution.basis))
        return again.status == "optimal" and again.iterations == 0 and same

    def trials(value, lower, upper):
        for end, way in ((lower, -1), (upper, 1)):
            if np.isinf(end):
                yield value + way * 1e6, True
            else:
                yield value + 0.999 * (end - value), True
                yield end + way * 1e-3 * (1 + abs(end)), False

    for j, found in enumerate(zip(*costs, strict=True)):
        for cost, is_within in trials(*found):
            assert (
                stays(costs=np.where(np.arange(len(model.costs)) == j, cost, model.costs))
                == is_within
            )
    for i, found in enumerate(zip(*sides, strict=True)):
        for side, is_within in trials(*found):
            changes = {key: getattr(model, key).copy() for key in ("row_lower", "row_upper")}
            for bounds in changes.values():
                bounds[i] = side if bounds[i] == found[0] else bounds[i]
            assert stays(**changes) == is_within


PLAN = lp.Model([5, 4], [[2, 1], [1, 3], [1, 1]], row_upper=[10, 15, inf], maximize=True)


def test_ranges_come_as_the_models_kind_of_array(place):
    model = replace(PLAN, matrix=place.put(PLAN.matrix))
    sides = lp.ranging(model, lp.solve(model)).right_sides
    assert_array_equal(place.get(sides.value), [10, 15, nan])
    assert_allclose(place.get(sides.upper), [30, 30, inf])


def test_only_a_proved_optimum_with_its_basis_has_ranges():
    best = lp.solve(PLAN)
    slack = lp.Basis(np.array(["at_lower"] * 2), np.array(["basic"] * 3))
    for model, solution, reason in (
        (PLAN, lp.solve(PLAN, iteration_limit=0), "status is limit"),
        (PLAN, lp.solve(PLAN, tolerance=1e-6), "status is approximate"),
        (PLAN, replace(best, basis=None), "no basis"),
        (PLAN, replace(best, basis=slack), "basis is not optimal"),
        (replace(PLAN, costs=[1, 4]), best, "fails the check"),
        (lp.Model([1], [[1]]), best, "needs 1 entries"),
    ):
        with pytest.raises(ValueError, match=reason):
            lp.ranging(model, solution)


def test_a_real_basis_beyond_double_has_ranges(data):
    """The best fit touches its error bound at points that each have some room on both sides."""
    model = io.read_lp(data("lp/exact/fit_stalls_a.mps.gz"))
    solution = lp.solve(model)
    value, lower, upper = np.array(lp.ranging(model, solution).right_sides)
    binds = solution.basis.rows != "basic"
    assert ((lower < value) & (value < upper))[binds].all()
    assert_allclose(np.where(lower > -inf, lower, upper)[~binds], solution.activities[~binds])


def subsystem(model, members):
    """With no objective, and no bounds but these."""
    rows, columns = np.shape(model.matrix)
    bounds = {}
    for kind, count in (("row", rows), ("column", columns)):
        bounds |= {f"{kind}_lower": np.full(count, -inf), f"{kind}_upper": np.full(count, inf)}
    for member in members:
        key = f"{member.kind}_{member.side}"
        assert member.bound == getattr(model, key)[member.index]
        bounds[key][member.index] = member.bound
    return exact_lp.Program(np.zeros(columns), model.matrix, **bounds)


def assert_irreducible(model, members, is_feasible):
    assert not is_feasible(subsystem(model, members))
    for member in members:
        assert is_feasible(subsystem(model, [other for other in members if other != member]))


def is_exactly_feasible(program):
    return exact_lp.solve(program).status != "infeasible"


@pytest.mark.parametrize("family", [lp_families.tame, lp_families.nested_big_m])
def test_conflicts_are_irreducible_in_exact_arithmetic(rng, family):
    conflicts = 0
    for _ in range(60 * REPEATS):
        program = family(rng).in_doubles()
        program.add_row(program.matrix.sum(axis=0), upper=-rng.integers(0, 30))
        model = model_of(program)
        found = lp.conflict(model)
        assert found.members == lp.conflict(model, start=lp.solve(model)).members
        if found.accuracy != "exact":
            continue
        assert found.status == ("feasible" if is_exactly_feasible(program) else "irreducible")
        if found.members:
            assert_irreducible(model, found.members, is_exactly_feasible)
            conflicts += 1
    assert conflicts >= 10


def test_any_hint_leads_to_an_irreducible_conflict(rng):
    """A sum of several proofs has members to spare, and noise proves nothing."""
    n = 6
    model = model_of(
        exact_lp.Program(
            np.zeros(n), np.eye(n), np.full(n, 2), np.full(n, inf), np.zeros(n), np.ones(n)
        )
    )
    for farkas in (np.ones(n), -np.ones(n), rng.normal(size=n), np.zeros(n)):
        found = lp.conflict(model, start=lp.Solution("infeasible", farkas=farkas))
        assert (found.status, len(found.members)) == ("irreducible", 2)
        assert_irreducible(model, found.members, is_exactly_feasible)


@pytest.mark.parametrize(
    "name", ["bgdbg1", "bgprtr", "box1", "cplex1", "ex72a", "forest6", "galenet", "woodinfe"]
)
def test_highs_confirms_real_conflicts(data, name):
    def is_feasible(program):
        solver = highs.solved(program)
        return solver.modelStatusToString(solver.getModelStatus()) == "Optimal"

    model = io.read_lp(data(f"lp/infeasible/{name}.mps.gz"))
    found = lp.conflict(model)
    assert found.status == "irreducible"
    assert_irreducible(model, found.members, is_feasible)
    for member in found.members:
        assert member.name == getattr(model, f"{member.kind}_names")[member.index]


def test_crossed_bounds_and_empty_rows():
    def members(**bounds):
        return [str(member) for member in lp.conflict(lp.Model([1], [[1], [0]], **bounds)).members]

    assert members(column_upper=-1) == ["column x1 >= 0", "column x1 <= -1"]
    assert members(row_lower=[3, 0], row_upper=2.5) == ["row c1 >= 3", "row c1 <= 2.5"]
    assert members(row_lower=[0, 3], row_upper=2) == ["row c2 >= 3"]


def test_a_miss_within_the_tolerance_is_no_conflict():
    model = lp.Model([1], [[1]], row_upper=-1e-9)
    assert lp.conflict(model).status == "irreducible"
    found = lp.conflict(model, feasibility_tolerance=1e-6)
    assert (found.status, found.members, found.accuracy) == ("feasible", [], "tolerance")


def cycle(n):
    """Each x exceeds the one before it, all the way round."""
    matrix = sparse.eye_array(n) - sparse.eye_array(n, k=-1) - sparse.eye_array(n, k=n - 1)
    return lp.Model(np.zeros(n), matrix.tocsr(), row_lower=1, column_lower=-inf)


def test_a_limit_leaves_a_set_that_is_not_called_irreducible():
    model = cycle(30)
    whole = lp.conflict(model)
    with pytest.warns(RuntimeWarning, match="not yet shown to be irreducible"):
        part = lp.conflict(model, iteration_limit=whole.iterations - 10)
    assert (part.status, part.cause) == ("infeasible", "iteration_limit")
    assert part.members == whole.members
    with pytest.warns(RuntimeWarning, match="has not been found"):
        none = lp.conflict(model, time_limit=0)
    assert (none.status, none.cause, none.members) == ("undecided", "time_limit", [])


def test_ctrl_c_keeps_the_set(monkeypatch):
    class PressesOnProgress:
        def write(self, text):
            if "left" in text:
                signal.raise_signal(signal.SIGINT)

        def flush(self):
            pass

    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    monkeypatch.setattr(sys, "stderr", PressesOnProgress())
    with pytest.raises(KeyboardInterrupt) as caught:
        lp.conflict(cycle(5000), progress=True)
    found = caught.value.conflict
    assert (found.status, found.cause, len(found.members)) == ("infeasible", "interrupted", 5000)
