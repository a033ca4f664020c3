"""Stacks on a GPU at the orders and counts where its kernels change, against NumPy and SciPy."""

import numpy as np
import pytest
import scipy.linalg
from numpy.linalg import LinAlgError
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import LinAlgWarning

import pivotry

TYPES = [np.float32, np.float64, np.complex64, np.complex128]
# Lanes, a warp, shared memory, global memory, two rows in a thread, several blocks, and stages.
SHAPES = [(3, 1), (1100, 2), (70, 3), (33, 7), (9, 13), (5, 17), (150, 32), (140, 45), (3, 100)]
SHAPES += [(300, 17), (260, 25), (300, 32), (140, 131), (1, 200), (20, 270), (1, 530), (2, 1030)]


@pytest.fixture(scope="module")
def gpu():
    from conftest import Place

    return Place("cupy-cuda")


def random(rng, shape, dtype):
    a = rng.normal(size=shape).astype(dtype)
    return a + 1j * rng.normal(size=shape).astype(dtype) if a.dtype.kind == "c" else a


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def regular(rng, count, n, dtype):
    """Well conditioned, and in need of exchanges."""
    a = random(rng, (count, n, n), dtype) + 4 * n**0.5 * np.eye(n, dtype=dtype)
    return a[:, rng.permutation(n)]


def definite(rng, count, n, dtype):
    a = random(rng, (count, n, n), dtype)
    return a + adjoint(a) + 9 * (1 + n**0.5) * np.eye(n, dtype=dtype)


def assert_near(gpu, found, expected, dtype, roundings=2):
    tolerance = max(roundings * np.finfo(dtype).eps, 1e-12) * abs(expected).max()
    assert_allclose(gpu.get(found), expected, rtol=0, atol=tolerance)


def wide(a):
    return a.astype(np.promote_types(a.dtype, float))


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(("count", "n"), SHAPES)
def test_general_matrices(count, n, dtype, gpu, rng):
    a = regular(rng, count, n, dtype)
    by_columns = gpu.put(a.swapaxes(-1, -2)).swapaxes(-1, -2)
    inverse = np.linalg.inv(wide(a))
    # These take the batched and the dense calls, which compute in the matrices' own type.
    roundings = 200 if (n <= 5 and count > 1024) or (count == 1 and n > 320) else 2
    for given, sides in (gpu.put(a), 1), (by_columns, 5):
        b = random(rng, (count, n, sides), dtype)
        assert_near(gpu, pivotry.solve(given, gpu.put(b)), inverse @ b, dtype)
        for found, expected in zip(pivotry.slogdet(given), np.linalg.slogdet(wide(a)), strict=True):
            assert_near(gpu, found, expected, dtype, roundings)
        if n <= 1024:
            assert_near(gpu, pivotry.inv(given, overwrite_a=True), inverse, dtype, roundings)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(("count", "n"), SHAPES)
def test_definite_matrices(count, n, dtype, gpu, rng):
    a, b = definite(rng, count, n, dtype), random(rng, (count, n, 2), dtype)
    factor, inverse = np.linalg.cholesky(wide(a)), np.linalg.inv(wide(a))
    assert_near(gpu, pivotry.solve(gpu.put(a), gpu.put(b)), inverse @ b, dtype)
    for lower in True, False:
        unread = np.tri(n, k=-1, dtype=bool)
        half = gpu.put(np.where(unread.T if lower else unread, np.nan, a))
        assert_near(gpu, pivotry.cholesky(half, lower), factor if lower else adjoint(factor), dtype)
        options = {"assume_a": "pos", "lower": lower}
        assert_near(gpu, pivotry.solve(half, gpu.put(b), **options), inverse @ b, dtype)
        assert_near(gpu, pivotry.slogdet(half, **options)[1], np.linalg.slogdet(wide(a))[1], dtype)
        if n <= 1024:
            found = pivotry.inv(half, **options)
            assert_near(gpu, found, inverse, dtype)
            assert_array_equal(gpu.get(found), adjoint(gpu.get(found)))


@pytest.mark.parametrize("n", [40, 300, 1100, 4200])
def test_a_symmetric_matrix_need_not_be_definite(n, gpu, rng):
    a, b = definite(rng, 1, n, float)[0], rng.normal(size=n)
    assert_allclose(a @ gpu.get(pivotry.solve(gpu.put(a), gpu.put(b))), b, atol=1e-11)
    assert_allclose(a @ (gpu.get(pivotry.inv(gpu.put(a))) @ b), b, atol=1e-11)
    factor = gpu.get(pivotry.cholesky(gpu.put(a)))
    assert_allclose(factor.T @ (factor @ b), a @ b, atol=1e-9)
    for k in 1, n - 2:
        a[k, k + 1] = a[k + 1, k] = 3 * a[k, k]
        assert_allclose(a @ gpu.get(pivotry.solve(gpu.put(a), gpu.put(b))), b, atol=1e-11)
        assert_allclose(a @ (gpu.get(pivotry.inv(gpu.put(a))) @ b), b, atol=1e-11)
        with pytest.raises(LinAlgError, match="not positive definite"):
            pivotry.cholesky(gpu.put(a))
        a[k, k + 1] = a[k + 1, k] = 0


@pytest.mark.parametrize(("count", "n"), [(200, 3), (9, 20), (2, 150)])
def test_lu_has_lapacks_pivots(count, n, gpu, rng):
    a = rng.normal(size=(count, n, n)) + np.sign(rng.normal(size=(count, n, n))) / 8
    factors, pivots = (gpu.get(found) for found in pivotry.lu_factor(gpu.put(a)))
    for item in range(count):
        expected = scipy.linalg.lu_factor(a[item])
        assert_array_equal(pivots[item], expected[1])
        assert_allclose(factors[item], expected[0], atol=1e-10)


