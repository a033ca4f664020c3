"""Derivatives where a job reads one triangle. The other's entries have a gradient of zero."""

import torch
from torch import Tensor

from .._structures import hermitian
from .operators import Options


def triangle(x: Tensor, lower: bool, strict: bool = False) -> Tensor:
    return x.tril(-int(strict)) if lower else x.triu(int(strict))


def as_read(x: Tensor, options: Options) -> Tensor:
    """The matrices that a job makes of x. The map is linear, so it serves for tangents too."""
    return hermitian(torch, x, options.lower) if options.is_definite else x


def halved_triangle(x: Tensor, lower: bool) -> Tensor:
    """The triangle T of a Hermitian x for which T + Tᴴ = x."""
    half = triangle(x, lower)
    diagonal = half.diagonal(0, -2, -1)
    diagonal.copy_(diagonal.real / 2)
    return half


def onto_read(gradient: Tensor, options: Options) -> Tensor:
    """The adjoint of `as_read`: an entry off the diagonal also stands for its mirror image."""
    if not options.is_definite:
        return gradient
    return halved_triangle(gradient + gradient.mH, options.lower)
