// A program as the first-order method takes it: equilibrated, and with its lines sorted by length.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/cost_model.hpp"
#include "lp/pdhg/state.hpp"

namespace pivotry::lp {
struct Program;
}

namespace pivotry::lp::pdhg {

/// The columns or the rows, the longest first. Lines of one length keep their order, so those of a
/// structured model still read neighbouring entries.
struct Lines {
  [[nodiscard]] int count() const { return static_cast<int>(variables.size()); }
  [[nodiscard]] Index size(Index line) const { return offsets[line + 1] - offsets[line]; }

  /// The program's variable for each.
  std::vector<int> variables;
  std::vector<Index> offsets;
  std::unique_ptr<std::uint32_t[]> indices;
  std::unique_ptr<double[]> values;
  /// The line's unknown times this is the program's.
  std::vector<double> scales;
  /// The arrays of Vectors.
  std::vector<double> block;
};

/// Minimise cost·x within bounds on x and on A·x. ‖A‖ is at most 1, and the norms of the costs and
/// of the rows' bounds are near 1.
struct Problem {
  /// The trial point is `start`, which is in the program's units.
  Problem(const Program& program, const Point& start);

  [[nodiscard]] static double bytes(const cost::Shape& shape);
  [[nodiscard]] Index entries() const { return sides[kColumns].offsets.back(); }

  std::array<Lines, 2> sides;
  /// The program's objective is cost·x times this.
  double objective_scale = 1;
  /// ‖y‖ / ‖x‖ at the start, if it has both.
  double first_weight = 1;
};

}  // namespace pivotry::lp::pdhg
