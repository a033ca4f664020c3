// What the rounding of the model's own numbers can explain, and what the caller's tolerances
// accept. A whole number is taken to be exact. Everything is in the scaled program's units.
#pragma once

#include <span>
#include <vector>

#include "lp/exact/thresholds.hpp"
#include "lp/model/program.hpp"

namespace pivotry::lp {

class Allowances {
 public:
  /// It borrows the model, and widens the program's bounds.
  Allowances(const Model& model, const Tolerances& tolerances, Program& program)
      : model_(model), tolerances_(tolerances), program_(program) {}

  [[nodiscard]] double matrix_rounding() const {
    return kEpsilonsOfRounding * model_.epsilons.matrix;
  }
  /// How far rounding may have moved variable j's bound on that side, and its cost.
  [[nodiscard]] double of_bound(int j, Place side) const;
  [[nodiscard]] double of_cost(int j) const;
  [[nodiscard]] bool is_rounded(Index row, int j, double entry) const;
  /// How far the rounding of A may have moved each entry of A·v, and entry j of [A −I]ᵀ·y.
  [[nodiscard]] std::vector<double> of_rows(std::span<const double> v) const;
  [[nodiscard]] double of_column(int j, std::span<const double> y) const;

  /// Closes the gaps between crossed bounds. Returns false if one is too wide for that.
  [[nodiscard]] bool uncross();
  /// Every feasible v has Σ rates[k]·v[k] = 0, yet the bounds keep that sum below −margin. If the
  /// allowances at the point `values` cover the margin, this widens the bounds and returns true.
  [[nodiscard]] bool widen(std::span<const double> rates, double margin,
                           std::span<const double> values);
  /// Whether any bound has been widened, or any reduced cost excused.
  [[nodiscard]] bool is_drawn_on() const {
    return !narrow_lower_.empty() || has_uncrossed_ || !excused_.empty();
  }
  [[nodiscard]] bool has_used_tolerance() const { return has_used_tolerance_; }

  /// Variable j starts a ray along which the objective falls at the rate `gain`, of which rounding
  /// explains up to `rounding`. Returns whether its reduced cost is excused from now on.
  [[nodiscard]] bool excuse(int j, double gain, double rounding);
  /// The largest wrong-signed reduced cost that is excused.
  [[nodiscard]] double excused(int j) const { return excused_.empty() ? 0 : excused_[j]; }
  [[nodiscard]] double dual_tolerance(int j) const;

  /// Takes back for good the excuses or, if there are none, what rounding alone has widened.
  /// Returns whether there was anything.
  bool withdraw();

 private:
  /// Which bounds the primal tolerance applies to. Rows go first, so that x keeps to its bounds.
  enum class Tier : std::uint8_t { none, rows, all };

  [[nodiscard]] double given_bound(int j, Place side) const;
  [[nodiscard]] double room(int j, Place side, Tier tier, std::span<const double> of_rows) const;
  [[nodiscard]] double largest_bound(std::span<const double> rates,
                                     std::span<const double> values) const;
  bool widen_in(Tier tier, std::span<const double> rates, double margin,
                std::span<const double> of_rows);
  void move_out(int j, Place side, double distance);

  const Model& model_;
  Tolerances tolerances_;
  Program& program_;
  int widenings_ = 0;
  /// The bounds before the first.
  std::vector<double> narrow_lower_;
  std::vector<double> narrow_upper_;
  bool has_uncrossed_ = false;
  bool has_used_tolerance_ = false;
  std::vector<double> excused_;
  bool may_excuse_ = true;
};

}  // namespace pivotry::lp
