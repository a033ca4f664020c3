// A reader and a writer for each format of dense matrix.
#pragma once

#include "io/matrix/matrix.hpp"
#include "io/stream/output_file.hpp"
#include "io/text/text_scanner.hpp"

namespace pivotry::io {

/// Keeps the file's layout, except for a batch. A 1-D array becomes a column.
[[nodiscard]] AnyMatrix read_npy(InputStream& stream, const ReadOptions& options);
/// Keeps the matrix's type and layout.
void write_npy(OutputFile& file, const AnyMatrix& matrix);

/// Gives a column-major matrix, with repeated entries added up and symmetry filled in.
[[nodiscard]] AnyMatrix read_matrix_market(TextScanner& scanner, const ReadOptions& options);
/// Writes a general array.
void write_matrix_market(OutputFile& file, const AnyMatrix& matrix);

/// Gives a row-major matrix, without the file's titles and headers.
[[nodiscard]] AnyMatrix read_table(TextScanner& scanner, const ReadOptions& options);
/// Writes complex entries as 1+2j.
void write_table(OutputFile& file, const AnyMatrix& matrix, char separator);

}  // namespace pivotry::io
