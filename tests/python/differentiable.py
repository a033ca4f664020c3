"""The calls that have derivatives, each beside the same function from torch.linalg."""

from typing import NamedTuple

import numpy as np
import pytest
import torch
from stacks import draw, regular

import pivotry

TORCHS_OWN_WARNINGS = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning",
    "ignore::FutureWarning",
    "ignore:Attempting to run cuBLAS",
    "ignore:The .grad attribute of a Tensor that is not a leaf",
    "ignore::UserWarning:torch._inductor",
    "ignore:Synchronization debug mode",
)


class Case(NamedTuple):
    ours: object
    """Of a and b, with keywords for each of Pivotry's calls."""
    theirs: object
    is_definite: bool = False


def tri(a, lower):
    return a.tril() if lower else a.triu()


def hermitian(a, lower):
    strict = a.tril(-1) if lower else a.triu(1)
    return strict + strict.mH + torch.diag_embed(a.diagonal(0, -2, -1).real)


def transposed(a, trans):
    return {"N": a, "T": a.mT, "C": a.mH}[trans]


def with_unit_diagonal(a):
    return a.tril(-1) + a.triu(1) + torch.eye(a.shape[-1], device=a.device)


def solve(a, b):
    """PyTorch's may take b for a stack of vectors."""
    return torch.linalg.inv(a) @ b


def lu_product(lu):
    return with_unit_diagonal(lu.tril()) @ lu.triu()


def shifted(a):
    """Pivots that move each row up by one, which is not its own inverse."""
    n = a.shape[-1]
    return (torch.arange(n, device=a.device) + 1).clamp(max=n - 1).expand(a.shape[:-1])


def of_definite(lower):
    more = {"assume_a": "pos", "lower": lower}

    def full(a):
        return hermitian(a, lower)

    def factor(a):
        return tri(a, True) if lower else tri(a, False).mH

    return {
        "inv": (lambda a, b, **k: pivotry.inv(a, **more, **k), lambda a, b: full(a).inverse()),
        "det": (lambda a, b, **k: pivotry.det(a, **more, **k), lambda a, b: full(a).det()),
        "slogdet": (
            lambda a, b, **k: pivotry.slogdet(a, **more, **k),
            lambda a, b: torch.linalg.slogdet(full(a)),
        ),
        "solve": (
            lambda a, b, **k: pivotry.solve(a, b, **more, **k),
            lambda a, b: solve(full(a), b),
        ),
        "cholesky": (
            lambda a, b, **k: pivotry.cholesky(a, lower, **k),
            lambda a, b: torch.linalg.cholesky(full(a), upper=not lower),
        ),
        "cho_solve": (
            lambda a, b, **k: pivotry.cho_solve((a, lower), b, **k),
            lambda a, b: solve(factor(a) @ factor(a).mH, b),
        ),
    }


def of_triangle(trans, lower, unit):
    def matrix(a):
        return transposed(tri(with_unit_diagonal(a) if unit else a, lower), trans)

    return Case(
        lambda a, b, **k: pivotry.solve_triangular(a, b, trans, lower, unit, **k),
        lambda a, b: solve(matrix(a), b),
        True,
    )


def of_lu(trans):
    return Case(
        lambda a, b, **k: pivotry.lu_solve((a, shifted(a)), b, trans, **k),
        lambda a, b: solve(transposed(lu_product(a).roll(1, -2), trans), b),
        True,
    )


def lu_factor(a, b, **keywords):
    found = pivotry.lu_factor(a, **keywords)
    return (found[0][0], found[1]) if keywords.get("return_status") else found[0]


CASES = {
    "inv": Case(lambda a, b, **k: pivotry.inv(a, **k), lambda a, b: a.inverse()),
    "det": Case(lambda a, b, **k: pivotry.det(a, **k), lambda a, b: a.det()),
    "slogdet": Case(lambda a, b, **k: pivotry.slogdet(a, **k), lambda a, b: a.slogdet()),
    "solve": Case(pivotry.solve, solve),
    "lu_factor": Case(lu_factor, lambda a, b: torch.linalg.lu_factor(a)[0]),
    "solve-her-transposed": Case(
        lambda a, b, **k: pivotry.solve(a, b, assume_a="her", transposed=True, **k),
        lambda a, b: solve(hermitian(a, False).mT, b),
        True,
    ),
    **{
        f"{name}-{'lower' if lower else 'upper'}": Case(*pair, True)
        for lower in (True, False)
        for name, pair in of_definite(lower).items()
    },
    **{f"lu_solve-{trans}": of_lu(trans) for trans in "NTC"},
    "solve_triangular-N": of_triangle("N", False, False),
    "solve_triangular-T-unit": of_triangle("T", False, True),
    "solve_triangular-C-lower": of_triangle("C", True, False),
}


def operands(place, case, dtype, n=3, stack=(2,), b_shape=None, seed=1):
    """Well conditioned, and never Hermitian, so that reading the wrong triangle shows."""
    if case.is_definite:
        a = (draw(seed, (*stack, n, n), dtype) / (2 * n + 1) + np.eye(n)).astype(dtype)
    else:
        a = regular(seed, stack, n, dtype)
    b = draw(seed + 1, (*stack, n, 2) if b_shape is None else b_shape, dtype)
    return place.put(a).requires_grad_(), place.put(b).requires_grad_()


def joined(result):
    """slogdet's two results as one, of which each part counts."""
    return result[0] * 2 + result[1] if isinstance(result, tuple) else result


def loss_of(function):
    """A real number with derivatives of every order, whose weights differ for each entry."""

    def loss(a, b, **keywords):
        x = joined(function(a, b, **keywords))
        weights = torch.arange(x.numel(), device=x.device).reshape(x.shape) % 7 / 7 + 0.5
        return ((x + 0.25) * weights).square().sum().real

    return loss


def gradients(loss, a, b, **keywords):
    return torch.autograd.grad(loss, (a, b), allow_unused=True, materialize_grads=True, **keywords)
