// Runs one phase of the simplex method to its end, and deals with whatever stops the iterations on
// the way: drift, stalling, small pivots, and proofs that do not hold.
#pragma once

#include <optional>

#include "lp/exact/prover.hpp"
#include "lp/limits.hpp"
#include "lp/simplex/perturbation.hpp"
#include "lp/simplex/vertex.hpp"

namespace pivotry::lp {

/// The infeasibility that counts as none, in the scaled program.
inline constexpr double kTolerance = 1e-7;

enum class Outcome : std::uint8_t {
  finished,    ///< The phase has done what it can.
  infeasible,  ///< That is proved.
  changed,     ///< Bounds were widened, or a ray was proved and only a feasible point is missing.
  limit,       ///< One of the caller's, or its `progress` returned false.
  gave_up,     ///< Iterations or repairs ran out, or a bound that was left out is needed.
};

class Phases {
 public:
  /// `rounding` is the relative change in a coefficient that its rounding explains.
  Phases(const Program& program, Steps& steps, Vertex& vertex, Prover& prover, Limits& limits,
         double rounding);

  /// The vertex's values and reduced costs are up to date before and, if it finished, after. Costs
  /// and bounds are left perturbed.
  Outcome run(Phase phase);
  /// Recomputes the values and the reduced costs, and inverts first if that needs it.
  void recompute();
  /// Gives up after this many more iterations.
  void allow(Index iterations) { allowed_ = iterations_ + iterations; }

  /// While some of the model's bounds are left out, a ray that does not hold shows that one is
  /// needed.
  void set_lacks_bounds(bool lacks) { lacks_bounds_ = lacks; }
  [[nodiscard]] bool lacks_bounds() const { return lacks_bounds_; }

  [[nodiscard]] Index iterations() const { return iterations_; }

  /// While the program is magnified, this stands for its objective in the log.
  void set_zoomed(std::optional<double> objective) { zoomed_objective_ = objective; }
  [[nodiscard]] bool is_zoomed() const { return zoomed_objective_.has_value(); }

 private:
  [[nodiscard]] std::optional<Outcome> reached_limit() const;
  std::optional<Outcome> respond(const Run& run);
  std::optional<Outcome> prove_unblocked(int variable);
  void restore_feasibility();
  void refresh();
  void reinvert();
  void perturb();
  void perturb_if_stalled();
  void reject(int variable);
  void clear_rejections();
  void relax_pivot_tolerances();
  void reset_pivot_tolerances();
  void report();

  Steps& steps_;
  Vertex& vertex_;
  const Program& program_;
  Prover& prover_;
  Limits& limits_;
  double rounding_;
  Perturbation perturbation_;
  Index iterations_ = 0;
  Index allowed_ = 0;
  int false_alarms_ = 0;
  bool lacks_bounds_ = false;
  std::optional<double> zoomed_objective_;

  // Of the phase that is running.
  Phase phase_ = Phase::dual_1;
  Rules rules_;
  double perturbation_size_ = 0;
  double last_objective_ = 0;
  Index refreshed_at_ = 0;
  bool has_rejected_ = false;
  int relaxations_ = 0;
};

}  // namespace pivotry::lp
