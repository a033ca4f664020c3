// What the matrix of a solve with factors stands for.
#pragma once

#include <utility>

#include "dense/factors.hpp"
#include "pivotry/stack.hpp"

namespace pivotry::stack {

inline dense::TriangularFactor transposed(core::Triangle stored, Transposition how) {
  if (how == Transposition::none) return {stored};
  return {core::transposed(stored), true, how == Transposition::adjoint};
}

inline dense::FactoredForm triangular_form(const Options& options) {
  const core::Triangle stored =
      core::triangle_of(options.triangle == MatrixTriangle::upper, options.unit_diagonal);
  return {{transposed(stored, options.transposition)}};
}

/// Rᴴ·R or L·Lᴴ.
inline dense::FactoredForm cholesky_form(const Options& options) {
  using core::Triangle;
  if (options.triangle == MatrixTriangle::upper)
    return {{transposed(Triangle::upper, Transposition::adjoint), {Triangle::upper}}};
  return {{{Triangle::lower}, transposed(Triangle::lower, Transposition::adjoint)}};
}

/// Pᵀ·L·U, or its transpose Uᵀ·Lᵀ·P.
inline dense::FactoredForm lu_form(const Options& options) {
  dense::FactoredForm form{{transposed(core::Triangle::unit_lower, options.transposition),
                            transposed(core::Triangle::upper, options.transposition)},
                           {},
                           options.transposition != Transposition::none};
  if (form.exchanges_unknowns) std::swap(form.factors.front(), form.factors.back());
  return form;
}

}  // namespace pivotry::stack
