// A triangular factor where the caller keeps it, applied to a vector in shared memory by a group of
// lanes, a row to each. All of a warp must call together, with one order and one width.
#pragma once

#include "cuda/warp.cuh"
#include "stack/cuda/callers.cuh"
#include "stack/cuda/verdict.cuh"

namespace pivotry::stack::gpu {

/// Neighbouring lanes. Their number is a power of two.
struct LaneGroup {
  int width;
  int own = cuda::lane_id() & (width - 1);

  template <class U>
  [[nodiscard]] __device__ U from(int lane, U value) const {
    return cuda::shuffle(value, cuda::lane_id() - own + lane);
  }
  /// Every lane gets the largest.
  [[nodiscard]] __device__ Size largest(Size size) const {
    for (int mask = width / 2; mask > 0; mask /= 2)
      size = size.merged({cuda::shuffle_xor(size.key, mask)});
    return size;
  }
};

/// An upper triangle is a lower one whose rows and columns count from the end.
template <class T>
class Triangle {
  using W = core::Wide<T>;

 public:
  __device__ Triangle(const Task& task, Index item, Factor factor, LaneGroup group)
      : factor_(factor),
        group_(group),
        n_(task.order),
        step_(factor.is_upper ? -1 : 1),
        is_queued_(task.is_queued) {
    const bool is_by_columns = task.a.is_column_major != factor.is_transposed;
    down_ = is_by_columns ? step_ : step_ * n_;
    across_ = is_by_columns ? step_ * n_ : step_;
    corner_ = static_cast<const T*>(task.a.data) + item * n_ * n_ + at(0) * (n_ + 1);
  }

  /// v ← F⁻¹·v. A pivot gives NaN if it is not moderate, or in a queued task if it is negligible.
  __device__ void solve(W* v) const {
    for (int first = 0; first < n_; first += group_.width) {
      const int i = min(first + group_.own, n_ - 1);
      W sum = v[at(i)];
#pragma unroll 8
      for (int j = 0; j < first; ++j) sum = dense::team::minus_product(sum, entry(i, j), v[at(j)]);
      const W pivot = diagonal(i);
      const W inverse = Size::of(pivot).is_moderate() ? dense::team::reciprocal(pivot)
                                                      : extreme_reciprocal(pivot);
      const int last = min(first + group_.width, n_) - 1;
#pragma unroll 4
      for (int j = first; j < last; ++j) {
        const W below = j < i ? entry(i, j) : W(0);
        const W known = group_.from(j - first, core::multiply(sum, inverse));
        sum = dense::team::minus_product(sum, below, known);
      }
      __syncwarp();
      if (first + group_.own < n_) v[at(i)] = core::multiply(sum, inverse);
      __syncwarp();
    }
  }

  /// v ← F·v and sizes ← |F|·sizes.
  // NOLINTNEXTLINE(readability-non-const-parameter): the linter misses the write.
  __device__ void multiply(W* v, double* sizes) const {
    for (int first = (n_ - 1) & -group_.width; first >= 0; first -= group_.width) {
      const int i = min(first + group_.own, n_ - 1);
      W sum = core::multiply(diagonal(i), v[at(i)]);
      double size = core::magnitude(diagonal(i)) * sizes[at(i)];
#pragma unroll 8
      for (int j = 0; j < i; ++j) {
        const W f = entry(i, j);
        sum = core::multiply_add(f, v[at(j)], sum);
        size = fma(core::magnitude(f), sizes[at(j)], size);
      }
      __syncwarp();
      if (first + group_.own >= n_) continue;
      v[at(i)] = sum;
      sizes[at(i)] = size;
    }
    __syncwarp();
  }

 private:
  [[nodiscard]] __device__ int at(int i) const { return (step_ < 0 ? n_ - 1 : 0) + step_ * i; }
  [[nodiscard]] __device__ W extreme_reciprocal(W pivot) const {
    return is_queued_ && !core::is_negligible(pivot) ? core::reciprocal_or_zero(pivot) : W(NAN);
  }
  [[nodiscard]] __device__ W entry(int i, int j) const {
    const W stored = widen(corner_[i * down_ + j * across_]);
    return factor_.is_conjugated ? core::conjugate(stored) : stored;
  }
  [[nodiscard]] __device__ W diagonal(int i) const { return factor_.is_unit ? W(1) : entry(i, i); }

  Factor factor_;
  LaneGroup group_;
  int n_;
  int step_;
  bool is_queued_;
  int down_;
  int across_;
  const T* corner_;
};

}  // namespace pivotry::stack::gpu
