// Averages a 5 × 5 complex determinant over a loop in each thread. It needs one header and no
// library:
//
//   nvcc -O3 -arch=native -I include examples/average_determinant.cu && ./a.out
//
// The determinant is that of z − H, for a ring of five sites threaded by a magnetic flux, which
// each thread sweeps through a period. The flux enters as cos(flux) alone, so the average is known.
#include <cuComplex.h>

#include <cmath>
#include <cstdio>
#include <pivotry/tiny.hpp>

namespace {

constexpr int kSites = 5;
constexpr int kFluxSteps = 1000;
constexpr int kThreadsPerBlock = 128;
constexpr int kEnergies = 512 * kThreadsPerBlock;

__host__ __device__ cuDoubleComplex energy(int index) {
  return make_cuDoubleComplex(-3 + 6.0 * index / kEnergies, 0.1);
}

__global__ void average_determinants(cuDoubleComplex* averages) {
  const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const cuDoubleComplex z = energy(index);
  cuDoubleComplex sum = make_cuDoubleComplex(0, 0);
  for (int step = 0; step < kFluxSteps; ++step) {
    cuDoubleComplex hop;  // Each bond takes a fifth of the flux.
    sincospi(2.0 * step / (kFluxSteps * kSites), &hop.y, &hop.x);

    // An array, such as cuDoubleComplex a[5][5], would do as well: determinant(a).
    const auto entry = [&](int row, int column) {
      if (row == column) return z;
      if ((row + 1) % kSites == column) return hop;
      if ((column + 1) % kSites == row) return cuConj(hop);
      return make_cuDoubleComplex(0, 0);
    };
    sum = cuCadd(sum, pivotry::tiny::determinant<kSites>(entry));
  }
  averages[index] = make_cuDoubleComplex(sum.x / kFluxSteps, sum.y / kFluxSteps);
}

// The determinant is z⁵ − 5z³ + 5z + 2·cos(flux).
cuDoubleComplex exact_average(cuDoubleComplex z) {
  const cuDoubleComplex five = make_cuDoubleComplex(5, 0);
  const cuDoubleComplex square = cuCmul(z, z);
  return cuCmul(z, cuCfma(square, cuCsub(square, five), five));
}

bool succeeded(cudaError_t error) {
  if (error != cudaSuccess) std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  return error == cudaSuccess;
}

}  // namespace

int main() {
  cuDoubleComplex* averages = nullptr;
  if (!succeeded(cudaMallocManaged(&averages, kEnergies * sizeof *averages))) return 1;
  average_determinants<<<kEnergies / kThreadsPerBlock, kThreadsPerBlock>>>(averages);
  if (!succeeded(cudaGetLastError()) || !succeeded(cudaDeviceSynchronize())) return 1;

  int wrong = 0;
  for (int index = 0; index < kEnergies; ++index) {
    const double error = cuCabs(cuCsub(averages[index], exact_average(energy(index))));
    if (!(error < 1e-10)) ++wrong;
  }
  std::printf("%d averages of %d determinants each: the check %s\n", kEnergies, kFluxSteps,
              wrong == 0 ? "passed" : "failed");
  return succeeded(cudaFree(averages)) && wrong == 0 ? 0 : 1;
}
