"""Times the Python package against PyTorch and NumPy, by the host's clock. Names choose cases.

Each side takes its turn, waits for the GPU, and has its answer compared with the other's.
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import pivotry


def duel(
    ours: Callable[[Any], Any],
    peer: Callable[[Any], Any],
    a: Any,
    *,
    rounds: int,
    calls: int = 1,
    wait: Callable[[], None] = lambda: None,
    rest: float = 0,
    tolerance: float = 1e-6,
) -> tuple[float, float]:
    """The median seconds of a call of each. `rest` lets a side's threads stop spinning."""
    answer, expected = ours(a), peer(a)
    if not abs(answer - expected).max() <= tolerance * abs(expected).max():
        sys.exit("the answers differ")
    times: tuple[list[float], list[float]] = [], []
    for _ in range(rounds):
        for function, seconds in zip((ours, peer), times, strict=True):
            wait()
            time.sleep(rest)
            start = time.perf_counter()
            for _ in range(calls):
                function(a)
            wait()
            seconds.append((time.perf_counter() - start) / calls)
    return statistics.median(times[0]), statistics.median(times[1])


def against_torch(name: str, shape: tuple[int, ...], dtype: str) -> tuple[float, float]:
    import torch

    torch.manual_seed(1)
    a = torch.randn(shape, dtype=getattr(torch, dtype), device="cuda")
    functions = [getattr(library, name) for library in (pivotry, torch.linalg)]
    if name == "solve":
        functions = [lambda a, solve=solve: solve(a, a[0]) for solve in functions]
    tolerance = 1e-6
    if dtype == "float32":  # Otherwise it would be singular to working precision.
        a.diagonal().add_(2 * shape[-1] ** 0.5)
        a, tolerance = a[torch.randperm(shape[-1])], 1e-3
    rounds = 15 if shape[-1] < 10_000 else 3
    return duel(
        functions[0],
        functions[1],
        a,
        rounds=rounds,
        wait=torch.cuda.synchronize,
        tolerance=tolerance,
    )


def against_cholesky(name: str, n: int) -> tuple[float, float]:
    """Pivotry is not told that the matrix is positive definite."""
    import torch

    torch.manual_seed(1)
    a = torch.randn((n, n), dtype=torch.float64, device="cuda")
    a = a + a.T
    a.diagonal().add_(3 * n**0.5)
    b = a[:, :1] + 1
    ours, peer = {
        "solve": (
            lambda a: pivotry.solve(a, b),
            lambda a: torch.cholesky_solve(b, torch.linalg.cholesky(a)),
        ),
        "inv": (pivotry.inv, lambda a: torch.cholesky_inverse(torch.linalg.cholesky(a))),
    }[name]
    return duel(ours, peer, a, rounds=15 if n < 10_000 else 3, wait=torch.cuda.synchronize)


def against_copies(n: int) -> tuple[float, float]:
    import torch

    a = np.random.default_rng(1).normal(size=(n, n))
    return duel(
        partial(pivotry.inv, device="cuda"),
        lambda a: torch.linalg.inv(torch.from_numpy(a).cuda()).cpu().numpy(),
        a,
        rounds=3,
    )


def against_numpy(name: str, n: int) -> tuple[float, float]:
    a = np.random.default_rng(1).normal(size=(n, n))
    functions = [getattr(library, name) for library in (pivotry, np.linalg)]
    if name == "solve":
        functions = [lambda a, solve=solve: solve(a, a[0]) for solve in functions]
    if n < 10:
        return duel(functions[0], functions[1], a, rounds=31, calls=1000)
    return duel(functions[0], functions[1], a, rounds=5, rest=0.2)


CASES = {
    "gpu/inv/f64/8192": partial(against_torch, "inv", (8192, 8192), "float64"),
    "gpu/inv/f64/2000": partial(against_torch, "inv", (2000, 2000), "float64"),
    "gpu/inv/f32/16384": partial(against_torch, "inv", (16384, 16384), "float32"),
    "gpu/solve/f64/16384": partial(against_torch, "solve", (16384, 16384), "float64"),
    "gpu/inv/f64/8192-host": partial(against_copies, 8192),
    **{
        f"gpu/solve/f64/{n}-definite": partial(against_cholesky, "solve", n)
        for n in (2000, 3000, 4096, 6000, 8192, 16384)
    },
    "gpu/inv/f64/16384-definite": partial(against_cholesky, "inv", 16384),
    "gpu/det/c128/2000000x5": partial(against_torch, "det", (2_000_000, 5, 5), "complex128"),
    "gpu/inv/c128/2000000x5": partial(against_torch, "inv", (2_000_000, 5, 5), "complex128"),
    "gpu/inv/f64/3": partial(against_torch, "inv", (3, 3), "float64"),
    "cpu/inv/f64/3": partial(against_numpy, "inv", 3),
    "cpu/det/f64/3": partial(against_numpy, "det", 3),
    "cpu/solve/f64/3": partial(against_numpy, "solve", 3),
    "cpu/inv/f64/1000": partial(against_numpy, "inv", 1000),
    "cpu/inv/f64/4000": partial(against_numpy, "inv", 4000),
}


def main() -> None:
    print(f"{'case':30}{'Pivotry, µs':>14}{'peer, µs':>14}{'speed-up':>10}")
    for name, case in CASES.items():
        if not all(word in name for word in sys.argv[1:]):
            continue
        if name.startswith("gpu") and pivotry.cuda_device_count() == 0:
            print(f"{name:30}skipped: no GPU")
            continue
        ours, peers = case()
        print(f"{name:30}{ours * 1e6:14.2f}{peers * 1e6:14.2f}{peers / ours:10.2f}", flush=True)


if __name__ == "__main__":
    main()
