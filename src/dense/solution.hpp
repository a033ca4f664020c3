// A solution in the factors' units, and how it is judged and refined. With B̂ = R·B·S, where S
// balances and lifts B's columns, Â·X̂ = B̂ and X = C·X̂·S⁻¹.
#pragma once

#include <optional>
#include <vector>

#include "dense/factorization.hpp"

namespace pivotry::dense {

template <class T>
class Solution {
 public:
  /// Substitutes, and leaves `b` as it is. Throws InputError if that is not finite.
  Solution(Steps<T>& steps, const Factorization<T>& factors, Operand<const T> b);
  /// What a solution and its refinement allocate.
  [[nodiscard]] static double bytes(Index n, Index columns);

  /// The largest ‖b̂ − Â·x̂‖ / (‖Â‖‖x̂‖ + ‖b̂‖) of any column, which needs no A.
  [[nodiscard]] ResidualCheck check_normwise() const;
  /// Refines every column until its componentwise backward error passes, or stops falling.
  [[nodiscard]] ResidualCheck refine(Operand<const T> a, const Progress& progress);

  /// Writes X, and returns whether it is in range: no column overflows, or all underflows.
  [[nodiscard]] bool deliver(Operand<T> x, bool has_passed) const;

 private:
  // What a band of Â and a group of columns need while they are refined.
  struct Scratch {
    core::MatrixBuffer<T> band;
    core::MatrixBuffer<T> residuals;
    core::MatrixBuffer<T> sizes;
    core::MatrixBuffer<T> step;
  };

  [[nodiscard]] Exponents shifted_balance(int shift, int sign) const;
  [[nodiscard]] std::vector<double> residual_norms(Scaled<T> x, Scaled<T> b) const;
  [[nodiscard]] std::vector<double> bound_errors(Scaled<T> a) const;
  [[nodiscard]] double refine(Scaled<T> a, Range columns, Scratch& scratch,
                              const Progress& progress);
  [[nodiscard]] double judge(Scaled<T> a, Range columns, Scratch& scratch);
  [[nodiscard]] bool has_extreme(Range columns) const;
  void mark_terms(Operand<const T> a, Range columns, const Scratch& scratch) const;
  void find_residuals(Scaled<T> a, Range columns, const Scratch& scratch) const;

  Steps<T>& steps_;
  const Factorization<T>& factors_;
  Operand<const T> b_;
  Exponents balance_;  // S without the lift.
  std::vector<int> host_balance_;
  Exponents lift_;
  core::MatrixBuffer<T> x_;
  // Whether scaling rounds an entry of A. Only a faint row needs to know.
  std::optional<bool> is_rounded_;
};

}  // namespace pivotry::dense
