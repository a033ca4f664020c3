// The LAPACK routines that serve as oracle and as peer, on column-major matrices.
#pragma once

#include <complex>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): lapack.h asks for these names.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <lapack.h>

#include "core/blas_types.hpp"

namespace pivotry::test::lapack {

/// Returns the pivot rows, counted from 1.
template <class T>
std::vector<int> getrf(int n, T* a) {
  std::vector<int> pivots(n);
  int info = 0;
  core::for_type<T>(LAPACK_sgetrf, LAPACK_dgetrf, LAPACK_cgetrf, LAPACK_zgetrf)(
      &n, &n, a, &n, pivots.data(), &info);
  return pivots;
}

/// Returns false at a zero pivot.
template <class T>
bool getri(int n, T* a, const std::vector<int>& pivots) {
  const auto routine =
      core::for_type<T>(LAPACK_sgetri, LAPACK_dgetri, LAPACK_cgetri, LAPACK_zgetri);
  T best_size = 0;
  int size = -1;
  int info = 0;
  routine(&n, a, &n, pivots.data(), &best_size, &size, &info);
  size = static_cast<int>(std::real(best_size));
  std::vector<T> work(size);
  routine(&n, a, &n, pivots.data(), work.data(), &size, &info);
  return info == 0;
}

}  // namespace pivotry::test::lapack
