// A team of one thread. All of an item's code is compiled for each instruction set, since its
// double-double arithmetic needs fused multiply-adds as much as the tableau needs vectors.
#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "core/vector_targets.hpp"
#include "lp/batch/solve_item.hpp"
#include "lp/batch/steps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lp/batch/cpu/solve.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pivotry::lp::batch::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kTag;
constexpr int kLanes = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

// Each returns the squares of its new entries, added to `squares`.
HWY_INLINE Vector subtract(double* entries, Vector first, Vector second, Vector squares) {
  const Vector entry = hn::NegMulAdd(first, second, hn::Load(kTag, entries));
  hn::Store(entry, kTag, entries);
  return hn::MulAdd(entry, entry, squares);
}

template <int kRows>
HWY_INLINE void eliminate_rows(double* rows, int stride, const double* column, const double* row,
                               float* weights) {
  Vector squares[kRows];
  Vector factors[kRows];
  for (int i = 0; i < kRows; ++i) {
    squares[i] = hn::Zero(kTag);
    factors[i] = hn::Set(kTag, column[i]);
  }
  for (int slot = 0; slot < stride; slot += kLanes) {
    const Vector multiples = hn::LoadU(kTag, row + slot);
    for (int i = 0; i < kRows; ++i)
      squares[i] = subtract(rows + i * stride + slot, factors[i], multiples, squares[i]);
  }
  for (int i = 0; i < kRows; ++i)
    weights[i] = static_cast<float>(1 + hn::GetLane(hn::SumOfLanes(kTag, squares[i])));
}

template <int kRows>
HWY_INLINE void eliminate_across(double* rows, int stride, const double* column, const double* row,
                                 double* squares) {
  Vector factors[kRows];
  for (int i = 0; i < kRows; ++i) factors[i] = hn::Set(kTag, column[i]);
  for (int slot = 0; slot < stride; slot += kLanes) {
    const Vector multiples = hn::LoadU(kTag, row + slot);
    Vector sum = hn::LoadU(kTag, squares + slot);
    for (int i = 0; i < kRows; ++i)
      sum = subtract(rows + i * stride + slot, factors[i], multiples, sum);
    hn::StoreU(sum, kTag, squares + slot);
  }
}

HWY_NOINLINE void eliminate_weighing_rows(const Tableau& t, const double* column, const double* row,
                                          float* weights) {
  int i = 0;
  for (; i + 4 <= t.rows; i += 4)
    eliminate_rows<4>(t.row(i), t.stride, column + i, row, weights + i);
  for (; i < t.rows; ++i) eliminate_rows<1>(t.row(i), t.stride, column + i, row, weights + i);
}

HWY_NOINLINE void eliminate_weighing_columns(const Tableau& t, const double* column,
                                             const double* row, double* squares, float* weights) {
  std::fill_n(squares, t.stride, 1.0);
  int i = 0;
  for (; i + 4 <= t.rows; i += 4) eliminate_across<4>(t.row(i), t.stride, column + i, row, squares);
  for (; i < t.rows; ++i) eliminate_across<1>(t.row(i), t.stride, column + i, row, squares);
  for (int slot = 0; slot < t.slots; ++slot) weights[slot] = static_cast<float>(squares[slot]);
}

class Solo {
 public:
  Solo(const Task& task, int stride)
      : squares_(stride), counted_(std::max(task.rows, task.columns)) {}

  template <class Body>
  void for_each(int count, Body body) const {
    for (int at = 0; at < count; ++at) body(at);
  }

  template <class Body>
  void for_each(int rows, int columns, Body body) const {
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns; ++j) body(i, j);
    }
  }

  void sync() const {}
  template <class Value>
  Value merged(Value value) const {
    return value;
  }
  [[nodiscard]] static std::uint64_t largest(std::uint64_t value) { return value; }

  // Several lines take turns, so that their chains of additions run side by side.
  template <class Sum, class Counts, class Add, class Finish>
  void sum_lines(int lines, int length, Counts counts, Add add, Finish finish) {
    constexpr int kAtOnce = 8;
    int count = 0;
    for (int k = 0; k < length; ++k) {
      counted_[count] = k;
      count += int{counts(k)};
    }
    for (int first = 0; first < lines; first += kAtOnce) {
      std::array<Sum, kAtOnce> sums{};
      const int size = std::min(kAtOnce, lines - first);
      for (int at = 0; at < count; ++at) {
        for (int line = 0; line < size; ++line) add(sums[line], first + line, counted_[at]);
      }
      for (int line = 0; line < size; ++line) finish(first + line, sums[line]);
    }
  }

  template <Norms kNorms>
  void eliminate(const Tableau& t, const double* column, const double* row, float* weights) {
    if constexpr (kNorms == Norms::of_rows) {
      eliminate_weighing_rows(t, column, row, weights);
    } else {
      eliminate_weighing_columns(t, column, row, squares_.data(), weights);
    }
  }

 private:
  std::vector<double> squares_;
  std::vector<int> counted_;
};

HWY_FLATTEN void solve_items(const Task& task, core::Range items, int stride) {
  const Index entries = Index{task.rows} * stride;
  const auto tableau = hwy::AllocateAligned<double>(entries);
  if (!tableau) throw std::bad_alloc();
  std::fill_n(tableau.get(), entries, 0.0);
  std::vector<Precise> vectors(Vectors(nullptr, task.rows, task.columns, stride).bytes() /
                               sizeof(Precise));
  Workspace w(reinterpret_cast<std::byte*>(vectors.data()),
              {task.rows, task.columns, stride, task.rows, tableau.get(), nullptr});
  Solo team(task, stride);
  for (Index index = items.first; index < items.last; ++index) {
    const Item item(task, index);
    ItemSolver(team, item, w).run();
  }
}

}  // namespace
}  // namespace pivotry::lp::batch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::lp::batch::cpu {
namespace {

// An odd number of cache lines, so that a column spreads over the caches' sets.
int stride_of(const Task& task) {
  return static_cast<int>(core::round_up(task.columns, 8)) | (task.columns > 64 ? 8 : 0);
}

}  // namespace

HWY_EXPORT(solve_items);

std::size_t workspace_bytes(const Task& task) {
  const int stride = stride_of(task);
  return Vectors(nullptr, task.rows, task.columns, stride).bytes() +
         sizeof(double) * stride * (task.rows + 2);
}

void solve(const Task& task, core::Range items) {
  HWY_DYNAMIC_DISPATCH(solve_items)(task, items, stride_of(task));
}

}  // namespace pivotry::lp::batch::cpu
#endif
