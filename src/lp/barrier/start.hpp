// The barrier method's model on the device, and its first point.
#pragma once

#include "lp/barrier/newton.hpp"

namespace pivotry::lp::barrier {

struct Start {
  /// The pairs of a slack and a multiplier.
  double pairs = 0;
  /// What the residuals are measured against: 1 more than the largest bound and cost.
  double bound_size = 1;
  double cost_size = 1;
  /// A usual slack, and a usual multiplier over that.
  double slack = 1;
  double stiffness = 1;
};

/// Fills in the vectors' kinds, costs, bounds and point, which has its memory already. `scratch`
/// has an entry for each node.
Start start(const Program& program, Resident& memory, Newton& newton, double* scratch);

}  // namespace pivotry::lp::barrier
