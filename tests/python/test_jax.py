"""JAX's arrays, and other libraries' that come through DLPack."""

import os
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse
from conftest import require, skip_or_fail
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import LinAlgWarning
from stacks import assert_like, draw, regular

import pivotry
from pivotry import lp

# Or JAX takes three quarters of the card.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
jax = require("jax")


A = np.array([[4.0, 7, 1], [2, 6, 0], [1, 0, 3]])


class Jax:
    def __init__(self, platform):
        if platform == "cuda" and pivotry.cuda_device_count() == 0:
            skip_or_fail("no GPU")
        try:
            self.device = jax.devices(platform)[0]
        except RuntimeError:
            skip_or_fail(f"JAX has no {platform}")

    def put(self, a):
        return jax.device_put(np.array(a), self.device)

    def get(self, a):
        assert isinstance(a, jax.Array)
        assert a.devices() == {self.device}
        # By way of a computation, which sees the memory and not a copy that JAX may have kept.
        with jax.enable_x64(True):
            return np.asarray(jax.numpy.stack([a, a]))[0, ...]


@pytest.fixture(params=["cpu", "cuda"])
def there(request):
    with jax.enable_x64(True):
        yield Jax(request.param)


@pytest.fixture(params=[True, False], ids=["x64", "x32"])
def either(request, there):
    with jax.enable_x64(request.param):
        yield there


def every_call(a, b, **more):
    definite = {"lower": True, **more}
    return [
        pivotry.inv(a, overwrite_a=True, **more),
        pivotry.det(a, **more),
        pivotry.slogdet(a, **more),
        pivotry.solve(a, b, overwrite_b=True, **more),
        pivotry.solve(a, b, assume_a="her", transposed=True, **more),
        pivotry.cholesky(a, overwrite_a=True, **definite),
        pivotry.cho_solve((a, True), b, **more),
        pivotry.lu_solve(pivotry.lu_factor(a), b, "T", **more),
        pivotry.solve_triangular(a, b, **definite),
    ]


@pytest.mark.parametrize("return_status", [False, True])
@pytest.mark.parametrize(
    ("dtype", "a_shape", "b_shape"),
    [("f8", (3, 3), (3,)), ("f4", (2, 40, 40), (2, 40, 1)), ("c8", (3, 3), (2, 3, 2))],
)
def test_dense_calls(either, dtype, a_shape, b_shape, return_status):
    n = a_shape[-1]
    given = (draw(1, a_shape, dtype) / (2 * n) + np.eye(n)).astype(dtype), draw(2, b_shape, dtype)
    a, b = map(either.put, given)
    found = jax.tree.leaves(every_call(a, b, return_status=return_status))
    assert_array_equal(either.get(a), given[0].astype(a.dtype))
    assert_array_equal(either.get(b), given[1].astype(b.dtype))

    class Kept(np.ndarray):
        pass

    host = [np.asarray(x).view(Kept) for x in (a, b)]  # Read-only, so it is not overwritten.
    expected = jax.tree.leaves(every_call(*host, return_status=return_status))
    for ours, theirs in zip(found, expected, strict=True):
        if theirs.dtype == np.uint8:
            assert_array_equal(either.get(ours), theirs, strict=True)
        else:
            assert_like(either.get(ours), theirs)


def test_findings(either):
    stack = np.array([A, A * 0, A * np.nan], "f4")
    x, status = pivotry.inv(either.put(stack), return_status=True)
    assert either.get(status).tolist() == [0, pivotry.Status.singular, pivotry.Status.not_finite]
    assert np.isnan(either.get(x)).all((1, 2)).tolist() == [False, True, True]
    x, status = pivotry.solve(either.put(A), either.put(stack), return_status=True)
    assert either.get(status).tolist() == [0, 0, pivotry.Status.not_finite]
    with pytest.raises(pivotry.LinAlgError, match=r"Singular matrix at \[1\]"):
        pivotry.inv(either.put(stack[:2]))
    assert_allclose(either.get(pivotry.det(either.put(stack[:2]))), [24, 0], 1e-6)
    assert_allclose(either.get(pivotry.rcond(either.put(A))), pivotry.rcond(A), 1e-5)


def test_a_warning_and_other_operands(there):
    with pytest.warns(LinAlgWarning):
        pivotry.inv(there.put([[1, 1], [1, 1 + 2.0**-52]]))
    assert_like(there.get(pivotry.solve(A, there.put([1, 2, 3]))), np.linalg.solve(A, [1, 2, 3]))
    assert there.get(pivotry.inv(there.put(np.ones((0, 3, 3))))).shape == (0, 3, 3)
    first, second = (pivotry.det(there.put(k * np.eye(2))) for k in (2, 3))
    assert_allclose([there.get(first), there.get(second)], [4, 9])


