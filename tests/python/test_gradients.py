"""Derivatives of the dense calls, against finite differences and against torch.linalg."""

import itertools
import runpy

import numpy as np
import pytest
from conftest import require
from scipy.linalg import LinAlgWarning
from stacks import draw, regular

import pivotry

torch = require("torch")

from differentiable import CASES, TORCHS_OWN_WARNINGS, gradients, joined, loss_of, operands  # noqa: E402
from torch.autograd import gradcheck, gradgradcheck  # noqa: E402
from torch.testing import assert_close  # noqa: E402

pytestmark = TORCHS_OWN_WARNINGS

each_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)
each_field = pytest.mark.parametrize("dtype", ["f8", "c16"])


def assert_same_gradients(case, a, b, tolerance=1e-10):
    found, expected = (gradients(loss_of(f)(a, b), a, b) for f in (case.ours, case.theirs))
    for ours, theirs in zip(found, expected, strict=True):
        scale = theirs.abs().max().item() if theirs.numel() else 0
        assert_close(ours, theirs, rtol=tolerance, atol=tolerance * scale)


@each_case
@each_field
def test_finite_differences(torch_place, case, dtype):
    inputs = operands(torch_place, case, dtype)
    both = {"check_batched_grad": True, "fast_mode": True}
    assert gradcheck(
        case.ours, inputs, check_forward_ad=True, check_batched_forward_grad=True, **both
    )
    assert gradgradcheck(case.ours, inputs, check_fwd_over_rev=True, **both)


@each_case
@pytest.mark.parametrize(
    ("dtype", "n", "stack", "b_shape"),
    [
        ("f8", 1, (), (1,)),
        ("c16", 5, (), (4, 5, 1)),
        ("c16", 4, (2, 1), (3, 4, 2)),
        ("f8", 4, (3,), (4,)),
        ("f4", 32, (3,), (3, 32, 1)),
        ("c8", 7, (2,), (2, 7, 9)),
        ("f8", 3, (0,), (0, 3, 1)),
        ("c16", 261, (), (261, 2)),
    ],
)
def test_as_torch_linalg(torch_place, case, dtype, n, stack, b_shape):
    a, b = operands(torch_place, case, dtype, n, stack, b_shape)
    tolerance = 1e-10 if dtype in ("f8", "c16") else 1e-3
    assert_close(joined(case.ours(a, b)), joined(case.theirs(a, b)), rtol=tolerance, atol=tolerance)
    assert_same_gradients(case, a, b, tolerance)


@each_case
def test_every_nesting_of_transforms(torch_place, case):
    """Forward over forward is the one that a plain autograd.Function gets silently wrong."""
    a, b = (x.detach() for x in operands(torch_place, case, "c16", stack=()))
    point = torch_place.put([0.05, -0.02])

    def along_a_curve(function):
        return lambda t: loss_of(function)(a + t[0] * a.flip(-1) + t[0] * t[1], b * t[1].exp())

    # PyTorch's own forward mode of determinants is wrong at second order.
    expected = torch.autograd.functional.hessian(along_a_curve(case.theirs), point)
    for outer, inner in itertools.product([torch.func.jacrev, torch.func.jacfwd], repeat=2):
        assert_close(outer(inner(along_a_curve(case.ours)))(point), expected)


@each_case
@pytest.mark.parametrize("axes", [(1, None), (None, 1), (0, 1)])
def test_vmap_and_the_gradient_through_it(torch_place, case, axes):
    a, b = operands(torch_place, case, "f8", stack=(2, 2), b_shape=(2, 2, 3, 2))
    mapped = case._replace(
        ours=torch.vmap(lambda a, b: joined(case.ours(a, b)), axes),
        theirs=torch.vmap(lambda a, b: joined(case.theirs(a, b)), axes),
    )
    assert_close(mapped.ours(a, b), mapped.theirs(a, b))
    assert_same_gradients(mapped, a, b)


