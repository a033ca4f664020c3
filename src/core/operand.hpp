// A matrix in a back end's memory, in either layout.
#pragma once

#include "core/block.hpp"

namespace pivotry::core {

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
    return stored(transposed ? column : row, transposed ? row : column);
  }
  [[nodiscard]] Operand transpose() const { return {stored, !transposed}; }
  template <std::same_as<const T> ReadOnly>
  operator Operand<ReadOnly>() const {  // NOLINT(google-explicit-constructor): as T* to const T*.
    return {stored, transposed};
  }
};

}  // namespace pivotry::core
