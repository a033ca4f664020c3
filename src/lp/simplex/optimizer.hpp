// Solves the program to one tolerance, by choosing which phase comes next:
//
//     until the vertex is primal and dual feasible:
//       if it is primal feasible, run the primal method
//       otherwise run dual phase 1 if it is needed, dual phase 2, and the primal method to clean up
//       remove the perturbation
//
// Koberstein and Suhl, "Progress in the dual simplex method for large scale LP problems: practical
// dual phase 1 algorithms", 2007.
#pragma once

#include "lp/simplex/phases.hpp"

namespace pivotry::lp {

enum class Start : std::uint8_t { cold, warm };

class Optimizer {
 public:
  Optimizer(const Program& program, Vertex& vertex, Phases& phases, Start start)
      : program_(program), vertex_(vertex), s_(vertex.state()), phases_(phases), start_(start) {}

  /// Takes the bounds that are `cutoff` or more in size for infinite from now on, and computes the
  /// vertex, which must have been inverted. It comes before run().
  void load(double cutoff);

  /// Unless the outcome is `infeasible`, the vertex is left up to date and unperturbed.
  [[nodiscard]] Outcome run(double tolerance);

  [[nodiscard]] bool is_optimal(double tolerance) const;

 private:
  [[nodiscard]] Phase first_phase(double tolerance) const;
  [[nodiscard]] double unboxed_dual_infeasibility() const;
  Outcome run_phases(double tolerance);
  Outcome run_dual_phase_1(double tolerance);
  bool restore_costs_and_bounds();
  void remove_perturbation();

  const Program& program_;
  Vertex& vertex_;
  const State& s_;
  Phases& phases_;
  Start start_;
  double cutoff_ = kInfinity;
};

}  // namespace pivotry::lp
