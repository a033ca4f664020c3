// Sparse matrices in Matrix Market, SciPy's .npz, alist, .npy, tables of 0 and 1, and the files of
// msieve and CADO-NFS. And blocks of vectors over GF(2): as bare words, which is msieve's .dep and
// CADO-NFS's W, as .npy of uint64, and as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "pivotry/grid.hpp"
#include "pivotry/io/matrix.hpp"
#include "pivotry/io/output.hpp"
#include "pivotry/io/paged_array.hpp"
#include "pivotry/io/source.hpp"
#include "pivotry/pattern.hpp"

namespace pivotry::io {

/// The most rows or columns that a SparsePattern may have.
inline constexpr Index kLargestSparseExtent = 0xfffffffe;

enum class SparseFormat : std::uint8_t { matrix_market, msieve, cado, npz, alist, npy, table };

/// Rows and columns are those of the program that wrote the file.
struct SparseMatrix {
  SparseFormat format = SparseFormat::matrix_market;
  Index rows = 0;
  Index columns = 0;
  Layout layout = Layout::row_major;
  PagedArray<Index> offsets = {};
  PagedArray<std::uint32_t> indices = {};
  /// One for each index. A matrix over GF(2) has none.
  std::variant<std::monostate, std::vector<float>, std::vector<double>> values = {};

  [[nodiscard]] SparsePattern pattern() const {
    return {rows, columns, offsets.span(), indices.span(), layout};
  }

  /// The matrix whose right kernel the file's own program wants. For CADO-NFS it is the transpose.
  [[nodiscard]] SparsePattern kernel_pattern() const {
    return format == SparseFormat::cado ? transposed(pattern()) : pattern();
  }
  [[nodiscard]] bool is_gf2() const { return std::holds_alternative<std::monostate>(values); }

  [[nodiscard]] std::size_t bytes() const {
    const bool is_single = std::holds_alternative<std::vector<float>>(values);
    const std::size_t value_bytes = is_gf2() ? 0 : is_single ? sizeof(float) : sizeof(double);
    return offsets.bytes() + indices.bytes() + indices.size() * value_bytes;
  }
};

/// Reads on `threads` threads or else OpenMP's default. Entries are read in `dtype`, which is f32
/// or f64, or over GF(2) without one, as those of msieve and CADO-NFS always are. Throws InputError
/// with the file, the line or record and the cause, or MemoryError. The files beside it must agree
/// with it: msieve's .cyc, and CADO-NFS's .rw.bin and .cw.bin.
[[nodiscard]] SparseMatrix read_sparse(const Source& source, std::optional<Dtype> dtype = {},
                                       int threads = 0);

/// One process's part of a matrix over GF(2).
struct SparseBlock {
  /// It has the whole matrix's shape and numbering.
  SparseMatrix matrix;
  /// In the whole file.
  Index entries = 0;
  gf2::Grid grid;
};

/// Every member calls it. The leader first reads the file alone, which finds any damage once, and
/// deals the positions of kernel_pattern() by their weights. Then each member reads its block.
[[nodiscard]] SparseBlock read_block(const Source& source, gf2::Group& all, int threads = 0);

/// A row of words for each position. Bit k of word t belongs to vector 64·t + k.
struct WordBlock {
  Index rows = 0;
  /// How many bits of a row are in use. Only text has columns for just those.
  Index vectors = 64;
  /// A .npy has no axis for the one word.
  bool is_flat = true;
  /// The file was bare words, which are one column until fit_rows() is called.
  bool is_shapeless = false;
  PagedArray<std::uint64_t> words = {};
  /// The file was a table with labels, which are not kept.
  bool has_row_labels = false;

  [[nodiscard]] Index width() const { return (vectors + 63) / 64; }
  [[nodiscard]] MatrixView<std::uint64_t> view() { return {words.data(), rows, width()}; }
  [[nodiscard]] MatrixView<const std::uint64_t> view() const {
    return {words.data(), rows, width()};
  }
  [[nodiscard]] bool bit(Index row, Index vector) const {
    return (view()(row, vector / 64) >> (vector % 64) & 1) != 0;
  }

  [[nodiscard]] bool can_have_rows(Index count) const {
    return rows == count || (is_shapeless && count > 0 && rows > 0 && rows % count == 0);
  }
  /// For a count that the block can have.
  void fit_rows(Index count);
};

/// A copy of the vectors, for write_words().
[[nodiscard]] WordBlock block_of(const gf2::NullspaceResult& result);

/// Throws InputError or MemoryError.
[[nodiscard]] WordBlock read_words(const Source& source);

/// Without a format, writes bare words. The file appears whole or not at all, and is on the disk
/// when this returns. Throws OutputError.
void write_words(const std::string& path, std::optional<OutputFormat> format,
                 const WordBlock& block);

}  // namespace pivotry::io
