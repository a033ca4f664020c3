// Slow and obvious answers, by methods that have nothing in common with the simplex method.
#pragma once

#include <vector>

#include "lp/owned_program.hpp"

namespace pivotry::test {

struct Verdict {
  Status status = Status::infeasible;
  double objective = 0;
};

/// Tries every vertex, in exact arithmetic. It takes up to 4 columns and whole numbers below 10.
Verdict enumerate_vertices(const Program& program);

/// The least cost of giving each row a column of its own, by recursion over sets of columns.
double cheapest_assignment(const std::vector<Numbers>& costs);

}  // namespace pivotry::test
