// A checked elimination of a group in one pass. It passes only the lanes that batched/verify.hpp
// would pass by a wide margin, with the same bits, and leaves the others as they were.
// A solution or a determinant takes no inverse, but the probes of core/screening.hpp.
#if defined(PIVOTRY_BATCHED_CPU_SCREEN) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_BATCHED_CPU_SCREEN
#undef PIVOTRY_BATCHED_CPU_SCREEN
#else
#define PIVOTRY_BATCHED_CPU_SCREEN
#endif

#include <cfloat>
#include <utility>

#include "batched/cpu/run-inl.hpp"
#include "core/criteria.hpp"
#include "core/screening.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::batched::cpu::HWY_NAMESPACE {

/// For double precision.
template <class T>
class Screen {
  static constexpr Index kProbes = core::kScreenProbes;

 public:
  /// Two groups, the scales, and the slots of two transposers.
  static std::size_t workspace_bytes(const Task<T>& task) {
    if (task.order() == 0 || HWY_NAMESPACE::workspace_bytes(task) == 0) return 0;
    const Group<T> group = group_of(task, nullptr);
    const std::size_t bytes = 2 * group.size() * sizeof(Numbers<T>) +
                              (group.rows + group.columns) * sizeof(Reals<T>) +
                              (Index{task.a.size()} + task.x.size()) * kParts<T> * sizeof(int);
    return bytes <= 2 * kMaxWorkspaceBytes ? bytes : 0;
  }

  static void run(const Task<T>& task, core::Range items, std::byte* workspace) {
    Screen screen(task, group_of(task, workspace));
    for (Index first = items.first; first < items.last; first += kLanes<T>) {
      const Index ahead = first + kLanes<T>;
      screen.take(first, static_cast<int>(std::min<Index>(kLanes<T>, items.last - first)),
                  ahead + kLanes<T> <= items.last ? Prefetcher<T>(task, ahead) : Prefetcher<T>());
    }
  }

 private:
  static Index sides_of(const Task<T>& task) {
    if (task.operation == Operation::inverse)
      return task.side == InverseSide::right ? task.order() : 0;
    return kProbes + task.x.columns;
  }

  static Group<T> group_of(const Task<T>& task, std::byte* workspace) {
    return {reinterpret_cast<Numbers<T>*>(workspace), task.order(), task.order() + sides_of(task)};
  }

  Screen(const Task<T>& task, Group<T> group)
      : task_(task),
        work_(group),
        given_{group.entries + group.size(), group.rows, group.columns},
        row_scales_(reinterpret_cast<Reals<T>*>(given_.entries + group.size())),
        column_scales_(row_scales_ + group.rows),
        a_(task.a, work_, 0, slots()),
        x_(task.x.read_only(), work_, group.columns - task.x.columns,
           slots() + task.a.size() * kParts<T>) {
    if (task.operation == Operation::inverse) return;
    for (Index i = 0; i < group.rows; ++i) {
      for (Index probe = 0; probe < kProbes; ++probe) {
        given_(i, group.rows + probe) = from_reals<T>(broadcast<T>(core::screen_probe(i, probe)));
      }
    }
  }

  [[nodiscard]] int* slots() const {
    return reinterpret_cast<int*>(column_scales_ + work_.columns);
  }

  void take(Index first, int count, Prefetcher<T> next) {
    a_.load(task_.a[first].data, count);
    const LaneSet taken = first_lanes(count);
    Mask<T> alike = all_lanes<T>();
    Mask<T> good = equilibrate(alike);
    if (task_.operation == Operation::determinant) {
      Determinants<T> found = determinants_with_probes(next);
      found.ordinary = hn::And(hn::And(found.ordinary, hn::And(good, alike)), holds());
      write_determinants(found, task_, first, count);
      return;
    }
    LaneSet passed = 0;
    if (task_.operation == Operation::solve) {
      x_.load(task_.x[first].data, count);
      good = hn::And(good, lift_sides());
      passed = solve(work_, next);
      passed &= to_lane_set<T>(hn::And(good, holds()));
    } else {
      passed = invert_on_its_side(next);
      passed &= to_lane_set<T>(hn::And(hn::And(good, alike), inverse_holds()));
    }
    unscale();
    x_.store(passed & taken, task_.x[first].data);
    write_statuses<T>(passed & taken, count, task_.status + first);
  }

  HWY_INLINE static Reals<T> larger_part(Numbers<T> x) {
    return hn::Max(hn::Abs(x.part[0]), hn::Abs(x.part[kParts<T> - 1]));
  }

  // Sets the scale that brings the largest into [1, 2), and returns where that is moderate.
  HWY_INLINE static Mask<T> balance(Reals<T> largest, Reals<T>& scale) {
    scale = scale_for<T>(largest);
    const double most = core::times_power_of_two(1.0, core::kModerateExponent);
    return hn::And(hn::Ge(largest, broadcast<T>(1 / most)), hn::Le(largest, broadcast<T>(most)));
  }

