// Precision boosting: the simplex method in BigFloats, for the bases that double cannot handle. It
// has no tolerances, and a pivot of any size will do. It starts again with more bits if a proof has
// terms that its sums would lose.
//
// Applegate, Cook, Dash and Espinoza, "Exact solutions to linear programming problems", 2007.
#pragma once

#include <optional>

#include "lp/exact/certificates.hpp"
#include "lp/limits.hpp"

namespace pivotry::lp {

/// Goes on from the places, to an answer or one of the caller's limits. It gives nothing if the
/// check fails, or once it has worked for a few seconds plus about as long as the run in double.
[[nodiscard]] std::optional<Result> boost(Program& program, Allowances& allowances,
                                          Certificates& certificates, Limits& limits,
                                          std::vector<Place> places);

/// The vertex at the places, or at others if they are no basis. It draws on the same work.
[[nodiscard]] std::optional<PreciseVertex<BigFloat>> solve_boosted(Program& program,
                                                                   Allowances& allowances,
                                                                   Certificates& certificates,
                                                                   Limits& limits,
                                                                   std::vector<Place> places);

}  // namespace pivotry::lp
