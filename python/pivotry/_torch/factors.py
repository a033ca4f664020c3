"""Cholesky's and LU's factors. Their derivatives substitute with them."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import torch
from torch import Tensor

from .. import _dense
from .._stacks import UNKNOWN
from .._structures import conjugated, hermitian
from .operators import Operator, Options, Point, Tensors
from .solves import TRIANGULAR, Permutation, is_large_on_gpu
from .triangles import halved_triangle

# The largest factors whose reverse mode is not halved.
_CPU_LEAF = 128
_GPU_LEAF = 1024


_Solve: TypeAlias = Callable[[Tensor], Tensor]

_substitute = torch.linalg.solve_triangular


def _solve(options: Options, r: Tensor, b: Tensor, *, adjoint: bool) -> Tensor:
    derived = options.derived(structure=UNKNOWN, lower=False, adjoint=adjoint, unit_diagonal=False)
    return TRIANGULAR(derived, r, b)[0]


def _by_inverse(r: Tensor) -> _Solve:
    """A GPU multiplies by a small inverse several times as fast as it substitutes."""
    identity = torch.eye(r.shape[-1], dtype=r.dtype, device=r.device)
    return partial(torch.matmul, _substitute(r, identity, upper=True, left=False))


class _Halved:
    """An upper Cholesky factor R, halved down to leaves. `solver_for` gives a leaf's b ↦ R⁻¹·b."""

    def __init__(self, r: Tensor, solver_for: Callable[[Tensor], _Solve]) -> None:
        self._r, self._k = r, r.shape[-1] // 2
        self._is_leaf = r.shape[-1] <= (_GPU_LEAF if r.is_cuda else _CPU_LEAF)
        if self._is_leaf:
            self._solve_leaf = solver_for(r)
        else:
            self._first = _Halved(r[..., : self._k, : self._k], solver_for)
            self._second = _Halved(r[..., self._k :, self._k :], solver_for)

    def solve(self, b: Tensor) -> Tensor:
        if self._is_leaf:
            return self._solve_leaf(b)
        k = self._k
        below = self._second.solve(b[..., k:, :])
        return torch.cat(
            [self._first.solve(b[..., :k, :] - self._r[..., :k, k:] @ below), below], -2
        )

    def pull(self, gradient: Tensor) -> Tensor:
        """Twice the Hermitian gradient of A = Rᴴ·R, from the upper triangle of that of R.

        This is Murray's blocked reverse mode ("Differentiation of the Cholesky decomposition",
        2016). It undoes R₂₂ = chol(A₂₂ − R₁₂ᴴ·R₁₂), then R₁₂ = R₁₁⁻ᴴ·A₁₂, then R₁₁. That takes
        5n³/6 flops, and the formula for a leaf would take 4n³.
        """
        if self._is_leaf:
            half = halved_triangle(gradient.triu() @ self._r.mH, False)
            twice = self.solve(self.solve(half + half.mH).mH)
            # The solves' errors cancel in a product with the whole matrix, not with one triangle.
            return (twice + twice.mH) / 2
        k = self._k
        r12 = self._r[..., :k, k:]
        t22 = self._second.pull(gradient[..., k:, k:])
        t12 = self._first.solve(gradient[..., :k, k:] - r12 @ t22)
        t11 = self._first.pull(gradient[..., :k, :k] - r12 @ t12.mH)
        return torch.cat([torch.cat([t11, t12], -1), torch.cat([t12.mH, t22], -1)], -2)


class Cholesky(Operator):
    name = "cholesky"

    def compute(self, options: Options, tensors: Tensors) -> Any:
        return _dense.cholesky(tensors[0], False, options.manner())

    @staticmethod
    def _in_like_units(at: Point) -> tuple[Tensor, Tensor]:
        """R·D⁻¹ and a row of D, where D is R's diagonal, held constant.

        A solve judges all its columns together, and would doubt those in unlike units.
        """
        factor = at.cleared(at.saved[0])
        r = factor.mH if at.options.lower else factor
        units = r.detach().diagonal(0, -2, -1).real[..., None, :]
        return r / units, units

    def pull(self, at: Point, gradients: Tensors) -> Tensors:
        factor, lower = at.saved[0], at.options.lower
        gradient = gradients[0].mH if lower else gradients[0]
        if is_large_on_gpu(factor) and at.failed is None:
            twice = _Halved(factor.mH if lower else factor, _by_inverse).pull(gradient)
            return (halved_triangle(twice, lower),)
        r, units = self._in_like_units(at)
        halved = _Halved(r, lambda leaf: partial(_solve, at.options, leaf, adjoint=False))
        twice = halved.pull(gradient * units)
        return (at.cleared(halved_triangle(twice / units / units.mT, lower)),)

    def push(self, at: Point, tangents: Tensors) -> Tensors:
        # R⁻ᴴ·dA·R⁻¹ is the triangle dR·R⁻¹ plus its adjoint.
        (r, units), lower = self._in_like_units(at), at.options.lower
        change = hermitian(torch, at.cleared(tangents[0]), lower) / units / units.mT
        once = _solve(at.options, r, change, adjoint=True)
        twice = _solve(at.options, r, once.mH, adjoint=True)
        moved = halved_triangle(twice, False) @ r * units
        return (conjugated(moved.mT) if lower else moved,)


class Lu(Operator):
    """P·A = L·U, so L⁻¹·P·dA·U⁻¹ is the sum of the two triangles L⁻¹·dL and dU·U⁻¹."""

    name = "lu_factor"
    results = 2
    constants = 1

    def compute(self, options: Options, tensors: Tensors) -> Any:
        return _dense.lu_factor(tensors[0], False, options.manner())

    def allocate(self, tensors: Tensors) -> Tensors:
        a = tensors[0]
        return a.new_empty(a.shape), a.new_empty(a.shape[:-1], dtype=torch.int32)

    @staticmethod
    def _factors(at: Point) -> Tensor:
        """The identity for a failed item.

        The forward call has judged them, and substitution is stable in any units. A checked solve
        would doubt columns in unlike ones.
        """
        lu = at.saved[0]
        if at.failed is None:
            return lu
        identity = torch.eye(lu.shape[-1], dtype=lu.dtype, device=lu.device)
        return torch.where(at.failed[..., None, None], identity, lu)

    def pull(self, at: Point, gradients: Tensors) -> Tensors:
        lu, below = self._factors(at), gradients[0].tril(-1)
        inner = (below + lu.tril(-1).mH @ below).tril(-1) + (
            gradients[0].triu() @ lu.triu().mH
        ).triu()
        once = _substitute(lu.mH, inner, upper=False, left=False)
        twice = _substitute(lu.mH, once, upper=True, unitriangular=True)
        return (at.cleared(Permutation(at.saved[1], at.options).undo(twice)),)

    def push(self, at: Point, tangents: Tensors) -> Tensors:
        lu = self._factors(at)
        change = Permutation(at.saved[1], at.options).apply(at.cleared(tangents[0]))
        once = _substitute(lu, change, upper=False, unitriangular=True)
        both = _substitute(lu, once, upper=True, left=False)
        below = both.tril(-1)
        return (below + lu.tril(-1) @ below + both.triu() @ lu.triu(),)


CHOLESKY = Cholesky()
LU = Lu()
