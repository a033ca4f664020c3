// Norms and condition numbers, in which a NaN is never lost.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/buffer.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense {

/// The norm of each column, in the back end's memory.
template <class T>
core::Buffer<double> column_norms(Steps<T>& steps, Scaled<T> a, Norm norm) {
  core::Buffer<double> norms(steps.backend(), a.matrix.columns());
  steps.reduce_rows(a.transpose(), RowNorm<T>{norm, norms.data()});
  return norms;
}

/// The larger, or NaN if either is. std::max would let a NaN pass a check.
inline double worse(double x, double y) {
  return x >= y || std::isnan(x) ? x : y;
}

/// ‖A‖₁, from its columns' norms.
inline double matrix_norm(const core::Buffer<double>& column_norms) {
  double largest = 0;
  for (const double norm : column_norms.to_host()) largest = worse(largest, norm);
  return largest;
}

/// From ‖A‖₁ and ‖A⁻¹‖₁. It is 0 if the inverse is zero or not finite.
inline double reciprocal_condition(double norm, double inverse_norm) {
  const double condition = norm * inverse_norm;
  return condition > 0 ? std::min(1.0, 1 / condition) : 0;
}

}  // namespace pivotry::dense
