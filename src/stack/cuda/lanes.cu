// The screen for the smallest matrices, with part of a warp for each.
#include <algorithm>
#include <complex>

#include "cuda/launch.cuh"
#include "stack/cuda/callers.cuh"
#include "stack/cuda/kernels.hpp"
#include "stack/cuda/lane_factors.cuh"
#include "stack/cuda/verdict.cuh"

namespace pivotry::stack::gpu {
namespace {

using dense::team::modulus;

constexpr int kThreads = 64;

// In shared memory each lane has a row of A, a row of the answer, and a scale. Odd pitches keep
// them in different banks.
__host__ __device__ int answer_pitch(const Task& task) {
  return task.answer_columns() | 1;
}

// A group past the end of the stack keeps step with its warp by repeating the last matrix.
template <class W, int kWidth, bool kHermitian>
class LaneScreen {
  static constexpr int kLanes = kLanesFor<kWidth>;
  using Group = Lanes<kLanes>;
  using Factors = LaneFactors<W, kWidth, kHermitian>;
  static constexpr int kPitch = kLanes + 1;

 public:
  static std::size_t shared_bytes(const Task& task) {
    return kThreads * ((kPitch + answer_pitch(task)) * sizeof(W) + sizeof(double));
  }

  __device__ __forceinline__ LaneScreen(const Task& task, Index item)
      : task_(task), item_(min(item, task.count - 1)), is_spare_(item >= task.count) {}

  __device__ __forceinline__ void run() {
    load();
    kHermitian ? complete_and_scale() : scale();
    const Factors factors(&a(lane_, 0), n_, row_scale_);
    const Tests tests(task_, kHermitian, is_alike_);
    float condition = 0;
    bool passes = false;
    if (task_.goal != Goal::inverse) {
      condition = probe(factors);
      for (int j = 0; j < task_.sides; ++j) solve(factors, j);
      error_ = Group::largest(error_);
      is_doubtful_ |= !tests.is_stable(error_);
      passes = tests.passes_at_first_sight(condition, core::kScreenProbes);
    }
    Status status = Status::ok;
    if (cuda::ballot(!passes) != 0) {
      const Inverse inverse = invert(factors);
      if (!passes) status = judge(tests, inverse);
      condition = inverse.condition;
    }
    if (Group::any(is_doubtful_)) status = kLeft;
    status = deliver(factors, status);
    if (lane_ == 0 && !is_spare_) deliver_findings(task_, item_, status, condition, error_);
  }

 private:
  struct Inverse {
    float condition;
    float sensitivity;
    /// ‖Â·X̂ − I‖∞, and the largest share that an entry of that has of its own terms.
    float residual;
    float error;
  };

  [[nodiscard]] __device__ int first_thread() const {
    return static_cast<int>(threadIdx.x) - lane_;
  }
  [[nodiscard]] __device__ bool has_row() const { return lane_ < n_; }
  [[nodiscard]] __device__ W& a(int i, int j) const {
    return cuda::dynamic_shared<W>()[(first_thread() + i) * kPitch + j];
  }
  [[nodiscard]] __device__ W& x(int i, int j) const {
    return cuda::dynamic_shared<W>()[kThreads * kPitch +
                                     (first_thread() + i) * answer_pitch(task_) + j];
  }
  [[nodiscard]] __device__ double& scale_of(int row) const {
    W* const end = cuda::dynamic_shared<W>() + kThreads * (kPitch + answer_pitch(task_));
    return reinterpret_cast<double*>(end)[first_thread() + row];
  }

  __device__ __forceinline__ void load() const {
    with_entry_type<W>(task_, [&]<class T>(T) {
      const T* const stored = &Strided<T>::of(task_.a, item_, n_, n_)(0, 0) + lane_;
      T entries[kLanes];
#pragma unroll
      for (int i = 0; i < kLanes; ++i)
        entries[i] = has_row() && i < kWidth && i < n_ ? stored[i * n_] : T(0);
#pragma unroll
      for (int i = 0; i < kLanes; ++i)
        (task_.a.is_column_major ? a(lane_, i) : a(i, lane_)) = widen(entries[i]);
    });
    __syncwarp();
  }

  __device__ __forceinline__ void scale() {
    Size row;
#pragma unroll
    for (int j = 0; j < kWidth; ++j) row = row.merged(Size::of(a(lane_, j)));
    scale_of(lane_) = row_scale_ = balancing_scale(row);
    __syncwarp();
    Size column;
    double sum = 0;
#pragma unroll
    for (int i = 0; i < kWidth; ++i) {
      const W entry = core::times_real(a(i, lane_), scale_of(i));
      column = column.merged(Size::of(entry));
      sum += modulus(entry);
    }
    column_scale_ = balancing_scale(column);
    norm_ = Group::largest(static_cast<float>(sum * column_scale_));
    is_doubtful_ = has_row() && !(row.is_moderate() && column.is_moderate());
    const int spread =
        max(Size{Group::largest(row.key)}.exponent() - row.exponent(), -column.exponent());
    is_alike_ = !Group::any(has_row() && spread > core::kAlikeExponents);
    if (!task_.transposes) return;
    __syncwarp();
#pragma unroll 1
    for (int j = 0; j < lane_; ++j) {
      const W entry = a(lane_, j);
      a(lane_, j) = a(j, lane_);
      a(j, lane_) = entry;
    }
    __syncwarp();
    row_scale_ = column_scale_;
    column_scale_ = scale_of(lane_);
  }

