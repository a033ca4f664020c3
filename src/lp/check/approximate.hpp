// The check of an approximate point, by the norms that first-order solvers use.
//
// A bound enters its norm with no more than its row's activity, and a cost with no more than its
// column's price. So a loose cap, or a penalty that is not paid, loosens nothing.
//
// A multiplier counts if it points to a finite bound, and for a column if the value is no further
// from that bound than from zero. The others are the dual violations. This is the rule of
// Applegate et al., "PDLP: a practical first-order method for large-scale linear programming",
// 2025.
#pragma once

#include "lp/model/validated_model.hpp"

namespace pivotry::lp::checking {

/// The point as an approximate solution, with its objective, activities, reduced costs and check.
[[nodiscard]] Result measured(const ValidatedModel& validated, Point point, double tolerance);

/// The claim's lists are finite and of the right sizes.
[[nodiscard]] Check check_approximate(const ValidatedModel& validated, const Solution& claim);

}  // namespace pivotry::lp::checking
