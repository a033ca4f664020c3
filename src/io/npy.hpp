// Dense matrices from and to NumPy's .npy files.
#pragma once

#include "io/input_stream.hpp"
#include "io/matrix.hpp"
#include "io/output_file.hpp"

namespace pivotry::io {

/// Keeps the file's layout. A 1-D array becomes a column.
[[nodiscard]] AnyMatrix read_npy(InputStream& stream, const ReadOptions& options);

/// Keeps the matrix's type and layout.
void write_npy(OutputFile& file, const AnyMatrix& matrix);

}  // namespace pivotry::io
