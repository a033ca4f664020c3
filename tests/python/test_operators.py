"""The torch.library operators: their registration, and torch.compile."""

import subprocess
import sys

import pytest
from conftest import require

import pivotry

torch = require("torch")

from differentiable import CASES, TORCHS_OWN_WARNINGS, gradients, joined, loss_of, operands  # noqa: E402
from torch.testing import assert_close  # noqa: E402

from pivotry._findings import RAISE, RCOND, STATUS  # noqa: E402
from pivotry._stacks import POSITIVE_DEFINITE, UNKNOWN  # noqa: E402
from pivotry._torch.operators import Options  # noqa: E402

pytestmark = TORCHS_OWN_WARNINGS

OPERATORS = {
    "inv": lambda a, b: (a,),
    "det": lambda a, b: (a,),
    "inv_det": lambda a, b: (a,),
    "slogdet": lambda a, b: (a,),
    "inv_slogdet": lambda a, b: (a,),
    "cholesky": lambda a, b: (a,),
    "lu_factor": lambda a, b: (a,),
    "trusted_factors": lambda a, b: (a.detach(),),
    "solve": lambda a, b: (a, b, None, None),
    "solve_cholesky": lambda a, b: (a, b),
    "solve_triangular": lambda a, b: (a, b),
    "solve_lu": lambda a, b: (a, b, pivotry.lu_factor(a.detach())[1]),
    "cofactors": lambda a, b: (a, a.detach().det(), a.detach().inverse()),
    "cofactor_changes": lambda a, b: (a, b, a.detach().det(), a.detach().inverse()),
}


@pytest.fixture(autouse=True)
def fresh_compiler():
    torch.compiler.reset()


def test_every_operator_is_checked():
    names = (name.partition("::") for name in torch._C._dispatch_get_all_op_names())
    assert {name for space, _, name in names if space == "pivotry"} == set(OPERATORS)


@pytest.mark.parametrize("name", OPERATORS)
@pytest.mark.parametrize(("dtype", "stack", "report"), [("f4", (2,), STATUS), ("c16", (), RAISE)])
def test_opcheck(torch_place, name, dtype, stack, report):
    a, b = operands(torch_place, CASES["inv-lower"], dtype, 3, stack, (2, 3, 3))
    by_columns = a.detach().mT.requires_grad_()
    structure = POSITIVE_DEFINITE if name == "cholesky" else UNKNOWN
    report = RAISE if name == "trusted_factors" else report
    options = Options(True, report, None, False, structure, True, False, False)
    operator = getattr(torch.ops.pivotry, name).default
    found = torch.library.opcheck(operator, (*OPERATORS[name](by_columns, b), *options))
    assert set(found.values()) == {"SUCCESS"}


def test_opcheck_with_rcond(torch_place):
    a, b = operands(torch_place, CASES["solve"], "f4", 3, (), (2, 3, 1))
    options = Options(True, RCOND, None, False, UNKNOWN, False, False, False)
    found = torch.library.opcheck(torch.ops.pivotry.solve.default, (a, b, None, None, *options))
    assert set(found.values()) == {"SUCCESS"}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_compiled_call_is_one_graph(torch_place, case):
    a, b = operands(torch_place, case, "c16", b_shape=(3,))
    compiled = torch.compile(case.ours, fullgraph=True, backend="aot_eager")
    found, expected = (loss_of(function)(a, b) for function in (compiled, case.ours))
    assert_close(found, expected)
    assert_close(gradients(found, a, b), gradients(expected, a, b))


def test_changing_shapes(torch_place):
    def loss(a, b):
        (_, log_abs), status = pivotry.slogdet(a.mT * 2, return_status=True)
        x = pivotry.cho_solve(pivotry.cho_factor(a @ a.mT), b) + pivotry.solve(a, b)
        return (log_abs + status).sum() + x.square().sum() + pivotry.det(a).sum()

    # For a CPU, Inductor would run the C++ compiler for half a minute.
    backend = "inductor" if torch_place.is_on_gpu else "aot_eager"
    compiled = torch.compile(loss, fullgraph=True, dynamic=True, backend=backend)
    for n, count in [(4, 3), (6, 5)]:
        a, b = operands(torch_place, CASES["solve"], "f8", n, (count,))
        assert_close(gradients(compiled(a, b), a, b), gradients(loss(a, b), a, b))


@pytest.mark.parametrize("transform", ["grad", "jacrev", "jacfwd"])
def test_compiled_transforms(torch_place, transform):
    a = operands(torch_place, CASES["slogdet"], "f8")[0].detach()

    mapped = torch.vmap(getattr(torch.func, transform)(lambda m: pivotry.slogdet(m).logabsdet))
    assert_close(torch.compile(mapped, fullgraph=True, backend="aot_eager")(a), a.inverse().mT)


def test_compiling_without_gradients_and_exporting(torch_place):
    class Model(torch.nn.Module):
        def forward(self, a):
            return joined(pivotry.slogdet(a))[:, None] + pivotry.solve(a, [1.0, 2, 3])

    a = operands(torch_place, CASES["solve"], "f8")[0].detach()
    compiled = torch.compile(Model(), fullgraph=True, backend="aot_eager")
    with torch.inference_mode():
        assert_close(compiled(a), Model()(a))
        assert_close(torch.vmap(pivotry.inv)(a), a.inverse())
    assert_close(torch.export.export(Model(), (a,)).module()(2 * a), Model()(2 * a))


def test_a_backward_pass_inside_a_compiled_function(torch_place):
    a, b = operands(torch_place, CASES["solve"], "f8", stack=(), b_shape=(2, 3, 1))
    loss = loss_of(pivotry.solve)(a, b) + pivotry.det(a)
    expected = gradients(loss, a, b, retain_graph=True)
    torch.compile(lambda loss: (2 * loss).backward(), backend="eager")(loss / 2)
    assert_close((a.grad, b.grad), expected)


def test_the_operators_are_registered_when_a_compiler_first_meets_a_call():
    program = (
        "import sys, pivotry, torch\n"
        "a = 2 * torch.eye(3)\n"
        "pivotry.det(a)\n"
        "print('pivotry._torch' in sys.modules)\n"
        "f = torch.compile(lambda a: pivotry.slogdet(a)[1], fullgraph=True, backend='eager')\n"
        "f(a.requires_grad_()).backward()\n"
        "print(a.grad.trace().item())"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout.split() == ["False", "1.5"], run.stderr


@pytest.mark.filterwarnings("ignore")
def test_a_jit_trace_records_the_call_or_is_refused(torch_place):
    a = torch_place.put([[2.0, 0], [0, 2]])
    traced = torch.jit.trace(lambda a: pivotry.inv(a) + a, a)
    assert traced(2 * a).tolist() == [[4.25, 0], [0, 4.25]]
    with pytest.raises(ValueError, match="cannot record"):
        torch.jit.trace(pivotry.shortest_paths, a)


def test_autocast_promotes_half_precision(torch_place):
    a = torch_place.put([[2.0, 0], [0, 2]]).float()
    with torch.autocast(a.device.type):
        found = pivotry.solve(a @ a, a @ a @ a)
    assert_close(found, a)
