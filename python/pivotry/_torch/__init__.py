"""The jobs of `_dense` through PyTorch's operators, which it can differentiate, map and compile.

This file only converts arguments, in ways that torch.compile can read. Nothing is overwritten.
"""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .._arrays import Array, torch_kind
from .._calls import name_of
from .._dense import SlogdetResult
from .._findings import RCOND, STATUS
from .._routing import is_transformed
from .._stacks import Manner, require_sides, require_square
from .._structures import conjugated
from . import determinants, factors, inverses, solves  # noqa: F401 (They register the operators.)
from .operators import Options

_FLOATING = torch.float32, torch.float64, torch.complex64, torch.complex128
_TRANSPOSE = 1


def _working_type(a: Tensor) -> Any:
    if a.layout != torch.strided:
        raise TypeError("expected a dense tensor, but got a sparse one; use its to_dense()")
    if a.dtype in _FLOATING:
        return a.dtype
    if a.dtype in (torch.float16, torch.bfloat16) and torch._C._is_any_autocast_enabled():
        return torch.float32
    if a.is_floating_point() or a.is_complex():
        raise TypeError(f"tensor type {a.dtype} is unsupported")
    return torch.float64


def _square(a: Tensor) -> Tensor:
    require_square(a.shape)
    dtype = _working_type(a)
    return a if a.dtype is dtype else a.to(dtype)


def _on_one_device(*values: Array) -> list[Tensor]:
    """That of the first tensor on a GPU, or else of the first tensor."""
    tensors = [value for value in values if isinstance(value, Tensor)]
    on_gpus = [tensor.device for tensor in tensors if tensor.is_cuda]
    device = on_gpus[0] if on_gpus else tensors[0].device
    if any(other != device for other in on_gpus):
        raise ValueError(f"the arrays are on two devices, {device} and another")

    def moved(value: Array) -> Tensor:
        if isinstance(value, Tensor):
            return value.to(device)
        if torch.compiler.is_dynamo_compiling():
            return torch.as_tensor(np.asarray(value), device=device)
        return torch_kind(device).adopt(value)

    return [moved(value) for value in values]


def _options_of(manner: Manner) -> tuple[Any, ...]:
    check, report, device, progress, (structure, lower, transposition, unit_diagonal) = manner
    place = None if device is None else name_of(device)
    return (
        bool(check),
        report,
        place,
        bool(progress),
        structure,
        lower,
        transposition != 0,
        unit_diagonal,
    )


def _call(name: str, manner: Manner, *tensors: Tensor | None) -> Any:
    arguments = *tensors, *_options_of(manner)
    operator = getattr(torch.ops.pivotry, name)
    if not torch._C._is_any_autocast_enabled():
        return operator(*arguments)
    # torch.func would bring it back for the products of a tangent.
    with torch.autocast("cpu", enabled=False), torch.autocast("cuda", enabled=False):
        return operator(*arguments)


def _beside(result: Any, figures: Tensor, manner: Manner) -> Any:
    return (result, figures) if manner[1] in (RCOND, STATUS) else result


def inv(a: Tensor, overwrite_a: bool, manner: Manner) -> Any:
    x, figures = _call("inv", manner, _square(a))
    return _beside(x, figures, manner)


def det(a: Tensor, manner: Manner) -> Any:
    values, figures = _call("det", manner, _square(a))
    return _beside(values, figures, manner)


def slogdet(a: Tensor, manner: Manner) -> Any:
    a = _square(a)
    if is_transformed(torch, (a,)):
        signs, log_abs, figures = _call("slogdet", manner, a)
    else:  # A million small matrices take no longer than the dispatcher does.
        signs, log_abs, _, figures = determinants.INV_SLOGDET.record(
            Options(*_options_of(manner)), (a,)
        )
    return _beside(SlogdetResult(signs, log_abs), figures, manner)


def cholesky(a: Tensor, overwrite_a: bool, manner: Manner) -> Any:
    factor, figures = _call("cholesky", manner, _square(a))
    return _beside(factor, figures, manner)


def lu_factor(a: Tensor, overwrite_a: bool, manner: Manner) -> Any:
    lu, pivots, figures = _call("lu_factor", manner, _square(a))
    return _beside((lu, pivots), figures, manner)


def solve_by(
    name: str, a: Array, b: Array, overwrite_b: bool, manner: Manner, *pivots: Array
) -> Any:
    a, b, *more = _on_one_device(a, b, *pivots)
    require_square(a.shape)
    require_sides(tuple(a.shape), tuple(b.shape))
    dtype = torch.promote_types(_working_type(a), _working_type(b))
    sides = (b[:, None] if b.ndim == 1 else b).to(dtype)
    # Aᵀ·x = b is Aᴴ·conj(x) = conj(b), so the operators need only the adjoint.
    conjugates = manner[4][2] == _TRANSPOSE and dtype.is_complex
    sides = conjugated(sides) if conjugates else sides
    x, figures = _call(
        name, manner, a.to(dtype), sides, *([None, None] if name == "solve" else more)
    )
    x = conjugated(x) if conjugates else x
    if manner[1] == RCOND and math.prod(a.shape[:-2]) == 1 and figures.numel() > 0:
        figures = figures.flatten()[0].reshape(a.shape[:-2])  # One matrix has one rcond.
    return _beside(x[..., 0] if b.ndim == 1 else x, figures, manner)
