// Gauss-Jordan inversion with partial pivoting, written to be read, and right at any n. Row
// operations turn the n × 2n matrix [A | I], stored row by row, into [I | A⁻¹], a column a step.
// The library does the same in place and in blocks, which is many times faster.
//
//   nvcc -std=c++20 -arch=native gauss_jordan.cu -o gauss_jordan && ./gauss_jordan 2000
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace {

using Index = std::int64_t;  // 2n² passes the range of int at n = 32768.

// Trap 1: a block has at most 1024 threads, so a launch with a thread for each column stops working
// near n = 1024. Fix the launch shape, and let each thread stride over as much work as there is.
constexpr int kThreads = 256;
constexpr int kBlocks = 1024;

// Trap 2: a refused launch prints nothing and runs nothing, and the "result" is whatever was in
// memory. Check every call, and cudaGetLastError() after every launch.
void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}

// Trap 3: blocks run in any order, and __syncthreads() waits for one block only. If one thread
// overwrites column k or row k while another block still reads it, the answer is right while n fits
// one block and wrong beyond. So each step is three kernels, since a kernel ends before the next
// begins, and column k is read from a copy.

// Copies column k, and picks its largest entry on or below the diagonal: a zero pivot would give
// NaN, and a small one would lose digits. It runs as one block, so its threads can wait for others.
__global__ void choose_pivot(const double* m, Index n, Index k, double* column, Index* pivot_row) {
  __shared__ Index best[kThreads];
  const unsigned t = threadIdx.x;
  for (Index i = t; i < n; i += kThreads) column[i] = m[i * 2 * n + k];
  __syncthreads();

  best[t] = k;
  for (Index i = k + t; i < n; i += kThreads) {
    if (fabs(column[i]) > fabs(column[best[t]])) best[t] = i;
  }
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();  // Outside the `if`: every thread must reach it.
    if (t < half && fabs(column[best[t + half]]) > fabs(column[best[t]])) best[t] = best[t + half];
  }

  if (t == 0) {  // The copy gets the swap that the rows are about to get.
    *pivot_row = best[0];
    const double pivot = column[best[0]];
    column[best[0]] = column[k];
    column[k] = pivot;
  }
}

// Swaps the pivot row into row k, and divides it by the pivot. Each column belongs to one thread.
__global__ void swap_and_scale(double* m, Index n, Index k, const double* column,
                               const Index* pivot_row) {
  for (Index j = blockIdx.x * kThreads + threadIdx.x; j < 2 * n; j += kBlocks * kThreads) {
    const double entry = m[*pivot_row * 2 * n + j];
    m[*pivot_row * 2 * n + j] = m[k * 2 * n + j];
    m[k * 2 * n + j] = entry / column[k];
  }
}

// row i -= column[i] · row k, for every i but k. All blocks read row k, and none writes it.
__global__ void eliminate(double* m, Index n, Index k, const double* column) {
  for (Index i = blockIdx.x; i < n; i += kBlocks) {
    if (i == k) continue;
    for (Index j = threadIdx.x; j < 2 * n; j += kThreads) {
      m[i * 2 * n + j] -= column[i] * m[k * 2 * n + j];
    }
  }
}

std::vector<double> invert(const std::vector<double>& a, Index n) {
  std::vector<double> x(n * n);
  for (Index i = 0; i < n; ++i) x[i * n + i] = 1;

  const std::size_t row_bytes = n * sizeof(double);
  double* m = nullptr;
  double* column = nullptr;
  Index* pivot_row = nullptr;
  check(cudaMalloc(&m, 2 * row_bytes * n));
  check(cudaMalloc(&column, row_bytes));
  check(cudaMalloc(&pivot_row, sizeof(Index)));
  check(cudaMemcpy2D(m, 2 * row_bytes, a.data(), row_bytes, row_bytes, n, cudaMemcpyDefault));
  check(cudaMemcpy2D(m + n, 2 * row_bytes, x.data(), row_bytes, row_bytes, n, cudaMemcpyDefault));

  for (Index k = 0; k < n; ++k) {
    choose_pivot<<<1, kThreads>>>(m, n, k, column, pivot_row);
    check(cudaGetLastError());
    swap_and_scale<<<kBlocks, kThreads>>>(m, n, k, column, pivot_row);
    check(cudaGetLastError());
    eliminate<<<kBlocks, kThreads>>>(m, n, k, column);
    check(cudaGetLastError());
  }

  // This copy waits for the kernels, so it also reports any that failed while running.
  check(cudaMemcpy2D(x.data(), row_bytes, m + n, 2 * row_bytes, row_bytes, n, cudaMemcpyDefault));
  check(cudaFree(m));
  check(cudaFree(column));
  check(cudaFree(pivot_row));
  return x;
}

std::vector<double> multiply(const std::vector<double>& a, const std::vector<double>& v, Index n) {
  std::vector<double> product(n);
  for (Index i = 0; i < n * n; ++i) product[i / n] += a[i] * v[i % n];
  return product;
}

}  // namespace

int main(int argc, char** argv) {
  const Index n = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (n < 1) {
    std::fprintf(stderr, "usage: gauss_jordan N, to invert a random N by N matrix\n");
    return EXIT_FAILURE;
  }
  std::mt19937_64 engine(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<double> a(n * n);
  std::vector<double> v(n);
  for (double& entry : a) entry = uniform(engine);
  for (double& entry : v) entry = uniform(engine);
  if (n > 1) a[0] = 0;  // Without pivoting, the first step would divide by this.

  // X(Av) = v only if X is the inverse: one wrong entry shows, at the cost of O(n²).
  const std::vector<double> back = multiply(invert(a, n), multiply(a, v, n), n);
  double squares = 0;  // A sum keeps a NaN, where std::max would drop it.
  for (Index i = 0; i < n; ++i) squares += (back[i] - v[i]) * (back[i] - v[i]);
  const double residual = std::sqrt(squares / static_cast<double>(n));
  const bool passed = residual < 1e-6;
  std::printf("n = %s, residual = %.1e: %s\n", argv[1], residual, passed ? "passed" : "FAILED");
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
