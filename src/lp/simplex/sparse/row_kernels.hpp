// The vectorised passes over a pivot row that has filled in.
#pragma once

#include "pivotry/lp.hpp"

namespace pivotry::lp::sparse {

/// What decides whether a variable may give a breakpoint of the dual ratio test.
struct CandidateFilter {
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
