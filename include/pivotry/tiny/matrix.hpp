// A matrix in registers.
#pragma once

#include <cstdint>

#include "pivotry/status.hpp"
#include "pivotry/tiny/number.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::tiny::detail {

template <class V, int kRows, int kColumns = kRows>
struct Matrix {
  V at[kRows][kColumns];
};

template <class V, int kRows, int kColumns>
PIVOTRY_TINY_INLINE bool is_finite(const Matrix<V, kRows, kColumns>& a) {
  std::uint32_t key = 0;
  PIVOTRY_TINY_UNROLL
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
    PIVOTRY_TINY_UNROLL
    for (int e = 0; e < kRows * kColumns; ++e) {
      answer.at[e / kColumns][e % kColumns] = not_a_number<V>();
    }
  }
  return status;
}

}  // namespace pivotry::tiny::detail
