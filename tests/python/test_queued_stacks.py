"""Calls with statuses on matrices that a GPU's first kernel leaves, against NumPy and SciPy.

Units are powers of two, so the answer for the plain matrix is an exact oracle.
"""

import numpy as np
import pytest
import scipy.linalg
from conftest import Place
from numpy.testing import assert_allclose
from stacks import assert_like, draw, laid_out, regular

import pivotry
from pivotry import Status, _dense
from pivotry._findings import STATUS
from pivotry._stacks import ANY_MATRIX

TYPES = ["f4", "f8", "c8", "c16"]


@pytest.fixture(scope="module", params=["numpy", "cupy-cuda"])
def place(request):
    return Place(request.param)


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def units(seed, shape, dtype):
    """Every other matrix has them, and the first of those has the same in every row."""
    most = 400 if dtype in ("f8", "c16") else 40
    exponents = np.random.default_rng(seed).integers(-most, most, shape)
    exponents[::2], exponents[1] = 0, most
    return (2.0**exponents).astype(np.finfo(dtype).dtype)


def standing(place, found):
    result, status = found
    assert not place.get(status).any()
    return [place.get(x) for x in result] if isinstance(result, tuple) else place.get(result)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(
    ("count", "n"), [(1100, 2), (1100, 5), (40, 7), (6, 20), (300, 23), (5, 45), (4, 130)]
)
@pytest.mark.parametrize("form", ["plain", "transposed"])
def test_general_matrices_in_any_units(place, count, n, dtype, form):
    a, b = regular(1, (count,), n, dtype), draw(2, (count, n, 3), dtype)
    rows, columns = units(3, (count, n, 1), dtype), units(4, (count, 1, n), dtype)
    columns[1] = 1

    def given():
        return laid_out(place, rows * a * columns, form)

    x = standing(place, pivotry.inv(given(), overwrite_a=True, return_status=True))
    assert_like(columns.mT * x * rows.mT, np.linalg.inv(a))
    sides = place.put(rows * b)
    x = standing(place, pivotry.solve(given(), sides, overwrite_b=True, return_status=True))
    assert_like(columns.mT * x, np.linalg.solve(a, b))
    signs, log_abs = standing(place, pivotry.slogdet(given(), return_status=True))
    expected = np.linalg.slogdet(a)
    assert_like(signs, expected.sign)
    shifts = np.log(rows).sum((1, 2), float) + np.log(columns).sum((1, 2), float)
    assert_like(log_abs, (expected.logabsdet + shifts).astype(log_abs.dtype))

    lu, pivots = standing(place, pivotry.lu_factor(given(), return_status=True))
    for item in range(min(count, 8)):
        order = np.arange(n)
        for step, row in enumerate(pivots[item]):
            order[[step, row]] = order[[row, step]]
        moved = rows[item, order]
        low = np.tril(lu[item], -1) / moved * moved.T + np.eye(n, dtype=dtype)
        assert_like(low @ (np.triu(lu[item]) / moved / columns[item]), a[item, order])


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(("count", "n"), [(70, 3), (6, 20), (4, 130)])
@pytest.mark.parametrize("lower", [False, True])
def test_definite_matrices_in_any_units(place, count, n, dtype, lower):
    a, b = draw(1, (count, n, n), dtype) / (4 * n), draw(2, (count, n, 2), dtype)
    a, d = a + adjoint(a) + np.eye(n, dtype=dtype), units(3, (count, n, 1), dtype)
    unread = np.tri(n, k=-1, dtype=bool)
    half = place.put(np.where(unread.T if lower else unread, np.nan, d * a * d.mT))
    options = {"assume_a": "pos", "lower": lower, "return_status": True}

    factor = standing(place, pivotry.cholesky(half, lower, return_status=True))
    assert_like((factor if lower else adjoint(factor)) / d, np.linalg.cholesky(a))
    assert_like(d * standing(place, pivotry.inv(half, **options)) * d.mT, np.linalg.inv(a))
    sides, expected = place.put(d * b), np.linalg.solve(a, b)
    assert_like(d * standing(place, pivotry.solve(half, sides, **options)), expected)
    found = pivotry.cho_solve((place.put(factor), lower), sides, return_status=True)
    assert_like(d * standing(place, found), expected)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(
    ("count", "n"), [(1100, 2), (1100, 4), (1100, 5), (40, 9), (300, 23), (5, 45)]
)
@pytest.mark.parametrize("form", ["plain", "transposed"])
def test_a_determinant_with_its_inverse(place, count, n, dtype, form):
    a, rows = regular(1, (count,), n, dtype), units(3, (count, n, 1), dtype)
    given = rows * a
    given[-1, 0], given[-2, 0] = 0, np.nan
    manner = True, STATUS, None, False, ANY_MATRIX
    found, status = _dense.inv_slogdet(laid_out(place, given, form), manner)
    assert place.get(status).tolist() == [0] * (count - 2) + [Status.not_finite, Status.singular]
    signs, log_abs, x = map(place.get, found)
    expected = np.linalg.slogdet(a)
    assert_like((x * rows.mT)[:-2], np.linalg.inv(a)[:-2])
    assert_like(signs[:-2], expected.sign[:-2])
    shifted = expected.logabsdet + np.log(rows).sum((1, 2), float)
    assert_allclose(log_abs[:-2], shifted[:-2], *[100 * np.finfo(dtype).eps] * 2)
    assert np.isnan(x[-2:]).all()
    assert (signs[-1], log_abs[-1]) == (0, -np.inf)
    assert np.isnan([signs[-2], log_abs[-2]]).all()


