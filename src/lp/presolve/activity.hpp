// The range that the columns' bounds leave to a row's activity.
#pragma once

#include "lp/presolve/numbers.hpp"

namespace pivotry::lp::presolve {

/// A sum whose far terms count as infinite. They are kept apart, so that one can be left out again.
class Extreme {
 public:
  void add(double term) {
    const bool counts = is_near(term);
    sum_ += counts ? term : 0;
    far_terms_ += static_cast<int>(!counts);
  }

  /// The sum, or `infinity` if it has a far term.
  [[nodiscard]] double value_or(double infinity) const { return far_terms_ == 0 ? sum_ : infinity; }
  /// One of the terms is left out.
  [[nodiscard]] Extreme without(double term) const {
    Extreme rest = *this;
    if (is_near(term)) {
      rest.sum_ -= term;
    } else {
      --rest.far_terms_;
    }
    return rest;
  }

 private:
  double sum_ = 0;
  int far_terms_ = 0;
};

struct Activity {
  Extreme least;
  Extreme most;
  double largest_coefficient = 0;

  void add(double coefficient, Bounds column) {
    const Bounds term = column.times(coefficient);
    least.add(term.lower);
    most.add(term.upper);
    largest_coefficient = std::max(largest_coefficient, std::abs(coefficient));
  }

  [[nodiscard]] Bounds range() const {
    return {least.value_or(-kInfinity), most.value_or(kInfinity)};
  }

  /// What the row's bounds and the other columns' leave to one column.
  [[nodiscard]] Bounds implied(Bounds row, double coefficient, Bounds column) const {
    const Bounds term = column.times(coefficient);
    const Bounds others = {least.without(term.lower).value_or(-kInfinity),
                           most.without(term.upper).value_or(kInfinity)};
    return row.plus(others.times(-1)).over(coefficient);
  }
};

}  // namespace pivotry::lp::presolve
