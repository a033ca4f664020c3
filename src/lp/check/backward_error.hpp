// The check of a certificate by its componentwise backward error. A sum Σ aₖ·vₖ meets its bound in
// some model whose numbers are each within a relative δ of the given ones if, and only if, it
// misses by at most δ·(Σ |aₖ·vₖ| + |bound|). Zeros stay zero, so there is no absolute tolerance.
//
// Oettli and Prager, "Compatibility of approximate solution of linear equations with given error
// bounds for coefficients and right-hand sides", 1964.
#pragma once

#include <vector>

#include "lp/check/products.hpp"
#include "lp/model/validated_model.hpp"

namespace pivotry::lp::checking {

/// The δ of Accuracy::rounding, in units of the data's epsilon.
inline constexpr double kEpsilonsAllowed = 8;

/// Each check gives the strictest accuracy at which its vectors pass. It trusts nothing about them.
class BackwardError {
 public:
  /// It borrows the model.
  BackwardError(const ValidatedModel& validated, const Tolerances& tolerances);

  /// That x is feasible and the duals prove it optimal, both at the claim's basis, and that they
  /// round to the claim's lists and objective.
  template <class Real>
  [[nodiscard]] Check optimal(const Solution& claim, const std::vector<Real>& x,
                              const std::vector<Real>& duals) const;
  template <class Real>
  [[nodiscard]] Check feasible(const Solution& claim, const std::vector<Real>& x) const;
  template <class Real>
  [[nodiscard]] Check farkas(const std::vector<Real>& y) const;
  template <class Real>
  [[nodiscard]] Check ray(const std::vector<Real>& direction) const;

  /// Whichever of these the status calls for, on the claim's own doubles.
  [[nodiscard]] Check as_given(const Solution& claim) const;

 private:
  [[nodiscard]] bool cancels(const Solution& claim) const;

  const Model& model_;
  Tolerances tolerances_;
  Matrix matrix_;
};

/// The check of an unbounded model, from those of its two parts.
[[nodiscard]] Check joined(const Check& point, const Check& ray);

}  // namespace pivotry::lp::checking
