// Verifies one answer by the condition number and the residual of the equilibrated Â, for a team.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "batched/equilibrated_copy.hpp"
#include "batched/team.hpp"

namespace pivotry::batched {

template <class T, class Team>
class Verifier {
  using R = core::Real<T>;
  static constexpr int kBias = core::FloatFormat<R>::kBias;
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
    const double residual = solving ? backward_error(norm) : inverse_residual();
    const bool finite = std::isfinite(norm) && (!solving || sides_are_finite());

    Status status = finite ? verdict(eliminated, rcond, residual) : Status::not_finite;
    if (task_.operation != Operation::determinant) {
      status = deliver(status, task_.keep_singular && inverted && eliminated == Status::ok);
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
    if (*at_.inverse_status == Status::not_finite)
      return Status::check_failed;  // The pivots overflowed.
    if (!(rcond >= kUnitRoundoff) || eliminated == Status::singular) return Status::singular;
    // The limits of LAPACK's tests.
    const double limit =
        30 * n_ * kUnitRoundoff / (task_.operation == Operation::solve ? 1 : rcond);
    if (!(residual <= limit)) return Status::check_failed;
    // Rounding explains such a residual, but it leaves no digit proved.
    return residual >= 0.5 ? Status::singular : eliminated;
  }

  // Writes the inverse or the solution, or NaN, and returns the final status.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Status deliver(Status status, bool keep_singular) const {
    if (status == Status::ok || (status == Status::singular && keep_singular)) {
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

  // The largest of figures that are not negative, or NaN if one is: their bits order them so.
  template <class Figure>
  [[nodiscard]] PIVOTRY_HOST_DEVICE double worst(auto count, Figure figure) const {
    const std::uint64_t bits = team_.largest(count, [&](int i) {
      const double value = figure(i);
      std::uint64_t key = 0;
      std::memcpy(&key, &value, sizeof key);
      return key;
    });
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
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
    return worst(n_, [&](int j) {
      R sum = 0;
      for (int i = 0; i < n_; ++i) sum += modulus(m(i, j));
      return sum;
    });
  }

  // ‖Â⁻¹·Â − I‖₁. Below 1 it proves that A is regular, and bounds the inverse's relative error.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double inverse_residual() const {
    return worst(n_, [&](int j) {
      R sum = 0;
      int i = 0;
      for (; i + 4 <= n_; i += 4) sum += residual_run<4>(i, j);
      for (; i < n_; ++i) sum += residual_run<1>(i, j);
      return sum;
    });
  }

  // The sum of kRows moduli of that matrix, from (i, j) down. They share the loads of Â.
  template <int kRows>
  [[nodiscard]] PIVOTRY_HOST_DEVICE R residual_run(int i, int j) const {
    T entries[kRows];
    for (int r = 0; r < kRows; ++r) entries[r] = T(i + r == j ? -1 : 0);
    for (int k = 0; k < n_; ++k) {
      const T factor = at_.scaled(k, j);
      for (int r = 0; r < kRows; ++r) {
        entries[r] = core::multiply_add(at_.inverse(i + r, k), factor, entries[r]);
      }
    }
    R sum = 0;
    for (const T entry : entries) sum += modulus(entry);
    return sum;
  }

  // The largest ‖Â·x̂ − b̂‖∞ / (‖Â‖₁·‖x̂‖∞ + ‖b̂‖∞) of any column.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double backward_error(double norm) const {
    const Item<T> x = at_.sides;
    double largest = 0;
    for (int j = 0; j < task_.x.columns; ++j) {
      const double error = worst(n_, [&](int i) {
        T entry = core::negate(at_.scaled_side(i, j));
        for (int k = 0; k < n_; ++k) entry = core::multiply_add(at_.scaled(i, k), x(k, j), entry);
        return core::magnitude(entry);
      });
      const double size = norm * worst(n_, [&](int i) { return core::magnitude(x(i, j)); }) +
                          worst(n_, [&](int i) { return core::magnitude(at_.scaled_side(i, j)); });
      if (error != 0 && !std::isnan(largest) && !(error / size <= largest)) largest = error / size;
    }
    return largest;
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

  // Writes C·X̂·S⁻¹, and returns whether each column is zero or has a normal largest entry.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool restore_solution() const {
    const Item<T> scaled_x = at_.sides;
    const auto exponent = [&](int i, int j) { return at_.column_scales[i] - at_.side_scales[j]; };
    team_.for_each(n_, task_.x.columns,
                   [&](int i, int j) { at_.x(i, j) = shifted(scaled_x(i, j), exponent(i, j)); });
    return !any(task_.x.columns, [&](int j) {
      const int largest = largest_exponent(
          n_, [&](int i) { return core::exponent_of(scaled_x(i, j)) + exponent(i, j); });
      return largest > kBias || (largest <= -kBias && largest > core::kZeroExponent / 2);
    });
  }

  Team team_;
  const Task<T>& task_;
  Index item_;
  typename OrderOf<Team>::Type n_;
  Places<T> at_;
};

}  // namespace pivotry::batched
