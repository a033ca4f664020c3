"""Fits a Gaussian process's length scale, amplitude and noise by their marginal likelihood.

Rasmussen and Williams, "Gaussian Processes for Machine Learning", 2006, algorithm 2.1.
"""

import torch
from torch import Tensor

import pivotry


def negative_log_likelihood(logs: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """For each point, and less a constant."""
    length, amplitude, noise = logs.exp()
    covariance = amplitude**2 * (-((x[:, None] - x) / length).square() / 2).exp()
    factor = pivotry.cholesky(covariance + torch.diag(noise.square().expand(len(x))), lower=True)
    return (y @ pivotry.cho_solve((factor, True), y) / 2 + factor.diagonal().log().sum()) / len(x)


def fit(device: str, points: int = 400, steps: int = 100) -> list[float]:
    """Returns the length scale, the amplitude and the noise, for a sine with a noise of 0.1."""
    torch.manual_seed(0)
    x = 10 * torch.rand(points, dtype=torch.float64, device=device)
    y = x.sin() + 0.1 * torch.randn_like(x)
    logs = x.new_zeros(3, requires_grad=True)
    optimizer = torch.optim.Adam([logs], lr=0.1)
    for _ in range(steps):
        optimizer.zero_grad()
        negative_log_likelihood(logs, x, y).backward()
        optimizer.step()
    return [float(value) for value in logs.detach().exp()]


if __name__ == "__main__":
    length, amplitude, noise = fit("cuda" if torch.cuda.is_available() else "cpu")
    print(f"length scale {length:.2f}, amplitude {amplitude:.2f}, noise {noise:.3f}")
