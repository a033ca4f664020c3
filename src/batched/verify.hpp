// Verifies one answer by the condition number and the residual of the equilibrated Â, for a team.
// What they cannot settle it leaves undecided, with its input whole, for careful/solver.hpp.
#pragma once

#include <cmath>
#include <type_traits>

#include "batched/componentwise.hpp"
#include "batched/equilibrated_copy.hpp"
#include "batched/team.hpp"

namespace pivotry::batched {

template <class T, class Team>
class Verifier {
  using R = core::Real<T>;
  static constexpr int kBias = core::FloatFormat<R>::kBias;
  static constexpr int kFractionBits = core::FloatFormat<R>::kFractionBits;
  // In registers, a whole warp waits while one matrix is asked, and so few pivots can do less harm.
  static constexpr bool kInRegisters = !std::is_same_v<typename OrderOf<Team>::Type, int>;
  static constexpr double kGate =
      kInRegisters ? 64 * core::kConditionExcess : core::kConditionExcess;
  static constexpr double kUnitRoundoff = core::kUnitRoundoff<T>;

 public:
  PIVOTRY_HOST_DEVICE Verifier(const Team& team, const Task<T>& task, Index item,
                               const Places<T>& places)
      : team_(team), task_(task), item_(item), n_(task.order()), at_(places) {}

  /// Gives the verdict, and the answer in the caller's units. The task's status must be that of the
  /// copy's determinant or solution, if it has one.
  PIVOTRY_HOST_DEVICE void run() const {
    const bool solving = task_.operation == Operation::solve;
    const Status eliminated =
        task_.operation == Operation::inverse ? *at_.inverse_status : task_.status[item_];
    const double norm = one_norm(at_.scaled);
    const bool inverted = *at_.inverse_status == Status::ok;
    const double rcond = inverted ? 1 / at_least_one(norm * one_norm(at_.inverse)) : 0;
    const double residual = solving ? backward_error()
                            : task_.side == InverseSide::left
                                ? inverse_residual(at_.inverse, at_.scaled)
                                : inverse_residual(at_.scaled, at_.inverse);
    const bool finite = std::isfinite(norm) && (!solving || sides_are_finite());

    Status status = finite ? verdict(eliminated, rcond, residual) : Status::not_finite;
    if (is_undecided(status)) {
      if (task_.operation == Operation::inverse) leave_matrix();
    } else if (task_.operation != Operation::determinant) {
      status = deliver(status);
    }
    team_.for_each(1, [&](int) {
      task_.status[item_] = status;
      if (task_.rcond != nullptr) task_.rcond[item_] = finite ? rcond : NAN;
      if (task_.residual != nullptr) task_.residual[item_] = residual;
    });
  }

 private:
  // For finite input.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Status verdict(Status eliminated, double rcond,
                                                   double residual) const {
    if (*at_.inverse_status == Status::singular || eliminated == Status::singular)
      return kUndecidedAtZeroPivot;
    // The limit for an inverse is that of LAPACK's tests.
    const bool solving = task_.operation == Operation::solve;
    const double limit = solving ? core::backward_limit<T>(n_) : 30 * n_ * kUnitRoundoff / rcond;
    const bool is_explained = rcond > 0 && residual <= limit;
    if (!is_explained) return kUndecided;
    // Rounding explains a residual of 1/2, but it leaves no digit proved.
    const bool is_singular = rcond < kUnitRoundoff || residual >= 0.5 || hides_null_vector(rcond);
    if (solving && !is_singular) return eliminated;
    if (!holds_in_any_units(rcond, is_singular)) return kUndecided;
    return is_singular ? Status::singular : eliminated;
  }

