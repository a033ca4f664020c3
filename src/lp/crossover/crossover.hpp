// From a nearly optimal point to a basis that is optimal for a nearby program:
//
//     make the point complementary, by moving each value to its bound or each reduced cost to zero
//     choose a basis among the variables that are between their bounds
//     push the reduced costs of the basic variables to zero
//     push the other variables to their bounds
//
// The simplex method then removes the difference between the two programs.
//
// Bixby and Saltzman, "Recovering an optimal LP basis from an interior point solution", 1994.
#pragma once

#include <optional>

#include "lp/limits.hpp"
#include "lp/simplex/vertex.hpp"

namespace pivotry::lp::crossover {

struct Start {
  /// In the program's units.
  Point point;
  /// If infeasible the duals are nearly a Farkas vector, and if unbounded x is nearly a ray.
  Status status = Status::optimal;
  /// The GPU that can take over the pushes, if there is one.
  std::optional<cost::Processor> gpu = {};
  /// The rows' values, if they are known better than by A·x.
  std::vector<double> activities = {};
};

/// The basic variable whose row may prove that the program is infeasible, or the nonbasic one whose
/// column may be a ray. There is none for an optimum.
struct Witness {
  int variable = -1;
  bool rises = false;
};

/// The least number of primal pushes from a point with these variables between their bounds: its
/// columns, less the other rows that they meet.
[[nodiscard]] Index count_pushes(const ColumnsView& a, const std::vector<bool>& is_inside);

/// Leaves the vertex inverted, with its costs and bounds yet to be loaded. Returns nothing if it
/// reached a limit first.
[[nodiscard]] std::optional<Witness> cross_over(const Program& program, const Start& start,
                                                const Steps& steps, Vertex& vertex, Limits& limits);

}  // namespace pivotry::lp::crossover
