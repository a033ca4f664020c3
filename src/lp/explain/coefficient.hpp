// The numbers of a model, and how rounding to double has moved them.
#pragma once

#include <qd/dd_real.h>

#include <cmath>

#include "lp/model/program.hpp"

namespace pivotry::lp::explain {

/// The r for which number·(1 + r) is the decimal that it was read from: one of up to 15 digits and
/// 22 places. Where there is none it is 0.
[[nodiscard]] inline double rounding_of(double number) {
  if (std::floor(number) == number) return 0;
  double power = 1;
  for (int places = 1; places <= 22; ++places) {
    power *= 10;
    const double digits = std::rint(number * power);
    if (std::abs(digits) >= 1e15) break;
    if (digits / power == number) return to_double(digits - dd_real::mul(number, power)) / digits;
  }
  return 0;
}

/// A scaled number of the model, at its place in a row or a column.
struct Coefficient {
  int index;
  /// As rounding_of() has it.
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
