// From the middle of the optimal face to one of its vertices, by a second run of the barrier
// method.
//
// Crossover needs a push for each dimension of that face. But with the variables fixed that the
// optimum holds at bounds, and random costs for the others, the only optimum is a vertex.
//
// Ge, Wang, Xiong and Ye, "From an interior point to a corner point: smart crossover", 2021.
#pragma once

#include <array>
#include <vector>

#include "lp/barrier/start.hpp"

namespace pivotry::lp::barrier {

class Face {
 public:
  /// Reads the vectors' point, which is nearly optimal.
  Face(Resident& memory, Vectors& vectors);

  /// Whether a node is between its bounds.
  [[nodiscard]] bool is_inside(int node) const { return !kinds_[node].is_fixed(); }
  /// Replaces the vectors' model and point.
  [[nodiscard]] Start pose(Start start);
  /// The nodes' values after that run, exactly at the bounds that they have neared.
  [[nodiscard]] std::vector<double> vertex() const;

 private:
  using Pair = std::array<std::vector<double>, 2>;

  [[nodiscard]] Pair fetch(const double* const (&arrays)[2]) const;

  Resident& memory_;
  Vectors& v_;
  std::vector<Kind> kinds_;
  std::vector<double> values_;
  Pair bounds_;
  Pair slacks_;
};

}  // namespace pivotry::lp::barrier