@pytest.mark.parametrize("name", ["slogdet", "det"])
def test_the_gradient_of_a_laplacian(torch_place, name):
    """That is a third derivative, as the energy of a wave function needs."""
    walkers = torch_place.put(draw(1, (4, 3), "f8"))

    def gradient(determinant, hessian):
        def amplitude(x, centres):
            return joined(determinant((-(x[:, None] - centres).square()).exp()))

        centres = torch_place.put([-1.0, 0.1, 0.9]).requires_grad_()
        laplacians = torch.vmap(lambda x: hessian(amplitude)(x, centres).trace())(walkers)
        return torch.autograd.grad(laplacians.sum(), centres)

    def by_rows(m):
        value = torch.dot(m[0], torch.linalg.cross(m[1], m[2]))
        return value if name == "det" else value.abs().log()

    expected = gradient(by_rows, torch.func.hessian)
    for hessian in (torch.func.hessian, lambda f: torch.func.jacfwd(torch.func.jacfwd(f))):
        assert_close(gradient(getattr(pivotry, name), hessian), expected)


def leibniz(a):
    n, total = a.shape[-1], 0
    for order in itertools.permutations(range(n)):
        term = (-1) ** sum(i > j for i, j in itertools.combinations(order, 2))
        for row, column in enumerate(order):
            term = term * a[..., row, column]
        total = total + term
    return total


def of_every_rank(dtype):
    """Exactly singular, singular but for rounding, nearly so, and with det out of range."""
    exact, rounded = (4 * draw(1, (2, 4, 4), dtype)).round(), draw(2, (2, 4, 4), dtype)
    low = [x[0, :, :rank] @ x[1, :rank] for x in (exact, rounded) for rank in range(5)]
    near = [low[8] + size * rounded[0] for size in (1e-3, 1e-7, 1e-12)]
    diagonal = [np.diag(d) for d in ([1, 2, 0, 3], [0, 2, 0, 3], [1, 2, 3, 1e-20])]
    return np.array([*low, *near, *diagonal, np.eye(4, k=1), rounded[0] * 1e-90], dtype)


@each_field
@pytest.mark.parametrize("return_status", [False, True])
@pytest.mark.filterwarnings("ignore:ill-conditioned", "ignore:overflow or underflow")
def test_det_at_singular_matrices(torch_place, dtype, return_status):
    given = of_every_rank(dtype)
    a, direction = torch_place.put(given), torch_place.put(draw(3, given.shape, dtype))
    sizes = a.abs().amax((-2, -1), keepdim=True)

    def ours(a):
        return pivotry.det(a, return_status=True)[0] if return_status else pivotry.det(a)

    def derivatives(det):
        found = [det(a.requires_grad_()).real]
        for _ in range(3):
            weighted = found[-1] if len(found) == 1 else (found[-1] * direction).real
            found += torch.autograd.grad(weighted.sum(), a, create_graph=True)
        return found[1:]

    for power, found, expected in zip(
        (3, 2, 1), derivatives(ours), derivatives(leibniz), strict=True
    ):
        assert ((found - expected).abs() <= 1e-10 * sizes**power).all()
    found, expected = (torch.func.jvp(det, (a,), (direction,))[1] for det in (ours, leibniz))
    assert ((found - expected).abs() <= 1e-10 * sizes.flatten() ** 3).all()


def test_det_of_one_singular_matrix(torch_place):
    for given, cofactors in [([[0.0]], [[1.0]]), ([[1.0, 2], [2, 4]], [[4.0, -2], [-2, 1]])]:
        for dtype in ("f4", "f8"):
            a = torch_place.put(np.array(given, dtype)).requires_grad_()
            pivotry.det(a).backward()
            assert_close(a.grad, torch_place.put(np.array(cofactors, dtype)))


@pytest.mark.parametrize("name", ["solve", "solve-lower", "cholesky-lower", "cholesky-upper"])
def test_large_matrices(torch_place, name):
    """Here solve keeps its factors, and Cholesky's reverse mode is blocked."""
    n = 2101 if torch_place.is_on_gpu else 530
    assert_same_gradients(CASES[name], *operands(torch_place, CASES[name], "f8", n, ()))


