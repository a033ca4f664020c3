// Newton's equations on a device: their matrices, their factor, and refined solutions.
#pragma once

#include <memory>
#include <vector>

#include "lp/barrier/equations.hpp"
#include "lp/barrier/resident.hpp"
#include "lp/barrier/steps.hpp"
#include "lp/model/program.hpp"

namespace pivotry::lp::barrier {

/// The residuals that a solution may leave in the rows' equations and in the columns'.
struct Allowed {
  double rows = 0;
  double columns = 0;
};

class Newton {
 public:
  /// Throws MemoryError before it takes any of the device's, unless all fits with `more_bytes`.
  Newton(core::Backend& backend, Resident& memory, const Program& program, const Analysis& analysis,
         double more_bytes, const std::function<bool()>& must_stop);

  /// The program's variable for each node.
  [[nodiscard]] const std::vector<int>& variables() const { return variables_; }
  /// The caller supplies the model's and the point's.
  [[nodiscard]] Vectors& vectors() { return v_; }

  Sums run(const Pass& pass) { return steps_->run(pass, v_, {0, v_.nodes}); }
  /// The vectors' product gets Aᵀy at the columns, and A·x at the rows.
  void multiply(const double* unknowns);

  /// For the vectors' point.
  void factor(const Damping& damping);
  /// For the vectors' side. Returns its residuals as a multiple of the allowed ones.
  double solve(double* unknowns, const Allowed& allowed);

 private:
  void multiply_kept(const double* unknowns);
  void multiply_eliminated(const double* unknowns);
  double complete(double* unknowns, const Allowed& allowed);

  std::unique_ptr<Steps> steps_;
  std::vector<int> variables_;
  double sign_;
  Vectors v_{};
  FactorView factor_;
  LinesView kept_;
  LinesView eliminated_;
  LinesView assembly_;
  /// A dense model's couplings, with a row for each eliminated node, and room for a copy.
  core::Block<const double> dense_;
  double* dense_scratch_ = nullptr;
};

}  // namespace pivotry::lp::barrier
