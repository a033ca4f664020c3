// The solver's matrix, as host code and kernels read it.
#pragma once

#include "core/host_device.hpp"
#include "pivotry/view.hpp"

namespace pivotry::lp {

/// A matrix by columns, in any memory. A dense one has no offsets or indices. A sparse one has
/// ascending indices, with no repeats and no zeros.
struct ColumnsView {
  int rows = 0;
  int columns = 0;
  const double* values = nullptr;
  const Index* offsets = nullptr;
  const int* indices = nullptr;

  [[nodiscard]] PIVOTRY_HOST_DEVICE bool dense() const { return offsets == nullptr; }
  /// Where a column starts among the values.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Index start(Index column) const {
    return dense() ? column * rows : offsets[column];
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE Index entries() const { return start(columns); }

  /// Calls visit(row, value) for a column's entries: all, or every `step`th from the `first`.
  template <class Visit>
  PIVOTRY_HOST_DEVICE void for_each(Index column, Visit visit, int first = 0, int step = 1) const {
    if (dense()) {
      const double* const entries = values + column * rows;
      for (int row = first; row < rows; row += step) visit(row, entries[row]);
    } else {
      const Index end = offsets[column + 1];
      for (Index at = offsets[column] + first; at < end; at += step) visit(indices[at], values[at]);
    }
  }
};

}  // namespace pivotry::lp
