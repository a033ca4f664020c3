// The screen for solves with the caller's factors. A group of lanes solves for one column, and puts
// it to the tests of dense/triangular.cpp with a margin. A matrix's columns are all in one block,
// which writes none until each has passed. A queued task has no second try, so it drops the margin,
// and its blocks share out the columns.
#include <algorithm>
#include <bit>
#include <complex>

#include "cuda/launch.cuh"
#include "stack/cuda/substitution.hpp"
#include "stack/cuda/triangle.cuh"

namespace pivotry::stack::gpu {
namespace {

constexpr int kMostThreads = 256;

// A block has `matrices` times `columns` groups of `width` lanes, and spare ones to fill a warp.
struct Tiling {
  int width;
  int columns;
  int matrices;
};

// In shared memory a group has x, a second vector, its sizes and the order of the rows. An odd
// pitch keeps groups in different banks.
template <class W>
constexpr int kRowBytes = 2 * sizeof(W) + sizeof(double) + sizeof(int);

template <class T>
class ColumnSolver {
  using W = core::Wide<T>;

 public:
  __device__ ColumnSolver(const Task& task, Index item, int width)
      : task_(task), item_(item), group_{width} {
    const int all = blockDim.x / width * (n_ | 1);
    const int own = threadIdx.x / width * (n_ | 1);
    x_ = cuda::dynamic_shared<W>() + own;
    v_ = x_ + all;
    sizes_ = reinterpret_cast<double*>(x_ - own + 2 * all) + own;
    order_ = reinterpret_cast<int*>(sizes_ - own + all) + own;
  }

  // Returns, in the group's first lane, whether each pivot is a row.
  __device__ bool order_rows() const {
    for_rows([&](int i) { order_[i] = i; });
    bool are_rows = true;
    if (task_.pivots != nullptr && group_.own == 0) {
      for (int step = 0; step < n_; ++step) {
        const int row = task_.pivots[item_ * n_ + step];
        are_rows = are_rows && row >= 0 && row < n_;
        if (!are_rows) continue;
        const int displaced = order_[step];
        order_[step] = order_[row];
        order_[row] = displaced;
      }
    }
    __syncwarp();
    return are_rows;
  }

  __device__ void solve(int column) {
    lift_ = 1;
    if (task_.is_queued) {
      const Size b = largest([&](int i) { return side(i, column); });
      if (!b.is_moderate()) lift_ = power_of_two(-max(-1022, min(b.exponent(), 1022)));
    }
    for_rows([&](int i) { x_[i] = side(i, column); });
    substitute(x_);
  }

  // r = b − F₁·F₂·x must be small beside s = |F₁|·|F₂|·|x|, and x must keep some digits.
  __device__ Status check(int column) const {
    const Size x = largest([&](int i) {
      v_[i] = x_[i];
      return sizes_[i] = core::magnitude(x_[i]);
    });
    for (int k = task_.factor_count - 1; k >= 0; --k) factor(k).multiply(v_, sizes_);
    const Size s = largest([&](int i) { return sizes_[i]; });
    const Size b = largest([&](int i) { return side(i, column); });
    const double share = 1 / sqrt(static_cast<double>(n_));
    const Size r = largest([&](int i) {
      const double of_row = core::magnitude(core::add(v_[i], core::negate(side(i, column))));
      sizes_[i] = sizes_[i] * share + of_row * (1 / kRoundoff);
      return of_row;
    });
    const bool has_digits = keeps_digits(value_of(x));
    const Size answer = Size::of(value_of(x), inverse_of_power(lift_));
    const bool fits = task_.is_single ? !(answer.overflows_single() || answer.underflows_single())
                                      : x.key == 0 || abs(answer.exponent()) < 1023;
    if (b.key == 0) return x.key == 0 && s.key == 0 ? Status::ok : kLeft;
    const bool is_moderate = task_.is_queued || (b.is_moderate() && x.is_moderate());
    if (!is_moderate || !fits || !(value_of(r) <= 15 * n_ * 0x1p-53 * value_of(s))) return kLeft;
    return has_digits ? Status::ok : Status::singular;
  }

  __device__ void deliver(int column, bool is_wanted) const {
    const auto x = Strided<T>::of(task_.x, item_, n_, task_.sides);
    for_rows([&](int i) {
      if (is_wanted)
        x(task_.exchanges_unknowns ? order_[i] : i, column) =
            core::convert<T>(core::times_real(x_[i], inverse_of_power(lift_)));
    });
  }

 private:
  static constexpr bool kIsSingle = sizeof(core::Real<T>) == 4;
  static constexpr double kRoundoff = kIsSingle ? 0x1p-24 : 0x1p-53;

  // Solves for the noise in `sizes_` with random signs, and with more of them after a near miss.
  // The dense call asks for 64 roundoffs.
  __device__ bool keeps_digits(double x_norm) const {
    constexpr int kProbes = 4;
    const double least_roundoffs = task_.is_queued ? 64 : 512;
    Size error;
    for (int probe = 0; probe < kProbes; ++probe) {
      for_rows([&](int i) { v_[i] = W(core::screen_probe(probe * n_ + i, 0) * sizes_[i]); });
      substitute(v_);
      error = error.merged(largest([&](int i) { return core::magnitude(v_[i]); }));
      if (cuda::ballot(core::near_miss<T>(probe) * kRoundoff * value_of(error) > x_norm) == 0)
        break;
    }
    return least_roundoffs * kRoundoff * value_of(error) <= x_norm;
  }

  __device__ void substitute(W* v) const {
    for (int k = 0; k < task_.factor_count; ++k) factor(k).solve(v);
  }
  __device__ Triangle<T> factor(int k) const { return {task_, item_, task_.factors[k], group_}; }
  __device__ W side(int i, int column) const {
    const auto b = Strided<T>::of(task_.b, item_, n_, task_.sides);
    return core::times_real(widen(b(task_.exchanges_unknowns ? i : order_[i], column)), lift_);
  }

