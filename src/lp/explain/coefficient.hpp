// The numbers of a model, and how far rounding to double may have moved them.
#pragma once

#include <cmath>
#include <limits>

#include "lp/model/program.hpp"

namespace pivotry::lp::explain {

/// The relative error of a number of the model. Whole numbers have none.
[[nodiscard]] inline double rounding_of(double number) {
  return std::floor(number) == number ? 0 : std::numeric_limits<double>::epsilon();
}

/// A scaled number of the model, at its place in a row or a column.
struct Coefficient {
  int index;
  /// Its relative error.
  float rounding;
  double value;
};

/// Calls visit(Coefficient), by row, for the nonzeros of column j of [A −I].
template <class Visit>
void for_each_coefficient(const Program& program, int j, Visit visit) {
  const int n = program.columns();
  if (j >= n) {
    visit(Coefficient{j - n, 0, -1});
    return;
  }
  program.matrix.view().for_each(j, [&](int row, double value) {
    if (value == 0) return;
    const double given = value * program.units[n + row] / program.units[j];
    visit(Coefficient{row, static_cast<float>(rounding_of(given)), value});
  });
}

}  // namespace pivotry::lp::explain
