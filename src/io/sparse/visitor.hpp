// Reading a sparse matrix piece by piece.
#pragma once

#include <functional>

#include "core/pattern.hpp"
#include "pivotry/io/sparse.hpp"  // IWYU pragma: export

namespace pivotry::io {

/// Consecutive lines of a matrix. Their bound may not be known yet, so it says nothing.
struct SparsePiece {
  Layout layout;
  Index first_line;
  core::Lines lines;
};

/// What a reader does with a file's lines, as they arrive in order.
struct SparseVisitor {
  /// What it sees is sound so far, but the reader may still refuse the file.
  std::function<void(const SparsePiece&)> see = {};
  /// Otherwise the matrix that is read has its shape, and empty lists.
  bool keeps_lines = true;
};

class TextScanner;

/// Gives a row-major matrix with symmetry filled in and without zeros. Repeated entries stay
/// apart. With no `dtype` it is over GF(2), and entries must be whole numbers.
[[nodiscard]] SparseMatrix read_sparse_matrix_market(TextScanner& scanner,
                                                     std::optional<Dtype> dtype);

/// As the public read_sparse(). Matrix Market is held whole before the visitor sees it.
[[nodiscard]] SparseMatrix read_sparse(const Source& source, std::optional<Dtype> dtype,
                                       int threads, const SparseVisitor& visitor);

}  // namespace pivotry::io
