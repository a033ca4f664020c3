// Solves a program in double, by choosing which phase comes next:
//
//     until the vertex is primal and dual feasible:
//       if it is primal feasible, run the primal method
//       otherwise run dual phase 1 if it is needed, dual phase 2, and the primal method to clean up
//       remove the perturbation
//
// Koberstein and Suhl, "Progress in the dual simplex method for large scale LP problems: practical
// dual phase 1 algorithms", 2007.
#pragma once

#include "lp/exact/zoom.hpp"
#include "lp/simplex/phases.hpp"

namespace pivotry::lp {

enum class Start : std::uint8_t { cold, warm, crossover };

class Optimizer {
 public:
  Optimizer(Vertex& vertex, Phases& phases, Start start)
      : vertex_(vertex), s_(vertex.state()), phases_(phases), start_(start) {}

  /// Computes the vertex, which must have been inverted. It comes before run().
  void load(Subproblem problem);

  /// Unless the outcome is `infeasible`, the vertex is left up to date and unperturbed.
  [[nodiscard]] Outcome run();

 private:
  [[nodiscard]] bool is_optimal() const;
  [[nodiscard]] Phase first_phase() const;
  [[nodiscard]] double unboxed_dual_infeasibility() const;
  Outcome run_phases();
  Outcome run_dual_phase_1();
  bool restore_costs_and_bounds();
  void remove_perturbation();

  Vertex& vertex_;
  const State& s_;
  Phases& phases_;
  Start start_;
  Subproblem problem_;
};

}  // namespace pivotry::lp
