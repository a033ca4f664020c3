// Undoes a problem's history, last step first.
#pragma once

#include <cstdint>
#include <vector>

#include "lp/presolve/problem.hpp"

namespace pivotry::lp::presolve {

/// Each list has an entry for every variable of the problem. A multiplier is a column's reduced
/// cost or a row's dual.
struct Point {
  std::vector<double> values;
  std::vector<double> multipliers;
  std::vector<Place> places;
};

/// A ray is the values of a problem whose finite bounds are all 0, and a Farkas vector is the
/// multipliers of one whose costs are. The other lists of such a point mean nothing.
enum class Meaning : std::uint8_t { solution, ray, farkas };

/// Extends a point from the variables that are left to all of them. Each step that brings back a
/// row makes one more variable basic, on a nonzero pivot, so a basis stays one whatever the
/// numbers.
void postsolve(const Problem& problem, Meaning meaning, Point& point);

}  // namespace pivotry::lp::presolve
