// An inverse with its determinant in a thread's registers, with no scaling and a check in O(n²). It
// passes a matrix that is well conditioned as it stands. The rest need batched/verify.hpp.
#pragma once

#include "batched/cuda/thread_inverses.cuh"
#include "batched/cuda/warp_tile.cuh"
#include "core/screening.hpp"

namespace pivotry::batched::gpu {

/// Delivers the determinant and returns true, if the inverse that replaces `a` stands. For the
/// check A is read from the tile, so that it takes no registers meanwhile.
template <class T, int N>
__device__ __forceinline__ bool try_plain_inverse(const Task<T>& task, Index item,
                                                  const WarpTile<T, N>& tile,
                                                  arithmetic::Matrix<T, N>& a) {
  using Numbers = arithmetic::Matrix<arithmetic::Number<T>, N>;
  using R = core::Real<T>;
  // Below what the Verifier takes on trust in like units.
  constexpr R kMostCondition = 0x1p16;
  constexpr R kMostNorm = 0x1p100;

  const auto factors = arithmetic::factor_lu<true>(arithmetic::same_bits<Numbers>(a));
  Numbers found;
  const Status status = invert_by_columns(factors, found);
  a = arithmetic::same_bits<arithmetic::Matrix<T, N>>(found);

  // ‖A·(X·v) − v‖∞, and the ∞-norms of X and A.
  T product[N];
  R inverse_norm = 0;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    product[i] = T(0);
    R sum = 0;
#pragma unroll
    for (int j = 0; j < N; ++j) {
      product[i] = core::add(product[i], core::times_real(a.at[i][j], core::screen_probe(j, 0)));
      sum += core::magnitude(a.at[i][j]);
    }
    inverse_norm = fmax(inverse_norm, sum);
  }
  R norm = 0;
  R residual = 0;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    T difference(-core::screen_probe(i, 0));
    R sum = 0;
#pragma unroll
    for (int j = 0; j < N; ++j) {
      const T entry = tile.entry(task.a, i, j);
      difference = core::multiply_add(entry, product[j], difference);
      sum += core::magnitude(entry);
    }
    norm = fmax(norm, sum);
    residual += core::magnitude(difference);  // A sum keeps a NaN.
  }
  const R condition = norm * inverse_norm;
  if (status != Status::ok ||
      !(condition <= kMostCondition && fmax(norm, inverse_norm) <= kMostNorm &&
        residual <= 30 * N * core::kUnitRoundoff<T> * condition))
    return false;
  deliver_determinant(task, item, factors.determinant);
  return true;
}

}  // namespace pivotry::batched::gpu
