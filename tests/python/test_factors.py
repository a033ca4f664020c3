"""Cholesky and LU factors, the solves with them and positive definite matrices, against SciPy."""

import warnings

import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import LinAlgError
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import LinAlgWarning
from stacks import assert_like, draw, laid_out, regular

import pivotry

TYPES = st.sampled_from(["f4", "f8", "c8", "c16"])
# Around a band, a vector, a leaf and a panel.
ORDERS = st.sampled_from([1, 2, 3, 4, 5, 7, 8, 9, 17, 33, 70, 130, 257, 300])
STACKS = st.sampled_from([(), (), (1,), (3,), (2, 2)])
FORMS = st.sampled_from(["packed", "transposed", "strided"])
SEEDS = st.integers(0, 2**32)
SIDES = st.sampled_from([1, 1, 2, 9])
SIZES = [(3, ()), (3, (9,)), (40, ()), (130, (2,)), (520, ())]


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def definite(seed, stack, n, dtype):
    a = draw(seed, (*stack, n, n), dtype)
    return (a + adjoint(a)) / (6 * n) + np.eye(n, dtype=dtype)


def one_triangle(a, lower, unit=False):
    """With NaN wherever nothing should be read."""
    kept = np.tri(a.shape[-1], k=-int(unit), dtype=bool)
    return np.where(kept if lower else kept.T, a, a.dtype.type(np.nan))


def graded(rng, n, condition):
    q = np.linalg.qr(rng.normal(size=(n, n)))[0]
    a = q * np.geomspace(1, 1 / condition, n) @ q.T
    return (a + a.T) / 2


def laplacian(rng, n):
    weights = np.triu(rng.integers(1, 9, (n, n)), 1).astype(float)
    weights += weights.T
    return np.diag(weights.sum(0)) - weights


def is_flagged(call):
    try:
        call()
    except (LinAlgError, LinAlgWarning):
        return True
    return False


@given(SEEDS, STACKS, ORDERS, TYPES, FORMS, st.booleans(), st.booleans())
def test_cholesky(place, seed, stack, n, dtype, form, lower, check):
    a = definite(seed, stack, n, dtype)
    given = laid_out(place, one_triangle(a, lower), form)
    factor = place.get(pivotry.cholesky(given, lower, check=check, **place.keywords))
    expected = np.linalg.cholesky(a)
    assert_like(factor, expected if lower else adjoint(expected))
    assert_array_equal(factor, np.tril(factor) if lower else np.triu(factor))
    assert_array_equal(place.get(given), one_triangle(a, lower))


@pytest.mark.parametrize(("n", "dtype"), [(513, "c16"), (771, "f8"), (1090, "f4")])
def test_cholesky_of_large_stacks(n, dtype):
    a = definite(n, (2,), n, dtype)
    assert_like(pivotry.cholesky(a, lower=True), np.linalg.cholesky(a))
    a[1, -1, -1] = 0
    with pytest.raises(LinAlgError, match="positive definite"):
        pivotry.cholesky(a)


@given(SEEDS, STACKS, ORDERS, TYPES, FORMS, st.booleans(), SIDES)
def test_cho_solve(place, seed, stack, n, dtype, form, lower, sides):
    a, b = definite(seed, stack, n, dtype), draw(seed + 1, (*stack, n, sides), dtype)
    factor = np.linalg.cholesky(a)
    given = laid_out(place, one_triangle(factor if lower else adjoint(factor), lower), form)
    x = pivotry.cho_solve((given, lower), laid_out(place, b, form), **place.keywords)
    assert_like(place.get(x), np.linalg.solve(a, b))


@given(SEEDS, STACKS, ORDERS, TYPES, FORMS, st.booleans(), SIDES)
def test_a_matrix_that_is_assumed_definite(place, seed, stack, n, dtype, form, lower, sides):
    a, b = definite(seed, stack, n, dtype), draw(seed + 1, (*stack, n, sides), dtype)
    given = laid_out(place, one_triangle(a, lower), form)
    keywords = {"assume_a": "pos", "lower": lower, **place.keywords}
    assert_like(place.get(pivotry.solve(given, place.put(b), **keywords)), np.linalg.solve(a, b))
    assert_like(place.get(pivotry.inv(given, **keywords)), np.linalg.inv(a))
    assert_like(place.get(pivotry.det(given, **keywords)), np.linalg.det(a))