  __device__ __forceinline__ void complete_and_scale() {
    const Size diagonal = Size::of(core::real_part(a(lane_, lane_)));
    scale_of(lane_) = row_scale_ = column_scale_ = hermitian_scale(diagonal);
    is_doubtful_ = has_row() && !diagonal.is_moderate();
    __syncwarp();
    W row[kWidth];
    double sum = 0;
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
      const bool is_mirrored = (j < lane_) == task_.is_upper;
      row[j] = hermitian_entry(is_mirrored ? a(j, lane_) : a(lane_, j), lane_, j, is_mirrored);
      sum += modulus(row[j]) * scale_of(j);
      if (!task_.compares_triangles) continue;
      const double difference = core::magnitude(core::add(a(lane_, j), core::negate(row[j])));
      is_doubtful_ |= !(difference * scale_of(j) * row_scale_ <= Tests::most_asymmetry(task_));
    }
    norm_ = Group::largest(static_cast<float>(sum * row_scale_));
    __syncwarp();
#pragma unroll
    for (int j = 0; j < kWidth; ++j) a(lane_, j) = row[j];
    __syncwarp();
  }

  // |x̂ᵢ|, for a right-hand side in the units of Â's rows.
  [[nodiscard]] __device__ double size_in_units(W unknown) const {
    return modulus(core::times_real(unknown, inverse_of_power(column_scale_)));
  }

  __device__ static float backward_error(const Solved<W>& solved, W side) {
    return error_of(solved.residual, solved.size + core::magnitude(side));
  }

  // Returns ‖Â‖₁·Σ‖y‖₁.
  __device__ __forceinline__ float probe(const Factors& factors) {
    const double unit = has_row() ? inverse_of_power(row_scale_) : 0;
    const W side(core::screen_probe(lane_, 0) * unit);
    Solved<W> y[] = {{W(0), side, 0}, {W(0), W(core::screen_probe(lane_, 1) * unit), 0}};
    factors.solve(y);
    error_ = backward_error(y[0], side);
    return norm_ * Group::sum(static_cast<float>(size_in_units(y[0].unknown) +
                                                 size_in_units(y[1].unknown)));
  }

  __device__ __forceinline__ void solve(const Factors& factors, int j) {
    W side(0);
    with_entry_type<W>(task_, [&]<class T>(T) {
      if (has_row()) side = widen(Strided<T>::of(task_.b, item_, n_, task_.sides)(lane_, j));
    });
    const Size largest{Group::largest(Size::of(side, row_scale_).key)};
    const double lift = lift_of(largest);
    side = core::times_real(side, lift);
    Solved<W> solved[] = {{W(0), side, 0}};
    factors.solve(solved);
    error_ = worse(error_, backward_error(solved[0], side));
    x(lane_, j) = core::times_real(solved[0].unknown, inverse_of_power(lift));
    is_doubtful_ |= largest.key != 0 && !largest.is_moderate();
    if (!task_.is_single) return;
    const Size answer{Group::largest(Size::of(x(lane_, j)).key)};
    is_doubtful_ |= answer.overflows_single() || answer.underflows_single();
  }

  __device__ __forceinline__ Inverse invert(const Factors& factors) {
    constexpr int kAtOnce = 2;
    float row_sum = 0;
    float most_column_sum = 0;
    Inverse found{};
#pragma unroll 1
    for (int first = 0; first < n_; first += kAtOnce) {
      const auto side = [&](int c) { return W(has_row() && lane_ == first + c ? 1 : 0); };
      Solved<W> columns[kAtOnce] = {{W(0), side(0), 0}, {W(0), side(1), 0}};
      factors.solve(columns);
#pragma unroll
      for (int c = 0; c < kAtOnce; ++c) {
        const double unit = Group::from(inverse_of_power(row_scale_), first + c);
        const auto size = static_cast<float>(size_in_units(columns[c].unknown) * unit);
        row_sum += size;
        most_column_sum = worse(most_column_sum, Group::sum(size));
        if (lane_ == first + c) found.sensitivity = static_cast<float>(columns[c].size);
        found.residual +=
            static_cast<float>(core::magnitude(columns[c].residual) * row_scale_ * unit);
        found.error = worse(found.error, backward_error(columns[c], side(c)));
        if (task_.goal != Goal::inverse || first + c == n_) continue;
        x(lane_, first + c) = columns[c].unknown;
        is_doubtful_ |= task_.is_single && Size::of(columns[c].unknown).overflows_single();
      }
    }
    return {norm_ * Group::largest(task_.transposes ? row_sum : most_column_sum),
            Group::sum(found.sensitivity), Group::largest(found.residual),
            Group::largest(found.error)};
  }

