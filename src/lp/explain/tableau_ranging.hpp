// The ratio tests of sensitivity analysis, in one pass over the rows of the tableau.
//
// With α = B⁻¹·[A −I], raising the cost of the variable at position p by δ turns each reduced cost
// dⱼ into dⱼ − δ·αₚⱼ, and raising nonbasic variable j by δ turns each basic value vₚ into
// vₚ − δ·αₚⱼ. A range ends where the first of those changes its sign, or reaches a bound.
//
// Chvátal, "Linear Programming", 1983, chapter 10.
#pragma once

#include <qd/dd_real.h>

#include <optional>
#include <span>
#include <vector>

#include "lp/model/program.hpp"
#include "lp/simplex/sparse/lu.hpp"

namespace pivotry::lp::explain {

/// How far a number may fall and rise, in the units of the Program. Both are 0 or more. They need
/// more than double where a range ends far nearer to 0 than its number, as a penalty's does.
struct Leeway {
  dd_real down = kInfinity;
  dd_real up = kInfinity;
};

struct Leeways {
  /// Of each column's cost.
  std::vector<Leeway> costs;
  /// Of each nonbasic row's activity, as far as the basic variables limit it.
  std::vector<Leeway> activities;
  /// The largest relative violation of a bound by a basic variable, or of its sign by a reduced
  /// cost. The ratio tests take each for 0.
  double violation = 0;
};

/// `places` has one for each variable, with as many basic as there are rows, and none at an
/// infinite bound. Nothing if the basis is too ill-conditioned. Throws Cancelled.
[[nodiscard]] std::optional<Leeways> range_tableau(const Program& program,
                                                   std::span<const Place> places,
                                                   const sparse::RequireRoom& require_room,
                                                   const Progress& progress);

}  // namespace pivotry::lp::explain