def test_work_before_and_after_a_call_is_in_order(there):
    n = 100 if there.device.platform == "cpu" else 1500
    given = regular(1, (), n, "f8")
    a, turn = there.put(given), there.put(np.roll(np.eye(n), 1, 0))
    product = pivotry.sparse.Matrix(scipy.sparse.eye_array(n) * 2)
    for _ in range(20):
        a = turn @ a
    x, _ = pivotry.inv(a, return_status=True)
    assert_allclose(there.get((product @ x) @ a), 2 * np.eye(n), atol=1e-10)


@pytest.mark.parametrize(
    "keywords",
    [{}, {"directed": False, "overwrite": True}, {"unweighted": True}, {"indices": [2, 0]}],
)
@pytest.mark.parametrize("method", ["FW", "D"])
def test_shortest_paths(either, method, keywords):
    graph = either.put(A)
    found = pivotry.shortest_paths(graph, method, return_predecessors=True, **keywords)
    expected = pivotry.shortest_paths(A.copy(), method, return_predecessors=True, **keywords)
    for ours, theirs in zip(found, expected, strict=True):
        assert_array_equal(either.get(ours), theirs, strict=True)
    assert_array_equal(either.get(graph), A)


def test_routes_products_and_null_spaces(either):
    graph = either.put(A)
    prepared = pivotry.PreparedGraph(graph)
    distances, predecessors = prepared.shortest_paths(return_predecessors=True)
    assert_array_equal(either.get(distances), pivotry.shortest_paths(A))
    assert pivotry.route(predecessors, 1, 2).tolist() == [1, 0, 2]

    matrix = pivotry.sparse.Matrix(graph)
    assert_array_equal(either.get(matrix @ graph[0]), A @ A[0])
    assert_array_equal(either.get(graph @ matrix), A @ A)

    bits = np.array([[1, 1, 0], [0, 1, 1]], np.int32)
    words = pivotry.gf2.nullspace(either.put(bits), packed=True)
    assert_array_equal(either.get(words), pivotry.gf2.nullspace(bits, packed=True), strict=True)
    assert not either.get(pivotry.gf2.Matrix(bits) @ words).any()
    x = np.arange(9, dtype=np.int32).reshape(3, 3)
    assert_array_equal(either.get(pivotry.gf2.Matrix(bits) @ either.put(x)), x[:2] ^ x[1:])


def test_linear_programs(either):
    best = pivotry.linprog([-1, 0, 0], either.put(A), [4, 4, 4], either.put([[0, 1, 0]]), [0])
    assert_allclose(either.get(best.x), [1, 0, 0])
    model = lp.Model([3, 2], either.put([[1.0, 1], [1, 0]]), row_upper=[4, 1], maximize=True)
    solution = lp.solve(model)
    assert_allclose(either.get(solution.x), [1, 3])
    assert lp.check(model, solution)
    model.row_upper = either.put([[4, 1], [6, 2], [-1, 0]])
    found = lp.solve_batch(model)
    assert_allclose(either.get(found.objective), [9, 14, np.nan])
    assert_allclose(either.get(found[1].x), [2, 4])


def test_tracers_are_refused_and_callbacks_work(there):
    a = there.put(A)
    for transformed in (jax.jit(pivotry.inv), jax.grad(pivotry.det), jax.vmap(pivotry.inv)):
        with pytest.raises(TypeError, match="pure_callback"):
            transformed(a)
    called_back = jax.jit(lambda m: jax.pure_callback(pivotry.inv, m, m))
    assert_like(there.get(called_back(a)), np.linalg.inv(A))
    assert_allclose(jax.jit(lambda k: k * pivotry.det(a))(2.0), 48)
    assert_allclose(jax.jit(lambda k: k * pivotry.solve(a, A[:, 0]))(2.0), [2, 0, 0], atol=1e-14)


def test_jax_needs_neither_cupy_nor_pytorch(there):
    program = (
        "import sys, jax, pivotry\n"
        "sys.modules.update(cupy=None, torch=None)\n"
        f"a = jax.device_put(2 * jax.numpy.eye(3), jax.devices('{there.device.platform}')[0])\n"
        "x, status = pivotry.inv(a, return_status=True)\n"
        "print(x.trace(), status, x.devices() == a.devices())"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout.split() == ["1.5", "0", "True"], run.stderr


def test_a_gpu_array_with_only_dlpack_stays_there(gpu_place):
    class Bare:
        def __init__(self, a):
            self.__dlpack__, self.__dlpack_device__ = a.__dlpack__, a.__dlpack_device__

    x = pivotry.inv(Bare(gpu_place.put(A)))
    assert x.__dlpack_device__() == gpu_place.put(A).__dlpack_device__()
    assert_allclose(x.tolist(), np.linalg.inv(A))