  // As the full check, which asks about each entry only where the units may have done harm.
  __device__ Status judge(const Tests& tests, const Inverse& inverse) {
    if (task_.goal == Goal::inverse) {
      error_ = inverse.residual;
      const bool holds = tests.is_stable(inverse.error) ||
                         tests.owes_little_to_units(inverse.condition, inverse.sensitivity);
      if (!holds || !tests.is_explained(inverse.residual, inverse.condition)) return kLeft;
    }
    return tests.verdict(inverse.condition, inverse.sensitivity);
  }

  __device__ __forceinline__ Status deliver(const Factors& factors, Status status) const {
    const bool writes = status != kLeft && !is_spare_;
    if (task_.has_determinant()) {
      const auto product = cuda::merge_lanes<kLanes>(Product<W>::of(factors.signed_pivot()),
                                                     [](auto p, auto q) { return p.times(q); });
      if (writes && lane_ == 0) status = deliver_determinant(task_, item_, product, status);
      if (task_.goal == Goal::determinant) return status;
    }
    if (kHermitian && task_.goal == Goal::cholesky) take_cholesky_factor(factors);
    __syncwarp();
    if (!writes) return status;
    const int columns = task_.answer_columns();
    const bool by_columns = task_.x.is_column_major || columns == 1;
    const int length = by_columns ? n_ : columns;
    if (lane_ >= length) return status;
    with_entry_type<W>(task_, [&]<class T>(T) {
      T* const stored = &Strided<T>::of(task_.x, item_, n_, columns)(0, 0) + lane_;
#pragma unroll 4
      for (int line = 0; line < (by_columns ? columns : n_); ++line) {
        const W entry = by_columns == task_.transposes ? x(line, lane_) : x(lane_, line);
        stored[line * length] = delivered<T>(task_, status, entry);
      }
    });
    return status;
  }

  // L·D^½, or its mirror image.
  __device__ __forceinline__ void take_cholesky_factor(const Factors& factors) const {
    const double own_root = sqrt(core::real_part(factors.pivot()));
#pragma unroll
    for (int k = 0; k < kWidth; ++k) {
      if (k == n_) break;
      const double root = Group::from(own_root, k);
      W entry = core::times_real(factors.multiplier(k), root);
      if (task_.is_upper) entry = core::conjugate(entry);
      if (has_row())
        (task_.is_upper ? x(k, lane_) : x(lane_, k)) = k < lane_ ? entry : W(k == lane_ ? root : 0);
    }
  }

  const Task& task_;
  Index item_;
  bool is_spare_;
  int n_ = task_.order;
  int lane_ = Group::own();
  double row_scale_ = 1;
  double column_scale_ = 1;
  float norm_ = 0;
  float error_ = 0;
  bool is_alike_ = true;
  bool is_doubtful_ = false;
};

// The steps wait on shuffles, so more warps pay, until a row itself would be spilled.
template <class W, int kWidth>
constexpr int least_blocks() {
  constexpr int kRowBytes = sizeof(W) * kWidth;
  if (kRowBytes > 256) return kWidth == 32 ? 4 : 6;
  return kRowBytes * sizeof(W) >= 2048 ? 8 : kRowBytes >= 128 ? 10 : 12;
}

template <class W, int kWidth, bool kHermitian>
__global__ void __launch_bounds__(kThreads, least_blocks<W, kWidth>())
    screen_by_lanes(const __grid_constant__ Task task) {
  constexpr int kLanes = kLanesFor<kWidth>;
  const Index thread = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if ((thread - cuda::lane_id()) / kLanes >= task.count) return;
  LaneScreen<W, kWidth, kHermitian>(task, thread / kLanes).run();
}

// The widths are 2, 4, 8, 12, 16, 24 and 32. A narrower row leaves registers for more warps.
template <class W, bool kHermitian, int kWidth = 2>
void launch_narrowest(cuda::Backend& backend, const Task& task) {
  if constexpr (kWidth < most_lanes(kHermitian)) {
    constexpr int kNext = kWidth + (kWidth < 8 ? kWidth : kWidth < 16 ? 4 : 8);
    if (std::max(task.order, task.sides) > kWidth)
      return launch_narrowest<W, kHermitian, kNext>(backend, task);
  }
  cuda::launch(backend, "screen_by_lanes", screen_by_lanes<W, kWidth, kHermitian>,
               {core::divide_up(task.count * kLanesFor<kWidth>, kThreads), kThreads,
                LaneScreen<W, kWidth, kHermitian>::shared_bytes(task)},
               task);
}

}  // namespace

template <class W>
void screen_in_lanes(cuda::Backend& backend, const Task& task) {
  task.is_by_triangle ? launch_narrowest<cuda::Native<W>, true>(backend, task)
                      : launch_narrowest<cuda::Native<W>, false>(backend, task);
}

template void screen_in_lanes<double>(cuda::Backend&, const Task&);
template void screen_in_lanes<std::complex<double>>(cuda::Backend&, const Task&);

}  // namespace pivotry::stack::gpu