@each_field
@pytest.mark.parametrize("name", ["solve", "solve-upper", "cholesky-lower", "cholesky-upper"])
def test_the_paths_of_large_matrices_to_second_order(torch_place, name, dtype, monkeypatch):
    from pivotry._torch import factors, solves

    monkeypatch.setattr(solves, "_LARGEST_ELIMINATED_AGAIN", 0)
    monkeypatch.setattr(factors, "_CPU_LEAF", 2)
    monkeypatch.setattr(factors, "_GPU_LEAF", 2)
    monkeypatch.setattr(solves, "_LARGEST_CHECKED_ON_GPU", 0)
    inputs = operands(torch_place, CASES[name], dtype, 5)
    assert gradcheck(CASES[name].ours, inputs, check_forward_ad=True, fast_mode=True)
    both = {"check_fwd_over_rev": True, "check_batched_grad": True}
    assert gradgradcheck(CASES[name].ours, inputs, fast_mode=True, **both)


@pytest.mark.parametrize("name", ["solve", "solve-lower", "slogdet", "det", "inv"])
def test_the_backward_pass_does_not_eliminate(torch_place, name, monkeypatch):
    a, b = operands(torch_place, CASES[name], "f8", 530, ())
    loss = loss_of(CASES[name].ours)(a, b)
    for job in ("inv", "solve", "det", "slogdet", "inv_slogdet", "lu", "cholesky"):
        monkeypatch.delattr(pivotry._loader.native, job)
    assert gradients(loss, a, b)[0].any()


def test_a_large_solve_with_a_gradient_keeps_its_second_tries_and_errors(torch_place):
    n = 530
    growing = np.eye(n) - np.tril(np.ones((n, n)), -1)
    growing[:, -1] = 1
    x, weights = draw(1, (2, n), "f8")
    b = torch_place.put(growing @ x).requires_grad_()
    found = pivotry.solve(torch_place.put(growing), b)
    assert_close(found, torch_place.put(x))
    found.backward(torch_place.put(growing.T @ weights))
    assert_close(b.grad, torch_place.put(weights))
    growing[3] = 0
    with pytest.raises(pivotry.LinAlgError, match="Singular matrix"):
        pivotry.solve(torch_place.put(growing), b)
    with pytest.raises(pivotry.LinAlgError, match="not positive definite"):
        pivotry.solve(torch_place.put(growing), b, assume_a="pos")


@pytest.mark.parametrize(
    "name", ["cholesky-lower", "cho_solve-lower", "slogdet-lower", "det-lower"]
)
def test_a_triangle_that_is_not_read_may_hold_anything(torch_place, name):
    a, b = operands(torch_place, CASES[name], "f8")
    spoilt = (a.detach() + torch.full_like(a, torch.nan).triu(1)).requires_grad_()
    found, expected = (gradients(loss_of(CASES[name].ours)(m, b), m, b) for m in (spoilt, a))
    assert_close(found, expected)
    assert not found[0].triu(1).any()


def test_the_chains_of_factors_and_solves(torch_place):
    a, b = operands(torch_place, CASES["solve"], "c16", 6)
    for chain in (
        lambda a, b: pivotry.lu_solve(pivotry.lu_factor(a.mH @ a), b),
        lambda a, b: pivotry.cho_solve(pivotry.cho_factor(a.mH @ a), b),
    ):
        case = CASES["solve"]._replace(ours=chain, theirs=lambda a, b: (a.mH @ a).inverse() @ b)
        assert_same_gradients(case, a, b)