  HWY_INLINE Mask<T> balance_column(Index j) const {
    Reals<T> largest = broadcast<T>(0);
    for (Index i = 0; i < work_.rows; ++i) {
      largest = hn::Max(largest, hn::Mul(larger_part(work_(i, j)), row_scales_[i]));
    }
    return balance(largest, column_scales_[j]);
  }

  HWY_INLINE static Mask<T> are_alike(const Reals<T>* scales, Index count) {
    Reals<T> least = scales[0];
    Reals<T> largest = scales[0];
    for (Index at = 1; at < count; ++at) {
      least = hn::Min(least, scales[at]);
      largest = hn::Max(largest, scales[at]);
    }
    return hn::Le(largest, hn::Mul(least, broadcast<T>(1 << core::kAlikeExponents)));
  }

  // Where the scale takes an entry of row i below the normal numbers.
  [[nodiscard]] HWY_INLINE Mask<T> may_round(Index i) const {
    const Reals<T> one = broadcast<T>(1);
    Reals<T> least = one;
    for (Index j = 0; j < work_.rows; ++j) {
      const Reals<T> size = larger_part(work_(i, j));
      least = hn::Min(least, hn::IfThenElse(hn::Eq(size, broadcast<T>(0)), one, size));
    }
    return hn::And(hn::Lt(row_scales_[i], one),
                   hn::Lt(hn::Mul(least, row_scales_[i]), broadcast<T>(DBL_MIN)));
  }

  // As the Equilibrator does. A NaN that it passes over spoils the residual.
  HWY_NOINLINE Mask<T> equilibrate(Mask<T>& alike) {
    const auto [work, given] = std::pair(work_, given_);
    const Index n = work.rows;
    Mask<T> good = all_lanes<T>();
    for (Index i = 0; i < n; ++i) {
      Reals<T> largest = broadcast<T>(0);
      for (Index j = 0; j < n; ++j) largest = hn::Max(largest, larger_part(work(i, j)));
      good = hn::And(good, balance(largest, row_scales_[i]));
      if (task_.operation == Operation::solve) good = hn::AndNot(may_round(i), good);
    }
    Reals<T> norm = broadcast<T>(0);
    for (Index j = 0; j < n; ++j) {
      good = hn::And(good, balance_column(j));
      const Reals<T> scale = column_scales_[j];
      Reals<T> sum = broadcast<T>(0);
      for (Index i = 0; i < n; ++i) {
        const Numbers<T> entry = times(work(i, j), hn::Mul(row_scales_[i], scale));
        work(i, j) = given(i, j) = entry;
        sum = hn::Add(sum, magnitude(entry));
      }
      norm = hn::Max(norm, sum);
    }
    norm_ = norm;
    for (Index i = 0; i < n && task_.operation != Operation::inverse; ++i) {
      for (Index probe = n; probe < n + kProbes; ++probe) work(i, probe) = given(i, probe);
    }
    alike = hn::And(are_alike(row_scales_, n), are_alike(column_scales_, n));
    return good;
  }

  HWY_NOINLINE Mask<T> lift_sides() const {
    Mask<T> good = all_lanes<T>();
    const Reals<T> lift = broadcast<T>(core::times_power_of_two(1.0, core::kLift<T>));
    for (Index j = work_.rows + kProbes; j < work_.columns; ++j) {
      good = hn::And(good, balance_column(j));
      const Reals<T> scale = column_scales_[j] = hn::Mul(column_scales_[j], lift);
      for (Index i = 0; i < work_.rows; ++i) {
        work_(i, j) = given_(i, j) = times(work_(i, j), hn::Mul(row_scales_[i], scale));
      }
    }
    return good;
  }

  HWY_NOINLINE Determinants<T> determinants_with_probes(Prefetcher<T> next) const {
    Determinants<T> found = determinants(work_, next);
    Numbers<T>& last = work_(work_.rows - 1, work_.rows - 1);
    last = reciprocal(last, magnitude(last));
    substitute_back(work_);
    for (Index i = 0; i < work_.rows; ++i) {
      found.exponent =
          hn::Sub(found.exponent, exponent_of<T>(hn::Mul(row_scales_[i], column_scales_[i])));
    }
    return found;
  }

  // Whether the probes and the pivots' reciprocals stay small, and the last probe and the solutions
  // meet each row.
  [[nodiscard]] HWY_NOINLINE Mask<T> holds() const {
    const auto [work, given] = std::pair(work_, given_);
    const Index n = work.rows;
    Reals<T> inverse_norm = broadcast<T>(0);
    for (Index i = 0; i < n; ++i) {
      inverse_norm = hn::Add(inverse_norm, magnitude(work(i, i)));
      for (Index j = n; j < n + kProbes; ++j)
        inverse_norm = hn::Add(inverse_norm, magnitude(work(i, j)));
    }
    Mask<T> good = hn::Le(
        hn::Mul(norm_, inverse_norm),
        broadcast<T>(core::most_screened_condition(task_.operation == Operation::determinant)));
    const Reals<T> limit = broadcast<T>(core::backward_limit<T>(n) / 2);
    for (Index j = n + kProbes - 1; j < work.columns; ++j) {
      for (Index i = 0; i < n; ++i) {
        Numbers<T> residual = given(i, j);
        Reals<T> size = magnitude(residual);
        for (Index k = 0; k < n; ++k) {
          residual = minus_product(residual, given(i, k), work(k, j));
          size = hn::MulAdd(magnitude(given(i, k)), magnitude(work(k, j)), size);
        }
        good = hn::And(good, hn::Le(magnitude(residual), hn::Mul(limit, size)));
      }
    }
    return good;
  }

