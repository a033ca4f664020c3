// The plain loops that check a product. They share no code with the prepared matrices.
#pragma once

#include <optional>
#include <span>

#include "pivotry/gf2.hpp"

namespace pivotry::sparse {

/// The first row of `y` that differs from A·x over GF(2).
[[nodiscard]] std::optional<Index> find_wrong_row(const SparsePattern& a,
                                                  MatrixView<const gf2::Word> x,
                                                  MatrixView<const gf2::Word> y);

/// A row of `y` that differs from A·x by more than rounding allows.
template <class T>
[[nodiscard]] std::optional<Index> find_wrong_row(const SparsePattern& a, std::span<const T> values,
                                                  MatrixView<const T> x, MatrixView<const T> y);

/// What either takes for each row of y, beside a copy of y over GF(2).
inline constexpr double kCheckBytesPerRow = 3 * sizeof(double);

}  // namespace pivotry::sparse
