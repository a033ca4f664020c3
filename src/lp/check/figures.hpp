// The check of a claim that has no basis: violations and gap, or a certificate's margin and
// residual, against fixed limits.
#pragma once

#include "lp/model/validated_model.hpp"

namespace pivotry::lp::checking {

/// The claim is optimal, infeasible or unbounded, and its lists are finite and of the right sizes.
[[nodiscard]] Check within_limits(const ValidatedModel& validated, const Solution& claim);

}  // namespace pivotry::lp::checking
