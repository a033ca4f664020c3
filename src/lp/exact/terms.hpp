// The range of the terms in the sums of [A −I]·v and [A −I]ᵀ·y. A term below the precision's
// reach is lost in its sum, and may yet decide the answer: down a chain of big-M rows, 10⁻¹⁸⁰ can
// be all that keeps a variable from its bound.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "lp/model/program.hpp"
#include "lp/numbers/sum.hpp"

namespace pivotry::lp {

/// The least and the largest binary exponent.
struct Terms {
  Index least = std::numeric_limits<int>::max();
  Index largest = std::numeric_limits<int>::min();

  [[nodiscard]] Index spread() const { return std::max<Index>(largest - least, 0); }

  /// A number, and its products with a line of the scaled matrix, whose entries are at most 1.
  template <class Real>
  void add(const Real& number, double least_entry = 1) {
    if (is_zero(number)) return;
    least = std::min(least, exponent_of(number) + exponent_of(least_entry));
    largest = std::max(largest, exponent_of(number));
  }
};

inline double lesser_nonzero(double least, double entry) {
  return entry == 0 ? least : std::min(least, std::abs(entry));
}

template <class Real>
Terms terms_of_rows(const Program& program, const std::vector<Real>& v) {
  Terms terms;
  for (int j = 0; j < program.variables(); ++j) {
    double least = 1;
    if (j < program.columns() && !is_zero(v[j])) {
      program.matrix.view().for_each(
          j, [&](int /*row*/, double entry) { least = lesser_nonzero(least, entry); });
    }
    terms.add(v[j], least);
  }
  return terms;
}

/// With the costs that the sums are taken from, if any.
template <class Real>
Terms terms_of_columns(const Program& program, std::span<const Real> y,
                       std::span<const double> costs = {}) {
  std::vector<double> least(program.rows(), 1);
  for (int j = 0; j < program.columns(); ++j) {
    program.matrix.view().for_each(
        j, [&](int row, double entry) { least[row] = lesser_nonzero(least[row], entry); });
  }
  Terms terms;
  for (int i = 0; i < program.rows(); ++i) terms.add(y[i], least[i]);
  for (const double cost : costs) terms.add(cost);
  return terms;
}

}  // namespace pivotry::lp
