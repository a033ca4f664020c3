// Reads and writes dense matrices in any of the supported formats.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "pivotry/view.hpp"

namespace pivotry::io {

/// A matrix that owns its entries, packed in its layout.
template <class T>
struct Matrix {
  Index rows = 0;
  Index columns = 0;
  Layout layout = Layout::row_major;
  /// The file held a 1-D array, read as one column. A .npy output is then 1-D too.
  bool is_vector = false;
  std::vector<T> entries;

  [[nodiscard]] MatrixView<T> view() { return {entries.data(), rows, columns, layout}; }
  [[nodiscard]] MatrixView<const T> view() const { return {entries.data(), rows, columns, layout}; }
};

/// In the order of AnyMatrix's alternatives.
enum class Dtype : std::uint8_t { f32, f64, c64, c128 };

using AnyMatrix = std::variant<Matrix<float>, Matrix<double>, Matrix<std::complex<float>>,
                               Matrix<std::complex<double>>>;

struct ReadOptions {
  /// The type to read into. By default a floating-point .npy keeps its own, and anything else
  /// becomes f64 or c128.
  std::optional<Dtype> dtype;
  /// The most bytes that the matrix may take. Zero allows whatever is free.
  std::size_t memory_limit = 0;
};

/// Reads `path`, or standard input for "-". Throws InputError with the file, line and cause, or
/// MemoryError before allocating.
[[nodiscard]] AnyMatrix read_matrix(const std::string& path, const ReadOptions& options = {});

/// Converts to another type. Throws InputError if an entry would overflow or lose its imaginary
/// part.
[[nodiscard]] AnyMatrix convert(AnyMatrix matrix, Dtype dtype);

/// Throws UsageError if write_matrix would not know `path`'s format or could not create the file,
/// so that a command can say so before its long work.
void require_writable_matrix_path(const std::string& path);

/// Writes in the format that the extension names, with every bit kept. The file appears whole or
/// not at all. "-" is standard output, as whitespace-separated text. Throws OutputError.
void write_matrix(const std::string& path, const AnyMatrix& matrix);

}  // namespace pivotry::io
