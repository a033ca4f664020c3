// The judge of every claim about a linear program. It shares no code with the solver.
#pragma once

#include "lp/given.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp {

inline constexpr double kViolationLimit = 1e-7;
inline constexpr double kGapLimit = 1e-9;
inline constexpr double kLeastMargin = 1e-10;
inline constexpr double kResidualLimit = 1e-12;

/// As check_solution(). Call it inside backend.run(). The figures do not depend on the threads.
[[nodiscard]] Check check(const Given& given, const Solution& solution);

}  // namespace pivotry::lp
