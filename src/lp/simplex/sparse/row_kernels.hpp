// The vectorised passes over a pivot row that has filled in.
#pragma once

#include <cmath>

#include "pivotry/lp.hpp"

namespace pivotry::lp::sparse {

/// What decides whether a variable may give a breakpoint of the dual ratio test.
struct CandidateFilter {
  /// It reads no bounds, and has no branch.
  [[nodiscard]] bool passes(int j) const {
    const double pull = row[j] * side;
    const double size = std::abs(pull);
    const double slack = reduced[j] * std::copysign(1.0, pull);
    const int can_move = static_cast<int>(place[j]) >> int{pull < 0} & 1;
    return (can_move & int{size > negligible} & int{!(slack > size * max_step)}) != 0;
  }

  const double* row;
  const double* reduced;
  const Place* place;
  /// A variable must be able to move the way of side · its entry.
  double side;
  double negligible;
  double max_step;
};

struct RowKernels {
  /// Lists those from `first` to `last` that pass, and returns how many. `passed` has room for all.
  int (*list_candidates)(const CandidateFilter& filter, int first, int last, int* passed);
  /// reduced −= step · row.
  void (*subtract)(double* reduced, double step, const double* row, int size);
};

/// For the best instruction set that this CPU has.
[[nodiscard]] const RowKernels& best_row_kernels();

}  // namespace pivotry::lp::sparse
