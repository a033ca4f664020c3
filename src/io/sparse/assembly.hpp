// Compressed rows from entries that come in any order.
#pragma once

#include <functional>
#include <optional>

#include "io/stream/input_stream.hpp"
#include "pivotry/io/sparse.hpp"

namespace pivotry::io {

using TakeEntry = std::function<void(Index row, Index column, double value)>;

/// `matrix` has its format and shape. `list` is called twice, and gives the same entries, which lie
/// within that shape. Zeros are dropped, and without a type so are the values.
[[nodiscard]] SparseMatrix assemble(const InputStream& stream, SparseMatrix matrix,
                                    std::optional<Dtype> dtype,
                                    const std::function<void(const TakeEntry&)>& list);

/// Throws InputError unless a sparse matrix can have that shape.
void require_sparse_shape(const InputStream& stream, Index rows, Index columns);

}  // namespace pivotry::io
