// Solves for one column by iterative refinement from zero, as core/criteria.hpp describes it. The
// residual is that of the system as it was given, and each row and each unknown has a power of two
// of its own, so no spread of sizes is too wide.
#pragma once

#include <cfloat>
#include <climits>

#include "core/criteria.hpp"

namespace pivotry::batched {

/// For one member of a team. `Factors` is a CompleteLu, and `side(i)` gives entry i of b in double.
template <class T, class Factors, class Side>
class Refinement {
  using W = core::Wide<T>;

 public:
  /// `x` is three vectors, of which the first gets the solution.
  PIVOTRY_HOST_DEVICE Refinement(const Factors& factors, Side side, W* x)
      : factors_(factors),
        n_(factors.order()),
        side_(side),
        x_(x),
        y_(x + n_),
        exponents_(y_ + n_) {
    using Format = core::FloatFormat<core::Real<T>>;
    const int scale = largest_exponent(n_, [&](int j) { return factors.column_scale(j); });
    harmless_ =
        core::exponent_of(factors.rcond() / n_) - scale - Format::kBias - Format::kFractionBits - 8;
  }

  /// Returns the componentwise backward error, before x is rounded to the range of double.
  PIVOTRY_HOST_DEVICE double run(int most_steps) {
    for (int j = 0; j < n_; ++j) set(j, W(0), 0);
    core::Stagnation stagnation;
    double error = find_residual();
    for (int step = 0; unit_ != kNoResidual && step < most_steps && !stagnation.after(unit_);
         ++step) {
      factors_.substitute(y_);
      if (!correct(step)) return HUGE_VAL;
      error = find_residual();
    }
    for (int j = 0; j < n_; ++j) x_[j] = core::times_power_of_two(x_[j], exponent(j));
    return error;
  }

 private:
  static constexpr int kNoResidual = INT_MIN;

  // Unknown j is x[j]·2^exponent(j), with x[j] near 1, or else 0 and kZeroExponent.
  [[nodiscard]] PIVOTRY_HOST_DEVICE int exponent(int j) const {
    if constexpr (core::kIsComplex<W>) {
      return static_cast<int>(exponents_[j].real());
    } else {
      return static_cast<int>(exponents_[j]);
    }
  }
  PIVOTRY_HOST_DEVICE void set(int j, W x, int unit) const {
    const int own = core::exponent_of(x);
    x_[j] = own == core::kZeroExponent ? x : core::times_power_of_two(x, -own);
    exponents_[j] = W(own == core::kZeroExponent ? own : unit + own);
  }

  // Sets y·2^unit to the rows of P·R·(b − A·x) that do not pass, and the others to zero.
  PIVOTRY_HOST_DEVICE double find_residual() {
    double worst = 0;
    unit_ = kNoResidual;
    for (int k = 0; k < n_; ++k) {
      const int row = factors_.row(k);
      int unit = 0;
      const double error = row_residual(row, y_[k], unit);
      unit += factors_.row_scale(row);
      const int own = unit + core::exponent_of(y_[k]);
      if (own >= harmless_) worst = fmax(worst, error);
      if (own < harmless_ || error <= core::refinement_goal<W>(n_)) {
        y_[k] = W(0);
        continue;
      }
      if (own > unit_) {
        for (int i = 0; i < k && unit_ != kNoResidual; ++i)
          y_[i] = core::times_power_of_two(y_[i], unit_ - own);
        unit_ = own;
      }
      y_[k] = core::times_power_of_two(y_[k], unit - unit_);
    }
    return worst;
  }

  // Sets residual·2^unit to the row's b − A·x, and returns that over |A|·|x| + |b|.
  PIVOTRY_HOST_DEVICE double row_residual(int row, W& residual, int& unit) const {
    const auto term = [&](int j) {
      return core::exponent_of(factors_.given(row, j)) + exponent(j);
    };
    const W b = side_(row);
    unit = largest_exponent(n_, term);
    unit = core::exponent_of(b) > unit ? core::exponent_of(b) : unit;
    residual = W(0);
    if (unit < core::kZeroExponent / 2) return 0;
    residual = core::times_power_of_two(b, -unit);
    double size = core::magnitude(residual);
    for (int j = 0; j < n_; ++j) {
      if (term(j) < unit - 2 * DBL_MANT_DIG) continue;
      const W a = core::times_power_of_two(factors_.given(row, j), exponent(j) - unit);
      residual = core::multiply_add(core::negate(a), x_[j], residual);
      size += core::magnitude(a) * core::magnitude(x_[j]);
    }
    return core::magnitude(residual) / size;
  }

  // x += C·Q·y·2^unit. Returns false if y is not finite.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool correct(int round) const {
    double largest = 0;
    for (int k = 0; k < n_; ++k) {
      if (!core::is_finite(y_[k])) return false;
      largest = fmax(largest, core::magnitude(y_[k]));
    }
    const double noise = core::correction_noise<W>(factors_.rcond()) * largest;
    for (int k = 0; k < n_; ++k) {
      if (core::magnitude(y_[k]) == 0) continue;
      const int j = factors_.column(k);
      const int scale = factors_.column_scale(j) + unit_;
      const int step = scale + core::exponent_of(y_[k]);
      const int common = step > exponent(j) ? step : exponent(j);
      set(j,
          core::corrected(core::times_power_of_two(x_[j], exponent(j) - common),
                          core::times_power_of_two(y_[k], scale - common),
                          core::times_power_of_two(noise, scale - common), round),
          common);
    }
    return true;
  }

  const Factors& factors_;
  int n_;
  Side side_;
  W* x_;
  W* y_;
  W* exponents_;
  // A scaled residual under this power of two changes no unknown that T can hold.
  int harmless_;
  int unit_ = kNoResidual;
};

}  // namespace pivotry::batched
