// What the check measures: violations and gap, or a certificate's margin and residual.
#pragma once

#include "lp/model/validated_model.hpp"

namespace pivotry::lp::checking {

/// The claim is optimal, infeasible or unbounded, and its lists are finite and of the right sizes.
[[nodiscard]] Check measure(const ValidatedModel& validated, const Solution& claim);

}  // namespace pivotry::lp::checking
