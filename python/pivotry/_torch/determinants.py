"""det and slogdet. When a derivative may follow, the call also finds X = A⁻¹.

Then d log det A = tr(X·dA). Its real part moves the logarithm, and the rest turns the sign.
"""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from .. import _dense
from .._status import Status
from .cofactors import COFACTORS
from .inverses import pull_inverse
from .operators import Operator, Options, Point, Tensors
from .triangles import as_read, onto_read


def _weighted_adjoint(weights: Tensor, x: Tensor) -> Tensor:
    """weights · xᴴ for each item. With real weights it is one pass over memory.

    The result is row-major, which spares autograd a copy.
    """
    weights = weights[..., None, None]
    if weights.is_complex():
        return weights * x.mH.contiguous().resolve_conj()
    parts, own_axes = x.mT, 2
    if x.is_complex():  # A conjugated view would be copied first.
        parts, own_axes = torch.view_as_real(x).transpose(-3, -2), 3
        weights = torch.stack([weights, -weights], -1)
    # An elementwise result has the layout of its first operand.
    product = torch.addcmul(parts.new_zeros(parts.shape[-own_axes:]), weights, parts)
    return torch.view_as_complex(product) if x.is_complex() else product


def _per_item(a: Tensor, dtype: Any = None) -> Tensor:
    return a.new_empty(a.shape[:-2], dtype=dtype)


class Slogdet(Operator):
    name = "slogdet"
    results = 2

    def compute(self, options: Options, tensors: Tensors) -> Any:
        return _dense.slogdet(tensors[0], options.manner())

    def allocate(self, tensors: Tensors) -> Tensors:
        return _per_item(tensors[0]), _per_item(tensors[0], tensors[0].dtype.to_real())

    def when_differentiated(self, options: Options, tensors: Tensors) -> Tensors:
        signs, log_abs, _, figures = INV_SLOGDET(options, *tensors)
        return signs, log_abs, figures


class InvSlogdet(Operator):
    name = "inv_slogdet"
    results = 3

    def compute(self, options: Options, tensors: Tensors) -> Any:
        return _dense.inv_slogdet(tensors[0], options.manner())

    def allocate(self, tensors: Tensors) -> Tensors:
        return *SLOGDET.allocate(tensors), tensors[0].new_empty(tensors[0].shape)

    @staticmethod
    def _turns(options: Options, x: Tensor) -> bool:
        return bool(x.is_complex()) and not options.is_definite

    def save(self, tensors: Tensors, results: Tensors) -> Tensors:
        return results[0] if results[0].is_complex() else None, results[2]

    def pull(self, at: Point, gradients: Tensors) -> Tensors:
        signs, x = at.cleared(at.saved[0]), at.saved[1]
        of_signs, weights, of_inverses = gradients
        if of_signs is not None and self._turns(at.options, x):
            turn = (signs.conj() * of_signs).imag
            weights = torch.complex(torch.zeros_like(turn) if weights is None else weights, turn)
        if at.failed is not None and weights is not None and x.shape[-1] > 0:
            # An inverse that overflows is all NaN, though its logarithm stands. It may go unused.
            at = replace(at, failed=at.failed | (x[..., 0, 0].isnan() & (weights == 0)))
        x = at.cleared(x)
        total = None if of_inverses is None else pull_inverse(x, of_inverses, at.options)
        if weights is None:
            return (total,)
        if at.options.is_definite:
            # An ill-conditioned X need not be quite Hermitian, and one triangle would lose digits.
            own = onto_read(weights[..., None, None] * x, at.options)
        else:
            own = _weighted_adjoint(weights, x)
        return (own if total is None else own + total,)

    def push(self, at: Point, tangents: Tensors) -> Tensors:
        signs, x = map(at.cleared, at.saved)
        moved = x @ as_read(at.cleared(tangents[0]), at.options)
        trace = moved.diagonal(0, -2, -1).sum(-1)
        turn = signs * trace.imag * 1j if self._turns(at.options, x) else torch.zeros_like(trace)
        return turn, trace.real.contiguous(), -(moved @ x)


class Det(Operator):
    name = "det"

    def compute(self, options: Options, tensors: Tensors) -> Any:
        return _dense.det(tensors[0], options.manner())

    def allocate(self, tensors: Tensors) -> Tensors:
        return (_per_item(tensors[0]),)

    def when_differentiated(self, options: Options, tensors: Tensors) -> Tensors:
        values, _, figures = INV_DET(options, *tensors)
        return values, figures


class InvDet(Operator):
    """The inverse only serves the cofactors, which have derivatives of their own."""

    name = "inv_det"
    results = 2
    constants = 1

    def compute(self, options: Options, tensors: Tensors) -> Any:
        # The exponential of a logarithm would lose digits of det, and the report on its range.
        values, statuses = options.apart(_dense.det(tensors[0], options.manner()))
        x = _dense.unjudged_inv(tensors[0], options.derived().manner())
        return ((values, x), statuses) if options.has_statuses else (values, x)

    def allocate(self, tensors: Tensors) -> Tensors:
        return _per_item(tensors[0]), tensors[0].new_empty(tensors[0].shape)

    def save(self, tensors: Tensors, results: Tensors) -> Tensors:
        # A copy, since the caller may change the determinants in place.
        return tensors[0], results[0].detach().clone(), results[1]

    def failures(self, statuses: Tensor) -> Tensor:
        is_kept = (statuses == Status.singular.value) | (statuses == Status.out_of_range.value)
        return (statuses != 0) & ~is_kept

    def _cofactors(self, at: Point) -> Tensor:
        a, values, x = at.saved
        return COFACTORS(at.options.derived(), as_read(at.cleared(a), at.options), values, x)[0]

    def pull(self, at: Point, gradients: Tensors) -> Tensors:
        gradient = gradients[0][..., None, None] * self._cofactors(at).conj()
        return (onto_read(gradient, at.options),)

    def push(self, at: Point, tangents: Tensors) -> Tensors:
        change = as_read(at.cleared(tangents[0]), at.options)
        return ((self._cofactors(at) * change).sum((-2, -1)),)


SLOGDET = Slogdet()
INV_SLOGDET = InvSlogdet()
DET = Det()
INV_DET = InvDet()
