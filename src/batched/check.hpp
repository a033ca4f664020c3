// What a checked call does to each matrix before and after elimination, written for a team. It
// shares no code with the elimination.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "batched/task.hpp"
#include "batched/team.hpp"
#include "core/scalar.hpp"

namespace pivotry::batched {

/// The equilibrated twin of a task: Â = R·A·C and B̂ = R·B·S, for diagonal R, C and S of powers of
/// two. Then det A = det Â / (det R · det C), A⁻¹ = C·Â⁻¹·R and X = C·X̂·S⁻¹.
template <class T>
struct Twin {
  Stack<T> a;
  Stack<T> inverse;
  Stack<T> sides;     ///< B̂, which X̂ replaces.
  Stack<int> scales;  ///< A row for each matrix: the exponents of R, of C and of S.
  int* determinant_exponents;
  Status* inverse_status;
};

template <class T, class Team>
class Checker {
  using R = core::Real<T>;
  static constexpr int kBias = core::FloatFormat<R>::kBias;
  static constexpr double kUnitRoundoff = core::kUnitRoundoff<T>;

 public:
  PIVOTRY_HOST_DEVICE Checker(const Team& team, const Task<T>& task, const Twin<T>& twin,
                              Index item)
      : team_(team),
        task_(task),
        twin_(twin),
        item_(item),
        n_(task.order()),
        a_(twin.a[item]),
        row_scales_(twin.scales[item].data),
        column_scales_(row_scales_ + n_),
        side_scales_(column_scales_ + n_) {}

  /// Scales rows and then columns to a largest entry in [1, 2). The right-hand sides go half way up
  /// the exponent's range, which leaves room for a larger X and for far smaller entries.
  PIVOTRY_HOST_DEVICE void equilibrate() const {
    const Item<const T> a = task_.a[item_];
    team_.for_each(n_, [&](int i) {
      row_scales_[i] = balance([&](int j) { return core::exponent_of(a(i, j)); });
    });
    team_.for_each(n_, [&](int j) {
      column_scales_[j] =
          balance([&](int i) { return core::exponent_of(a(i, j)) + row_scales_[i]; });
    });
    team_.for_each(n_, n_, [&](int i, int j) {
      a_(i, j) = core::times_power_of_two(a(i, j), row_scales_[i] + column_scales_[j]);
    });
    if (task_.operation == Operation::determinant) {
      team_.for_each(1, [&](int) {
        int sum = 0;
        for (int i = 0; i < n_; ++i) sum += row_scales_[i] + column_scales_[i];
        twin_.determinant_exponents[item_] = -sum;
      });
    } else if (task_.operation == Operation::solve) {
      const Item<T> b = task_.x[item_];
      team_.for_each(task_.x.columns, [&](int j) {
        side_scales_[j] =
            kBias / 2 + balance([&](int i) { return core::exponent_of(b(i, j)) + row_scales_[i]; });
      });
      team_.for_each(n_, task_.x.columns,
                     [&](int i, int j) { twin_.sides[item_](i, j) = scaled_side(i, j); });
    }
  }

  /// Gives the verdict, and the answer in the caller's units. The task's status must be that of the
  /// twin's determinant or solution, if it has one.
  PIVOTRY_HOST_DEVICE void judge() const {
    const Operation operation = task_.operation;
    const Status inverted = twin_.inverse_status[item_];
    const Status eliminated = operation == Operation::inverse ? inverted : task_.status[item_];
    const double norm = one_norm(a_);
    const double rcond =
        inverted == Status::ok ? 1 / at_least_one(norm * one_norm(twin_.inverse[item_])) : 0;
    const bool solving = operation == Operation::solve;
    const double residual = solving ? backward_error(norm) : inverse_residual();
    // The limits of LAPACK's tests.
    const double limit = 30 * n_ * kUnitRoundoff / (solving ? 1 : rcond);
    const bool finite = std::isfinite(norm) && (!solving || sides_are_finite());

    Status status = eliminated;
    if (!finite) {
      status = Status::not_finite;
    } else if (inverted == Status::not_finite) {
      status = Status::check_failed;  // The pivots grew until they overflowed.
    } else if (!(rcond >= kUnitRoundoff) || eliminated == Status::singular) {
      status = Status::singular;
    } else if (!(residual <= limit)) {
      status = Status::check_failed;
    } else if (residual >= 0.5) {
      status = Status::singular;  // Rounding explains the residual, but leaves no digit proved.
    }
    if (operation != Operation::determinant) status = restore_units(status);

    team_.for_each(1, [&](int) {
      task_.status[item_] = status;
      if (task_.rcond != nullptr) task_.rcond[item_] = finite ? rcond : NAN;
      if (task_.residual != nullptr) task_.residual[item_] = residual;
    });
  }

