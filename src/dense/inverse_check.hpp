// Whether X inverts A, in O(n²) and without keeping A: X·(A·v) must give back v.
#pragma once

#include <cstdint>
#include <vector>

#include "dense/probes.hpp"
#include "pivotry/dense.hpp"

namespace pivotry::dense {

/// What ‖X·A − I‖ may be through rounding alone: the threshold of LAPACK's own tests.
template <class T>
double rounding_bound(Index n, double rcond) {
  return 30 * static_cast<double>(n) * core::kUnitRoundoff<T> / rcond;
}

template <class T>
class InverseCheck {
 public:
  /// Reads Â, which may then be overwritten.
  InverseCheck(Steps<T>& steps, Scaled<T> a, std::uint64_t seed);

  /// Reads what is claimed to be Â⁻¹.
  void multiply(Scaled<T> x);
  /// The verdict, after multiply().
  [[nodiscard]] ResidualCheck verdict(double rcond) const;
  /// About the 2-norm of each row of X·Â − I, after multiply().
  [[nodiscard]] std::vector<double> row_residuals() const;

 private:
  Steps<T>& steps_;
  HostProbes<T> probes_;
  Probes<T> products_;  // Â·V, and then X·Â·V.
};

}  // namespace pivotry::dense
