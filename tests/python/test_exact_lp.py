"""Linear programs whose answers tolerances get wrong, against a simplex method in fractions.

PIVOTRY_TEST_REPEATS=120 takes each device through over 100,000 models. With -rP, pytest shows how
each family's models ended.
"""

import itertools
import os
import zlib
from collections import Counter
from fractions import Fraction
from math import inf

import exact_lp
import lp_families
import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
from conftest import skip_or_fail
from exact_lp import Answer, Neighbourhood, Program

import pivotry
from pivotry import lp

pytestmark = pytest.mark.filterwarnings("error")

EPSILON = 2.0**-52
# A longer run takes more cases of the same seeds.
REPEATS = int(os.environ.get("PIVOTRY_TEST_REPEATS", "1"))
# The basis's form, whether to presolve, and the matrix's type. A sparse basis never uses a GPU.
ENGINES = {
    device: list(itertools.product(forms, [True, False], [np.asarray, scipy.sparse.csc_array]))
    for device, forms in [("cpu", ["dense", "sparse"]), ("cuda", ["dense"])]
}


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and pivotry.cuda_device_count() == 0:
        skip_or_fail("no GPU")
    return request.param


def draw(family, seed):
    return family(np.random.default_rng([zlib.crc32(family.__name__.encode()), seed]))


def run(program, seed, device):
    """The model and its solution, by the engine whose turn it is."""
    basis, presolve, matrix_type = ENGINES[device][seed % len(ENGINES[device])]
    model = lp.Model(**vars(program) | {"matrix": matrix_type(program.matrix)})
    method = {0: "pdhg", 1: "barrier"}.get(seed % 7, "auto")
    return model, lp.solve(
        model, method=method, basis=basis, presolve=presolve, device=device, time_limit=10
    )


def agrees(found, right, tolerance=1e-9):
    if found.status != right.status or right.status != "optimal":
        return found.status == right.status
    error = abs(Fraction(found.objective) - right.objective)
    return error <= Fraction(tolerance) * (1 + abs(right.objective))


def holds_within_rounding(program, found):
    near = Neighbourhood(program, 16 * EPSILON)
    if found.status == "optimal":
        return near.is_optimal(found.x, found.duals, found.objective)
    if found.status == "infeasible":
        return near.is_farkas(found.farkas)
    return near.is_feasible(found.x) and near.is_ray(found.ray)


def outcome_of(family, seed, device):
    """Asserts that the answer is right, and says in which way."""
    written = draw(family, seed)
    given = written.in_doubles()
    model, found = run(given, seed, device)
    if found.status == "check_failed":
        return "given up"
    right = exact_lp.solve(given)
    claim = f"{found.status} {found.objective} ({found.check.accuracy}), not {right}"
    assert found.status != "limit", "it did not end by itself"
    assert found.check.passed, "it did not pass its own check"
    assert found.check.accuracy != "tolerance", "it drew on a tolerance that nobody gave"

    if not agrees(found, right):
        assert found.check.accuracy == "rounding", f"wrong: {claim}"
        assert not given.is_whole(), f"wrong on whole numbers: {claim}"
        assert holds_within_rounding(given, found), f"wrong by more than rounding: {claim}"
    # A ray's doubles cannot show a gain that is below their own rounding.
    is_faint = found.status == "unbounded" and found.check.margin < EPSILON
    assert lp.check(model, found).passed or is_faint, "it failed a second check"
    if family is lp_families.redundant_decimals and not agrees(found, exact_lp.solve(written)):
        assert found.status != "infeasible", f"the decimals as written are feasible: {claim}"
        return "not as written"
    return found.status if agrees(found, right) else f"{found.status} by rounding"


@pytest.mark.parametrize("family", lp_families.FAMILIES, ids=lambda family: family.__name__)
def test_answers_are_true_of_the_model_as_given(family, device):
    count, outcomes, failures = REPEATS * 100, Counter(), {}
    for seed in range(count):
        try:
            outcomes[outcome_of(family, seed, device)] += 1
        except AssertionError as failure:
            failures[seed] = str(failure).partition("\n")[0]
    print(dict(sorted(outcomes.items())))
    assert not failures
    assert outcomes["given up"] < count / 1000 or family is lp_families.polynomial_fits
    assert outcomes["not as written"] <= count / 100
    # A family that has drifted to one status no longer tests the others.
    assert min(outcomes[status] for status in ("optimal", "infeasible", "unbounded")) > count / 25


def assert_transported(seed, device):
    single, balanced = draw(lp_families.transport, seed)
    model, found = run(single, seed, device)
    # Costs and masses are at most 1, so a mass that is moved changes the optimum by no more.
    assert agrees(found, exact_lp.solve(balanced), 16 * 2.0**-23), f"seed {seed}: {found.status}"
    assert found.check.accuracy != "tolerance", f"seed {seed}"
    assert lp.check(model, found).passed, f"seed {seed}"


