// A matrix in a thread's registers, or on its stack.
#pragma once

#include "pivotry/tiny/number.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

template <class V, int kRows, int kColumns = kRows, bool kInRegisters = kIsSmall<kRows>>
struct Matrix {
  V at[kRows][kColumns];
};

/// nvcc would pass all of a trivially copyable object through registers, to copy or return it.
template <class V, int kRows, int kColumns>
struct Matrix<V, kRows, kColumns, false> {
  Matrix() = default;
  PIVOTRY_TINY_INLINE Matrix(const Matrix& other) { *this = other; }

  PIVOTRY_TINY_INLINE Matrix& operator=(const Matrix& other) {
    if (this == &other) return *this;
    PIVOTRY_TINY_ROLLED
    for (int i = 0; i < kRows; ++i) {
      for (int j = 0; j < kColumns; ++j) at[i][j] = other.at[i][j];
    }
    return *this;
  }

  V at[kRows][kColumns];
};

template <class V, int kRows, int kColumns>
PIVOTRY_TINY_INLINE bool is_finite(const Matrix<V, kRows, kColumns>& a) {
  std::uint32_t key = 0;
  PIVOTRY_TINY_UNROLL_SMALL(kRows)
  for (int e = 0; e < kRows * kColumns; ++e)
    key = larger_key(key, a.at[e / kColumns][e % kColumns]);
  return is_finite_key<V>(key);
}

/// The last word on an answer: one that is not finite is out of range, and one that is not ok
/// becomes all NaN, so that it cannot be used by mistake.
template <class V, int kRows, int kColumns>
PIVOTRY_TINY_INLINE Status seal(Matrix<V, kRows, kColumns>& answer, Status status) {
  if (status == Status::ok && !is_finite(answer)) status = Status::out_of_range;
  if (status != Status::ok) {
    PIVOTRY_TINY_UNROLL_SMALL(kRows)
    for (int e = 0; e < kRows * kColumns; ++e) {
      answer.at[e / kColumns][e % kColumns] = not_a_number<V>();
    }
  }
  return status;
}

}  // namespace pivotry::tiny::detail
