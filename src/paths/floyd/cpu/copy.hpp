// Parts of matrices in either layout, and copies between them.
#pragma once

#include <algorithm>

#include "paths/floyd/steps.hpp"

namespace pivotry::paths::cpu {

template <class T>
Operand<T> part_of(Operand<T> matrix, Range rows, Range columns) {
  return {matrix.transposed ? matrix.stored(columns, rows) : matrix.stored(rows, columns),
          matrix.transposed};
}

/// Copies all of `from`, which is small enough to stay in cache, to the top left of `to`.
template <class From, class T>
void copy(Operand<From> from, Operand<T> to) {
  const Block<From> source = from.stored;
  for (Index i = 0; i < source.rows; ++i) {
    if (from.transposed == to.transposed) {
      std::copy_n(&source(i, 0), source.columns, &to.stored(i, 0));
    } else {
      for (Index j = 0; j < source.columns; ++j) to.stored(j, i) = source(i, j);
    }
  }
}

}  // namespace pivotry::paths::cpu
