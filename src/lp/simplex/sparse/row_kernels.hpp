// The vectorised passes over a pivot row that has filled in.
#pragma once

#include "pivotry/lp.hpp"

namespace pivotry::lp::sparse {

/// What decides whether a variable may give a breakpoint of the dual ratio test.
struct Sieve {
  const double* row;
  const double* reduced;
  const Place* place;
  /// A variable must be able to move the way of side · its entry.
  double side;
  double negligible;
  double horizon;
};

struct RowKernels {
  /// Lists those from `first` to `last` that pass, and returns how many. `passed` has room for all.
  int (*sift)(const Sieve& sieve, int first, int last, int* passed);
  /// reduced −= step · row.
  void (*subtract)(double* reduced, double step, const double* row, int size);
};

/// For the best instruction set that this CPU has.
[[nodiscard]] const RowKernels& best_row_kernels();

}  // namespace pivotry::lp::sparse
