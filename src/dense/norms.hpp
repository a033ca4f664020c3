// Norms and condition numbers, in which a NaN is never lost.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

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

/// The mean and the standard deviation of some magnitudes.
struct Spread {
  double mean;
  double deviation;

  static Spread of(double sum, double squares, double count) {
    const double mean = sum / count;
    return {mean, std::sqrt(std::max(0.0, squares / count - mean * mean))};
  }
};

/// That of each row, with the entries clipped at twice their mean. `norms` has the rows' 1-norms.
template <class T>
std::vector<Spread> spreads_of(Steps<T>& steps, Scaled<T> a, const core::Buffer<double>& norms) {
  const Index rows = a.matrix.rows();
  const auto length = static_cast<double>(a.matrix.columns());
  const core::Buffer<double> moments(steps.backend(), 2 * rows);
  steps.reduce_rows(a, ClippedMoments<T>{norms.data(), 2 / length, moments.data()});
  const std::vector<double> sums = moments.to_host();
  std::vector<Spread> spreads(rows);
  for (Index i = 0; i < rows; ++i) spreads[i] = Spread::of(sums[2 * i], sums[2 * i + 1], length);
  return spreads;
}

template <class T>
std::vector<Spread> spreads_of(Steps<T>& steps, Scaled<T> a) {
  return spreads_of(steps, a, column_norms(steps, a.transpose(), Norm::one));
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
