"""The derivatives of det: the cofactors C, and their change in a direction Z.

With X = A⁻¹ they are det·Xᵀ and det·(tr(X·Z)·X − X·Z·X)ᵀ. Those lose the digits that X has lost,
though the cofactors are polynomials, so an ill-conditioned matrix gets complete pivoting instead.
Both operators take det and X as constants that are known already.
"""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor

from .._stacks import UNKNOWN
from .complete_pivoting import Diagonalized
from .operators import Operator, Options, Point, Tensors, joint_stack


def _is_hard(a: Tensor, values: Tensor, x: Tensor) -> Tensor:
    """Whether X may have lost a third of its digits, or det is out of range."""
    limits, sizes = torch.finfo(a.dtype), values.abs()
    condition = a.abs().amax((-2, -1)) * x.abs().amax((-2, -1))
    return ~((condition < limits.eps ** (-1 / 3)) & (sizes >= limits.tiny) & (sizes <= limits.max))


def _mended(
    options: Options, quick: Tensor, known: Tensors, careful: Callable[..., Tensor], *more: Tensor
) -> Any:
    """`quick`, but careful(a's Diagonalized, *more) for the hard items. `known` is a, det and X."""
    if quick.numel():
        hard = _is_hard(*known).expand(quick.shape[:-2])
        if options.has_statuses:  # Choosing the items would wait for the GPU.
            exact = careful(Diagonalized(known[0]), *more).to(quick.dtype)
            quick = torch.where(hard[..., None, None], exact, quick)
        elif hard.any():
            a, *chosen = (x.expand(quick.shape)[hard] for x in (known[0], *more))
            quick[hard] = careful(Diagonalized(a), *chosen).to(quick.dtype)
    if options.has_statuses:
        return quick, quick.new_zeros(quick.shape[:-2], dtype=torch.uint8)
    return quick


class Cofactors(Operator):
    name = "cofactors"
    arguments: ClassVar = {"Tensor a": 2, "Tensor values": 0, "Tensor inverses": 2}

    def compute(self, options: Options, tensors: Tensors) -> Any:
        _, values, x = tensors
        return _mended(options, values[..., None, None] * x.mT, tensors, Diagonalized.cofactors)

    def save(self, tensors: Tensors, results: Tensors) -> Tensors:
        return tensors

    def pull(self, at: Point, gradients: Tensors) -> Tensors:
        # A Hessian is symmetric, so its adjoint is its conjugate.
        return (self.push(at, (gradients[0].conj(),))[0].conj().resolve_conj(),)

    def push(self, at: Point, tangents: Tensors) -> Tensors:
        a, values, x = at.saved
        return (CHANGES(at.options, a, tangents[0], values, x)[0],)


class Changes(Operator):
    name = "cofactor_changes"
    arguments: ClassVar = {"Tensor a": 2, "Tensor b": 2, "Tensor values": 0, "Tensor inverses": 2}

    def compute(self, options: Options, tensors: Tensors) -> Any:
        a, direction, values, x = tensors
        moved, adjugates = direction @ x, values[..., None, None] * x
        trace = moved.diagonal(0, -2, -1).sum(-1)[..., None, None]
        quick = (trace * adjugates - adjugates @ moved).mT
        return _mended(options, quick, (a, values, x), Diagonalized.cofactor_changes, direction)

    def stack(self, tensors: Tensors) -> Sequence[int]:
        return joint_stack(*tensors[:2])

    def save(self, tensors: Tensors, results: Tensors) -> Tensors:
        return tensors

    def pull(self, at: Point, gradients: Tensors) -> Tensors:
        (a, direction, values, x), conjugate = at.saved, gradients[0].conj()
        found = (
            _third_derivative(at.options, a, direction, conjugate) if at.is_wanted[0] else None,
            self(at.options, a, conjugate, values, x)[0] if at.is_wanted[1] else None,
        )
        return [part if part is None else part.conj().resolve_conj() for part in found]

    def push(self, at: Point, tangents: Tensors) -> Tensors:
        a, direction, values, x = at.saved
        parts = []
        if tangents[0] is not None:
            parts.append(_third_derivative(at.options, a, direction, tangents[0]))
        if tangents[1] is not None:
            parts.append(self(at.options, a, tangents[1], values, x)[0])
        return (sum(parts[1:], parts[0]),)


def _third_derivative(options: Options, a: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """det is linear in each row, so its change along `second` is a sum of n determinants.

    In each, one row is that of `second`, which neither A nor `first` moves.
    """
    is_replaced = torch.eye(a.shape[-1], dtype=torch.bool, device=a.device)[..., None]
    mixed = torch.where(is_replaced, second[..., None, :, :], a[..., None, :, :])
    direction = torch.where(is_replaced, 0, first[..., None, :, :])
    values, x, _ = torch.ops.pivotry.inv_det(mixed.detach(), *options._replace(structure=UNKNOWN))
    return torch.where(is_replaced, 0, CHANGES(options, mixed, direction, values, x)[0]).sum(-3)


COFACTORS = Cofactors()
CHANGES = Changes()
