// Columns that are dominated, given the bounds that the duals have in every feasible solution.
#include <vector>

#include "lp/presolve/reductions.hpp"

namespace pivotry::lp::presolve {
namespace {

// A multiplier cannot point to a bound that its variable lacks.
Bounds multiplier_bounds(Bounds variable) {
  return {variable.has(Place::at_upper) ? -kInfinity : 0,
          variable.has(Place::at_lower) ? kInfinity : 0};
}

class DualBounds {
 public:
  explicit DualBounds(const Problem& problem)
      : problem_(problem), a_(problem.matrix()), duals_(a_.lines() - a_.columns()) {
    for (int row = a_.columns(); row < a_.lines(); ++row) {
      duals_[row - a_.columns()].bounds = multiplier_bounds(problem.bounds(row));
    }
    for (int column = 0; column < a_.columns(); ++column) {
      if (a_.has(column) && a_.size(column) == 1) tighten_by(column);
    }
  }

  [[nodiscard]] bool knows_more_than_signs() const { return is_tightened_; }

  // The range of Σ aᵢⱼ·yᵢ. A singleton that gave a bound must stay, and so gets no range.
  [[nodiscard]] Bounds price(int column) const {
    Bounds sum = {0, 0};
    for (const Entry& entry : a_[column]) {
      const Dual& dual = duals_[entry.index - a_.columns()];
      const Bounds term = dual.bounds.times(entry.value);
      sum = {sum.lower + term.lower, sum.upper + term.upper};
      if (sum.is_free() || dual.lower_source == column || dual.upper_source == column) return {};
    }
    return sum;
  }

 private:
  struct Dual {
    Bounds bounds;
    int lower_source = -1;
    int upper_source = -1;
  };

  // y = (c − d) / a, where d is the singleton's reduced cost.
  void tighten_by(int column) {
    const Entry entry = a_[column][0];
    const Bounds given =
        multiplier_bounds(problem_.bounds(column)).minus(problem_.cost(column)).over(-entry.value);
    Dual& dual = duals_[entry.index - a_.columns()];
    if (given.lower > dual.bounds.upper || given.upper < dual.bounds.lower) return;
    if (given.lower > dual.bounds.lower) {
      dual.bounds.lower = given.lower;
      dual.lower_source = column;
      is_tightened_ = true;
    }
    if (given.upper < dual.bounds.upper) {
      dual.bounds.upper = given.upper;
      dual.upper_source = column;
      is_tightened_ = true;
    }
  }

  const Problem& problem_;
  const Matrix& a_;
  std::vector<Dual> duals_;
  bool is_tightened_ = false;
};

}  // namespace

void fix_by_dual_bounds(Problem& problem) {
  const DualBounds duals(problem);
  if (!duals.knows_more_than_signs()) return;
  for (int column = 0; column < problem.matrix().columns(); ++column) {
    if (!problem.matrix().has(column)) continue;
    const Bounds price = duals.price(column);
    const Bounds bounds = problem.bounds(column);
    if (at_most(price.upper, problem.cost(column)) && is_near(bounds.lower)) {
      problem.fix_column(column, Place::at_lower);
    } else if (at_most(problem.cost(column), price.lower) && is_near(bounds.upper)) {
      problem.fix_column(column, Place::at_upper);
    }
  }
}

}  // namespace pivotry::lp::presolve
