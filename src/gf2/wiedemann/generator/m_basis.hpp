// The order basis (minimal approximant basis) of a short series, found one term at a time.
#pragma once

#include <span>
#include <vector>

#include "gf2/wiedemann/generator/polynomial_matrix.hpp"

namespace pivotry::gf2::generator {

/// The rows from least degree to greatest. Ties keep their order.
[[nodiscard]] std::vector<Index> by_degree(std::span<const Index> degrees);

/// The square matrix P whose rows are a basis of the p with p·E ≡ 0 mod X^length, and of least
/// nominal degrees. `degrees` has those of E's rows on entry, and those of P's on return. If there
/// are more of them than `series` has rows, then E is `series` above an identity matrix.
///
/// The time is quadratic in the length.
[[nodiscard]] PolynomialMatrix m_basis(PolynomialView series, std::span<Index> degrees);

}  // namespace pivotry::gf2::generator
