"""Badly scaled, growing and nearly singular matrices, against exact fractions and NumPy."""

import os
import subprocess
import sys
import warnings
from fractions import Fraction

import exact
import numpy as np
import pytest
from conftest import skip_or_fail
from numpy.linalg import LinAlgError
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import LinAlgWarning, block_diag, solve_triangular

import pivotry

pytestmark = pytest.mark.filterwarnings("error")

U = 2.0**-53
# A longer run takes more cases of the same seeds.
REPEATS = int(os.environ.get("PIVOTRY_TEST_REPEATS", "1"))


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and pivotry.cuda_device_count() == 0:
        skip_or_fail("no GPU")
    return request.param


@pytest.fixture(params=["alone", "in a stack", "in a large matrix"])
def call(request, device):
    """Calls inv, solve or det in one of the ways that reach different code."""

    def run(name, a, *sides):
        a, sides = np.asarray(a), [np.asarray(b) for b in sides]
        function, n = getattr(pivotry, name), len(a)
        if request.param == "alone":
            return function(a, *sides, device=device)
        if request.param == "in a stack":
            columns = [np.stack([b[:, None]] * 8) for b in sides]
            found = function(np.stack([a] * 8), *columns, device=device)[-1]
            return found[:, 0] if sides else found
        padded = block_diag(a, np.eye(50, dtype=a.dtype))
        found = function(padded, *[np.pad(b, (0, 50), "edge") for b in sides], device=device)
        return found[(slice(n),) * found.ndim]

    return run


def test_a_small_component_beside_huge_ones(call):
    a = [[0, 1e-9, 0], [1e-18, 3, 0], [0, 1e-18, 1e-18]]
    assert_allclose(call("solve", a, [1, 1, 1e9]), [1e18 - 3e27, 1e9, 1e27], rtol=1e-14)


def test_a_polynomial_meets_its_data(call):
    x = 10.0 ** np.arange(6)
    assert_allclose(np.polyval(call("solve", np.vander(x), np.log10(x)), x), np.log10(x), atol=1e-5)


def test_an_inverse_predicts_as_well_as_numpys(device):
    x, new = np.linspace(0, 10, 1000), np.linspace(0.5, 9.5, 77)
    k, a = np.exp(-((new[:, None] - x) ** 2) / 2), exact.kernel(1000, 1e-10)
    ours, numpys = (
        abs(k @ inverse @ np.sin(x) - np.sin(new)).max()
        for inverse in (pivotry.inv(a, device=device), np.linalg.inv(a))
    )
    assert ours < 5 * numpys


@pytest.mark.parametrize("n", [3, 5, 12, 40, 70])
def test_an_inverse_keeps_the_right_residual_small(n, device, rng):
    left, right = np.linalg.qr(rng.normal(size=(2, 8, n, n)))[0]
    a = left * np.logspace(0, -11, n) @ right
    for x in pivotry.inv(a, device=device)[0], pivotry.inv(a[0], device=device):
        assert abs(a[0] @ x - np.eye(n)).max() < 4 * U * 1e11


@pytest.mark.parametrize("digits", [3, 4, 5, 6])
def test_a_mildly_ill_conditioned_inverse_has_numpys_residual(digits, device, rng):
    left, right = np.linalg.qr(rng.normal(size=(2, 150, 150)))[0]
    a = left * np.logspace(0, -digits, 150) @ right
    ours, numpys = (
        np.linalg.norm(a @ x - np.eye(150))
        for x in (pivotry.inv(a, device=device), np.linalg.inv(a))
    )
    assert ours < 15 * numpys


def test_an_inverse_keeps_the_zeros_that_numpys_keeps(call):
    affine = [[0.6, -0.8, 0, 130.1], [0.8, 0.6, 0, -7.3], [0, 0, 1, 2.9], [0, 0, 0, 1]]
    assert_array_equal(call("inv", affine) == 0, np.linalg.inv(affine) == 0)


@pytest.mark.parametrize("dtype", [np.float32, np.complex64])
@pytest.mark.parametrize("middle", [2254, 8192])
def test_numpys_single_precision_is_computed_in_double(middle, dtype, call):
    a = np.array([[middle + 1, middle], [middle, middle - 1]], dtype)
    det = call("det", a)
    assert det.dtype == dtype
    assert det == pytest.approx(-1, rel=1e-6)
    assert_allclose(call("solve", a, np.ones(2, dtype)), [1, -1], rtol=1e-6)


