// The LU factors of a small matrix in a group of lanes, with a row in each lane's registers. Rows
// never move: the lane that wins step k is row k from then on. A whole warp calls each function.
#pragma once

#include <bit>

#include "dense/cuda/pivot_search.cuh"
#include "dense/cuda/team/moderate.cuh"

namespace pivotry::stack::gpu {

template <int kWidth>
inline constexpr int kLanesFor = std::bit_ceil<unsigned>(kWidth);

template <int kLanes>
struct Lanes {
  __device__ static int own() { return static_cast<int>(threadIdx.x % kLanes); }

  /// The value of another lane of the group. Only the low bits of its number count.
  template <class U>
  __device__ static U from(U value, int lane) {
    return cuda::exchange_words(
        value, [lane](unsigned word) { return __shfl_sync(cuda::kAllLanes, word, lane, kLanes); });
  }
  __device__ static bool any(bool condition) {
    return cuda::ballot(condition) >> (cuda::lane_id() - own()) << (cuda::kWarpSize - kLanes) != 0;
  }
  __device__ static unsigned largest(unsigned value) {
    if constexpr (kLanes == cuda::kWarpSize)
      return cuda::warp_max(value);
    else
      return cuda::merge_lanes<kLanes>(value, [](unsigned x, unsigned y) { return max(x, y); });
  }
  /// Of figures that are not negative. NaN is the largest.
  __device__ static float largest(float value) {
    return __uint_as_float(largest(__float_as_uint(value)));
  }
  __device__ static float sum(float value) {
    return cuda::merge_lanes<kLanes>(value, [](float x, float y) { return x + y; });
  }
};

/// Lane i's share of the solution of A·x = b: xᵢ, and row i of b − A·x and of |A|·|x|.
template <class W>
struct Solved {
  W unknown;
  W residual;
  double size;
};

/// With kHermitian there are no exchanges, and U mirrors L, as in Cholesky's method. The order
/// is at most kWidth.
template <class W, int kWidth, bool kHermitian>
class LaneFactors {
  static constexpr int kLanes = kLanesFor<kWidth>;
  using Group = Lanes<kLanes>;

 public:
  /// `given` is the lane's row, padded with zeros. It is compared as if multiplied by `weight`.
  __device__ __forceinline__ LaneFactors(const W* given, int order, double weight)
      : given_(given), n_(order), step_(Group::own() < order ? kLanes : -1) {
#pragma unroll
    for (int j = 0; j < kWidth; ++j) row_[j] = given[j];
#pragma unroll
    for (int k = 0; k < kWidth; ++k) {
      if (k == n_) break;
      eliminate(k, kHermitian ? k : choose(k, weight));
    }
  }

  [[nodiscard]] __device__ W pivot() const { return pivot_; }
  /// The product over the lanes is the determinant.
  [[nodiscard]] __device__ W signed_pivot() const {
    return is_odd_ ? core::negate(pivot_) : pivot_;
  }
  [[nodiscard]] __device__ W multiplier(int k) const { return row_[k]; }

  /// Takes each lane's bᵢ in `residual`.
  template <int kColumns>
  __device__ __forceinline__ void solve(Solved<W> (&columns)[kColumns]) const {
    using dense::team::minus_product;
    W x[kColumns];
#pragma unroll
    for (int c = 0; c < kColumns; ++c) x[c] = columns[c].residual;
#pragma unroll
    for (int k = 0; k < kWidth - 1; ++k) {
      if (k == n_ - 1) break;
#pragma unroll
      for (W& own : x) {
        const W known = Group::from(own, winner(k));
        if (step_ > k) own = minus_product(own, row_[k], known);
      }
    }
#pragma unroll
    for (int k = kWidth - 1; k >= 0; --k) {
      if (k >= n_) continue;
      const W entry = given_[k];
#pragma unroll
      for (int c = 0; c < kColumns; ++c) {
        const W known = Group::from(core::multiply(x[c], reciprocal_), winner(k));
        if (step_ < k) x[c] = minus_product(x[c], row_[k], known);
        if (Group::own() == k) columns[c].unknown = known;
        columns[c].residual = minus_product(columns[c].residual, entry, known);
        columns[c].size += core::magnitude(entry) * core::magnitude(known);
      }
    }
  }

 private:
  [[nodiscard]] __device__ int winner(int k) const {
    return kHermitian ? k : static_cast<int>(winners_[k / 4] >> (k % 4 * 8));
  }

  __device__ __forceinline__ int choose(int k, double weight) {
    using dense::gpu::kTieBits;
    const bool waits = step_ == kLanes;
    const unsigned key = waits ? dense::gpu::key_of(core::magnitude(row_[k]) * weight) : 0;
    const int best = dense::gpu::lane_of(Group::largest(key | (kTieBits - Group::own())));
    winners_[k / 4] |= best << (k % 4 * 8);
    // A row that wins later than one below it is an inversion of the permutation.
    is_odd_ ^= waits && Group::own() < best;
    return best;
  }

  __device__ __forceinline__ void eliminate(int k, int best) {
    using dense::team::reciprocal;
    const W head = row_[k];
    W pivot;
    W inverse;
    if constexpr (kHermitian) {
      const double diagonal = Group::from(dense::team::positive_or_nan(head), best);
      pivot = W(diagonal);
      inverse = W(reciprocal(diagonal));
    } else {
      pivot = Group::from(head, best);
      inverse = reciprocal(pivot);
    }
    if (Group::own() == best) {
      step_ = k;
      pivot_ = pivot;
      reciprocal_ = inverse;
    }
    const W multiplier = step_ > k ? core::multiply(head, inverse) : W(0);
    if (step_ > k) row_[k] = multiplier;
#pragma unroll
    for (int j = k + 1; j < kWidth; ++j) {
      if (j % (kLanes > 8 ? 4 : 2) == 0 && j >= n_) break;
      const W entry =
          kHermitian ? core::conjugate(Group::from(head, j)) : Group::from(row_[j], best);
      row_[j] =
          kHermitian && step_ == k ? entry : dense::team::minus_product(row_[j], multiplier, entry);
    }
  }

  const W* given_;
  int n_;
  /// The one that the lane won, or kLanes until then, or -1 if it has no row.
  int step_;
  W row_[kWidth];
  W pivot_ = W(1);
  W reciprocal_ = W(1);
  /// A byte for each step.
  unsigned winners_[(kWidth + 3) / 4] = {};
  bool is_odd_ = false;
};

}  // namespace pivotry::stack::gpu
