// The ratio tests of sensitivity analysis, in one pass over the rows of the tableau.
//
// With α = B⁻¹·[A −I], raising the cost of the variable at position p by δ turns each reduced cost
// dⱼ into dⱼ − δ·αₚⱼ, and raising nonbasic variable j by δ turns each basic value vₚ into
// vₚ − δ·αₚⱼ. A range ends where the first of those changes its sign, or reaches a bound.
//
// The pass runs in double-double, and again in ever wider BigFloats while a number that could end a
// range is lost in its error. Residues tell such a number from zero.
//
// Chvátal, "Linear Programming", 1983, chapter 10.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lp/model/program.hpp"
#include "lp/simplex/sparse/lu.hpp"
#include "pivotry/lp/explain.hpp"

namespace pivotry::lp::explain {

/// In the model's units.
struct TableauRanges {
  /// Of each column's cost, as it is minimised.
  std::vector<Range> costs;
  /// Of each nonbasic row's activity, as far as the basic variables limit it. A basic row that has
  /// a bound has only its value.
  std::vector<Range> activities;
  /// The largest relative violation of a bound by a basic variable, or of its sign by a reduced
  /// cost. The ratio tests take each for 0.
  double violation = 0;
};

/// `places` has one for each variable, with as many basic as there are rows, and none at an
/// infinite bound. Nothing if the basis is singular, or the work in BigFloats runs out.
/// Throws Cancelled.
[[nodiscard]] std::optional<TableauRanges> range_tableau(const Program& program,
                                                         std::span<const Place> places,
                                                         const sparse::RequireRoom& require_room,
                                                         const Progress& progress);

}  // namespace pivotry::lp::explain
