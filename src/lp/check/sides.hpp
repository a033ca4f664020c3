// The bounds of the caller's model, as the checks read them.
#pragma once

#include <algorithm>
#include <cmath>

#include "pivotry/lp.hpp"

namespace pivotry::lp::checking {

struct Interval {
  double lower;
  double upper;

  /// Where multiplier·value is least.
  [[nodiscard]] double bound_for(double multiplier) const { return multiplier > 0 ? lower : upper; }
  [[nodiscard]] bool stops(double movement) const { return std::isfinite(bound_for(-movement)); }
};

[[nodiscard]] inline Interval row_bounds(const Model& model, Index i) {
  return {model.row_lower[i], model.row_upper[i]};
}

[[nodiscard]] inline Interval column_bounds(const Model& model, Index j) {
  return {model.column_lower[j], model.column_upper[j]};
}

/// How far a lower bound lies above its upper at most, or 0.
[[nodiscard]] inline double widest_crossing(const Model& model) {
  double widest = 0;
  for (std::size_t i = 0; i < model.row_lower.size(); ++i) {
    widest = std::max(widest, model.row_lower[i] - model.row_upper[i]);
  }
  for (std::size_t j = 0; j < model.column_lower.size(); ++j) {
    widest = std::max(widest, model.column_lower[j] - model.column_upper[j]);
  }
  return widest;
}

/// A NaN comes of an overflow, which must not pass.
inline void raise(double& figure, double value) {
  figure = std::isnan(value) ? kInfinity : std::max(figure, value);
}

}  // namespace pivotry::lp::checking
