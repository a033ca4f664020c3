// What the readers of dense matrices share with the other readers.
#pragma once

#include "io/stream/input_stream.hpp"
#include "pivotry/io/matrix.hpp"  // IWYU pragma: export

namespace pivotry::io {

[[nodiscard]] AnyMatrix read_matrix(InputStream& stream, const ReadOptions& options);

/// Throws MemoryError if the stream leaves no room for such a matrix.
void require_room(const InputStream& stream, Index rows, Index columns, std::size_t entry_bytes);

}  // namespace pivotry::io