def test_the_options_and_errors_of_a_plain_call_hold(torch_place):
    given = regular(1, (2,), 3, "f4")
    a = torch_place.put(given).requires_grad_()
    x, rcond = pivotry.inv(a, overwrite_a=True, return_rcond=True, device=a.device)
    assert_close((x, rcond), pivotry.inv(a.detach(), return_rcond=True))
    assert_close(a.detach(), torch_place.put(given))
    x = pivotry.solve(a, [1, 2, 3])
    assert x.requires_grad
    assert_close(x, pivotry.solve(a.detach(), [1, 2, 3]))
    assert pivotry.solve(np.eye(3, dtype=int), a[..., :1, :].mT).mul_(2).requires_grad
    assert pivotry.solve(a[0], a, return_rcond=True)[1].shape == ()
    pivotry.slogdet(a).logabsdet.add_(1).sum().backward()
    assert_close(a.grad, a.detach().inverse().mT)

    with pytest.raises(pivotry.LinAlgError, match="square"):
        pivotry.det(a[..., :2])
    with pytest.raises(ValueError, match="b has the shape"):
        pivotry.solve(a, a[0, :2])
    with pytest.raises(TypeError, match="unsupported"):
        pivotry.inv(a.half())
    with pytest.raises(pivotry.LinAlgError, match=r"Singular matrix at \[0\]"):
        pivotry.inv(a * 0)
    with pytest.warns(LinAlgWarning) as caught:
        pivotry.inv(torch_place.put([[1, 1], [1, 1 + 2.0**-52]]).requires_grad_())
    assert caught[0].filename == __file__


@pytest.mark.parametrize("stack", [(), (2,)])
def test_an_infinite_gradient_passes_through_its_own_item(torch_place, stack):
    """A gradient scaler looks for it afterwards."""
    a, b = operands(torch_place, CASES["solve"], "f8", stack=stack, b_shape=(2, 3, 1))
    weights = torch_place.put([1, np.inf])[:, None, None]
    (pivotry.solve(a, b) * weights).sum().backward()
    assert b.grad.isfinite().all(-2).flatten().tolist() == [True, False]


def test_autocast_does_not_reach_the_derivatives(torch_place):
    a, _ = operands(torch_place, CASES["inv"], "f4")
    expected = torch.func.jvp(pivotry.inv, (a,), (a.mT,))
    with torch.autocast(a.device.type):
        assert_close(torch.func.jvp(pivotry.inv, (a,), (a.mT,)), expected)


def test_a_covariance_in_unlike_units_raises_no_doubt(torch_place):
    case = CASES["cholesky-lower"]
    a, b = operands(torch_place, case, "f8", 6)
    units = torch_place.put(10.0 ** np.array([20, -20, 0, 9, -9, 3]))
    a = (a.detach() * units * units[:, None]).requires_grad_()
    found, expected = (gradients(f(a, b).sum(), a, b)[0] for f in (case.ours, case.theirs))
    assert_close(found, expected, rtol=1e-9, atol=0)


@pytest.mark.parametrize(("dtype", "noise"), [("f8", 1e-10), ("f4", 1e-3)])
def test_an_ill_conditioned_covariance(torch_place, dtype, noise):
    """One triangle of a gradient that is Hermitian only within rounding would be far off."""
    points = np.random.default_rng(0).uniform(0, 10, 600)
    squares = (points[:, None] - points) ** 2 / 2
    given, change = np.exp(-squares) + noise * np.eye(600), squares * np.exp(-squares)
    expected = np.linalg.solve(given, change).trace()
    a = torch_place.put(given.astype(dtype)).requires_grad_()
    for log_det in (
        2 * pivotry.cholesky(a).diagonal().log().sum(),
        pivotry.slogdet(a, assume_a="pos").logabsdet,
    ):
        gradient = torch_place.get(torch.autograd.grad(log_det, a)[0])
        assert (gradient * change).sum() == pytest.approx(expected, rel=5e-3)


def test_the_gaussian_process_example(torch_place, examples):
    fit = runpy.run_path(examples / "gaussian_process.py")["fit"]
    length, _, noise = fit("cuda" if torch_place.is_on_gpu else "cpu")
    assert 1 < length < 4
    assert noise == pytest.approx(0.1, rel=0.15)
