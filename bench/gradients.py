"""Times a forward and a backward pass against torch.linalg, by the host's clock.

`--small` runs the same cases at sizes that suit a CPU.
"""

import statistics
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

import torch

import pivotry

Loss: TypeAlias = Callable[[Any], Any]

IS_SMALL = "--small" in sys.argv
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
ROUNDS = 7
LEAST_SECONDS = 0.3


def wait() -> None:
    if DEVICE == "cuda":
        torch.cuda.synchronize()


def timed(loss: Loss, a: Any) -> tuple[float, float, Any]:
    """The median milliseconds of both passes and of the forward one, and the gradient."""
    both: list[float] = []
    forward = []
    while len(both) < 2 + ROUNDS or sum(both[2:]) < LEAST_SECONDS:
        leaf = a.detach().requires_grad_()
        wait()
        start = time.perf_counter()
        value = loss(leaf)
        wait()
        forward.append(time.perf_counter() - start)
        value.backward()
        wait()
        both.append(time.perf_counter() - start)
    return 1e3 * statistics.median(both[2:]), 1e3 * statistics.median(forward[2:]), leaf.grad


def compare(title: str, a: Any, ours: dict[str, Loss], peers: dict[str, Loss]) -> None:
    """Each ratio is against the fastest peer, and each difference is the median matrix's."""
    results = {name: timed(loss, a) for name, loss in (peers | ours).items()}
    best, _, expected = min((results[name] for name in peers), key=lambda result: result[0])
    print(title)
    for name, (both, forward, gradient) in results.items():
        line = f"  {name:44}{both:9.2f} ms, forward {forward:7.2f}"
        if name in ours:
            # For a Hermitian matrix PyTorch shares between the triangles what we give to one.
            difference = gradient - expected
            if a.ndim == 2:
                difference = (difference + difference.mH) / 2
            sizes = difference.abs().amax((-2, -1)) / expected.abs().amax((-2, -1))
            line += f"  {best / both:6.2f} times as fast, gradients differ by {sizes.median():.1e}"
        print(line, flush=True)


def determinants(count: int, n: int, dtype: Any) -> None:
    a = torch.randn((count, n, n), dtype=dtype, device=DEVICE)
    compare(
        f"slogdet, {count} of {n} by {n}, {dtype}",
        a,
        {"pivotry.slogdet": lambda a: pivotry.slogdet(a).logabsdet.sum()},
        {"torch.linalg.slogdet": lambda a: torch.linalg.slogdet(a).logabsdet.sum()},
    )


def gaussian_process(n: int) -> None:
    """Twice the negative log-likelihood, less a constant, and its gradient for the covariance."""
    points = torch.rand((n, 3), dtype=torch.float64, device=DEVICE)
    y = points.sum(1, keepdim=True).sin()
    covariance = (-10 * torch.cdist(points, points).square()).exp()
    covariance = (covariance + covariance.T) / 2
    covariance.diagonal().add_(0.1)

    def by_factor(cholesky: Loss, quadratic: Loss) -> Loss:
        def loss(k: Any) -> Any:
            factor = cholesky(k)
            return quadratic(factor).sum() + 2 * factor.diagonal().log().sum()

        return loss

    def by_slogdet(k: Any) -> Any:
        fit = (y * pivotry.solve(k, y, assume_a="pos")).sum()
        return fit + pivotry.slogdet(k, assume_a="pos").logabsdet

    def unchecked(k: Any) -> Any:
        return torch.linalg.cholesky_ex(k).L

    compare(
        f"A Gaussian process's log-likelihood, n = {n}, float64",
        covariance,
        {
            "pivotry.cholesky and cho_solve": by_factor(
                lambda k: pivotry.cholesky(k, lower=True),
                lambda factor: y * pivotry.cho_solve((factor, True), y),
            ),
            "pivotry.slogdet and solve": by_slogdet,
        },
        {
            "torch cholesky_ex and cholesky_solve": by_factor(
                unchecked, lambda factor: y * torch.cholesky_solve(y, factor)
            ),
            "torch cholesky_ex and solve_triangular": by_factor(
                unchecked,
                lambda factor: torch.linalg.solve_triangular(factor, y, upper=False).square(),
            ),
        },
    )


def main() -> None:
    torch.manual_seed(1)
    # A few of the random matrices are singular to single precision.
    warnings.filterwarnings("ignore", "ill-conditioned")
    shrink = 16 if IS_SMALL else 1
    print(torch.cuda.get_device_name() if DEVICE == "cuda" else "CPU", "PyTorch", torch.__version__)
    determinants(1_000_000 // shrink**2, 5, torch.complex128)
    determinants(65_536 // shrink**2, 32, torch.float32)
    gaussian_process(8192 // shrink)


if __name__ == "__main__":
    main()
