// The check of an approximate point, by the norms that first-order solvers use.
//
// A multiplier counts if it points to a finite bound, and for a column if the value is no further
// from that bound than from zero. The others are the dual violations. This is the rule of
// Applegate et al., "PDLP: a practical first-order method for large-scale linear programming",
// 2025.
#pragma once

#include "lp/model/validated_model.hpp"

namespace pivotry::lp::checking {

/// What the violations are relative to, less 1: the norms of the rows' bounds and of the costs.
struct Norms {
  explicit Norms(const Model& model);

  double bounds = 0;
  double costs = 0;
};

/// The point as an approximate solution, with its objective, activities, reduced costs and check.
[[nodiscard]] Result measured(const ValidatedModel& validated, Point point, double tolerance);

/// The claim's lists are finite and of the right sizes.
[[nodiscard]] Check check_approximate(const ValidatedModel& validated, const Solution& claim);

}  // namespace pivotry::lp::checking
