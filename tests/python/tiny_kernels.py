"""A kernel for each function of pivotry/tiny.hpp, as source for NVRTC."""

import pivotry

# The options define ENTRY and ORDER. A thread's matrix is a[item], and what it gives goes to its
# places in the other arrays.
SOURCE = """
#include <pivotry/tiny.hpp>

namespace tiny = pivotry::tiny;
using T = ENTRY;
constexpr int n = ORDER;

struct Item {
  const T* a;
  T (*x)[2];  // Two right-hand sides, and then their solutions.
  T (*matrix)[n];
  T& determinant;
  T& phase;
  double& log_abs;
  int* rows;
  unsigned char& status;

  __device__ void put(pivotry::Status found) const { status = static_cast<unsigned char>(found); }
  __device__ void put(tiny::LogDeterminant<T> found) const {
    phase = found.phase;
    log_abs = found.log_abs;
  }
  template <class Factors>
  __device__ void use(const Factors& factors) const {
    determinant = factors.determinant();
    put(factors.slogdet());
    put(factors.solve(x));
  }
};

#define KERNEL(name)                                                                             \\
  __device__ void run_##name(const Item& it);                                                    \\
  extern "C" __global__ void name(const T* a, T (*x)[n][2], T (*matrix)[n][n], T* determinant,   \\
                                  T* phase, double* log_abs, int (*rows)[n],                     \\
                                  unsigned char* status) {                                       \\
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                         \\
    run_##name({a + i * n * n, x[i], matrix[i], determinant[i], phase[i], log_abs[i], rows[i],   \\
                status[i]});                                                                     \\
  }                                                                                              \\
  __device__ void run_##name(const Item& it)

KERNEL(pivoted) {
  it.determinant = tiny::determinant<n>(it.a);
  it.put(tiny::slogdet<n>([&](int i, int j) { return it.a[j * n + i]; }));
}

KERNEL(unpivoted) {
  it.determinant = tiny::determinant<n>(it.a, tiny::Unpivoted{});
  it.put(tiny::slogdet<n>(it.a, tiny::Unpivoted{}));
}

#if ORDER <= 8
KERNEL(expansion) { it.determinant = tiny::determinant<n>(it.a, tiny::Expansion{}); }
#endif

KERNEL(solve) { it.put(tiny::solve<n>(it.a, it.x)); }

KERNEL(inverse) {
  T a[n][n];
  for (int e = 0; e < n * n; ++e) a[e / n][e % n] = it.a[e];
  it.put(tiny::inverse(a, it.matrix));
}

KERNEL(lu) {
  const auto factors = tiny::lu<n>(it.a);
  it.use(factors);
  for (int i = 0; i < n; ++i) {
    it.rows[i] = factors.original_row(i);
    for (int j = 0; j < n; ++j) it.matrix[i][j] = j < i ? factors.lower(i, j) : factors.upper(i, j);
  }
}

KERNEL(cholesky) {
  const auto factors = tiny::cholesky<n>(it.a);
  it.use(factors);
  for (int e = 0; e < n * n; ++e) it.matrix[e / n][e % n] = factors.lower(e / n, e % n);
}
"""

KERNELS = ["pivoted", "unpivoted", "solve", "inverse", "lu", "cholesky"]


def options(entry, order):
    return ("-std=c++17", "-I" + pivotry.get_include(), f"-DENTRY={entry}", f"-DORDER={order}")
