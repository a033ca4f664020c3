"""Variational Monte Carlo: trains a Slater determinant for fermions in a harmonic trap.

Orbital k is xᵏ·exp(−wₖ·x²). When each width wₖ is 1/2, their determinant is the ground state, whose
energy is n²/2.
"""

import torch
from torch import Tensor

import pivotry

FERMIONS = 4


def log_amplitude(widths: Tensor, x: Tensor) -> Tensor:
    """log |ψ| at the particles' positions x."""
    orbitals = torch.stack([x**k * (-w * x**2).exp() for k, w in enumerate(widths)], -1)
    # A walker that is proposed on a node of ψ is no error: its move is just refused.
    (_, logabsdet), _ = pivotry.slogdet(orbitals, return_status=True)
    return logabsdet


def local_energy(widths: Tensor, x: Tensor) -> Tensor:
    """Hψ / ψ for one walker, with H = −∇²/2 + x²/2."""
    gradient = torch.func.grad(log_amplitude, 1)(widths, x)
    laplacian = torch.func.hessian(log_amplitude, 1)(widths, x).trace()
    return (x.square().sum() - laplacian - gradient.square().sum()) / 2


def sample(widths: Tensor, walkers: Tensor, moves: int) -> Tensor:
    """Metropolis's moves, towards the density ψ²."""
    widths = widths.detach()
    for _ in range(moves):
        proposed = walkers + 0.4 * torch.randn_like(walkers)
        gain = 2 * (log_amplitude(widths, proposed) - log_amplitude(widths, walkers))
        walkers = torch.where((torch.rand_like(gain).log() < gain)[:, None], proposed, walkers)
    return walkers


def train(device: str, steps: int = 80) -> float:
    """Returns the last energy."""
    torch.manual_seed(0)
    widths = torch.ones(FERMIONS, dtype=torch.float64, device=device, requires_grad=True)
    walkers = torch.randn((1000, FERMIONS), dtype=torch.float64, device=device)
    walkers = sample(widths, walkers, 50)
    optimizer = torch.optim.SGD([widths], lr=0.05)
    for _ in range(steps):
        walkers = sample(widths, walkers, 5)
        energies = torch.vmap(local_energy, (None, 0))(widths.detach(), walkers)
        # The energy's gradient is twice the covariance of the local energy with that of log |ψ|.
        optimizer.zero_grad()
        (2 * (energies - energies.mean()) * log_amplitude(widths, walkers)).mean().backward()
        optimizer.step()
    return float(energies.mean())


if __name__ == "__main__":
    energy = train("cuda" if torch.cuda.is_available() else "cpu")
    print(f"energy: {energy:.4f}, and the ground state's is {FERMIONS**2 / 2}")
