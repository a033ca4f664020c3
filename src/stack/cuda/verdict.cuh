// The scales and the tests that the screen's kernels share. Powers of two change no rounding, so A
// is eliminated as it is. The scales of Â = R·A·C only weigh the pivots and enter the norms.
#pragma once

#include "core/criteria.hpp"
#include "core/screening.hpp"
#include "dense/cuda/team/moderate.cuh"
#include "stack/cuda/task.hpp"

namespace pivotry::stack::gpu {

/// The leading word of a number's larger part. NaN is the largest.
struct Size {
  unsigned key = 0;

  __device__ static Size of(double x) { return {__double2hiint(x) & 0x7fffffffU}; }
  __device__ static Size of(dense::team::Complex x) { return of(x.real()).merged(of(x.imag())); }
  /// That of x·scale, which is 0 only if x is, even where it underflows.
  template <class W>
  __device__ static Size of(W x, double scale) {
    return of(core::times_real(x, scale)).merged({core::magnitude(x) != 0 ? 1U : 0U});
  }

  [[nodiscard]] __device__ Size merged(Size other) const { return {max(key, other.key)}; }
  [[nodiscard]] __device__ int exponent() const { return static_cast<int>(key >> 20) - 1023; }
  [[nodiscard]] __device__ bool is_moderate() const {
    return abs(exponent()) <= core::kModerateExponent;
  }
  [[nodiscard]] __device__ bool overflows_single() const { return exponent() >= 127; }
  [[nodiscard]] __device__ bool underflows_single() const { return key != 0 && exponent() < -126; }
};

__device__ inline double power_of_two(int exponent) {
  return __hiloint2double((1023 + exponent) << 20, 0);
}

__device__ inline double inverse_of_power(double power) {
  return __hiloint2double((2 * 1023 << 20) - __double2hiint(power), 0);
}

/// What takes a line's largest entry into [1, 2), or a diagonal entry into [1, 4) from both sides.
__device__ inline double balancing_scale(Size largest) {
  return largest.is_moderate() ? power_of_two(-largest.exponent()) : 1;
}
__device__ inline double hermitian_scale(Size diagonal) {
  return diagonal.is_moderate() ? power_of_two(-(diagonal.exponent() >> 1)) : 1;
}

/// What a right-hand side is multiplied by. A residual that underflows then changes no unknown in
/// the caller's range, whatever the scales of its row, its column and its side, and the condition
/// number. There is room above for one of those scales and the condition number.
__device__ inline double lift_of(Size largest) {
  return balancing_scale(largest) * power_of_two(3 * core::kModerateExponent + 64);
}

/// |residual| / size. A NaN stays one.
template <class W>
__device__ float error_of(W residual, double size) {
  return static_cast<float>(core::magnitude(residual) * dense::team::reciprocal(size + 0x1p-1000));
}

/// The larger of two figures that are not negative, or NaN if either is.
__device__ inline float worse(float x, float y) {
  return __uint_as_float(max(__float_as_uint(x), __float_as_uint(y)));
}

class Tests {
  static constexpr float kRoundoff = 0x1p-53F;
  static constexpr float kSingleRoundoff = 0x1p-24F;

 public:
  __device__ Tests(const Task& task, bool is_hermitian, bool is_alike)
      : task_(task),
        n_(static_cast<float>(task.order)),
        is_hermitian_(is_hermitian),
        is_alike_(is_alike) {}

  /// For an entry of Â − Âᴴ. It keeps that within the limit of the factors' backward error.
  __device__ static float most_asymmetry(const Task& task) {
    return 24 * (task.is_single && task.is_by_triangle ? kSingleRoundoff : kRoundoff);
  }

  /// Half of core::backward_limit.
  [[nodiscard]] __device__ bool is_stable(float backward_error) const {
    return backward_error <= 15 * n_ * kRoundoff;
  }

  /// For a row of A·X·v − v beside its own terms, whose rounding errors mostly cancel.
  [[nodiscard]] __device__ bool is_entrywise_stable(float error) const {
    return error <= 2 * (8 + sqrtf(n_)) * kRoundoff;
  }

  /// For an inverse's residual, against the limit of the full check.
  [[nodiscard]] __device__ bool is_explained(float residual, float condition) const {
    return residual <= fminf(15 * n_ * kRoundoff * condition, 0.25F);
  }

  /// Whether the condition number that `probes` vectors show is too small to need a closer look.
  [[nodiscard]] __device__ bool passes_at_first_sight(float condition, int probes) const {
    if (task_.wants_figures() || weighs_callers_pivots()) return false;
    // An answer from double has all its digits in single, so a miss would only lose a warning.
    if (task_.is_single) return condition <= (probes > 2 ? 0x1p22F : 0x1p18F);
    if (!depends_on_units()) return condition <= core::most_screened_condition(false);
    const auto usual = static_cast<float>(core::most_screened_condition(true));
    return is_alike_ && condition <= fmaxf(usual, 256 * n_ * n_);
  }

  [[nodiscard]] __device__ bool is_singular(float condition) const {
    return task_.is_single && condition > 1 / kSingleRoundoff;
  }

  /// From ‖Â‖₁‖Â⁻¹‖₁, and from the determinant's own condition number Σ|aᵢⱼ|·|xⱼᵢ|, which no units
  /// take the first far below.
  [[nodiscard]] __device__ Status verdict(float condition, float sensitivity) const {
    constexpr float kMargin = 64;
    if (!(condition > 0) || core::may_be_singular<double>(1 / (kMargin * condition), task_.order))
      return kLeft;
    if (is_singular(condition)) {
      const bool is_inherent = condition <= core::kWorthRescaling * fmaxf(n_, sensitivity);
      return is_inherent && (is_alike_ || is_hermitian_) ? Status::singular : kLeft;
    }
    const bool asks_for_units = weighs_callers_pivots() || (!task_.is_single && depends_on_units());
    const bool holds = !asks_for_units || is_within_excess(condition, sensitivity);
    return holds ? Status::ok : kLeft;
  }

  /// Whether norms suffice to judge an inverse.
  [[nodiscard]] __device__ bool owes_little_to_units(float condition, float sensitivity) const {
    return is_alike_ && is_within_excess(condition, sensitivity);
  }

 private:
  [[nodiscard]] __device__ bool is_within_excess(float condition, float sensitivity) const {
    return condition <= core::kConditionExcess / 2 * fmaxf(n_, sensitivity);
  }

  // Such factors must serve any right-hand side, which badly chosen pivots do not.
  [[nodiscard]] __device__ bool weighs_callers_pivots() const {
    return task_.goal == Goal::lu && !is_alike_;
  }

  // Every other answer is judged by a residual that no units change.
  [[nodiscard]] __device__ bool depends_on_units() const {
    return task_.has_determinant() && !is_hermitian_;
  }

  const Task& task_;
  float n_;
  bool is_hermitian_;
  bool is_alike_;
};

}  // namespace pivotry::stack::gpu