@given(SEEDS, STACKS, ORDERS, TYPES, FORMS, st.booleans(), st.booleans())
def test_a_hermitian_matrix_needs_no_word(place, seed, stack, n, dtype, form, is_definite, check):
    a, b = definite(seed, stack, n, dtype), draw(seed + 1, (*stack, n, 2), dtype)
    if not is_definite:  # Only the pivot in this row shows it.
        i = seed % n
        a[..., i, i - 1] = a[..., i - 1, i] = 3
    given, keywords = laid_out(place, a, form), {"check": check, **place.keywords}
    assert_like(place.get(pivotry.solve(given, place.put(b), **keywords)), np.linalg.solve(a, b))
    assert_like(place.get(pivotry.inv(given, **keywords)), np.linalg.inv(a))
    assert_like(place.get(pivotry.det(given, **keywords)), np.linalg.det(a))


@given(SEEDS, STACKS, ORDERS, TYPES, FORMS, st.sampled_from([0, 1, 2]), SIDES)
def test_lu(place, seed, stack, n, dtype, form, trans, sides):
    a, b = regular(seed, stack, n, dtype), draw(seed + 1, (*stack, n, sides), dtype)
    factors = pivotry.lu_factor(laid_out(place, a, form), **place.keywords)
    lu, pivots = map(place.get, factors)
    for item in np.ndindex(stack):
        expected = scipy.linalg.lu_factor(a[item])
        assert_like(lu[item], expected[0])
        assert_array_equal(pivots[item], expected[1])
    x = pivotry.lu_solve(factors, laid_out(place, b, form), trans, **place.keywords)
    assert_like(place.get(x), np.linalg.solve([a, a.swapaxes(-1, -2), adjoint(a)][trans], b))


@given(SEEDS, STACKS, ORDERS, TYPES, FORMS, st.sampled_from("NTC"), st.integers(0, 3), SIDES)
def test_solve_triangular(place, seed, stack, n, dtype, form, trans, kind, sides):
    lower, unit = bool(kind & 1), bool(kind & 2)
    a, b = definite(seed, stack, n, dtype), draw(seed + 1, (*stack, n, sides), dtype)
    a[..., range(n), range(n)] = 1 if unit else 2 + draw(seed, (n,), dtype)
    given = laid_out(place, one_triangle(a, lower, unit), form)
    x = pivotry.solve_triangular(given, place.put(b), trans, lower, unit, **place.keywords)
    t = np.tril(a) if lower else np.triu(a)
    expected = np.linalg.solve({"N": t, "T": t.swapaxes(-1, -2), "C": adjoint(t)}[trans], b)
    assert_like(place.get(x), expected)


def test_factors_pass_between_scipy_and_pivotry(rng):
    a, b = rng.normal(size=(50, 50)), rng.normal(size=50)
    assert_array_equal(pivotry.lu_factor(a)[1], scipy.linalg.lu_factor(a)[1])
    for first, second in [(pivotry, scipy.linalg), (scipy.linalg, pivotry)]:
        assert_allclose(a @ second.lu_solve(first.lu_factor(a), b), b, atol=1e-10)
        assert_allclose(a @ a.T @ second.cho_solve(first.cho_factor(a @ a.T), b), b, atol=1e-8)


@pytest.mark.parametrize(("own", "other"), [((), (4,)), ((1,), (2, 3)), ((3,), ()), ((2, 1), (3,))])
def test_stacks_of_factors_are_broadcast(place, own, other):
    a, b = regular(1, own, 5, "f8"), draw(2, (*other, 5, 2), "f8")
    x = pivotry.lu_solve(pivotry.lu_factor(place.put(a)), place.put(b), **place.keywords)
    assert_like(place.get(x), np.linalg.solve(a, b))


