// Gives a verdict on each matrix that a first pass has left, with no word from the host. A block
// takes such a matrix through the batches' careful method, which is slow and certain.
#include <algorithm>
#include <complex>

#include "batched/careful/solver.hpp"
#include "core/scalar_types.hpp"
#include "cuda/launch.cuh"
#include "stack/cuda/kernels.hpp"
#include "stack/cuda/plain_factors.cuh"

namespace pivotry::stack::gpu {
namespace {

using batched::Item;
using batched::gpu::BlockTeam;

constexpr int kMostThreads = 256;

template <class T>
class Settler {
  using W = core::Wide<T>;
  using Careful = batched::CompleteLu<W, BlockTeam>;

 public:
  /// The careful method's own, then A, a spare number, and the scales of the rows and columns.
  __host__ __device__ static std::size_t workspace_bytes(int order) {
    const auto n = static_cast<std::size_t>(order);
    return (Careful::workspace_bytes(order) + (n * n + 1) * sizeof(T) + 2 * n * sizeof(int) + 15) /
           16 * 16;
  }

  __device__ Settler(const Task& task, Index item, std::byte* workspace)
      : task_(task),
        item_(item),
        workspace_(workspace),
        a_{reinterpret_cast<T*>(workspace + Careful::workspace_bytes(n_)), n_, 1},
        plain_(n_, reinterpret_cast<int*>(a_.data + n_ * n_ + 1)) {}

  __device__ void run() const {
    const Status given = task_.status[item_];
    team_.sync();
    Status status = given == kLeft ? decide() : given;
    // With its determinant, an inverse that is out of range is only NaN.
    if (status == Status::out_of_range && task_.phases != nullptr) status = Status::ok;
    const bool is_kept = task_.factor_count == 0 &&
                         (status == Status::singular ||
                          (status == Status::out_of_range && task_.goal == Goal::determinant));
    if (status != Status::ok && !is_kept) erase();
    team_.for_each(1, [&](int) { task_.status[item_] = status; });
  }

 private:
  [[nodiscard]] __device__ batched::Stack<T> matrices(Matrices all, int columns) const {
    return {static_cast<T*>(all.data) + item_ * n_ * columns, n_, columns, all.is_column_major};
  }
  [[nodiscard]] __device__ Item<T> given() const { return matrices(task_.a, n_)[0]; }
  [[nodiscard]] __device__ Item<T> sides() const { return matrices(task_.b, task_.sides)[0]; }
  [[nodiscard]] __device__ Item<T> answer() const {
    return matrices(task_.x, task_.answer_columns())[0];
  }
  [[nodiscard]] __device__ Item<const T> copy() const { return {a_.data, n_, 1}; }

  // Of the entries (i, j) of a matrix with so many columns.
  template <class Condition>
  [[nodiscard]] __device__ bool any(int columns, Condition condition) const {
    return team_.largest(n_ * columns,
                         [&](int e) { return condition(e / columns, e % columns) ? 1U : 0U; }) != 0;
  }

  [[nodiscard]] __device__ Status decide() const {
    if (any(task_.sides, [&](int i, int j) { return !core::is_finite(sides()(i, j)); }))
      return Status::not_finite;
    if (task_.factor_count != 0) return why_factors_fail();
    team_.for_each(n_, n_, [&](int i, int j) {
      const bool is_mirrored = task_.is_by_triangle && (j < i) == task_.is_upper;
      const T stored = is_mirrored ? given()(j, i) : given()(i, j);
      a_(i, j) = task_.is_by_triangle ? hermitian_entry(stored, i, j, is_mirrored) : stored;
    });
    const Item<T> read = task_.compares_triangles ? given() : a_;
    if (any(n_, [&](int i, int j) { return !core::is_finite(read(i, j)); }))
      return Status::not_finite;
    if (task_.goal == Goal::lu) return factor_with_exchanges();

    W* const room = reinterpret_cast<W*>(workspace_);
    if (!task_.is_by_triangle) {
      plain_.equilibrate(copy());
      return solve(!plain_.lu(copy(), room, nullptr));
    }
    plain_.equilibrate_hermitian(copy());
    if (task_.compares_triangles && any(n_, [&](int i, int j) {
          const W difference = core::add(widen(read(i, j)), core::negate(widen(a_(i, j))));
          return !(core::magnitude(plain_.scaled(difference, i, j)) <= core::backward_limit<T>(n_));
        }))
      return Status::not_hermitian;
    if (!plain_.cholesky(copy(), room)) return Status::not_positive_definite;
    return task_.goal == Goal::cholesky ? deliver_cholesky(room) : solve(false);
  }

