// Matrices for elimination over GF(2), from any file that read_sparse() takes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "pivotry/gf2/dense.hpp"
#include "pivotry/io/sparse.hpp"

namespace pivotry::io {

/// A dense file gives packed bits, and any other its lists.
struct Gf2Matrix {
  /// Beside bits it has only the format and the shape.
  SparseMatrix lists;
  std::optional<gf2::BitMatrix> bits = {};
  TableTraits table = {};

  [[nodiscard]] gf2::Operand operand() const {
    return bits ? gf2::Operand(bits->view()) : lists.pattern();
  }
  /// As SparseMatrix::kernel_pattern().
  [[nodiscard]] gf2::Operand kernel_operand() const {
    return bits ? operand() : lists.kernel_pattern();
  }
  [[nodiscard]] std::size_t bytes() const {
    return bits ? bits->rows() * bits->width() * sizeof(gf2::Word) : lists.bytes();
  }
};

/// As read_sparse() without a type.
[[nodiscard]] Gf2Matrix read_gf2(const Source& source, int threads = 0);

struct Gf2Sides {
  gf2::BitMatrix bits;
  /// The file had a 1-D array, or a single row that stood for a column.
  bool is_vector = false;
};

/// Reads B of A·X = B, and throws InputError unless it has A's rows. Labelled rows are put in A's
/// order, unless it `ignores_labels`.
[[nodiscard]] Gf2Sides read_gf2_sides(const Source& source, const Gf2Matrix& a,
                                      bool ignores_labels = false);

/// A copy of the columns, for write_words().
[[nodiscard]] WordBlock block_of(const gf2::BitMatrix& vectors);

/// Writes zeros and ones in the format that the extension names, which for .npy is uint8, and 1-D
/// for a vector. The file appears whole or not at all. Throws OutputError.
void write_bits(const std::string& path, const gf2::BitMatrix& bits, bool is_vector = false);

}  // namespace pivotry::io