@pytest.mark.parametrize("shape", [(0, 0), (2, 0, 0), (0, 3, 3)])
def test_nothing_to_factor(shape):
    a, b = np.ones(shape), np.ones((*shape[:-1], 2))
    assert pivotry.cholesky(a).shape == shape
    assert pivotry.cho_solve(pivotry.cho_factor(a), b).shape == b.shape
    assert pivotry.lu_solve(pivotry.lu_factor(a), b).shape == b.shape
    assert pivotry.solve(a, b, assume_a="pos").shape == b.shape


@pytest.mark.parametrize(("n", "stack"), SIZES)
def test_factors_may_take_the_place_of_the_matrix(place, n, stack):
    a = definite(3, stack, n, "f8")
    for factor in [pivotry.cho_factor, pivotry.lu_factor]:
        given, keywords = place.put(a), place.keywords
        found = factor(given, overwrite_a=True, **keywords)[0]
        assert place.address(found) == place.address(given)
        assert_array_equal(place.get(found), place.get(factor(place.put(a), **keywords)[0]))


@pytest.mark.parametrize(("n", "stack"), SIZES)
@pytest.mark.parametrize("dtype", ["f8", "c16"])
def test_units_change_no_digit(rng, n, stack, dtype):
    a, b = definite(4, stack, n, dtype), draw(5, (*stack, n, 1), dtype)
    units = 2.0 ** rng.integers(-300, 300, (n, 1))
    scaled = a * units * units.T
    assert_array_equal(pivotry.cholesky(scaled, True), pivotry.cholesky(a, True) * units)
    assert_array_equal(pivotry.cholesky(scaled), pivotry.cholesky(a) * units.T)
    x = np.linalg.solve(a, b)
    assert_like(pivotry.cho_solve(pivotry.cho_factor(scaled), b * units) * units, x)
    assert_like(pivotry.solve(scaled, b * units) * units, x)
    assert_like(pivotry.inv(scaled) * units * units.T, np.linalg.inv(a))
    assert_like(pivotry.lu_solve(pivotry.lu_factor(a * units), b * units), x)


@pytest.mark.parametrize("condition", [1e4, 1e8, 1e12])
@pytest.mark.parametrize("n", [130, 300])
def test_ill_conditioning_costs_no_more_than_with_exchanges(rng, n, condition):
    a, b = graded(rng, n, condition), rng.normal(size=n)
    exact = a.astype(np.longdouble)
    for residual, function, sides in [
        (lambda x: exact @ x - b, "solve", [b]),
        (lambda x: exact[:9] @ x - np.eye(9, n), "inv", []),
    ]:
        ours, theirs = (getattr(by, function)(a, *sides) for by in (pivotry, np.linalg))
        assert abs(residual(ours)).max() < 20 * abs(residual(theirs)).max()
    assert pivotry.slogdet(a)[1] == pytest.approx(
        -n / 2 * np.log(condition), abs=1e-15 * condition + 1e-9
    )


@pytest.mark.parametrize(("n", "stack"), SIZES)
@pytest.mark.parametrize("spoiled", [0, -1, 1e-3])
def test_a_matrix_that_is_not_definite_is_refused(place, n, stack, spoiled):
    a = definite(6, stack, n, "f8")
    last = a.reshape(-1, n, n)[-1]
    last[-1, -1], last[0, -1] = spoiled, 0.5
    where = rf" at \[{stack[0] - 1}\]" if stack else "$"
    for call in [
        pivotry.cholesky,
        lambda m, **more: pivotry.solve(m, np.ones(n), assume_a="pos", **more),
        lambda m, **more: pivotry.inv(m, assume_a="pos", **more),
        lambda m, **more: pivotry.slogdet(m, assume_a="pos", **more),
    ]:
        with pytest.raises(LinAlgError, match="not positive definite" + where):
            call(place.put(a), **place.keywords)