def test_marginals_need_only_balance_in_single_precision(device):
    for seed in range(REPEATS * 40):
        assert_transported(seed, device)


def program(costs, matrix, rows, columns=(0, inf), **options):
    """Each side of the rows and of the columns is a list, or one number for all."""
    matrix = np.array(matrix, object)
    sides = zip([*rows, *columns], np.repeat(matrix.shape, 2), strict=True)
    bounds = [np.full(size, side, object) for side, size in sides]
    return Program(np.array(costs, object), matrix, *bounds, **options)


TENTHS = [Fraction(k, 10) for k in (1, 2, 3)]
KNOWN = {
    "a maximum with a constant": (
        program([3, 2], [[1, 1], [1, 0]], (-inf, [4, 1]), maximize=True, constant=0.5),
        Answer("optimal", Fraction(19, 2)),
    ),
    "free, fixed and ranged": (
        program([1, 1], [[3, 1]], (-2, 5), ([-inf, 2], [inf, 2])),
        Answer("optimal", Fraction(2, 3)),
    ),
    "Beale's cycle": (
        program(
            [-0.75, 20, -0.5, 6],
            [[0.25, -8, -1, 9], [0.5, -12, -0.5, 3], [0, 0, 1, 0]],
            (-inf, [0, 0, 1]),
        ),
        Answer("optimal", Fraction(-5, 4)),
    ),
    "Klee and Minty's cube": (
        program([4, 2, 1], [[1, 0, 0], [4, 1, 0], [8, 4, 1]], (-inf, [5, 25, 125]), maximize=True),
        Answer("optimal", 125),
    ),
    "a ray": (program([-1, 0], [[1, -1]], (-inf, 1)), Answer("unbounded")),
    "a ray but no point": (program([-1, 0], [[0, 1]], (-inf, -1)), Answer("infeasible")),
    "crossed bounds": (program([1], [[1]], (-inf, inf), (2, 1)), Answer("infeasible")),
    "tenths as written": (
        program([1, 1], [[1, 0], [0, 1], [1, 1]], (TENTHS, TENTHS)),
        Answer("optimal", Fraction(3, 10)),
    ),
    "tenths in doubles": (
        program([1, 1], [[1, 0], [0, 1], [1, 1]], (TENTHS, TENTHS)).in_doubles(),
        Answer("infeasible"),
    ),
}


@pytest.mark.parametrize("name", KNOWN)
def test_the_oracle_gives_known_answers(name):
    model, right = KNOWN[name]
    assert exact_lp.solve(model) == right


def status_and_objective_by_highs(p):
    sign = -1 if p.maximize else 1
    rows = scipy.optimize.LinearConstraint(p.matrix, p.row_lower, p.row_upper)
    limits = {"constraints": rows, "bounds": (p.column_lower, p.column_upper)}
    if not scipy.optimize.milp(0 * p.costs, **limits).success:
        return Answer("infeasible")
    best = scipy.optimize.milp(sign * p.costs, **limits)
    return Answer("optimal", sign * best.fun + p.constant) if best.success else Answer("unbounded")


def test_the_oracle_agrees_with_highs_on_tame_models():
    for seed in range(REPEATS * 40):
        model = draw(lp_families.tame, seed)
        assert agrees(status_and_objective_by_highs(model), exact_lp.solve(model)), seed


def test_a_backward_error_allows_rounding_and_no_more():
    near = Neighbourhood(KNOWN["tenths in doubles"][0], 16 * EPSILON)
    assert near.is_optimal([0.1, 0.2], [0, 0, 1], 0.3)
    assert not near.is_optimal([0.1, 0.2 + 1e-14], [0, 0, 1], 0.3 + 1e-14)
    assert not near.is_optimal([0.1, 0.2], [0, 0, 1 + 1e-14], 0.3)
    assert not near.is_optimal([0.1, 0.2], [0, 0, 1], 0.3 + 1e-14)

    near = Neighbourhood(program([-1, 0], [[1, -1000], [0, 1]], (-inf, 0)), 16 * EPSILON)
    assert near.is_feasible([0, 0])
    assert not near.is_feasible([1e-297, 1e-300])
    assert not near.is_ray([1, 1e-3])
    assert not near.is_farkas([-1, -1000])
    assert Neighbourhood(KNOWN["a ray"][0], 0).is_ray([1, 1])
    assert Neighbourhood(KNOWN["a ray but no point"][0], 0).is_farkas([-1])
    assert not Neighbourhood(KNOWN["a ray but no point"][0], 0).is_farkas([1])


