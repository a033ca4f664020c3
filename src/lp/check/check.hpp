// The check of every claim about a linear program. It shares no code with the solver.
#pragma once

#include "lp/model/validated_model.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp {

/// As check_solution(). Call it inside backend.run(). The figures do not depend on the threads.
[[nodiscard]] Check check(const ValidatedModel& validated, const Solution& solution);

}  // namespace pivotry::lp
