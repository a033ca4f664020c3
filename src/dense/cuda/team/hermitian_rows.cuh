// Cholesky's form for a band of rows that a whole block keeps in registers. A step is one barrier
// and one rank-1 update, which makes the chain of pivots several times shorter than strips do.
#pragma once

#include "dense/cuda/team/augmented.cuh"

namespace pivotry::dense::team {

/// For kMostThreads. The band starts with its diagonal block, and has kWidth columns in all. Its
/// rows go to the warps in turn, and its columns to the lanes.
template <class W, int kHeight, int kWidth>
class HermitianRows {
  static constexpr int kWarps = kMostThreads / kWarpSize;
  static constexpr int kDown = kHeight / kWarps;
  static constexpr int kAcross = kWidth / kWarpSize;

 public:
  struct Shared {
    W rows[2][kWidth];
    W multipliers[2][kHeight];
    double reciprocals[kHeight];
  };

  /// place(i, j) points to an entry, in the columns for which has(j).
  template <class Has, class Place>
  __device__ __forceinline__ HermitianRows(Shared& shared, int height, Has has, Place place)
      : shared_(shared), height_(height) {
    const auto is_inside = [&](int i, int j) { return i <= j && i < height && has(j); };
    // With no branch, the loads are in flight together.
    for_each([&](int i, int j, W& entry) {
      entry = core::convert<W>(*(is_inside(i, j) ? place(i, j) : place(0, 0)));
    });
    for_each([&](int i, int j, W& entry) { entry = is_inside(i, j) ? entry : W(0); });
  }

  /// Ends with the block's barrier. The next pivot row is shared as soon as it is cleared, so the
  /// work on the others hides its reciprocal.
  __device__ __forceinline__ void eliminate() {
#pragma unroll
    for (int r = 0; r < kDown; ++r) {
      if (r * kWarps >= height_) break;
      if (cuda::warp_id() == 0) share(r, r * kWarps);
#pragma unroll 1
      for (int k = r * kWarps; k < min(height_, (r + 1) * kWarps); ++k) {
        __syncthreads();
        clear(r, k);
      }
    }
    __syncthreads();
  }

  /// Calls store(i, j, U's entry, L's entry (j, i)) for i ≤ j.
  template <class Store>
  __device__ __forceinline__ void store(Store store) {
    for_each([&](int i, int j, W entry) {
      if (i <= j && i < height_)
        store(i, j, entry, core::times_real(core::conjugate(entry), shared_.reciprocals[i]));
    });
  }

 private:
  // The first group of columns that reaches the diagonal of those rows.
  __device__ static constexpr int first_across(int r) { return r * kWarps / kWarpSize; }

  template <class Visit>
  __device__ __forceinline__ void for_each(Visit visit) {
#pragma unroll
    for (int r = 0; r < kDown; ++r) {
#pragma unroll
      for (int c = first_across(r); c < kAcross; ++c)
        visit(r * kWarps + cuda::warp_id(), c * kWarpSize + cuda::lane_id(), entries_[r][c]);
    }
  }

  __device__ __forceinline__ void share(int r, int k) {
    W& head = entries_[r][first_across(r)];
    const double pivot = cuda::shuffle(positive_or_nan(head), k % kWarpSize);
    const double inverse = reciprocal(pivot);
    if (cuda::lane_id() == k % kWarpSize) {
      head = W(pivot);
      shared_.reciprocals[k] = inverse;
    }
#pragma unroll
    for (int c = first_across(r); c < kAcross; ++c) {
      const int j = c * kWarpSize + cuda::lane_id();
      shared_.rows[k % 2][j] = entries_[r][c];
      if (c * kWarpSize < kHeight)
        shared_.multipliers[k % 2][j] = core::times_real(core::conjugate(entries_[r][c]), inverse);
    }
  }

  __device__ __forceinline__ void clear(int first, int k) {
    W row[kAcross];
#pragma unroll
    for (int c = first_across(first); c < kAcross; ++c)
      row[c] = shared_.rows[k % 2][c * kWarpSize + cuda::lane_id()];
#pragma unroll
    for (int r = first; r < kDown; ++r) {
      const int i = r * kWarps + cuda::warp_id();
      if (r == first && i <= k) continue;
      const W multiplier = shared_.multipliers[k % 2][i];
#pragma unroll
      for (int c = first_across(r); c < kAcross; ++c)
        entries_[r][c] = minus_product(entries_[r][c], multiplier, row[c]);
      if (r == first && i == k + 1) share(r, i);
    }
  }

  Shared& shared_;
  int height_;
  W entries_[kDown][kAcross];
};

}  // namespace pivotry::dense::team