BILLION = 10**9
DECIDED_BY_A_TAIL = {
    "at a far bound": program(
        [0, -1],
        [[BILLION + 1, -BILLION - 1], [BILLION, -BILLION]],
        ([-1, -inf], [inf, -1]),
        ([-inf, 0], [10**14, inf]),
    ),
    "a margin of exactly zero": program(
        [3, 3, -2],
        [
            [2 - BILLION, BILLION + 3, 0],
            [-BILLION - 1, BILLION + 3, -2],
            [-BILLION, BILLION + 2, -2],
        ],
        ([10, 4, 4], [10, 4, inf]),
        ([-inf, 0, 0], [inf, inf, 2]),
    ),
    "an objective that cancels": program(
        [2, 2, 3],
        np.array([-2, 3, 2]) * BILLION + np.array([[-2, 3, 2], [3, -1, 2], [0, 1, 1], [0, 3, 2]]),
        (6 * BILLION + np.array([-inf, 8, 4, -inf]), 6 * BILLION + np.array([5, inf, 4, 6])),
        ([-inf, -(10**15), 0], inf),
    ),
    "a slight multiplier in a column of whole numbers": program(
        [0, 0, 0], [[-1, 0, 1], [0, 1e10, 1], [1, 1e-10, -1]], ([-inf, 1, -inf], [0, inf, 0])
    ),
    "powers of two": program(
        [3072, 0, 0],
        [[0, -(2.0**-30), 2048], [-(2.0**-12), -3 * 2.0**35, -(2.0**-18)]],
        ([4096 - 2.0**-30, -inf], [inf, -3 * 2.0**35 - 2.0**-12]),
        (0, [inf, inf, 2]),
    ),
}


@pytest.mark.parametrize("name", DECIDED_BY_A_TAIL)
def test_what_double_double_cannot_see_still_decides(name, device):
    given = DECIDED_BY_A_TAIL[name].in_doubles()
    right = exact_lp.solve(given)
    for seed in range(2, 2 + len(ENGINES[device])):
        model, found = run(given, seed, device)
        assert agrees(found, right)
    assert agrees(lp.solve_batch(model, device=device)[0], right)


def slight_miss(power, misses):
    """x ≤ 2 and y = 2 + 2⁻⁴³, where −2x + y/2ᵖ ≤ −4 + 2/2ᵖ misses by 2⁻ᵖ⁻⁴³."""
    y, slight = 2 + misses * 2.0**-43, 2.0**-power
    rows = [-inf, y], [-4 + 2 * slight, y]
    return program([1, 1], [[-2, slight], [0, 1]], rows, (0, [2, inf])).in_doubles()


@pytest.mark.parametrize("power", range(20, 52, 3))
@pytest.mark.parametrize("misses", [False, True])
def test_only_a_true_status_is_called_exact(power, misses, device):
    given = slight_miss(power, misses)
    right = exact_lp.solve(given)
    assert right.status == ("infeasible" if misses else "optimal")
    model = lp.Model(**vars(given))
    for found in (
        *(run(given, seed, device)[1] for seed in range(2, 2 + len(ENGINES[device]))),
        lp.Solver(model, device=device).solve(),
    ):
        assert found.status == "optimal"
        assert found.check.accuracy == ("rounding" if misses else "exact")
    assert lp.solve_batch(model, device=device).accuracy[0] == found.check.accuracy


@pytest.mark.parametrize("seed", range(12))
def test_a_tail_decides_among_a_thousand_rows_of_fractions(seed):
    small = draw(lp_families.hidden_tails, seed).in_doubles()
    rng, size = np.random.default_rng(seed), 1100
    padding = scipy.sparse.diags_array(
        rng.uniform(0.1, 1, (2, size)), offsets=[0, 1], shape=(size, size + 1)
    )
    model = lp.Model(
        np.r_[small.costs, np.zeros(size + 1)],
        scipy.sparse.block_diag([small.matrix, padding], "csc"),
        row_lower=np.r_[small.row_lower, np.full(size, 0.1)],
        row_upper=np.r_[small.row_upper, np.full(size, inf)],
        column_lower=np.r_[small.column_lower, np.zeros(size + 1)],
        column_upper=np.r_[small.column_upper, np.full(size + 1, inf)],
        maximize=small.maximize,
        constant=small.constant,
    )
    assert agrees(lp.solve(model, presolve=seed % 2 == 0), exact_lp.solve(small))


def test_a_singular_basis_proves_nothing(device):
    """A pivot that is only noise leads to one here."""
    assert outcome_of(lp_families.tails_beside_fractions, 584, device) == "unbounded"


def test_exact_numbers_in_single_precision_excuse_nothing():
    model = lp.Model(
        [1], [[1], [-1]], row_lower=np.float32([0, -inf]), row_upper=[0.5, -0.5 - 1e-9]
    )
    assert lp.solve(model).status == lp.solve_batch(model).status[0] == "infeasible"


def test_an_objective_beyond_double_is_no_optimum():
    model = lp.Model([1e300], [[1]], row_upper=1e10, maximize=True)
    assert lp.solve(model).status == lp.solve_batch(model).status[0] == "check_failed"
