// A dense matrix as files hold it: of any of the four types, and owning its entries.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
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

  /// The row and the column of entries[offset], counted from 0.
  [[nodiscard]] std::pair<Index, Index> position_of(std::size_t offset) const {
    const auto at = static_cast<Index>(offset);
    if (layout == Layout::row_major) return {at / columns, at % columns};
    return {at % rows, at / rows};
  }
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

/// A 0 x 0 matrix, for a reader to visit and fill.
[[nodiscard]] AnyMatrix empty_matrix(Dtype dtype);

/// Converts to another type. Throws InputError if an entry would overflow, underflow to zero or
/// lose its imaginary part, and MemoryError if there is no room for the copy.
[[nodiscard]] AnyMatrix convert(AnyMatrix matrix, Dtype dtype);

/// The bytes that both `options` and the machine allow.
[[nodiscard]] std::size_t available_room(const ReadOptions& options);

/// Throws MemoryError if the matrix in the file `name` takes more than that.
void require_room(std::string_view name, Index rows, Index columns, std::size_t entry_bytes,
                  const ReadOptions& options);

}  // namespace pivotry::io
