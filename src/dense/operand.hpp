// Matrices in a back end's memory, in either layout, and seen through a scaling.
#pragma once

#include "core/block.hpp"

namespace pivotry::dense {

using core::Block;
using core::Range;

/// A column-major matrix is kept as the row-major block of its transpose.
template <class T>
struct Operand {
  Block<T> stored;
  bool transposed = false;

  [[nodiscard]] PIVOTRY_HOST_DEVICE Index rows() const {
    return transposed ? stored.columns : stored.rows;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE Index columns() const {
    return transposed ? stored.rows : stored.columns;
  }
  PIVOTRY_HOST_DEVICE T& operator()(Index row, Index column) const {
    return transposed ? stored(column, row) : stored(row, column);
  }
  [[nodiscard]] Operand transpose() const { return {stored, !transposed}; }
  template <std::same_as<const T> ReadOnly>
  operator Operand<ReadOnly>() const {
    return {stored, transposed};
  }
};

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
};

}  // namespace pivotry::dense
