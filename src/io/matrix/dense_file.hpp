// What the readers of dense matrices share with one another, and with the reader of words.
#pragma once

#include "io/text/text_scanner.hpp"
#include "pivotry/io/matrix.hpp"  // IWYU pragma: export

namespace pivotry::io {

[[nodiscard]] AnyMatrix read_matrix(InputStream& stream, const ReadOptions& options);
/// With a scanner of that stream, which has consumed nothing.
[[nodiscard]] AnyMatrix read_matrix(InputStream& stream, TextScanner& scanner,
                                    const ReadOptions& options);

/// Gives a row-major matrix, without the file's titles and headers.
[[nodiscard]] AnyMatrix read_table(TextScanner& scanner, const ReadOptions& options);

/// Throws MemoryError if the stream leaves no room for such a matrix.
void require_room(const InputStream& stream, Index rows, Index columns, std::size_t entry_bytes);

}  // namespace pivotry::io