  [[nodiscard]] __device__ Status solve(bool had_zero_pivot) const {
    using batched::Operation;
    team_.for_each(n_, task_.answer_columns(), [&](int i, int j) {
      answer()(i, j) = task_.goal == Goal::inverse ? a_(i, j) : sides()(i, j);
    });
    team_.for_each(1, [&](int) {
      task_.status[item_] = had_zero_pivot ? batched::kUndecidedAtZeroPivot : batched::kUndecided;
    });
    T* const values = static_cast<T*>(task_.phases != nullptr ? task_.phases : task_.values);
    T* const spare = task_.goal == Goal::determinant ? a_.data + n_ * n_ : nullptr;
    const batched::Task<T> one{
        .operation = task_.goal == Goal::inverse    ? Operation::inverse
                     : task_.goal == Goal::solution ? Operation::solve
                                                    : Operation::determinant,
        .count = 1,
        .a = {a_.data, n_, n_},
        .x = matrices(task_.x, task_.answer_columns()),
        .values = values != nullptr ? values + item_ : spare,
        .log_abs = task_.log_abs != nullptr ? task_.log_abs + item_ : nullptr,
        .status = task_.status + item_,
        .keep_singular = task_.keep_singular,
        .side = task_.transposes ? InverseSide::left : InverseSide::right};
    batched::CarefulSolver<T, BlockTeam>(team_, one, 0, workspace_).run();
    const Status status = task_.status[item_];
    team_.sync();
    return status == Status::out_of_range && one.values == spare && spare != nullptr ? Status::ok
                                                                                     : status;
  }

  [[nodiscard]] __device__ Status deliver_cholesky(const W* room) const {
    team_.for_each(n_, n_, [&](int i, int j) {
      const T entry = core::convert<T>(plain_.cholesky_entry(room, i, j));
      task_.is_upper ? answer()(j, i) = core::conjugate(entry) : answer()(i, j) = entry;
    });
    Careful careful(team_, n_, copy(), workspace_);
    if (careful.run() && !careful.template is_singular<T>(1)) return Status::ok;
    if (!task_.keep_singular) erase();
    return Status::singular;
  }

  // The rows are compared in the units that the careful method finds.
  [[nodiscard]] __device__ Status factor_with_exchanges() const {
    Careful careful(team_, n_, copy(), workspace_);
    const bool is_regular = careful.run() && !careful.template is_singular<T>(1);
    is_regular ? plain_.take_scales(careful) : plain_.equilibrate(copy());
    W* const room = careful.vector(0);
    const bool has_pivots = plain_.lu(copy(), room, task_.pivots + item_ * n_);
    if (plain_.have_pivots_grown(room)) return Status::check_failed;
    const bool is_lost = any(n_, [&](int i, int j) {
      const T entry = answer()(i, j) = core::convert<T>(plain_.lu_entry(room, i, j));
      return !core::is_finite(entry) ||
             (i == j && is_regular && has_pivots && core::magnitude(entry) == 0);
    });
    return is_lost                    ? Status::out_of_range
           : is_regular && has_pivots ? Status::ok
                                      : Status::singular;
  }