@pytest.mark.parametrize("n", [2, 3, 5, 12, 40, 130, 270])
def test_a_singular_matrix_is_never_passed_in_silence(rng, n):
    for _ in range(max(2, 400 // n)):
        a = laplacian(rng, n)
        b = a @ rng.integers(-9, 9, n) + rng.integers(2) * rng.normal(size=n)
        assert is_flagged(lambda a=a: pivotry.cholesky(a))
        assert is_flagged(lambda a=a: pivotry.lu_factor(a))
        assert is_flagged(lambda a=a, b=b: pivotry.solve(a, b, assume_a="pos"))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            factors = scipy.linalg.lu_factor(a)
        assert not b.any() or is_flagged(lambda f=factors, b=b: pivotry.lu_solve(f, b))


def test_a_stack_hides_no_singular_matrix(place):
    a = definite(8, (20,), 2, "f8")
    a[7] = [[1, 1], [1, 1 + 2.0**-52]]
    with pytest.warns(LinAlgWarning, match=r"at \[7\]"):
        pivotry.cholesky(place.put(a), **place.keywords)


@pytest.mark.parametrize("dtype", [np.float32, np.complex64])
def test_lu_is_not_singular_for_its_units(dtype, place, rng):
    v, d = rng.normal(size=128), 10 ** rng.uniform(-4, 4, 128)
    core = np.eye(128) - (1 - 3e-4) * np.outer(v, v) / (v @ v)
    factors = pivotry.lu_factor(place.put((core * np.outer(d, d)).astype(dtype)), **place.keywords)
    x = place.get(pivotry.lu_solve(factors, place.put(d.astype(dtype)), **place.keywords))
    expected = np.linalg.solve(core, np.ones(128))
    assert abs(x * d - expected).max() < 1e-2 * abs(expected).max()


def test_a_solution_is_judged_by_its_own_condition(rng):
    # Its condition number is about 2ⁿ, yet every term of this solution is positive.
    a = np.eye(200) - np.triu(np.ones((200, 200)), 1)
    assert_allclose(pivotry.solve_triangular(a, np.ones(200)), 2.0 ** np.arange(200)[::-1])
    with pytest.warns(LinAlgWarning, match="no right digit"):
        pivotry.solve_triangular(a, a @ rng.random(200))
    with pytest.warns(LinAlgWarning, match="no right digit"):
        pivotry.solve_triangular(a, np.c_[rng.random((200, 300)), a @ rng.random(200)])


@pytest.mark.parametrize(("dtype", "jitter"), [("f4", 3e-5), ("f8", 1e-13)])
def test_rounding_errors_that_add_up_are_seen(dtype, jitter):
    t = np.linspace(0, 1, 200)
    a = (np.exp(-((t[:, None] - t) ** 2) / 0.18) + jitter * np.eye(200)).astype(dtype)
    factor = np.linalg.cholesky(a)
    with pytest.warns(LinAlgWarning, match="no right digit"):
        pivotry.cho_solve((factor, True), a.sum(1))


@pytest.mark.parametrize("n", [4, 30, 130])
@pytest.mark.parametrize(("dtype", "reach"), [("f4", 3), ("f8", 6)])
def test_the_tail_of_a_gaussian_may_underflow(place, n, dtype, reach):
    t = np.linspace(0, 1, n)
    a, b = (np.exp(-((t[:, None] - u) ** 2) / 0.02) for u in (t, np.linspace(0, reach, 900)))
    a, b = (a + 9 * np.eye(n)).astype(dtype), b.astype(dtype)
    expected, keywords = np.linalg.solve(a, b), place.keywords
    assert (b.any(0) & ~expected.any(0)).any()
    assert_like(place.get(pivotry.solve(place.put(a), place.put(b), **keywords)), expected)
    x = pivotry.cho_solve(pivotry.cho_factor(place.put(a)), place.put(b), **keywords)
    assert_like(place.get(x), expected)
    if n <= 30:
        x = pivotry.solve(place.put([a] * 900), place.put(b.T[..., None]), **keywords)
        assert_like(place.get(x)[..., 0].T, expected)


def test_solves_reach_the_ends_of_the_range():
    assert_array_equal(pivotry.solve_triangular(np.eye(2), [1e-320, 0]), [1e-320, 0])
    x = pivotry.solve_triangular([[1e-200, 1e-200], [0, 1]], [0, 1e-200])
    assert_allclose(x, [-1e-200, 1e-200])
    for size in [5e307, 1e-307]:
        a = np.array([[2, 1], [1, 2]]) * size
        assert_allclose(pivotry.cho_solve(pivotry.cho_factor(a), a.sum(1)), 1)
        assert_allclose(pivotry.lu_solve(pivotry.lu_factor(a), a.sum(1)), 1)
    assert_allclose(pivotry.solve_triangular([[1e-300]], [1]), 1e300)


def test_the_inverse_of_a_definite_matrix_can_be_factored_again():
    t = np.linspace(0, 1, 50)
    x = pivotry.inv(np.exp(-((t[:, None] - t) ** 2) / 0.18) + 1e-9 * np.eye(50), assume_a="pos")
    assert_array_equal(x, x.T)
    assert_like(np.linalg.cholesky(x) @ np.linalg.cholesky(x).T, x)


@pytest.mark.parametrize("n", [3, 300])
@pytest.mark.parametrize("odd", [np.nan, np.inf])
def test_entries_must_be_finite(place, n, odd):
    for row, column in [(0, 0), (0, n - 1), (n - 1, n - 1)]:
        a, ones = definite(7, (), n, "f8"), np.ones(n)
        a[row, column] = a[column, row] = odd
        for call in [
            pivotry.cholesky,
            pivotry.lu_factor,
            pivotry.inv,
            lambda m, **more: pivotry.inv(m, assume_a="pos", **more),
            lambda m, b=ones, **more: pivotry.solve(m, b, assume_a="pos", **more),
            lambda m, b=ones, **more: pivotry.solve_triangular(m, b, **more),
            lambda m, b=ones, **more: pivotry.cho_solve((m, True), 0 * b, **more),
            lambda m, **more: pivotry.solve_triangular(np.eye(n), m, **more),
        ]:
            with pytest.raises(ValueError, match="NaN or an infinity"):
                call(place.put(a), **place.keywords)


def test_what_has_no_answer_says_why():
    with pytest.raises(LinAlgError, match="Singular"):
        pivotry.solve_triangular([[1, 1], [0, 0]], [1, 0])
    for size in [1e200, 1e-200]:
        with pytest.raises(LinAlgError, match="beyond the range"):
            pivotry.solve_triangular([[size]], [1 / size])
    with pytest.raises(LinAlgError, match="beyond the range"):
        pivotry.lu_factor([[1e308, 1e308], [-1e308, 1e308]])
    # Foster's matrix, whose pivots grow under any mild weights for its rows.
    foster = 0.96 * np.eye(500) - 0.08 * np.tri(500, k=-1)
    foster[:, 0], foster[0, 0] = -0.04, 1
    foster[:, -1] -= 1 / 6
    with pytest.raises(LinAlgError, match="pivots grow"):
        pivotry.lu_factor(foster)


@pytest.mark.parametrize("n", [20, 30, 90, 400])
def test_growth_costs_the_factors_no_digits(n):
    wilkinson = np.eye(n) - np.tri(n, k=-1)
    wilkinson[:, -1] = np.linspace(0.5, 1, n)
    assert_allclose(pivotry.lu_solve(pivotry.lu_factor(wilkinson), wilkinson.sum(1)), 1, 1e-10)


def test_misuse_is_named():
    a = np.eye(2)
    for message, call in {
        "from 0 to 1, but one is 2": lambda: pivotry.lu_solve((a, [1, 2]), a),
        "pivots must be integers": lambda: pivotry.lu_solve((a, [0.5, 1]), a),
        "trans must be": lambda: pivotry.solve_triangular(a, a, "H"),
        "assume_a must be": lambda: pivotry.solve(a, a, assume_a="spd"),
        "pass the pair": lambda: pivotry.cho_solve(a, a),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()


def test_a_pivot_beyond_32_bits_is_refused():
    with pytest.raises(ValueError, match="pivot"):
        pivotry.lu_solve((np.eye(2), np.array([2**32, 1])), [1, 2])
