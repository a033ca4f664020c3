"""x = M⁻¹·b or M⁻ᴴ·b, where M is a matrix or the product of its factors.

A tangent is one more solve, dx = M⁻¹·(db − dM·x), and so is a gradient: y = M⁻ᴴ·x̄ is that of b, and
−y·xᴴ that of M. The factors' gradients keep this low rank, so k columns cost O(n²·k).
"""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor

from .. import _dense
from .._findings import RAISE, TENTATIVE
from .._stacks import UNKNOWN
from .operators import Operator, Options, Point, Tensors, joint_stack
from .triangles import as_read, halved_triangle, triangle

# Up to this order one call eliminates and checks sooner than its factors can be written and read.
_LARGEST_ELIMINATED_AGAIN = 512
# Beyond it a checked solve is many launches and waits, and so takes longer than its flops.
_LARGEST_CHECKED_ON_GPU = 256


def is_large_on_gpu(factors: Tensor) -> bool:
    """Whether a derivative substitutes with them unchecked, as is stable in any units."""
    return bool(factors.is_cuda and factors.shape[-1] > _LARGEST_CHECKED_ON_GPU)


def _as_columns(x: Tensor, stack: Sequence[int]) -> Tensor:
    """The items of x that share one matrix of this stack, side by side.

    A product u·vᴴ then sums over them, and never holds a matrix for each.
    """
    rank = x.ndim - 2
    padded = [1] * (rank - len(stack)) + list(stack)
    shared = [axis for axis in range(rank) if padded[axis] != x.shape[axis]]
    kept = [axis for axis in range(rank) if axis not in shared]
    columns = math.prod(x.shape[axis] for axis in shared) * x.shape[-1]
    return x.permute(*kept, rank, *shared, rank + 1).reshape(*stack, x.shape[-2], columns)


def _outer(u: Tensor, v: Tensor) -> Tensor:
    """u·vᴴ. For one column an elementwise product is faster, above all in a stack."""
    return u * v.mH if u.shape[-1] == 1 else u @ v.mH


class _Solver(Operator):
    arguments: ClassVar = {"Tensor a": 2, "Tensor b": 2}

    @abstractmethod
    def change(self, options: Options, system: Tensors, tangent: Tensor, x: Tensor) -> Tensor:
        """dM·x, or for an adjoint system dMᴴ·x. The system is every argument but b."""

    @abstractmethod
    def gradient(self, options: Options, system: Tensors, u: Tensor, v: Tensor) -> Tensor:
        """That of `a`, when that of M is u·vᴴ."""

    def compute(self, options: Options, tensors: Tensors) -> Any:
        a, b, *pivots = tensors
        return _dense.solve_by(self.name, a, b, False, options.manner(), *pivots)

    def stack(self, tensors: Tensors) -> Sequence[int]:
        return joint_stack(*tensors[:2])

    def allocate(self, tensors: Tensors) -> Tensors:
        return (tensors[1].new_empty((*self.stack(tensors), *tensors[1].shape[-2:])),)

    def save(self, tensors: Tensors, results: Tensors) -> Tensors:
        return results[0], tensors[0], *tensors[2:]

    def pull(self, at: Point, gradients: Tensors) -> Tensors:
        x, a, *more = at.saved
        opposite = at.options.derived(adjoint=not at.options.adjoint)
        if self is not GENERAL and is_large_on_gpu(a):
            opposite = opposite._replace(check=False)
        y = at.cleared(self(opposite, a, gradients[0], *more)[0])
        if not at.is_wanted[0]:
            return None, y
        u, v = (_as_columns(z, a.shape[:-2]) for z in (-y, at.cleared(x)))
        u, v = (v, u) if at.options.adjoint else (u, v)
        return self.gradient(at.options, (a, *more), u, v), y

    def push(self, at: Point, tangents: Tensors) -> Tensors:
        x, a, *more = at.saved
        sides = tangents[1]
        if tangents[0] is not None:
            change = self.change(at.options, (a, *more), tangents[0], at.cleared(x))
            sides = at.cleared(-change if sides is None else sides - change)
        return (self(at.options.derived(), a, sides, *more)[0],)


def _finite(factors: Tensor, options: Options) -> Tensor:
    """A failed item's factors may be NaN, which a product with its zeros would keep."""
    return torch.where(factors.isfinite(), factors, 0) if options.has_statuses else factors


class Triangular(_Solver):
    name = "solve_triangular"

    def change(self, options: Options, system: Tensors, tangent: Tensor, x: Tensor) -> Tensor:
        read = triangle(tangent, options.lower, options.unit_diagonal)
        return (read.mH if options.adjoint else read) @ x

    def gradient(self, options: Options, system: Tensors, u: Tensor, v: Tensor) -> Tensor:
        return triangle(_outer(u, v), options.lower, options.unit_diagonal)


class ByCholesky(_Solver):
    """M = L·Lᴴ, where L is the lower factor or the upper one's adjoint."""

    name = "solve_cholesky"

    @staticmethod
    def _lower(factor: Tensor, options: Options) -> Tensor:
        return factor.tril() if options.lower else factor.triu().mH

    def change(self, options: Options, system: Tensors, tangent: Tensor, x: Tensor) -> Tensor:
        low, moved = (self._lower(z, options) for z in (_finite(system[0], options), tangent))
        return moved @ (low.mH @ x) + low @ (moved.mH @ x)

    def gradient(self, options: Options, system: Tensors, u: Tensor, v: Tensor) -> Tensor:
        # L̄ = (u·vᴴ + v·uᴴ)·L, as one product of rank 2k.
        left = torch.cat([u, v], -1)
        right = self._lower(_finite(system[0], options), options).mH @ torch.cat([v, u], -1)
        return (left @ right.mH).tril() if options.lower else (right @ left.mH).triu()