@pytest.mark.parametrize("n", [14, 40])
def test_what_has_no_digit_is_singular(place, n):
    hilbert, eye = scipy.linalg.hilbert(n), np.eye(n)
    a = place.put([eye, hilbert, np.ones((n, n))])
    x, status = map(place.get, pivotry.inv(a, return_status=True))
    assert status.tolist() == [Status.ok, Status.singular, Status.singular]
    assert np.isnan(x).all((1, 2)).tolist() == [False, True, True]
    (signs, log_abs), status = pivotry.slogdet(a, return_status=True)
    assert place.get(status).tolist() == [Status.ok, Status.singular, Status.singular]
    assert np.isfinite(place.get(log_abs)).tolist() == [True, True, False]
    assert place.get(signs)[2] == 0
    (lu, _), status = pivotry.lu_factor(a, return_status=True)
    assert place.get(status).tolist() == [Status.ok, Status.singular, Status.singular]
    assert np.isfinite(place.get(lu)).all()


def test_growing_pivots_are_mended(place):
    n = 80
    a = np.eye(n) - np.tri(n, k=-1)
    a[:, -1] = 1
    expected = draw(1, (2, n, 1), "f8")
    found = pivotry.solve(place.put([a, a]), place.put(a @ expected), return_status=True)
    assert_like(standing(place, found), expected)


def test_a_triangle_says_why_it_has_no_solution(place):
    n = 120
    a = np.stack([np.eye(n)] * 5)
    a[1] = np.triu(draw(1, (n, n), "f8")) * 4 + np.eye(n) / 4
    a[2, 7, 7] = 0
    a[3] *= 1e-200
    a[4, 1, 0] = np.nan
    b = np.triu(a).sum(2, keepdims=True) * [1, 1e-300]
    b[3] = 1e200
    x, status = map(
        place.get, pivotry.solve_triangular(place.put(a), place.put(b), return_status=True)
    )
    assert status.tolist() == [0, Status.singular, Status.singular, Status.out_of_range, 0]
    assert np.isnan(x[1:4]).all()
    assert (x[[0, 4]] == [1, 1e-300]).all()


@pytest.mark.parametrize(
    ("count", "n", "sides"), [(1, 700, 3), (2, 1024, 1), (1, 40, 9000), (3, 4, 70000), (1, 1100, 1)]
)
def test_large_shapes(place, count, n, sides):
    a, b = regular(1, (count,), n, "f8"), draw(2, (count, n, sides), "f8")
    expected, given = np.linalg.solve(a, b), place.put(a)
    assert_like(standing(place, pivotry.solve(given, place.put(b), return_status=True)), expected)
    assert_like(standing(place, pivotry.inv(given, return_status=True)) @ b, expected)
    factors, _ = pivotry.lu_factor(given, return_status=True)
    found = pivotry.lu_solve(factors, place.put(b), return_status=True)
    assert_like(standing(place, found), expected)


@pytest.mark.parametrize(("n", "sides"), [(0, 2), (3, 0)])
def test_empty_matrices(place, n, sides):
    a, b = place.put(regular(1, (2,), n, "f8")), place.put(np.ones((2, n, sides)))
    assert standing(place, pivotry.solve(a, b, return_status=True)).shape == (2, n, sides)
    assert standing(
        place, pivotry.solve_triangular(place.put(np.ones((2, n, n))), b, return_status=True)
    ).shape == (2, n, sides)
    assert standing(place, pivotry.inv(a, return_status=True)).shape == (2, n, n)
    assert_like(standing(place, pivotry.det(a, return_status=True)), np.linalg.det(place.get(a)))