  // A solution's residual can be small for a singular matrix, but the inverse's cannot.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool hides_null_vector([[maybe_unused]] double rcond) const {
    if constexpr (kInRegisters) {
      return false;
    } else {
      return task_.operation == Operation::solve && core::may_be_singular<T>(rcond, n_) &&
             !(inverse_residual(at_.inverse, at_.scaled) < 0.5);
    }
  }

  // Whether no other scaling would give another verdict, or a far better inverse or determinant.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool holds_in_any_units(double rcond, bool is_singular) const {
    const core::Units units = at_.units(n_);
    const bool alike = units.are_alike();
    if (alike && !is_singular && kGate * n_ * rcond >= 1) return true;
    if (!alike && is_singular) return false;
    return with_copies([&](const auto& team, int order, Item<T> a, Item<T> x) {
      if (alike) {
        const double excess = is_singular ? core::kWorthRescaling : core::kConditionExcess;
        const bool is_inherent = excess * sensitivity(order, a, x) * rcond >= 1;
        if (is_inherent || is_singular) return is_inherent;
      }
      if (task_.side == InverseSide::right) batched::exchange(a, x);
      return holds_entrywise(team, order, x, a, task_.operation == Operation::determinant,
                             units.are_extreme<T>());
    });
  }

  // Returns test(team, order, Â, Â⁻¹). Matrices in registers are copied to memory for it, so that
  // its loops stay rolled up and take no registers from the usual case.
  template <class Test>
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool with_copies(Test test) const {
    if constexpr (!kInRegisters) {
      return test(team_, n_, at_.scaled, at_.inverse);
    } else {
      constexpr int kOrder = decltype(n_)(0);
      T copies[2][kOrder * kOrder];
      const Item<T> a{copies[0], kOrder, 1};
      const Item<T> x{copies[1], kOrder, 1};
      team_.for_each(n_, n_, [&](int i, int j) {
        a(i, j) = at_.scaled(i, j);
        x(i, j) = at_.inverse(i, j);
      });
      return test(Solo(), task_.order(), a, x);
    }
  }

  // Puts A in the place of its inverse, by way of Â⁻¹'s, since the two may differ in layout alone.
  PIVOTRY_HOST_DEVICE void leave_matrix() const {
    const Item<const T> a = task_.a[item_];
    team_.for_each(n_, n_, [&](int i, int j) { at_.inverse(i, j) = a(i, j); });
    team_.for_each(n_, n_, [&](int i, int j) { at_.x(i, j) = at_.inverse(i, j); });
  }

  // Writes the inverse or the solution, or NaN, and returns the final status.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Status deliver(Status status) const {
    if (status == Status::ok || (status == Status::singular && task_.keep_singular)) {
      const bool in_range =
          task_.operation == Operation::solve ? restore_solution() : restore_inverse();
      if (in_range) return status;
      if (status == Status::ok) status = Status::out_of_range;
    }
    const T nan = core::multiply(T(NAN), T(NAN));
    const auto spoil = [&](int i, int j) { at_.x(i, j) = nan; };
    if (task_.operation == Operation::solve) {
      team_.for_each(n_, task_.x.columns, spoil);
    } else {
      team_.for_each(n_, n_, spoil);
    }
    return status;
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE bool sides_are_finite() const {
    return !any(task_.x.columns, [&](int j) {
      return largest_exponent(n_, [&](int i) { return core::exponent_of(at_.x(i, j)); }) ==
             core::kNotFiniteExponent;
    });
  }

  // It asks about every i, even after a yes.
  template <class Condition>
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool any(auto count, Condition condition) const {
    return team_.largest(count, [&](int i) { return condition(i) ? 1U : 0U; }) != 0;
  }

  PIVOTRY_HOST_DEVICE static double at_least_one(double x) { return x < 1 ? 1 : x; }

  // A norm needs few digits. This overflows only for the inverse of a singular Â.
  PIVOTRY_HOST_DEVICE static R modulus(T x) {
    if constexpr (core::kIsComplex<T>) {
      const auto square = static_cast<float>(core::squared_modulus(x));
#ifdef __CUDA_ARCH__
      float root = 0;
      asm("sqrt.approx.f32 %0, %1;" : "=f"(root) : "f"(square));
      return root;
#else
      return std::sqrt(square);
#endif
    } else {
      return std::abs(x);
    }
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE double one_norm(Item<T> m) const {
    return worst(team_, n_, [&](int j) {
      R sum = 0;
      for (int i = 0; i < n_; ++i) sum += modulus(m(i, j));
      return sum;
    });
  }

  // ‖first·second − I‖₁. Below 1 it proves that A is regular, and bounds the inverse's relative
  // error.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double inverse_residual(Item<T> first, Item<T> second) const {
    return worst(team_, n_, [&](int j) {
      R sum = 0;
      int i = 0;
      for (; i + 4 <= n_; i += 4) sum += residual_run<4>(first, i, second, j);
      for (; i < n_; ++i) sum += residual_run<1>(first, i, second, j);
      return sum;
    });
  }

  // The sum of kRows moduli of that matrix, from (i, j) down. They share their loads.
  template <int kRows>
  [[nodiscard]] PIVOTRY_HOST_DEVICE R residual_run(Item<T> first, int i, Item<T> second,
                                                   int j) const {
    T entries[kRows];
    for (int r = 0; r < kRows; ++r) entries[r] = T(i + r == j ? -1 : 0);
    for (int k = 0; k < n_; ++k) {
      const T factor = second(k, j);
      for (int r = 0; r < kRows; ++r) {
        entries[r] = core::multiply_add(first(i + r, k), factor, entries[r]);
      }
    }
    R sum = 0;
    for (const T entry : entries) sum += modulus(entry);
    return sum;
  }

  // The largest componentwise backward error of any column.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double backward_error() const {
    return worst(team_, n_, [&](int i) {
      R largest = 0;
      for (int j = 0; j < task_.x.columns; ++j) {
        const auto doubts_faint = [&] {
          return at_.units(n_).template are_extreme<T>(at_.side_scales[j] - core::kLift<T>) ||
                 may_have_rounded(i, at_.row_scales[i]);
        };
        const R error = row_error(n_, at_.scaled, i, at_.sides, j, at_.scaled_side(i, j),
                                  core::kLift<T>, doubts_faint);
        if (error > largest || std::isnan(error)) largest = error;
      }
      return largest;
    });
  }

  // Whether row i of Â may differ from that of R·A·C. The columns' scales are at least 1.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool may_have_rounded(int i, int row_scale) const {
    const Item<const T> a = task_.a[item_];
    bool found = false;
    PIVOTRY_ROLLED
    for (int j = 0; j < task_.order() && row_scale < 0; ++j)
      found = found || core::underflows(a(i, j), row_scale);
    return found;
  }

  // Writes C·Â⁻¹·R, and returns whether it is finite.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool restore_inverse() const {
    return !any(n_, [&](int j) {
      bool overflowed = false;
      for (int i = 0; i < n_; ++i) {
        const T x = shifted(at_.inverse(i, j), at_.column_scales[i] + at_.row_scales[j]);
        if (!core::is_finite(x)) overflowed = true;
        at_.x(i, j) = x;
      }
      return overflowed;
    });
  }

  // Writes C·X̂·S⁻¹, and returns whether each column is in range: it does not overflow, nor all
  // underflow.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool restore_solution() const {
    const Item<T> scaled_x = at_.sides;
    const auto exponent = [&](int i, int j) { return at_.column_scales[i] - at_.side_scales[j]; };
    const bool is_lost = any(task_.x.columns, [&](int j) {
      const int largest = largest_exponent(
          n_, [&](int i) { return core::exponent_of(scaled_x(i, j)) + exponent(i, j); });
      if (largest > -kBias - kFractionBits || largest <= core::kZeroExponent / 2)
        return largest > kBias;
      return !core::is_faint_side<T>(
          largest_exponent(n_, [&](int i) { return core::exponent_of(at_.x(i, j)); }));
    });
    team_.for_each(n_, task_.x.columns,
                   [&](int i, int j) { at_.x(i, j) = shifted(scaled_x(i, j), exponent(i, j)); });
    return !is_lost;
  }

  Team team_;
  const Task<T>& task_;
  Index item_;
  typename OrderOf<Team>::Type n_;
  Places<T> at_;
};

}  // namespace pivotry::batched