@pytest.mark.parametrize("on_host", [False, True])
@pytest.mark.parametrize(("count", "n"), [(3000, 7), (400, 30), (40, 50), (12, 300)])
def test_matrices_that_are_left_get_the_full_check(count, n, on_host, gpu, rng):
    a, b = regular(rng, count, n, float), rng.normal(size=(count, n, 1))
    inverse, log_abs = np.linalg.inv(a), np.linalg.slogdet(a)[1]
    scales = np.where(np.isin(np.arange(count) % 11, [1, 2, 7]), 2.0**600, 1)[:, None, None]
    put, get = (np.array, np.array) if on_host else (gpu.put, gpu.get)
    found = pivotry.inv(put(a * scales), overwrite_a=True, device="cuda")
    assert_allclose(get(found) * scales, inverse, atol=1e-12)
    found = pivotry.solve(put(a * scales), put(b), overwrite_b=True, device="cuda")
    assert_allclose(get(found) * scales, inverse @ b, atol=1e-12)
    a[[4, 9], 0] = 0
    signs, found = map(get, pivotry.slogdet(put(a * scales), device="cuda"))
    assert_array_equal(np.flatnonzero(signs == 0), [4, 9])
    assert_allclose(
        found[signs != 0], (log_abs + n * np.log(scales[:, 0, 0]))[signs != 0], rtol=1e-12
    )
    with pytest.raises(LinAlgError, match=r"Singular matrix at \[4\] and 1 more"):
        pivotry.inv(put(a), device="cuda")


@pytest.mark.parametrize("n", [8, 40, 200, 1100])
def test_single_precision_still_warns_of_a_rounded_singular_matrix(n, gpu, rng):
    a = regular(rng, 3, n, np.float32)
    a[1] = rng.normal(size=(n, n - 1)) @ rng.normal(size=(n - 1, n))
    with pytest.warns(LinAlgWarning, match=r"at \[1\]:"):
        pivotry.solve(gpu.put(a), gpu.put(a[0, 0]))
    with pytest.warns(LinAlgWarning, match=r"at \[1\]:"):
        pivotry.slogdet(gpu.put(a))


@pytest.mark.parametrize(("count", "n"), [(50, 9), (9, 70), (2, 400), (1, 1100)])
def test_rcond_is_near_the_true_one(count, n, gpu, rng):
    a = rng.uniform(1, 2, (count, n, n)) * rng.choice([-1, 1], (count, n, n))
    ratios = gpu.get(pivotry.rcond(gpu.put(a))) * np.linalg.cond(a, 1)
    assert ratios.min() > 0.999
    assert np.median(ratios) < 1.5


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(
    ("count", "n", "sides"),
    [(3, 1, 1), (90000, 7, 1), (70, 3, 300), (33, 17, 3), (40, 45, 21), (40, 270, 2)],
)
def test_solves_with_factors(count, n, sides, dtype, gpu, rng):
    """Against the factors as they were rounded, which only a solve in double comes near."""
    f = random(rng, (count, n, n), dtype) / (4 * n) + np.eye(n, dtype=dtype)
    b, pivots = random(rng, (count, n, sides), dtype), rng.integers(n, size=(count, n))
    low, high = np.tril(wide(f)), np.triu(wide(f))
    unit = np.tril(low, -1) + np.eye(n)
    a, items = unit @ high, np.arange(count)
    for step in reversed(range(n)):
        a[items, step], a[items, pivots[:, step]] = a[items, pivots[:, step]], a[items, step]
    half = gpu.put(np.where(np.tri(n, dtype=bool), f, np.nan))
    upper = half.swapaxes(-1, -2)
    for function, given, options, matrix in [
        (pivotry.cho_solve, (half, True), {}, low @ adjoint(low)),
        (pivotry.cho_solve, (upper, False), {}, (low @ adjoint(low)).conj()),
        (pivotry.lu_solve, (gpu.put(f), gpu.put(pivots)), {}, a),
        (pivotry.lu_solve, (gpu.put(f), gpu.put(pivots)), {"trans": 2}, adjoint(a)),
        (pivotry.solve_triangular, half, {"lower": True, "overwrite_b": True}, low),
        (pivotry.solve_triangular, upper, {"trans": 1, "unit_diagonal": True}, unit),
    ]:
        assert_near(gpu, function(given, gpu.put(b), **options), np.linalg.solve(matrix, b), dtype)


@pytest.mark.parametrize("on_host", [False, True])
@pytest.mark.parametrize(("count", "n", "sides"), [(300, 7, 1), (40, 50, 20)])
def test_factors_that_are_left_get_the_dense_call(count, n, sides, on_host, gpu, rng):
    a, b = regular(rng, count, n, float), rng.normal(size=(count, n, sides))
    lu, pivots = map(np.array, zip(*map(scipy.linalg.lu_factor, a), strict=True))
    put, get = (np.array, np.array) if on_host else (gpu.put, gpu.get)
    scales = np.ones((count, 1, sides))
    scales[[1, 2, 7], 0, [0, -1, 0]] = 2.0**600

    def solve():
        factors = put(lu), put(pivots)
        return get(pivotry.lu_solve(factors, put(b * scales), overwrite_b=True, device="cuda"))

    assert_allclose(solve() / scales, np.linalg.solve(a, b), atol=1e-12)
    lu[4, 3, 3] = 0
    with pytest.raises(LinAlgError, match=r"Singular matrix at \[4\]"):
        solve()
    pivots[9, 2] = n
    with pytest.raises(ValueError, match=f"but one is {n}"):
        solve()
