// Factors that the caller holds, for the driver of stacks: finding them, and solving with them. The
// views fit one another, and a matrix to be factored has an order of 1 or more. Each call throws
// InputError for an entry that is not finite.
#pragma once

#include <span>
#include <vector>

#include "core/blas_types.hpp"
#include "pivotry/dense.hpp"

namespace pivotry::dense {

/// Writes the options' triangle of `factor`, which may be `a`, and zeros in the other.
template <class T>
DenseResult cholesky(Context& context, MatrixView<const T> a, MatrixView<T> factor,
                     const DenseOptions& options);

/// Writes L and U to `factors`, which may be `a`. Step k exchanged row k with row exchanges[k].
template <class T>
DenseResult lu(Context& context, MatrixView<const T> a, MatrixView<T> factors,
               std::span<int> exchanges, const DenseOptions& options);

/// A triangle of a matrix, or of its transpose, and perhaps conjugated.
struct TriangularFactor {
  /// Of the factor itself.
  core::Triangle triangle;
  bool is_transposed = false;
  bool is_conjugated = false;
};

/// Pᵀ·F₁·F₂ or F₁·F₂·P, whose one or two triangular factors lie in one matrix.
struct FactoredForm {
  std::vector<TriangularFactor> factors;
  /// Those of P, as lu() gives them, or none.
  std::vector<int> exchanges = {};
  bool exchanges_unknowns = false;
};

/// Replaces B by the solution. Its rcond is that of this solution, and not of the worst one.
template <class T>
DenseResult solve_factored(Context& context, const FactoredForm& form, MatrixView<const T> factors,
                           MatrixView<T> b, const DenseOptions& options);

}  // namespace pivotry::dense
