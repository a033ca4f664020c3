// The readers behind read_sparse() and read_gf2() for dense files, SciPy's .npz and alist.
#pragma once

#include <optional>
#include <string_view>

#include "io/matrix/npy_array.hpp"
#include "io/text/text_scanner.hpp"
#include "pivotry/io/gf2.hpp"  // IWYU pragma: export

namespace pivotry::io {

/// read_gf2() with what a table needs to know of the matrix beside it. `is_vector` is set for a 1-D
/// array.
[[nodiscard]] Gf2Matrix read_gf2(const Source& source, int threads, const ReadOptions& options,
                                 bool& is_vector);

/// Both refuse any entry but 0 and 1, which might be packed bits or a heading.
[[nodiscard]] Gf2Matrix read_npy_bits(InputStream& stream, const NpyHeader& header,
                                      bool& is_vector);
[[nodiscard]] Gf2Matrix read_table_bits(TextScanner& scanner, const ReadOptions& options);
/// Rows such as 0110. If the text has others, it consumes nothing.
[[nodiscard]] std::optional<gf2::BitMatrix> try_runs_of_bits(TextScanner& scanner);

/// The entries that are not zero, by rows, with values if there is a type.
[[nodiscard]] SparseMatrix lists_of(const InputStream& stream, const Gf2Matrix& dense,
                                    std::optional<Dtype> dtype);
[[nodiscard]] SparseMatrix read_npy_reals(InputStream& stream, Dtype dtype);

/// What scipy.sparse.save_npz writes, in any of its five layouts.
[[nodiscard]] SparseMatrix read_npz(InputStream& stream, std::optional<Dtype> dtype);

/// Whether the text starts with two lines of two counts, and then a longer one. Consumes nothing.
[[nodiscard]] bool is_alist(TextScanner& scanner);
/// MacKay's lists of a parity-check matrix.
[[nodiscard]] SparseMatrix read_alist(TextScanner& scanner, std::optional<Dtype> dtype);

}  // namespace pivotry::io