class ByLu(_Solver):
    """M = Pᵀ·L·U."""

    name = "solve_lu"
    arguments: ClassVar = {**_Solver.arguments, "Tensor pivots": 1}

    def change(self, options: Options, system: Tensors, tangent: Tensor, x: Tensor) -> Tensor:
        lu, rows = _finite(system[0], options), Permutation(system[1], options)
        low, up, d_low, d_up = lu.tril(-1), lu.triu(), tangent.tril(-1), tangent.triu()
        if options.adjoint:
            x = rows.apply(x)
            return up.mH @ (d_low.mH @ x) + d_up.mH @ (x + low.mH @ x)
        moved = d_up @ x
        return rows.undo(d_low @ (up @ x) + moved + low @ moved)

    def gradient(self, options: Options, system: Tensors, u: Tensor, v: Tensor) -> Tensor:
        lu, u = _finite(system[0], options), Permutation(system[1], options).apply(u)
        return _outer(u, lu.triu() @ v).tril(-1) + _outer(u + lu.tril(-1).mH @ u, v).triu()


class Permutation:
    """The P of P·A = L·U, for each item."""

    def __init__(self, pivots: Tensor, options: Options) -> None:
        # With factors that are the identity, a solve only exchanges rows.
        n, place = pivots.shape[-1], {"dtype": torch.float64, "device": pivots.device}
        identity = torch.eye(n, **place).expand(*pivots.shape, n)
        numbers = torch.arange(1, n + 1, **place)[:, None]
        plain = options.derived(adjoint=False)
        # A failed item's pivots may be anything.
        rows = BY_LU(plain, identity, numbers, pivots.clamp(0, max(n - 1, 0)))[0]
        self._rows = rows.long() - 1

    def apply(self, x: Tensor) -> Tensor:
        return x.gather(-2, self._rows.expand(x.shape))

    def undo(self, x: Tensor) -> Tensor:
        return x.gather(-2, self._rows.argsort(-2).expand(x.shape))


class TrustedFactors(Operator):
    """Cholesky's factor or LU's, with pivots. All are NaN if any matrix is not plainly ok."""

    name = "trusted_factors"
    results = 2

    def compute(self, options: Options, tensors: Tensors) -> Any:
        a, manner = tensors[0], options._replace(report=TENTATIVE, adjoint=False).manner()
        pivots = a.new_zeros(a.shape[:-1], dtype=torch.int32)
        if not options.is_definite:
            return _dense.lu_factor(a, False, manner) or (torch.full_like(a, math.nan), pivots)
        factor = _dense.cholesky(a, False, manner)
        return torch.full_like(a, math.nan) if factor is None else factor, pivots

    def allocate(self, tensors: Tensors) -> Tensors:
        a = tensors[0]
        return a.new_empty(a.shape), a.new_empty(a.shape[:-1], dtype=torch.int32)


class General(_Solver):
    """With factors of `a` it substitutes, and eliminates only if that leaves any doubt."""

    name = "solve"
    arguments: ClassVar = {**_Solver.arguments, "Tensor? factors": 2, "Tensor? pivots": 1}

    def compute(self, options: Options, tensors: Tensors) -> Any:
        a, b, factors, pivots = tensors
        adjoint = options.adjoint and not options.is_definite
        if factors is not None:
            manner = options._replace(report=TENTATIVE, structure=UNKNOWN, adjoint=adjoint).manner()
            if options.is_definite:
                x = _dense.solve_by("solve_cholesky", factors, b, False, manner)
            else:
                x = _dense.solve_by("solve_lu", factors, b, False, manner, pivots)
            if x is not None:
                return x
        manner = options._replace(adjoint=False).manner()
        return _dense.solve_by("solve", a.mH if adjoint else a, b, False, manner)

    def when_differentiated(self, options: Options, tensors: Tensors) -> Tensors | None:
        a, b, factors, _ = tensors
        # A call that does not wait cannot choose its second try here, and rcond is A's own.
        if factors is None and options.report == RAISE and a.shape[-1] > _LARGEST_ELIMINATED_AGAIN:
            outputs: Tensors = self(options, a, b, *TRUSTED_FACTORS(options, a.detach())[:2])
            return outputs
        return None

    def change(self, options: Options, system: Tensors, tangent: Tensor, x: Tensor) -> Tensor:
        read = as_read(tangent, options)
        return (read.mH if options.adjoint else read) @ x

    def gradient(self, options: Options, system: Tensors, u: Tensor, v: Tensor) -> Tensor:
        if not options.is_definite:
            return _outer(u, v)
        # u·vᴴ + v·uᴴ as one product.
        return halved_triangle(torch.cat([u, v], -1) @ torch.cat([v, u], -1).mH, options.lower)


TRIANGULAR = Triangular()
BY_CHOLESKY = ByCholesky()
BY_LU = ByLu()
TRUSTED_FACTORS = TrustedFactors()
GENERAL = General()