 private:
  template <class Exponent>
  [[nodiscard]] PIVOTRY_HOST_DEVICE int largest_exponent(Exponent exponent) const {
    int largest = core::kZeroExponent;
    for (int i = 0; i < n_; ++i) {
      const int other = exponent(i);
      largest = other > largest ? other : largest;
    }
    return largest;
  }

  // What brings a line's largest exponent to 0. A line that is zero or not finite is left alone.
  template <class Exponent>
  [[nodiscard]] PIVOTRY_HOST_DEVICE int balance(Exponent exponent) const {
    const int largest = largest_exponent(exponent);
    return largest > core::kZeroExponent / 2 && largest < core::kNotFiniteExponent / 2 ? -largest
                                                                                       : 0;
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE T scaled_side(int i, int j) const {
    return core::times_power_of_two(task_.x[item_](i, j), row_scales_[i] + side_scales_[j]);
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE bool sides_are_finite() const {
    return team_.largest(task_.x.columns, [&](int j) {
      return largest_exponent([&](int i) { return core::exponent_of(task_.x[item_](i, j)); }) ==
             core::kNotFiniteExponent;
    }) == 0;
  }

  // The largest of figures that are not negative, or NaN if one is: their bits order them so.
  template <class Figure>
  [[nodiscard]] PIVOTRY_HOST_DEVICE double worst(int count, Figure figure) const {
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

  // A norm needs few digits. This overflows only for the inverse of a singular twin.
  PIVOTRY_HOST_DEVICE static R modulus(T x) {
    if constexpr (core::kIsComplex<T>) {
      return std::sqrt(static_cast<float>(core::squared_modulus(x)));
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
    const Item<T> x = twin_.inverse[item_];
    return worst(n_, [&](int j) {
      R sum = 0;
      for (int i = 0; i < n_; ++i) {
        T entry(i == j ? -1 : 0);
        for (int k = 0; k < n_; ++k) entry = core::multiply_add(x(i, k), a_(k, j), entry);
        sum += modulus(entry);
      }
      return sum;
    });
  }

  // The largest ‖Â·x̂ − b̂‖∞ / (‖Â‖₁·‖x̂‖∞ + ‖b̂‖∞) of any column.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double backward_error(double norm) const {
    const Item<T> x = twin_.sides[item_];
    double largest = 0;
    for (int j = 0; j < task_.x.columns; ++j) {
      const double error = worst(n_, [&](int i) {
        T entry = core::negate(scaled_side(i, j));
        for (int k = 0; k < n_; ++k) entry = core::multiply_add(a_(i, k), x(k, j), entry);
        return core::magnitude(entry);
      });
      const double size = norm * worst(n_, [&](int i) { return core::magnitude(x(i, j)); }) +
                          worst(n_, [&](int i) { return core::magnitude(scaled_side(i, j)); });
      if (error != 0 && !std::isnan(largest) && !(error / size <= largest)) largest = error / size;
    }
    return largest;
  }

  // Writes the inverse or the solution, or NaN. It is out of range if it overflows, or if a
  // column of a solution has lost digits to underflow.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Status restore_units(Status status) const {
    const bool solving = task_.operation == Operation::solve;
    const Item<T> twins = solving ? twin_.sides[item_] : twin_.inverse[item_];
    const auto exponent = [&](int i, int j) {
      return column_scales_[i] + (solving ? -side_scales_[j] : row_scales_[j]);
    };
    const bool out_of_range = team_.largest(task_.x.columns, [&](int j) {
      const int largest =
          largest_exponent([&](int i) { return core::exponent_of(twins(i, j)) + exponent(i, j); });
      return largest > kBias || (solving && largest <= -kBias && largest > core::kZeroExponent / 2);
    }) != 0;
    if (status == Status::ok && out_of_range) status = Status::out_of_range;

    const Item<T> x = task_.x[item_];
    const T nan = core::multiply(T(NAN), T(NAN));
    team_.for_each(n_, task_.x.columns, [&](int i, int j) {
      x(i, j) = status == Status::ok ? core::times_power_of_two(twins(i, j), exponent(i, j)) : nan;
    });
    return status;
  }

  Team team_;
  const Task<T>& task_;
  const Twin<T>& twin_;
  Index item_;
  int n_;
  Item<T> a_;
  int* row_scales_;
  int* column_scales_;
  int* side_scales_;
};

}  // namespace pivotry::batched
