// Where a sparse matrix has entries.
#pragma once

#include <cstdint>
#include <span>

#include "pivotry/view.hpp"

namespace pivotry {

/// A borrowed list of positions in host memory: compressed rows (CSR), or compressed columns (CSC)
/// if column-major. Line i, a row or a column, holds the `indices` from offsets[i] up to
/// offsets[i + 1]. They count from 0 and come in any order, and entries that repeat are added.
/// Neither dimension may pass 2³² − 2.
struct SparsePattern {
  Index rows = 0;
  Index columns = 0;
  std::span<const Index> offsets = {};
  std::span<const std::uint32_t> indices = {};
  Layout layout = Layout::row_major;
};

/// The same lists, read as the transposed matrix.
[[nodiscard]] constexpr SparsePattern transposed(const SparsePattern& a) {
  return {a.columns, a.rows, a.offsets, a.indices,
          a.layout == Layout::row_major ? Layout::column_major : Layout::row_major};
}

}  // namespace pivotry
