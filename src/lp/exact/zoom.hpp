// Magnifies what a precise vertex violates, until the simplex method in double can see it.
//
// Gleixner, Steffy and Wolter, "Iterative refinement for linear programming", 2016.
#pragma once

#include <optional>

#include "lp/exact/allowances.hpp"
#include "lp/exact/precise_vertex.hpp"

namespace pivotry::lp {

/// Costs and bounds to go with the program's matrix.
struct Subproblem {
  std::vector<double> cost;
  std::vector<double> lower;
  std::vector<double> upper;
};

class Zoom {
 public:
  Zoom(const Program& program, const Allowances& allowances)
      : program_(program), allowances_(allowances) {}

  /// The problem with its origin at the vertex, where [A −I]·v = 0 still holds, and with the
  /// reduced costs for its costs. So it has the same optimal bases. Nothing if the vertex has no
  /// violation, or if the last few have brought no smaller one.
  template <class Real>
  [[nodiscard]] std::optional<Subproblem> on(const PreciseVertex<Real>& vertex, Subproblem problem);

  /// The problem with its bounds shrunk until double can hold the farthest to its tolerance.
  [[nodiscard]] static Subproblem out_of(Subproblem problem);

 private:
  // The primal or the dual, in binary exponents.
  struct Side {
    /// Returns whether the violation is the least so far, by a good step.
    bool follow(std::optional<Index> violation, Index target);

    // One with no violation is magnified too, so that the pivots bring it few new ones.
    Index factor = 13;
    std::optional<Index> least_violation;
  };

  const Program& program_;
  const Allowances& allowances_;
  Side primal_;
  Side dual_;
  int stalls_ = 0;
};

}  // namespace pivotry::lp
