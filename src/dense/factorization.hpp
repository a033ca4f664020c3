// The state behind LuFactors: P·Â = L·U, with what solves need to check themselves without A.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "dense/eliminate.hpp"
#include "dense/equilibrate.hpp"
#include "dense/probes.hpp"
#include "pivotry/dense.hpp"
#include "pivotry/error.hpp"

namespace pivotry::dense {

template <class T>
struct Factorization {
  Device device = Device::cpu();
  Equilibration equilibration;
  core::MatrixBuffer<T> lu;
  PivotRecord<T> pivots;
  double norm = 0;    ///< ‖Â‖₁
  Probes<T> probes;   ///< W
  Probes<T> weights;  ///< Âᵀ·W, so that Wᵀ·Â·x costs O(n).
  DenseResult result;

  [[nodiscard]] Index order() const { return lu.block().rows; }

  [[nodiscard]] static const Factorization& of(const LuFactors<T>& factors) {
    if (!factors.state_) throw UsageError("the factors were moved from");
    return *factors.state_;
  }
  [[nodiscard]] LuFactors<T> publish() && {
    LuFactors<T> factors;
    factors.state_ = std::make_shared<const Factorization>(std::move(*this));
    return factors;
  }
};

/// Checks a backward error. Rounding alone keeps it within LAPACK's 30·n·u, but an answer that has
/// nothing to do with the matrix scores only about 1/√n, which for large float matrices is less.
template <class T>
ResidualCheck check_backward_error(double error, Index n) {
  const auto size = static_cast<double>(n);
  const double limit = std::min(30 * size * core::kUnitRoundoff<T>, 0.25 / std::sqrt(size));
  return {error < limit, error, limit};
}

/// What factor() allocates at its peak.
template <class T>
double factor_bytes(const Steps<T>& steps, MatrixView<const T> a);

enum class Balance : std::uint8_t { equilibrated, as_given };

template <class T>
Factorization<T> factor(Steps<T>& steps, MatrixView<const T> view, const DenseOptions& options,
                        Balance balance = Balance::equilibrated);

/// A lower bound on ‖(L·U)⁻¹‖₁, nearly always within a factor of 3.
template <class T>
double estimate_inverse_norm(Steps<T>& steps, Block<const T> lu, std::uint64_t seed);

}  // namespace pivotry::dense
