// A matrix in the registers of a group of lanes, a row in each.
//
// Rows never move: a lane that wins step k is row k from then on. Each step shifts the row one
// place to the left as it updates it, so the pivot column is always the first register and the loop
// over the steps needs no unrolling. The winner's row reaches the others through line k of a tile
// in shared memory, which thus ends up holding U, each row starting at its diagonal.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "batched/cuda/packets.cuh"
#include "batched/determinant.hpp"
#include "batched/task.hpp"
#include "cuda/warp.cuh"

namespace pivotry::batched::gpu {

/// For orders up to kWidth. The whole warp calls every function together. Lanes past the order and
/// registers past the last column hold rubbish, which never reaches the rest.
template <class V, int kWidth, bool kKeepsU>
class LaneRows {
 public:
  using Pivot = arithmetic::Pivot<V>;
  using Product = arithmetic::Product<V>;

  static constexpr int kLanes = kWidth <= 8 ? 8 : kWidth <= 16 ? 16 : 32;
  static constexpr int kPitch = conflict_free_pitch<V>(kWidth);
  /// The tiles of a warp's groups start in different banks.
  static constexpr int kTileEntries = conflict_free_pitch<V>(kWidth * kPitch);

  /// Four groups' stores to their lines cost more than shuffles do. Then a line gets just its
  /// pivot.
  static constexpr bool kShuffles = kLanes == 8 && !kKeepsU;

  /// Loads the stack's matrix `item`.
  __device__ __forceinline__ LaneRows(V* tile, const Stack<const V>& stack, Index item)
      : tile_(tile), n_(stack.rows) {
    const V* const stored = stack[item].data + lane();
    V* const place = tile_ + lane() * (stack.column_major ? kPitch : 1);
    const int step = stack.column_major ? 1 : kPitch;
    if (has_row()) {
#pragma unroll 8
      for (int i = 0; i < n_; ++i)
        __pipeline_memcpy_async(place + i * step, stored + i * n_, sizeof(V));
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
    read_run<kWidth>(line(has_row() ? lane() : 0), row_);
    step_ = has_row() ? kWaiting : 0;
    __syncwarp();
  }

  [[nodiscard]] __device__ static int lane() { return static_cast<int>(threadIdx.x % kLanes); }
  [[nodiscard]] __device__ bool has_row() const { return lane() < n_; }
  [[nodiscard]] __device__ V* line(int k) const { return tile_ + k * kPitch; }
  [[nodiscard]] __device__ V* row() { return row_; }
  /// The step that this lane won.
  [[nodiscard]] __device__ int step() const { return step_; }

  /// The value of another lane of the group.
  template <class U>
  __device__ static U from_lane(U value, int lane) {
    return cuda::exchange_words(
        value, [lane](unsigned word) { return __shfl_sync(cuda::kAllLanes, word, lane, kLanes); });
  }

  __device__ static bool any(bool condition) {
    const unsigned votes =
        __ballot_sync(cuda::kAllLanes, condition ? 1 : 0) >> (cuda::lane_id() - lane());
    return votes << (cuda::kWarpSize - kLanes) != 0;
  }

  /// Calls step<kLive>(k) for each k in turn. kLive registers cover the columns from k on, and it
  /// shrinks as they run out.
  template <int kLive = kWidth, class Step>
  __device__ __forceinline__ void for_each_shrinking_step(Step step, int k = 0) {
    constexpr int kNext = kLive - (kWidth <= 16 && kPerPacket<V> <= 2 ? 2 : 4);
#pragma unroll 1
    for (; n_ - k > kNext; ++k) step.template operator()<kLive>(k);
    if constexpr (kNext > 0) for_each_shrinking_step<kNext>(step, k);
  }

  /// Chooses the waiting lane with the largest entry in column k, puts its row in line k, and
  /// returns its number.
  template <int kLive>
  __device__ __forceinline__ int choose_pivot(int k) {
    const unsigned rank = kLastLane - lane();
    const unsigned key = step_ == kWaiting ? arithmetic::size_key(row_[0]) & ~63U | 32 | rank : 0;
    unsigned best = key;
    if constexpr (kLanes == cuda::kWarpSize) {
      best = cuda::warp_max(key);
    } else {
#pragma unroll
      for (int distance = kLanes / 2; distance > 0; distance /= 2) {
        best = max(best, __shfl_xor_sync(cuda::kAllLanes, best, distance));
      }
    }
    // A row that wins a step later than a row below it is an inversion of the permutation.
    inversions_ += (key & kLastLane) > (best & kLastLane) ? 1 : 0;
    if (key == best) {
      step_ = k;
      write_run<kShuffles ? 1 : kLive>(row_, line(k));
    }
    __syncwarp();
    winner_ = static_cast<int>(~best & kLastLane);
    return winner_;
  }

  /// Subtracts multiplier(first entry of line k) times line k from the row, shifts it left, and
  /// returns that multiplier.
  template <int kLive, bool kConjugate = false, class Multiplier>
  __device__ __forceinline__ V eliminate(int k, Multiplier multiplier_for) {
    V other[kLive];
    read_run<kShuffles ? 1 : kLive>(line(k), other);
#pragma unroll
    for (int j = 1; kShuffles && j < kLive; ++j) other[j] = from_lane(row_[j], winner_);
    const V multiplier = multiplier_for(other[0]);
#pragma unroll
    for (int j = 1; j < kLive; ++j) {
      const V entry = kConjugate ? arithmetic::conjugate(other[j]) : other[j];
      row_[j - 1] = arithmetic::minus_product(row_[j], multiplier, entry);
    }
    return multiplier;
  }

  /// After the last step, every lane gets det A.
  [[nodiscard]] __device__ __forceinline__ Product determinant() const {
    const V pivot = has_row() ? *line(lane()) : arithmetic::from_real<V>(1);
    Product product = Product::of(inversions_ % 2 == 0 ? pivot : -pivot);
#pragma unroll
    for (int distance = kLanes / 2; distance > 0; distance /= 2) {
      const Product other{from_lane(product.mantissa, lane() ^ distance),
                          from_lane(product.exponent, lane() ^ distance)};
      product = product.times(other).normalized();
    }
    return product;
  }

 private:
  static constexpr int kWaiting = -1;
  static constexpr unsigned kLastLane = 31;

  V row_[kWidth];
  V* tile_;
  int n_;
  int step_;
  int winner_ = 0;
  int inversions_ = 0;
};

}  // namespace pivotry::batched::gpu