def test_a_single_precision_kernel_matrix(device):
    a = exact.kernel(1000, 1e-3).astype(np.float32)
    expected = np.linalg.inv(a)
    assert_allclose(pivotry.inv(a, device=device), expected, atol=1e-6 * abs(expected).max())


def test_single_precision_cannot_hold_every_answer_of_double(device):
    tiny, huge = np.float32([[1e-30]]), np.float32([[1e30]])
    for a, b in (tiny, huge), (huge, tiny):
        with pytest.raises(LinAlgError, match="beyond the range of float32"):
            pivotry.solve(a, b, device=device)
    with pytest.warns(RuntimeWarning, match=r"underflow in det at \[1\]"):
        values = pivotry.det(np.float32([np.eye(2), 1e-30 * np.eye(2)]), device=device)
    assert_array_equal(values, [1, 0])


def test_a_zero_pivot_after_growth(call):
    a = exact.unit_lower(57)
    a[:, -2:] = 1
    a[-1, -2], a[-2, -1] = -1, 0
    assert call("det", a) == pytest.approx(108086391056891902, rel=1e-13)
    assert_allclose(a @ call("inv", a), np.eye(57), atol=1e-13)


@pytest.mark.parametrize("n", [15, 60, 200])
def test_growth_on_both_sides(n, call):
    wilkinson = exact.unit_lower(n)
    wilkinson[:, -1] = 1
    for a in wilkinson, block_diag(wilkinson, wilkinson.T):
        b = np.sin(np.arange(1.0, len(a) + 1))
        q, r = np.linalg.qr(a)
        assert_allclose(call("solve", a, b), np.linalg.solve(r, q.T @ b), atol=1e-12)
        assert_allclose(a @ call("inv", a), np.eye(len(a)), atol=1e-11)
        assert call("det", a) == pytest.approx(2.0 ** (len(a) - len(a) // n), rel=1e-11)


def test_no_matrix_is_singular_for_its_units(call):
    a = [[1, 1, 0], [0, 1, 1e17], [0, 1, 2e17]]
    assert_allclose(call("solve", a, [1, 1, 1]), [0, 1, 0], atol=1e-15)
    assert call("det", np.eye(20) - 10 * np.eye(20, k=1)) == pytest.approx(1, rel=1e-14)
    assert call("det", exact.unit_lower(100).T) == pytest.approx(1, rel=1e-13)


def test_no_spread_of_sizes_is_too_wide(call):
    assert_allclose(call("solve", np.diag([1e250, 1e-250]), [1, 1]), [1e-250, 1e250], rtol=1e-15)
    assert_array_equal(call("solve", np.eye(2), [1e300, 1e-300]), [1e300, 1e-300])
    inverse = call("inv", [[1e200, 1e-200], [0, 1e-200]])
    assert_allclose(inverse, [[1e-200, -1e-200], [0, 1e200]], rtol=1e-15)


@pytest.mark.parametrize("order", [2, 8, 40, 600])
@pytest.mark.parametrize("columns", [1, 20])
@pytest.mark.parametrize("side", [0, 0.003], ids=["alone", "beside b"])
@pytest.mark.parametrize(("large", "small"), [(1e100, 1e-230), (1e50, 1e-280), (1e30, 1e-290)])
def test_an_entry_that_scaling_would_round_counts(large, small, side, columns, order, device):
    a, b = np.eye(order), np.zeros((order, columns))
    a[0, :2] = large, small
    b[0], b[1] = side * small * 1e50, 1e50
    for stack in a, np.stack([a] * 9), np.asfortranarray(a):
        x = pivotry.solve(stack, b, device=device)
        assert_allclose(x[..., 0, :], (side - 1) * small * 1e50 / large, rtol=1e-14)


def test_an_unknown_that_underflows_still_counts(call):
    a = [[1e200, 0, 0], [1e200, 1, 0], [0, 1, 1e-200]]
    assert_allclose(call("solve", a, [1e-200, 3e-200, 1e-200]), [0, 2e-200, -1], rtol=1e-14)


@pytest.mark.parametrize("n", [20, 38, 50, 56])
def test_a_lower_triangle_whose_rows_are_exchanged_keeps_its_digits(n, call):
    a = (np.eye(n) - 0.9 * np.tri(n, k=-1)) * np.linspace(1, 0.2, n)[:, None]
    assert call("det", a) == pytest.approx(np.prod(np.diag(a)), rel=1e-11, abs=0)
    assert_allclose(call("inv", a)[-1], solve_triangular(a, np.eye(n), lower=True)[-1], rtol=1e-11)


@pytest.mark.parametrize("shape", [(100, 100), (8, 60, 60), (300, 300)], ids=str)
def test_no_triangle_is_singular(shape, device, rng):
    for _ in range(6):
        diagonals = rng.integers(1, 4, shape[:-1])
        a = np.tril(rng.integers(-9, 10, shape), -1) + diagonals[..., None] * np.eye(shape[-1])
        order = rng.permutation(shape[-1])
        for same in a, np.asfortranarray(a[..., order, :][..., order]):
            sign, logarithm = pivotry.slogdet(same, device=device)
            assert_array_equal(sign, 1)
            assert_allclose(logarithm, np.log(diagonals).sum(-1), atol=1e-9)


def test_a_block_of_an_inverse_is_right_beside_far_larger_entries(device):
    assert_accurate(*draw(exact.graded, 1244), device, padding=50)


def test_one_hard_column_among_many(device, rng):
    trap = [[0, 1e-9, 0], [1e-18, 3, 0], [0, 1e-18, 1e-18]]
    a = block_diag(trap, rng.normal(size=(97, 97)))
    b = a @ rng.normal(size=(100, 3000))
    b[:3, 2500] = 1, 1, 1e9
    x = pivotry.solve(a, b, device=device)
    assert (abs(b - a @ x) <= 30 * 100 * U * (abs(a) @ abs(x) + abs(b))).all()


def test_the_command_can_keep_either_residual(tmp_path):
    a = exact.kernel(200, 1e-10)
    np.save(tmp_path / "a.npy", a)
    for options in [], ["--side", "right"]:
        call = [sys.executable, "-m", "pivotry", "inv", "a.npy", "-o", "x.npy", *options]
        subprocess.run(call, cwd=tmp_path, check=True, capture_output=True)
        x = np.load(tmp_path / "x.npy")
        assert abs((a @ x if options else x @ a) - np.eye(200)).max() < 1e-2


def test_worse_conditioning_never_gets_a_milder_verdict(device, rng):
    for n in 6, 80:
        left, right = np.linalg.qr(rng.normal(size=(2, n, n)))[0]
        warned = []
        for digits in np.arange(12, 17.1, 0.25):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                pivotry.inv(left * np.logspace(0, -digits, n) @ right, device=device)
            warned.append(bool(caught))
        assert (warned[0], warned[-1]) == (False, True)


@pytest.mark.parametrize("factor", [1, 899, 1 + 2j])
@pytest.mark.parametrize("count", [1, 9])
def test_a_laplacian_whose_rounding_errors_add_up_is_singular(factor, count, device):
    for n in [7, 13, 16, 17, 24, 32, 36, 47, 113, 257][: 10 if count == 1 else 8]:
        across = np.not_equal.outer(np.arange(n) < n // 2, np.arange(n) < n // 2)
        for edges in np.ones((n, n)), 1.0 * across:
            a = np.stack([factor * (np.diag(edges.sum(1)) - edges)] * count)
            assert attempt(pivotry.inv, a, device=device) is None, n
            assert attempt(pivotry.solve, a, a[0] @ np.arange(n), device=device) is None, n
            found = attempt(pivotry.slogdet, a, device=device)
            assert found is None or not found.sign.any(), n


def attempt(function, *arguments, **options):
    """The answer, or None if there is a warning or an error in its place."""
    try:
        return function(*arguments, **options)
    except (LinAlgError, LinAlgWarning, RuntimeWarning):
        return None


def error_of(found, right):
    if found is None or not np.isfinite(found).all():
        return np.inf
    return np.max(abs(exact.rational(found) - right))


def least_condition(a, inverse):
    """An upper bound on Bauer's, the spectral radius of |inverse| |a|, by the power method."""
    v, product = np.ones(len(a), object), abs(inverse) @ abs(exact.rational(a))
    for _ in range(3):
        v = product @ v
    return max(product @ v / v)


def assert_accurate(a, b, device, padding):
    """No answer is much worse than both NumPy's and its condition, or is refused needlessly."""
    det, inverse = exact.invert(a)
    if inverse is None:
        return
    n, sizes = len(a), abs(exact.rational(a))
    large, long = block_diag(a, np.eye(padding)), np.pad(b, (0, padding))
    x = attempt(pivotry.solve, large, long, device=device)
    found = attempt(pivotry.inv, large, device=device)
    logarithm = attempt(pivotry.slogdet, large, device=device)
    rounding = Fraction(30 * len(large) * U)
    if x is None or found is None or logarithm is None:
        assert least_condition(a, inverse) > 1e12
    if x is not None:
        assert exact.backward_error(a, x[:n], b) <= rounding
    if found is not None:
        allowed = rounding * np.max(abs(inverse) @ sizes @ abs(inverse))
        error = error_of(found[:n, :n], inverse)
        assert error <= allowed or error <= 10 * error_of(attempt(np.linalg.inv, a), inverse)
    if logarithm is not None:
        shift = abs(det.numerator).bit_length() - det.denominator.bit_length()
        right = np.log(float(abs(det) / Fraction(2) ** shift)) + shift * np.log(2)
        allowed = float(rounding * np.sum(sizes * abs(inverse.T))) + 8 * U * abs(right)
        assert logarithm.sign == (1 if det > 0 else -1)
        numpys = abs(np.linalg.slogdet(a)[1] - right)
        assert abs(logarithm.logabsdet - right) <= max(allowed, 10 * numpys)


def draw(family, seed):
    rng = np.random.default_rng([exact.FAMILIES.index(family), seed])
    n = rng.integers(10, 30) if family is exact.growth else rng.integers(2, 9)
    a = exact.in_wild_units(rng, family(rng, n), rng.choice([8, 40, 300]))
    b = rng.normal(size=n) * (rng.random(n) < rng.choice([0.4, 1]))
    return a, b if rng.random() < 0.6 else b * abs(a).max(1)


@pytest.mark.parametrize("family", exact.FAMILIES, ids=lambda family: family.__name__)
@pytest.mark.parametrize("padding", [0, 50], ids=["batched", "dense"])
def test_answers_are_as_good_as_their_condition(family, padding, device):
    for seed in range(REPEATS * (6 if family is exact.growth else 60)):
        assert_accurate(*draw(family, seed), device, padding)


def draw_across_the_range(rng):
    n, most = rng.integers(2, 5), rng.choice([3, 60, 190, 400, 900])

    def numbers(shape, tiny_share):
        tiny, usual = rng.integers(-1020, -500, shape), rng.integers(-most, most + 1, shape)
        return np.ldexp(
            rng.normal(size=shape), np.where(rng.random(shape) < tiny_share, tiny, usual)
        )

    a = numbers((n, n), 0.6) * (rng.random((n, n)) < 0.6)
    np.fill_diagonal(a, numbers(n, 0))
    return a, numbers(n, 0.4) * (rng.random(n) < 0.6)


def test_each_unknown_is_as_good_as_its_condition_across_the_range(call, rng):
    answered = 0
    for _ in range(REPEATS * 600):
        a, b = draw_across_the_range(rng)
        inverse, x = exact.invert(a)[1], attempt(call, "solve", a, b)
        if x is None:
            continue
        answered += 1
        right = inverse @ exact.rational(b)
        terms = abs(exact.rational(a)) @ abs(right) + abs(exact.rational(b))
        allowed = abs(inverse) @ terms / 2**40 + Fraction(2) ** -1052
        assert (abs(exact.rational(x) - right) <= allowed).all(), (a, b)
    assert answered > REPEATS * 450


@pytest.mark.parametrize("orders", [(2, 9), (9, 24), (50, 70)], ids=str)
def test_a_singular_matrix_never_passes(orders, device, rng):
    for _ in range(REPEATS * 100):
        a = exact.in_wild_units(rng, exact.singular_integers(rng, rng.integers(*orders)), 40)
        assert attempt(pivotry.inv, a, device=device) is None
        assert attempt(pivotry.solve, a, a[:, 0], device=device) is None
        assert attempt(pivotry.slogdet, a, device=device) in (None, (0, -np.inf))
