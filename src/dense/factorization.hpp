// The state behind LuFactors: P·Â·Q = L·U, with what solves need to check themselves.
#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "core/criteria.hpp"
#include "dense/column_order.hpp"
#include "dense/eliminate.hpp"
#include "dense/equilibrate.hpp"
#include "dense/probes.hpp"
#include "pivotry/dense.hpp"
#include "pivotry/error.hpp"

namespace pivotry::dense {

template <class T>
struct Factorization {
  Device device = Device::cpu();
  Form form = Form::lu;
  Index order = 0;
  Equilibration equilibration;
  core::Units units = {};
  ColumnOrder columns;
  core::MatrixBuffer<T> lu;
  PivotRecord<T> pivots;
  double norm = 0;    ///< ‖Â‖₁
  double rcond = 0;   ///< Of this Â. The result has that of the first scaling that gave one.
  Probes<T> probes;   ///< W
  Probes<T> weights;  ///< Âᵀ·W, so that Wᵀ·Â·x costs O(n).
  DenseResult result;
  /// The MemoryError that stopped a scaling which promised better factors. What comes of these
  /// then needs a proof of its own, such as refinement gives.
  std::exception_ptr shortage;
  /// A, for refinement, where the factors outlive the caller's.
  core::MatrixBuffer<T> matrix;

  /// Whether other pivots should be tried.
  [[nodiscard]] bool suffered_growth() const {
    return result.status == Status::check_failed || pivots.grew();
  }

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

template <class T>
ResidualCheck check_backward_error(double error, Index n) {
  const double limit = core::backward_limit<T>(n);
  return {error < limit, error, limit};
}

/// The options for work that the job's progress has no share for. It can still be cancelled.
inline DenseOptions for_second_try(DenseOptions options) {
  if (options.progress) options.progress = [first = options.progress](double) { return first(1); };
  return options;
}

inline DenseOptions without_cholesky(DenseOptions options) {
  options.structure = MatrixStructure::general;
  return options;
}

/// What factor() allocates at its peak, unless it scales the matrix again.
template <class T>
double factor_bytes(const Steps<T>& steps, Index n);

/// One elimination of a matrix of order 1 or more, with its check and its condition.
template <class T>
Factorization<T> factor_once(Steps<T>& steps, Form form, Operand<const T> given,
                             Equilibration equilibration, ColumnOrder columns,
                             const DenseOptions& options);

/// The same by Cholesky's method, which eliminates the upper triangle and is checked against both.
/// Throws InputError where an entry that is not finite is why that fails.
template <class T>
Factorization<T> factor_hermitian(Steps<T>& steps, Operand<const T> a, const DenseOptions& options);

/// Factors by Cholesky's method where that is tried and leaves no doubt, and otherwise by LU. That
/// shuffles the columns if the pivots grow, and scales again if the units may be to blame for the
/// condition.
template <class T>
Factorization<T> factor(Steps<T>& steps, Operand<const T> a, const DenseOptions& options);

/// The public call, whose factors keep a copy of A if they are checked.
template <class T>
Factorization<T> factor(Steps<T>& steps, MatrixView<const T> view, const DenseOptions& options);

/// Factors of A that are far better conditioned than `first`, if some scaling gives them. It
/// throws MemoryError if there is no room to find out.
template <class T>
std::optional<Factorization<T>> factor_rescaled(Steps<T>& steps, Operand<const T> a,
                                                const Factorization<T>& first,
                                                const DenseOptions& options);

/// x ← Â⁻¹·b, which must not overlap.
template <class T>
void substitute(Steps<T>& steps, const Factorization<T>& factors, Scaled<T> b, Block<T> x);

/// Replaces `b` by the solution. With `a` it is judged row by row and refined, and otherwise by its
/// norms. It throws MemoryError only before it writes.
template <class T>
DenseResult solve(Steps<T>& steps, const Factorization<T>& factors,
                  std::optional<Operand<const T>> a, Operand<T> b, const DenseOptions& options);

/// A lower bound on ‖(L·U)⁻¹‖₁, nearly always within a factor of 3.
template <class T>
double estimate_inverse_norm(Steps<T>& steps, Block<const T> lu, std::uint64_t seed);

}  // namespace pivotry::dense
