"""One cell of sweep.py on a GPU."""

import math
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import pivotry


def tensors_for(function: str, dtype: Any, order: int, count: int) -> tuple[Any, ...]:
    import torch

    torch.manual_seed(order)
    shape = (order, order) if count == 1 else (count, order, order)
    random = partial(torch.randn, dtype=getattr(torch, np.dtype(dtype).name), device="cuda")
    a = random(shape)
    if function == "cholesky":
        a = (a + a.mH).contiguous()
        a.diagonal(dim1=-2, dim2=-1).add_(9 * (1 + order**0.5))
    return (a, random((*shape[:-1], 1))) if function == "solve" else (a,)


def least_seconds(call: Callable[[], Any]) -> float:
    """After a warm-up, in as many calls as fit in 3 ms."""
    import cupy

    wait = cupy.cuda.runtime.deviceSynchronize
    call()
    wait()
    start, least = time.perf_counter(), math.inf
    while (before := time.perf_counter()) - start < 0.003 or least == math.inf:
        call()
        wait()
        least = min(least, time.perf_counter() - before)
    return least


def require_agreement(function: str, answer: Any, expected: Any, count: int) -> None:
    """In the median, since PyTorch's own error is large for the worst of many in single."""
    if function == "slogdet":
        answer, expected = answer[1], expected[1]
    rows = [found.reshape(count, -1)[:1000] for found in (answer, expected)]
    errors = abs(rows[0] - rows[1]).amax(1) / (1 + abs(rows[1]).amax(1))
    if not errors.median() <= (0.05 if errors.element_size() == 4 else 1e-8):
        sys.exit(f"the answers of {function} differ for the shape {tuple(answer.shape)}")


def gpu_seconds(function: str, dtype: Any, order: int, count: int) -> list[float]:
    """Pivotry's, PyTorch's and CuPy's. A peer that refuses the stack takes for ever."""
    import cupy
    import torch

    tensors = tensors_for(function, dtype, order, count)
    ours = partial(getattr(pivotry, function), *tensors)
    if function == "cholesky":
        ours = partial(ours, lower=True)
    sample = [tensor[:1000] if count > 1 else tensor for tensor in tensors]
    found, expected = ours.func(*sample, **ours.keywords), getattr(torch.linalg, function)(*sample)
    require_agreement(function, found, expected, min(count, 1000))
    seconds = [least_seconds(ours)]
    for library, arrays in (torch, tensors), (cupy, [cupy.asarray(tensor) for tensor in tensors]):
        try:
            seconds.append(least_seconds(partial(getattr(library.linalg, function), *arrays)))
        except (RuntimeError, TypeError, ValueError, np.linalg.LinAlgError):
            seconds.append(math.inf)
    return seconds


def gpu_speedup(function: str, dtype: Any, order: int, count: int) -> float:
    ours, *peers = gpu_seconds(function, dtype, order, count)
    return min(peers) / ours
