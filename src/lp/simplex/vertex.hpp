// A basis with its primal and dual solutions in double, on the host between runs of iterations.
#pragma once

#include <memory>
#include <vector>

#include "lp/model/program.hpp"
#include "lp/simplex/steps.hpp"

namespace pivotry::lp {

/// The violations beyond a tolerance.
struct Infeasibility {
  int count = 0;
  double sum = 0;
};

/// Those of the columns, and then of the rows.
[[nodiscard]] std::vector<Place> places_of(const Basis& basis);

class Vertex {
 public:
  /// Starts from the logicals, or from `start` if that is not empty. Nothing is computed yet.
  Vertex(const Program& program, Steps& steps, const Basis& start);

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] std::vector<Place> places() const {
    return {state_.place, state_.place + state_.variables};
  }

  /// Inverts afresh. Columns that make the basis singular give way to logicals.
  void invert();
  /// The same, unless an earlier run has left its factors.
  void begin();
  /// How often the columns have given way since.
  [[nodiscard]] int repairs() const { return repairs_; }
  [[nodiscard]] bool is_fresh() const { return updates_ == 0; }
  Run iterate(Iteration kind, Rules rules);

  /// Recompute the basic values and the reduced costs from the bounds and costs.
  /// They return false if the inverse is too poor for that.
  [[nodiscard]] bool compute_values();
  [[nodiscard]] bool compute_reduced_costs();

  /// Every variable's value.
  [[nodiscard]] std::vector<double> values() const;
  [[nodiscard]] double objective() const;
  [[nodiscard]] Infeasibility primal_infeasibility(double tolerance) const;
  [[nodiscard]] Infeasibility dual_infeasibility(double tolerance) const;

  void ftran(std::span<double> v) { steps_.ftran(state_, v); }
  void btran(std::span<double> v) { steps_.btran(state_, v); }

 private:
  /// The first corrects the basic entries of v until [A −I]·v = 0. The second corrects y until the
  /// basic entries of [A −I]ᵀ·y are the targets. They return whether the corrections died away.
  bool refine_primal(std::span<double> v);
  bool refine_dual(std::span<const double> targets, std::span<double> y);
  void repair(double threshold);

  const Program& program_;
  Steps& steps_;
  std::unique_ptr<std::byte[]> block_;
  State state_;
  Index updates_ = 0;
  int repairs_ = 0;
  bool is_inverted_ = false;
};

}  // namespace pivotry::lp