  template <class Body>
  __device__ void for_rows(Body body) const {
#pragma unroll 1
    for (int i = group_.own; i < n_; i += group_.width) body(i);
    __syncwarp();
  }
  // It is 0 only if all are.
  template <class Entry>
  __device__ Size largest(Entry entry) const {
    Size size;
    for_rows([&](int i) { size = size.merged(Size::of(entry(i), 1)); });
    return group_.largest(size);
  }
  // To six digits. An infinity gives NaN, which fails every test.
  __device__ static double value_of(Size size) {
    return __hiloint2double(size.key, size.exponent() == 1024 ? 1 : 0);
  }

  const Task& task_;
  Index item_;
  LaneGroup group_;
  int n_ = task_.order;
  W* x_;
  W* v_;
  double* sizes_;
  int* order_;
  /// What the column in hand is multiplied by.
  double lift_ = 1;
};

// A group without a matrix or a column keeps step by repeating the last. Shared memory holds one
// round of columns, so the earlier rounds are solved again for delivery.
template <class W>
__global__ void __launch_bounds__(kMostThreads, 3)
    screen_columns(const __grid_constant__ Task task, Tiling tiling) {
  const int group = threadIdx.x / tiling.width;
  const int slot = group / tiling.columns;
  const Index item = Index{blockIdx.x} * tiling.matrices + slot;
  const bool has_matrix = slot < tiling.matrices && item < task.count;
  const int first = group % tiling.columns;
  const int last_round = (task.sides - 1) / tiling.columns * tiling.columns;
  const auto column = [&](int round) { return min(round + first, task.sides - 1); };
  char* const is_left = cuda::dynamic_shared<char>() +
                        blockDim.x / tiling.width * (task.order | 1) * kRowBytes<W> + slot;
  *is_left = 0;
  __syncthreads();
  with_entry_type<W>(task, [&]<class T>(T) {
    ColumnSolver<T> solver(task, min(item, task.count - 1), tiling.width);
    if (!solver.order_rows()) *is_left = 1;
    for (int round = 0; round <= last_round; round += tiling.columns) {
      solver.solve(column(round));
      if (solver.check(column(round)) != Status::ok) *is_left = 1;
    }
    __syncthreads();
    for (int round = last_round; round >= 0; round -= tiling.columns) {
      if (round != last_round) solver.solve(column(round));
      solver.deliver(column(round), has_matrix && *is_left == 0 && round + first < task.sides);
    }
  });
  if (has_matrix && first == 0) task.status[item] = *is_left != 0 ? kLeft : Status::ok;
}

// A group for each column of each matrix. The statuses start as ok, and rcond as NaN.
template <class W>
__global__ void __launch_bounds__(kMostThreads, 3)
    solve_columns(const __grid_constant__ Task task, int width) {
  const Index group = (Index{blockIdx.x} * blockDim.x + threadIdx.x) / width;
  const Index last = task.count * task.sides - 1;
  const Index item = min(group, last) / task.sides;
  const auto column = static_cast<int>(min(group, last) % task.sides);
  with_entry_type<W>(task, [&]<class T>(T) {
    ColumnSolver<T> solver(task, item, width);
    const bool are_rows = solver.order_rows();
    solver.solve(column);
    const Status status = solver.check(column);
    solver.deliver(column, group <= last && status == Status::ok);
    if (group > last || threadIdx.x % width != 0) return;
    if (status != Status::ok || !are_rows) task.status[item] = kLeft;
    if (status == Status::singular) task.rcond[item] = 0;
  });
}

}  // namespace

template <class W>
void screen_by_substitution(cuda::Backend& backend, const Task& task) {
  // Narrow groups idle less on a triangle, so a lane takes four rows if that leaves the GPU full.
  const bool is_ample =
      task.count * task.sides * task.order >= 4096 * backend.limits().multiprocessors;
  const unsigned lanes = is_ample ? (task.order + 3) / 4 : task.order;
  const int width = std::min<int>(std::bit_ceil(lanes), cuda::kWarpSize);
  const int in_warp = cuda::kWarpSize / width;
  const int warp_bytes = in_warp * ((task.order | 1) * kRowBytes<W> + 1);
  const int most_warps = std::min<int>(kMostThreads / cuda::kWarpSize,
                                       backend.limits().shared_bytes_per_block / warp_bytes);
  if (task.is_queued) {
    const int warps = std::min(most_warps, 2);
    cuda::launch(backend, "solve_columns", solve_columns<cuda::Native<W>>,
                 {core::divide_up(task.count * task.sides, warps * in_warp),
                  warps * cuda::kWarpSize, static_cast<std::size_t>(warps * warp_bytes)},
                 task, width);
    return;
  }
  const Index rounds = core::divide_up(task.sides, most_warps * in_warp);
  const auto columns = static_cast<int>(core::divide_up(task.sides, rounds));
  const int matrices = std::max(1, std::min(most_warps, 2) * in_warp / columns);
  const auto warps = static_cast<int>(core::divide_up(matrices * columns, in_warp));
  cuda::launch(backend, "screen_columns", screen_columns<cuda::Native<W>>,
               {core::divide_up(task.count, matrices), warps * cuda::kWarpSize,
                static_cast<std::size_t>(warps * warp_bytes)},
               task, Tiling{width, columns, matrices});
}

template void screen_by_substitution<double>(cuda::Backend&, const Task&);
template void screen_by_substitution<std::complex<double>>(cuda::Backend&, const Task&);

}  // namespace pivotry::stack::gpu
