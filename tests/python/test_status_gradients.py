"""With return_status: derivatives beside failed items, no waiting, and CUDA graphs."""

import runpy

import pytest
from conftest import Place, require
from mixed_stacks import (
    CALLS,
    GOOD,
    LAST,
    NOT_FINITE,
    SINGULAR,
    answers_in,
    expected_statuses,
    mixed_operands,
    plain_operands,
)

import pivotry

torch = require("torch")

from differentiable import TORCHS_OWN_WARNINGS  # noqa: E402
from torch.testing import assert_close  # noqa: E402

pytestmark = TORCHS_OWN_WARNINGS

each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@pytest.fixture
def gpu():
    return Place("torch-cuda")


def step(call, a, b, pivots, *, backward=True):
    """The statuses, the answers, and the gradients of their sum."""
    a, b = (x.detach().requires_grad_(backward) for x in (a, b))
    result, status = call.function(a, b, pivots, return_status=True)
    answers = answers_in(result)
    found = [status, *(x.detach() for x in answers)]
    if backward:
        ones = [torch.ones_like(x) for x in answers]
        found += torch.autograd.grad(
            answers, (a, b), ones, allow_unused=True, materialize_grads=True
        )
    return found


def assert_items_close(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        if not (theirs.is_floating_point() or theirs.is_complex()):
            assert ours.tolist() == theirs.tolist()
            continue
        tolerance = 1000 * torch.finfo(theirs.dtype).eps
        for x, y in zip(ours, theirs, strict=True):
            scale = y.abs().nan_to_num(0, 0).max().item()
            assert_close(x, y, rtol=tolerance, atol=tolerance * scale, equal_nan=True)


@each_call
@pytest.mark.parametrize("dtype", ["f8", "c16"])
def test_failed_items_add_nothing_to_shared_derivatives(torch_place, call, dtype):
    a, b, pivots = map(torch_place.put, mixed_operands(call, 3, dtype))
    # det has derivatives at a singular matrix.
    good = [GOOD, LAST, *[SINGULAR] * (call is CALLS["det"])]

    def loss(t, items, **keywords):
        matrices = a[items] + t[0] * t[1] * a[items].isfinite() * (a[items] != 0)
        result = call.function(matrices, b[GOOD] * t[1].exp(), pivots[items], **keywords)
        # The square sends NaN back into the failed items, although they are left out after it.
        parts = [(x + 0.5).square().real for x in answers_in(result[0] if keywords else result)]
        return sum(x[: len(good)].sum() for x in parts)

    def masked(t):
        return loss(t, [*good, *({SINGULAR, NOT_FINITE} - set(good))], return_status=True)

    t = torch_place.put([0.01, 0.02])
    jacrev, jacfwd = torch.func.jacrev, torch.func.jacfwd
    for derivative in (jacrev, jacfwd, torch.func.hessian, lambda f: jacrev(jacrev(f))):
        assert_close(derivative(masked)(t), derivative(lambda t: loss(t, good))(t))


@each_call
def test_a_failed_item_has_a_gradient_of_zero(torch_place, call):
    *_, of_a, of_b = step(call, *map(torch_place.put, mixed_operands(call, 4, "f4")))
    for gradient in (of_a, of_b):
        assert gradient.isfinite().all()
        assert not gradient[NOT_FINITE].any()
    assert of_a[SINGULAR].any() == (call is CALLS["det"])
    assert of_a[GOOD].any()


@each_call
@pytest.mark.parametrize("n", [3, 40])
def test_pytorch_is_never_made_to_wait(gpu, call, n):
    operands = [gpu.put(x) for x in mixed_operands(call, n, "c16")]
    shared = operands[0][GOOD], operands[1], operands[2][GOOD].long()
    torch.cuda.set_sync_debug_mode("error")
    try:
        found = step(call, *operands)
        status = step(call, *shared)[0]
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert found[0].tolist() == expected_statuses(call)
    assert not status.any()


@each_call
@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16"])
@pytest.mark.parametrize("n", [1, 3, 5, 8, 32, 33, 100, 300])
def test_a_cuda_graph_replays_on_new_input(gpu, call, dtype, n):
    """A wait inside the compiled module would end the capture too."""
    operands = [gpu.put(x) for x in plain_operands(call, n, dtype)]

    def both():
        return step(call, *operands, backward=False), step(call, *operands)

    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        both()
    with torch.cuda.graph(graph, stream=stream):
        captured = both()

    for make in (mixed_operands, plain_operands):
        for kept, new in zip(operands, make(call, n, dtype), strict=True):
            kept.copy_(gpu.put(new))
        graph.replay()
        torch.cuda.synchronize()
        statuses = expected_statuses(call) if make is mixed_operands else [0] * 5
        assert captured[0][0].tolist() == captured[1][0].tolist() == statuses
        for found, expected in zip(captured, both(), strict=True):
            assert_items_close(found, expected)
        good = [x[[GOOD, LAST]] for x in operands]
        waited = answers_in(call.function(*good))
        assert_items_close([x[[GOOD, LAST]] for x in captured[0][1:]], waited)


def test_a_cuda_graph_of_cupys():
    place = Place("cupy-cuda")
    call = CALLS["inv"]
    a = place.put(plain_operands(call, 5, "f8")[0])
    mixed = place.put(mixed_operands(call, 5, "f8")[0])
    place.xp.cuda.Device().synchronize()
    with place.xp.cuda.Stream(non_blocking=True) as stream:
        # Its results go back to CuPy's pool, which may not grow during a capture.
        pivotry.inv(a, return_status=True)
        stream.begin_capture()
        try:
            x, status = pivotry.inv(a, return_status=True)
        finally:
            graph = stream.end_capture()
        a[...] = mixed
        graph.launch(stream)
        stream.synchronize()
    assert place.get(status).tolist() == expected_statuses(call)
    assert_close(place.get(x)[GOOD], pivotry.inv(place.get(mixed)[GOOD]))


def test_an_unused_inverse_that_overflows_spoils_nothing(torch_place):
    a = torch_place.put([[[2.0, 1], [1, 3]], [[1e-39, 2e-39], [1, 3]]]).float()
    scale = a.new_ones((), requires_grad=True)
    (_, log_abs), status = pivotry.slogdet(scale * a, return_status=True)
    log_abs[0].backward()
    assert not status.any()
    assert scale.grad.item() == pytest.approx(2)


def test_lu_has_a_gradient_in_unlike_units(torch_place):
    points = torch.tensor([0.3, 1.1, 2.6, 4.0], dtype=torch.float64)
    units = torch.tensor([2.0**-26, 2.0**22, 1, 2.0**-13], dtype=torch.float64)
    kernel = (-(points[:, None] - points).square()).exp() + 0.1 * torch.eye(4)
    a = torch_place.put((units[:, None] * kernel * units).numpy()).requires_grad_()
    (lu, pivots), status = pivotry.lu_factor(a, return_status=True)
    lu.sum().backward()

    exact = a.detach().cpu().requires_grad_()
    order = list(range(4))
    for step, row in enumerate(pivots.tolist()):
        order[step], order[row] = order[row], order[step]
    rest, total = exact[order], 0
    while len(rest):
        multipliers = rest[1:, :1] / rest[0, 0]
        total = total + rest[0].sum() + multipliers.sum()
        rest = rest[1:, 1:] - multipliers * rest[:1, 1:]
    total.backward()
    assert status == 0
    assert_close(a.grad.cpu(), exact.grad, rtol=1e-3, atol=0)


def test_the_slater_determinant_example(torch_place, examples):
    train = runpy.run_path(examples / "slater_determinant.py")["train"]
    assert train("cuda" if torch_place.is_on_gpu else "cpu") == pytest.approx(8, abs=0.03)
