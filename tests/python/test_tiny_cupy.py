"""Each function of tiny.hpp in a CuPy kernel, against NumPy."""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import Place
from tiny_kernels import SOURCE, options

ENTRIES = {"f": "float", "d": "double", "F": "complex<float>", "D": "complex<double>"}
SETTINGS = [("F", 2), ("D", 5), ("f", 7), ("d", 9), ("F", 13), ("f", 16), ("D", 16)]
OK, SINGULAR, NOT_FINITE, NOT_POSITIVE_DEFINITE = 0, 1, 5, 6
COUNT = 128


class Kernels:
    """The kernels of one type and order, and matrices for them, held in double precision."""

    def __init__(self, cupy, code, order):
        self.cupy, self.dtype, self.n = cupy, np.dtype(code), order
        self.wide = np.promote_types(self.dtype, np.float64)
        self.bound = 4 * order * float(np.finfo(self.dtype).eps)  # The ε of docs/tiny.md.
        source = "#include <cupy/complex.cuh>\n" + SOURCE
        self.module = cupy.RawModule(code=source, options=options(ENTRIES[code], order))

    def rounded(self, a):
        return a.astype(self.dtype).astype(self.wide)

    def random(self, rng, columns=None):
        a = rng.normal(size=(2, COUNT, self.n, columns or self.n))
        return self.rounded(a[0] + 1j * a[1] if self.dtype.kind == "c" else a[0])

    def general(self, rng):
        """Singular values from 1 to 1/30."""
        left, right = np.linalg.qr(self.random(rng))[0], np.linalg.qr(self.random(rng))[0]
        return self.rounded((left * np.geomspace(1, 1 / 30, self.n)) @ right)

    def definite(self, rng):
        a = self.random(rng)
        a = a @ adjoint(a) / self.n + np.eye(self.n)
        return self.rounded((a + adjoint(a)) / 2)

    def run(self, name, a, b=None):
        n = self.n
        arrays = {
            "a": a.astype(self.dtype),
            "x": np.ones((COUNT, n, 2), self.dtype) if b is None else b.astype(self.dtype),
            "matrix": np.zeros((COUNT, n, n), self.dtype),
            "determinant": np.zeros(COUNT, self.dtype),
            "phase": np.zeros(COUNT, self.dtype),
            "log_abs": np.zeros(COUNT),
            "rows": np.zeros((COUNT, n), np.int32),
            "status": np.full(COUNT, 255, np.uint8),
        }
        on_gpu = {key: self.cupy.asarray(np.ascontiguousarray(x)) for key, x in arrays.items()}
        self.module.get_function(name)((2,), (COUNT // 2,), tuple(on_gpu.values()))
        return SimpleNamespace(**{key: x.get() for key, x in on_gpu.items()})

    def assert_near(self, found, expected, a):
        """Within ε·κ, in the norm of each item."""
        axes = tuple(range(1, expected.ndim))
        error = np.abs(found - expected).sum(axes) / np.abs(expected).sum(axes)
        np.testing.assert_array_less(error, self.bound * np.abs(np.linalg.cond(a, 1)))

    def assert_determinants(self, found, a):
        sign, log_abs = np.linalg.slogdet(a)
        self.assert_near(found.determinant, sign * np.exp(log_abs), a)
        self.assert_near(found.phase * np.exp(found.log_abs - log_abs), sign, a)


def adjoint(a):
    return a.conj().swapaxes(1, 2)


@pytest.fixture(scope="module")
def cupy():
    return Place("cupy-cuda").xp


@pytest.fixture(scope="module", params=SETTINGS, ids=lambda setting: "{}{}".format(*setting))
def kernels(request, cupy):
    return Kernels(cupy, *request.param)


def test_determinants(kernels, rng):
    general, definite = kernels.general(rng), kernels.definite(rng)
    kernels.assert_determinants(kernels.run("pivoted", general), general)
    kernels.assert_determinants(kernels.run("unpivoted", definite), definite)
    if kernels.n <= 8:
        found = kernels.run("expansion", definite)
        kernels.assert_near(found.determinant, np.linalg.det(definite), definite)


def test_solve_and_inverse(kernels, rng):
    a, b = kernels.general(rng), kernels.random(rng, 2)
    solved, inverted = kernels.run("solve", a, b), kernels.run("inverse", a)
    assert (solved.status == OK).all()
    assert (inverted.status == OK).all()
    kernels.assert_near(solved.x, np.linalg.solve(a, b), a)
    kernels.assert_near(inverted.matrix, np.linalg.inv(a), a)


def test_lu(kernels, rng):
    a, b = kernels.general(rng), kernels.random(rng, 2)
    found = kernels.run("lu", a, b)
    assert (found.status == OK).all()
    assert (np.sort(found.rows) == np.arange(kernels.n)).all()
    lu = found.matrix.astype(kernels.wide)
    lower, upper = np.tril(lu, -1) + np.eye(kernels.n), np.triu(lu)
    error = lower @ upper - np.take_along_axis(a, found.rows[:, :, None], 1)
    assert (np.abs(error) <= kernels.bound * (np.abs(lower) @ np.abs(upper))).all()
    kernels.assert_determinants(found, a)
    kernels.assert_near(found.x, np.linalg.solve(a, b), a)


def test_cholesky(kernels, rng):
    a, b = kernels.definite(rng), kernels.random(rng, 2)
    found = kernels.run("cholesky", np.tril(a), b)
    assert (found.status == OK).all()
    kernels.assert_near(found.matrix, np.linalg.cholesky(a), a)
    kernels.assert_determinants(found, a)
    kernels.assert_near(found.x, np.linalg.solve(a, b), a)


def test_rows_and_columns_in_unlike_units(kernels, rng):
    a, b = kernels.general(rng), kernels.random(rng, 2)
    rows, columns = 2.0 ** rng.integers(-30, 31, (2, COUNT, kernels.n, 1))
    scaled = rows * a * columns.swapaxes(1, 2)
    for name in ("solve", "lu"):
        found = kernels.run(name, scaled, rows * b)
        kernels.assert_near(columns * found.x, np.linalg.solve(a, b), a)
    inverse = kernels.run("inverse", scaled).matrix
    kernels.assert_near(columns * inverse * rows.swapaxes(1, 2), np.linalg.inv(a), a)
    found, (sign, log_abs) = kernels.run("pivoted", scaled), np.linalg.slogdet(a)
    kernels.assert_near(found.phase, sign, a)
    log_abs = log_abs + np.log(rows * columns).sum((1, 2))
    np.testing.assert_allclose(found.log_abs, log_abs, rtol=kernels.bound, atol=300 * kernels.bound)


@pytest.mark.parametrize("name", ["solve", "inverse", "lu", "cholesky"])
def test_a_bad_matrix_has_a_status_and_no_answer(kernels, rng, name):
    a, expected = kernels.definite(rng), np.full(COUNT, OK)
    a[3, -1, 0], expected[3] = np.nan, NOT_FINITE
    if name == "cholesky":
        a[70, -1, -1], expected[70] = -1, NOT_POSITIVE_DEFINITE
    else:
        factor = rng.integers(-4, 5, (kernels.n, kernels.n - 1))
        a[70], expected[70] = factor @ rng.integers(-4, 5, factor.T.shape), SINGULAR
    found = kernels.run(name, a)
    np.testing.assert_array_equal(found.status, expected)
    answer = found.matrix if name == "inverse" else found.x
    assert np.isnan(answer[expected != OK]).all()
    assert np.isfinite(answer[expected == OK]).all()


@pytest.mark.usefixtures("cupy")
def test_the_example(examples, capsys):
    runpy.run_path(str(examples / "cupy_kernel.py"), run_name="__main__")
    assert "agrees with Vandermonde: True" in capsys.readouterr().out
