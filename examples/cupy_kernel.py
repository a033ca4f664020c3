"""Calls pivotry/tiny.hpp from a CuPy kernel: free fermions on a ring, a configuration a thread.

Each thread builds its Slater matrix, of plane waves at its particles' positions, and takes the
determinant. No matrix is ever stored in an array. The result is checked by Vandermonde's formula.
"""

import cupy as cp
import numpy as np

import pivotry

PARTICLES = 12
CONFIGURATIONS = 100_000

SOURCE = """
#include <cupy/complex.cuh>
#include <pivotry/tiny.hpp>

extern "C" __global__ void log_amplitude(const double* angles, double* logs, int count) {
  const int item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item >= count) return;
  const double* x = angles + item * PARTICLES;
  const auto orbital = [x](int particle, int wave) {
    return complex<double>(cos(wave * x[particle]), sin(wave * x[particle]));
  };
  logs[item] = pivotry::tiny::slogdet<PARTICLES>(orbital).log_abs;
}
"""


def main() -> None:
    options = ("-std=c++17", "-I" + pivotry.get_include(), f"-DPARTICLES={PARTICLES}")
    kernel = cp.RawKernel(SOURCE, "log_amplitude", options=options)

    # Each particle is somewhere in the first half of its own share of the ring.
    shifts = np.random.default_rng(1).uniform(0, 0.5, (CONFIGURATIONS, PARTICLES))
    angles = cp.asarray((np.arange(PARTICLES) + shifts) * (2 * np.pi / PARTICLES))
    logs = cp.empty(CONFIGURATIONS)
    threads = 128
    kernel((CONFIGURATIONS // threads + 1,), (threads,), (angles, logs, np.int32(CONFIGURATIONS)))

    # |det| is the product of the distances between the particles.
    x = angles.get()
    i, j = np.triu_indices(PARTICLES, 1)
    expected = np.log(2 * np.sin((x[:, j] - x[:, i]) / 2)).sum(axis=1)
    print(f"mean log amplitude: {float(logs.get().mean()):.3f}")
    print("agrees with Vandermonde:", np.allclose(logs.get(), expected, rtol=0, atol=1e-10))


if __name__ == "__main__":
    main()
