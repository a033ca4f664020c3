// The revised simplex method, dual and primal, for bounded variables.
#pragma once

#include <optional>

#include "lp/crossover/crossover.hpp"
#include "lp/exact/certificates.hpp"
#include "lp/limits.hpp"
#include "lp/simplex/vertex.hpp"

namespace pivotry::lp {

struct Request {
  BasisForm form = BasisForm::automatic;
  Goal goal = Goal::proof;
  Tolerances tolerances = {};
  /// Its basis is the start, unless that is empty. Its Farkas vector or ray is tried first.
  Solution hint = {};
  /// Where to cross over from instead, in the units of the model's Program.
  std::optional<crossover::Start> point = {};
};

/// What a run works on, and may leave for the next.
struct Workings {
  const ValidatedModel& validated;
  Program& program;
  Steps& steps;
  /// At the request's basis.
  Vertex& vertex;
  std::optional<checking::BackwardError>& checker;
};

/// Solves the model as it is, with no presolve. Call these inside backend.run(). A limit that ends
/// crossover leaves the result without a basis.
Result run_simplex(Context& context, const ValidatedModel& validated, const Request& request,
                   const Tuning& tuning, Limits& limits);

/// The same on the model's program, which it leaves as it was.
Result run_simplex(Context& context, const ValidatedModel& validated, Program& program,
                   const Request& request, const Tuning& tuning, Limits& limits);

Result run_simplex(const Workings& workings, const Request& request, Limits& limits);

/// What the claim's basis proves with no pivot, on the CPU. If nothing, the status claims nothing.
Result solve_basis(Context& context, const ValidatedModel& validated, const Solution& claim,
                   const Tolerances& tolerances);
/// The same, with the pivots that mend its slight violations.
Result solve_near_basis(Context& context, const ValidatedModel& validated, const Solution& claim,
                        const Tolerances& tolerances);

}  // namespace pivotry::lp
