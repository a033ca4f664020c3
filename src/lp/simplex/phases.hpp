// Runs one phase of the simplex method to its end, and deals with whatever stops the iterations on
// the way: drift, stalling, small pivots, and proofs that do not hold.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "lp/simplex/certificates.hpp"
#include "lp/simplex/long_edge.hpp"
#include "lp/simplex/perturbation.hpp"
#include "lp/simplex/vertex.hpp"

namespace pivotry::lp {

enum class Outcome : std::uint8_t {
  finished,    ///< The phase has done what it can.
  infeasible,  ///< proof() holds.
  has_ray,     ///< ray() holds, though there may be no feasible point.
  limit,       ///< One of the caller's, or its `progress` returned false.
  gave_up,     ///< Iterations or repairs ran out, or a bound that was left out is needed.
};

using Clock = std::chrono::steady_clock;

class Phases {
 public:
  Phases(const Program& program, Steps& steps, Vertex& vertex, Certificates& certificates,
         const Options& options, Clock::time_point start);

  /// The vertex's values and reduced costs are up to date before and, if it finished, after. Costs
  /// and bounds are left perturbed.
  Outcome run(Phase phase, double tolerance);
  /// Recomputes the values and the reduced costs, and inverts first if that needs it.
  void recompute();
  /// Makes one pivot, whatever its size. Returns false if one of the caller's limits forbids it.
  [[nodiscard]] bool follow(const Edge& edge);
  /// Gives up after this many more iterations.
  void allow(Index iterations) { allowed_ = iterations_ + iterations; }

  /// While some of the model's bounds are left out, a ray that does not hold shows that one is
  /// needed.
  void set_lacks_bounds(bool lacks) { lacks_bounds_ = lacks; }
  [[nodiscard]] bool lacks_bounds() const { return lacks_bounds_; }

  [[nodiscard]] Index iterations() const { return iterations_; }
  [[nodiscard]] const Result& proof() const { return proof_; }
  [[nodiscard]] bool has_ray() const { return !ray_.empty(); }
  [[nodiscard]] const std::vector<double>& ray() const { return ray_; }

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
  Certificates& certificates_;
  const Options& options_;
  Clock::time_point start_;
  Perturbation perturbation_;
  Index iterations_ = 0;
  Index allowed_ = 0;
  bool is_interrupted_ = false;
  bool lacks_bounds_ = false;
  Result proof_;
  std::vector<double> ray_;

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
