// Matrices seen through a scaling by powers of two.
#pragma once

#include "core/operand.hpp"

namespace pivotry::dense {

using core::Block;
using core::Operand;
using core::Range;

/// Multiplies entry (i, j) by 2^(sign · (rows[i] + columns[j])). A null array counts as zeros.
struct Scaling {
  const int* rows = nullptr;
  const int* columns = nullptr;
  int sign = 1;

  [[nodiscard]] PIVOTRY_HOST_DEVICE int exponent(Index row, Index column) const {
    return sign * ((rows != nullptr ? rows[row] : 0) + (columns != nullptr ? columns[column] : 0));
  }
  [[nodiscard]] Scaling transpose() const { return {columns, rows, sign}; }
  [[nodiscard]] Scaling undo() const { return {rows, columns, -sign}; }
};

/// A matrix that is scaled as it is read.
template <class T>
struct Scaled {
  Operand<const T> matrix;
  Scaling scaling = {};

  [[nodiscard]] Scaled transpose() const { return {matrix.transpose(), scaling.transpose()}; }
  /// The part at the given rows and columns.
  [[nodiscard]] Scaled operator()(Range rows, Range columns) const {
    const auto from = [](const int* all, Range part) { return all ? all + part.first : nullptr; };
    return {{matrix.transposed ? matrix.stored(columns, rows) : matrix.stored(rows, columns),
             matrix.transposed},
            {from(scaling.rows, rows), from(scaling.columns, columns), scaling.sign}};
  }
};

}  // namespace pivotry::dense
