#include "io/sparse/assembly.hpp"

#include <algorithm>
#include <numeric>

#include "io/text/number.hpp"

namespace pivotry::io {

void require_sparse_shape(const InputStream& stream, Index rows, Index columns) {
  if (std::min(rows, columns) >= 0 && std::max(rows, columns) <= kLargestSparseExtent) return;
  stream.fail("the matrix is {} by {}, but each must be from 0 to {}", rows, columns,
              kLargestSparseExtent);
}

SparseMatrix assemble(const InputStream& stream, SparseMatrix matrix, std::optional<Dtype> dtype,
                      const std::function<void(const TakeEntry&)>& list) {
  require_sparse_shape(stream, matrix.rows, matrix.columns);
  const auto offset_bytes = static_cast<double>((matrix.rows + 2) * sizeof(Index));
  stream.require_room(offset_bytes);
  // Counted two places late, each row's start is its cursor, which then ends as the next row's.
  matrix.offsets.resize(matrix.rows + 2);
  const std::span<Index> offsets = matrix.offsets.span();
  list([&](Index row, Index /*column*/, double value) { offsets[row + 2] += value != 0 ? 1 : 0; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  const Index entries = offsets.back();
  const std::size_t entry_bytes = sizeof(std::uint32_t) + (dtype ? bytes_of(*dtype) : 0);
  stream.require_room(offset_bytes + static_cast<double>(entries * entry_bytes));
  matrix.indices.resize(entries);
  auto* const floats = dtype == Dtype::f32 ? &matrix.values.emplace<1>(entries) : nullptr;
  auto* const doubles = dtype && floats == nullptr ? &matrix.values.emplace<2>(entries) : nullptr;
  list([&](Index row, Index column, double value) {
    if (value == 0) return;
    const Index at = offsets[row + 1]++;
    matrix.indices[at] = static_cast<std::uint32_t>(column);
    if (doubles != nullptr) (*doubles)[at] = value;
    if (floats == nullptr) return;
    if (const Flaw flaw = convert_number(value, (*floats)[at]); flaw != Flaw::none) {
      stream.fail("the entry at index [{}, {}] {}", row, column, describe<float>(flaw));
    }
  });
  matrix.offsets.resize(matrix.rows + 1);
  return matrix;
}

}  // namespace pivotry::io