  HWY_NOINLINE LaneSet invert_on_its_side(Prefetcher<T> next) const {
    if (task_.side == InverseSide::left) return invert(work_, next);
    const Index n = work_.rows;
    for (Index i = 0; i < n; ++i) {
      for (Index j = 0; j < n; ++j) work_(i, n + j) = from_reals<T>(broadcast<T>(i == j ? 1 : 0));
    }
    return solve(work_, next);
  }

  // The sum of kRows magnitudes of I − first·second, from (i, j) down.
  template <int kRows>
  HWY_INLINE static Reals<T> residual_run(Group<T> first, Group<T> second, Index i, Index j) {
    Numbers<T> entries[kRows];
    for (int r = 0; r < kRows; ++r) entries[r] = from_reals<T>(broadcast<T>(i + r == j ? 1 : 0));
    for (Index k = 0; k < first.rows; ++k) {
      HWY_UNROLL(4)
      for (int r = 0; r < kRows; ++r)
        entries[r] = minus_product(entries[r], first(i + r, k), second(k, j));
    }
    Reals<T> sum = broadcast<T>(0);
    for (const Numbers<T>& entry : entries) sum = hn::Add(sum, magnitude(entry));
    return sum;
  }

  // The Verifier's tests. Magnitudes overstate a complex condition number by up to 2.
  [[nodiscard]] HWY_NOINLINE Mask<T> inverse_holds() const {
    const Index n = work_.rows;
    const Group<T> x{work_.entries + work_.columns - n, n, work_.columns};
    const auto [first, second] =
        task_.side == InverseSide::left ? std::pair(x, given_) : std::pair(given_, x);
    Reals<T> inverse_norm = broadcast<T>(0);
    Reals<T> residual = broadcast<T>(0);
    Reals<T> sensitivity = broadcast<T>(0);
    for (Index j = 0; j < n; ++j) {
      Reals<T> sum = broadcast<T>(0);
      for (Index i = 0; i < n; ++i) {
        sum = hn::Add(sum, magnitude(x(i, j)));
        sensitivity = hn::MulAdd(magnitude(x(i, j)), magnitude(given_(j, i)), sensitivity);
      }
      inverse_norm = hn::Max(inverse_norm, sum);
      sum = broadcast<T>(0);
      Index i = 0;
      for (; i + 4 <= n; i += 4) sum = hn::Add(sum, residual_run<4>(first, second, i, j));
      for (; i < n; ++i) sum = hn::Add(sum, residual_run<1>(first, second, i, j));
      residual = hn::Max(residual, sum);
    }
    // A NaN in Â makes this one too, though the maxima may lose it.
    const Reals<T> condition =
        hn::MulAdd(sensitivity, broadcast<T>(0), hn::Mul(norm_, inverse_norm));
    const Reals<T> order = broadcast<T>(static_cast<double>(n));
    const Reals<T> rounding = hn::Mul(order, broadcast<T>(30 * core::kUnitRoundoff<T> / 4));
    const Reals<T> inherent =
        hn::Mul(hn::Max(order, sensitivity), broadcast<T>(core::kConditionExcess / 2));
    return hn::And(
        hn::Le(residual, hn::Mul(rounding, condition)),
        hn::Le(condition, hn::Min(inherent, broadcast<T>(core::most_screened_condition(false)))));
  }

  // X = C·X̂·S⁻¹, or A⁻¹ = C·Â⁻¹·R.
  HWY_NOINLINE void unscale() const {
    const Group<T> work = work_;
    const Index first = work.columns - task_.x.columns;
    for (Index j = first; j < work.columns; ++j) {
      const Reals<T> scale = task_.operation == Operation::solve ? scale_for<T>(column_scales_[j])
                                                                 : row_scales_[j - first];
      for (Index i = 0; i < work.rows; ++i)
        work(i, j) = times(work(i, j), hn::Mul(column_scales_[i], scale));
    }
  }

  Reals<T> norm_ = broadcast<T>(0);
  const Task<T>& task_;
  /// [Â | probes | B̂], or for an inverse [Â] or [Â | I]. The first is eliminated.
  Group<T> work_;
  Group<T> given_;
  Reals<T>* row_scales_;
  Reals<T>* column_scales_;
  Transposer<T> a_;
  Transposer<T> x_;
};

}  // namespace pivotry::batched::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
