"""Cofactors, and their changes, at matrices of any rank.

Elimination with complete pivoting gives G·A·H = D, where D is diagonal, and G and H are well
conditioned with det G · det H = s = ±1. So det(A + Z) = s · det(D + G·Z·H), whose derivatives are
products of D's entries and need no division (Stewart, "On the adjugate matrix", 1998). An SVD would
serve as well, but it waits for the GPU.
"""

import torch
from torch import Tensor


def _row(x: Tensor, index: Tensor) -> Tensor:
    return x.gather(-2, index.expand(*x.shape[:-2], 1, x.shape[-1]))


def _column(x: Tensor, index: Tensor) -> Tensor:
    return x.gather(-1, index.expand(*x.shape[:-1], 1))


def _inversions(order: Tensor) -> Tensor:
    return (order > order.mT).triu().sum((-2, -1))


class Diagonalized:
    """A stack as G, D and H, in double precision."""

    def __init__(self, a: Tensor) -> None:
        n = a.shape[-1]
        rest = a.to(torch.promote_types(a.dtype, torch.float64))
        left = right = torch.eye(n, dtype=rest.dtype, device=a.device).expand(a.shape)
        numbers = torch.arange(n, device=a.device)
        is_used = torch.zeros_like(a, dtype=torch.bool)
        steps = []
        for _ in range(n):
            largest = rest.abs().masked_fill_(is_used, -1).flatten(-2).argmax(-1)[..., None, None]
            i, j = largest // n, largest % n
            row, g, h = _row(rest, i), _row(left, i), _column(right, j)
            pivot = _column(row, j)
            steps.append((i, j, pivot, g, h))
            # After a zero pivot all the rest is zero.
            divisor = pivot.masked_fill(pivot == 0, 1)
            multiples = _column(rest, j) / divisor
            rest, left, right = (
                rest - multiples * row,
                left - multiples * g,
                right - h * (row / divisor),
            )
            is_used |= (numbers[:, None] == i) | (numbers == j)
        rows, columns, pivots, g_rows, h_columns = zip(*steps, strict=True)
        self._g, self._h = torch.cat(g_rows, -2), torch.cat(h_columns, -1)
        exchanges = _inversions(torch.cat(rows, -2)) + _inversions(torch.cat(columns, -2))
        self._sign = (1 - 2 * (exchanges % 2))[..., None, None]
        d = torch.cat(pivots, -1)
        # By logarithms, since a product may be in range where a part of it is not.
        self._zeros, nonzero = (d == 0).long(), d.masked_fill(d == 0, 1)
        self._logs, self._phases = nonzero.abs().log(), nonzero.sgn()

    def _products_without(self, zeros: Tensor, logs: Tensor, phases: Tensor) -> Tensor:
        """s times the products of D's entries, less those that have these parts."""
        sizes = (self._logs.sum(-1, keepdim=True) - logs).exp()
        sizes = sizes.masked_fill(self._zeros.sum(-1, keepdim=True) > zeros, 0)
        return self._sign * self._phases.prod(-1, keepdim=True) * phases.conj() * sizes

    def cofactors(self) -> Tensor:
        others = self._products_without(self._zeros, self._logs, self._phases)
        return ((self._h * others) @ self._g).mT

    def cofactor_changes(self, direction: Tensor) -> Tensor:
        zeros, logs, phases = self._zeros, self._logs, self._phases
        others = self._products_without(zeros + zeros.mT, logs + logs.mT, phases * phases.mT)
        others.diagonal(0, -2, -1).zero_()
        z = self._g @ direction.to(self._g.dtype) @ self._h
        diagonal = (others * z.diagonal(0, -2, -1)[..., None, :]).sum(-1)
        return (self._h @ (torch.diag_embed(diagonal) - others * z) @ self._g).mT
