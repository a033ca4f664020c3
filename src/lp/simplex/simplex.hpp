// The revised simplex method, dual and primal, for bounded variables.
#pragma once

#include "lp/simplex/phases.hpp"

namespace pivotry::lp {

/// A variable stands at zero only if it has no bound nearer than this.
inline constexpr double kLeastBoundLeftOut = 1e5;

/// Solves the model as it is, with no presolve. The time limit counts from `start`. Call it inside
/// backend.run().
Result run_simplex(Context& context, const ValidatedModel& validated, const Options& options,
                   const Tuning& tuning, Clock::time_point start);

}  // namespace pivotry::lp
