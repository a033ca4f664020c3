// CBLAS for the four scalar types, on row-major blocks.
#pragma once

#include <cblas.h>

#include "core/blas_types.hpp"

namespace pivotry::core::blas {

// CBLAS takes real scalars by value and complex ones by address.
template <class T>
auto scalar(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    return &value;
  }
}

/// C += sign · A·B.
template <class T>
void multiply_add(int sign, Block<const T> a, Block<const T> b, Block<T> c) {
  if (c.empty() || a.empty()) return;
  const T alpha = sign < 0 ? T(-1) : T(1);
  const T beta = 1;
  for_type<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
      CblasRowMajor, CblasNoTrans, CblasNoTrans, blas_size(c.rows), blas_size(c.columns),
      blas_size(a.columns), scalar(alpha), a.data, blas_size(a.stride), b.data, blas_size(b.stride),
      scalar(beta), c.data, blas_size(c.stride));
}

inline auto half_of(Triangle triangle) {
  return triangle == Triangle::upper ? CblasUpper : CblasLower;
}

inline auto diagonal_of(Triangle triangle) {
  return triangle == Triangle::upper ? CblasNonUnit : CblasUnit;
}

/// B ← (triangle of A)⁻¹ · B, by substitution.
template <class T>
void solve_triangular(Triangle triangle, Block<const T> a, Block<T> b) {
  if (b.empty()) return;
  const T alpha = 1;
  for_type<T>(cblas_strsm, cblas_dtrsm, cblas_ctrsm, cblas_ztrsm)(
      CblasRowMajor, CblasLeft, half_of(triangle), CblasNoTrans, diagonal_of(triangle),
      blas_size(b.rows), blas_size(b.columns), scalar(alpha), a.data, blas_size(a.stride), b.data,
      blas_size(b.stride));
}

/// x ← operation(triangle of A)⁻¹ · x.
template <class T>
void solve_vector(Triangle triangle, Operation operation, Block<const T> a, T* x) {
  for_type<T>(cblas_strsv, cblas_dtrsv, cblas_ctrsv, cblas_ztrsv)(
      CblasRowMajor, half_of(triangle), operation == Operation::none ? CblasNoTrans : CblasTrans,
      diagonal_of(triangle), blas_size(a.rows), a.data, blas_size(a.stride), x, 1);
}

/// y += alpha · x, for contiguous vectors.
template <class T>
void add_multiple(Index size, T alpha, const T* x, T* y) {
  for_type<T>(cblas_saxpy, cblas_daxpy, cblas_caxpy, cblas_zaxpy)(blas_size(size), scalar(alpha), x,
                                                                  1, y, 1);
}

/// The index of the first entry with the largest |re| + |im|.
template <class T>
Index index_of_largest(Index size, const T* x) {
  return static_cast<Index>(
      for_type<T>(cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax)(blas_size(size), x, 1));
}

}  // namespace pivotry::core::blas