  // The substitution has left an rcond of 0 where a column has too few digits.
  [[nodiscard]] __device__ Status why_factors_fail() const {
    const auto is_read = [&](int i, int j) {
      bool found = false;
      for (int k = 0; k < task_.factor_count; ++k) {
        const Factor factor = task_.factors[k];
        found |= i == j ? !factor.is_unit : (i < j) == (factor.is_upper != factor.is_transposed);
      }
      return found;
    };
    if (any(n_, [&](int i, int j) { return is_read(i, j) && !core::is_finite(given()(i, j)); }))
      return Status::not_finite;
    const int* const pivots = task_.pivots == nullptr ? nullptr : task_.pivots + item_ * n_;
    if (pivots != nullptr && any(1, [&](int i, int) { return pivots[i] < 0 || pivots[i] >= n_; }))
      return Status::check_failed;
    const bool has_zero_pivot =
        any(1, [&](int i, int) { return is_read(i, i) && core::magnitude(given()(i, i)) == 0; });
    return has_zero_pivot || task_.rcond[item_] == 0 ? Status::singular : Status::out_of_range;
  }

  __device__ void erase() const {
    const T nan = core::multiply(T(NAN), T(NAN));
    team_.for_each(n_, task_.answer_columns(), [&](int i, int j) { answer()(i, j) = nan; });
    if (task_.goal == Goal::lu)
      team_.for_each(n_, [&](int k) { task_.pivots[item_ * n_ + k] = 0; });
    team_.for_each(1, [&](int) {
      if (task_.values != nullptr) static_cast<T*>(task_.values)[item_] = nan;
      if (task_.phases != nullptr) static_cast<T*>(task_.phases)[item_] = nan;
      if (task_.log_abs != nullptr) task_.log_abs[item_] = NAN;
    });
  }

  BlockTeam team_;
  const Task& task_;
  Index item_;
  int n_ = task_.order;
  std::byte* workspace_;
  Item<T> a_;
  PlainFactors<T> plain_;
};

// A block takes `run` matrices at a time. A singular one has its answer, or its NaN, already.
template <class T>
__global__ void __launch_bounds__(kMostThreads)
    settle_in_blocks(const __grid_constant__ Task task, std::byte* workspaces, int run) {
  const BlockTeam team;
  const std::size_t bytes = Settler<T>::workspace_bytes(task.factor_count != 0 ? 0 : task.order);
  for (Index first = Index{blockIdx.x} * run; first < task.count; first += Index{gridDim.x} * run) {
    const auto key = [&](int i) {
      const Status status = task.status[first + i];
      return status == Status::ok || status == Status::singular ? 0U : i + 1U;
    };
    int end = static_cast<int>(min(Index{run}, task.count - first));
    while ((end = static_cast<int>(team.largest(end, key)) - 1) >= 0)
      Settler<T>(task, first + end, workspaces + blockIdx.x * bytes).run();
  }
}

template <class T>
void launch(cuda::Backend& backend, const Task& task) {
  constexpr std::size_t kMostBytes = 64 << 20;
  constexpr Index kLongestRun = 512;
  const int n = task.order;
  const std::size_t bytes = Settler<T>::workspace_bytes(task.factor_count != 0 ? 0 : n);
  const auto fitting =
      static_cast<Index>(std::min(kMostBytes, backend.allowed_bytes() / 2) / bytes);
  const Index blocks = std::min(
      {task.count, std::max<Index>(fitting, 1), Index{16} * backend.limits().multiprocessors});
  const core::Buffer<std::byte> workspaces(backend, static_cast<Index>(blocks * bytes));
  const int threads = n <= cuda::kWarpSize ? cuda::kWarpSize : n <= 64 ? 64 : kMostThreads;
  cuda::launch(backend, "settle_in_blocks", settle_in_blocks<T>, {blocks, threads}, task,
               workspaces.data(),
               static_cast<int>(std::min(core::divide_up(task.count, blocks), kLongestRun)));
}

}  // namespace

void settle(cuda::Backend& backend, const Task& task) {
  if (task.is_complex) {
    task.is_single ? launch<cuda::Complex<float>>(backend, task)
                   : launch<cuda::Complex<double>>(backend, task);
  } else {
    task.is_single ? launch<float>(backend, task) : launch<double>(backend, task);
  }
}

}  // namespace pivotry::stack::gpu
