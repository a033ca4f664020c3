// Dense matrices, and batches of them, in Matrix Market, .npy and tables.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "pivotry/batched.hpp"
#include "pivotry/io/source.hpp"
#include "pivotry/view.hpp"

namespace pivotry::io {

/// What a table says that bears on the right-hand sides beside it.
struct TableTraits {
  std::vector<std::string> row_labels = {};
  /// They are only the columns' headings, so other labels do not contradict them.
  bool are_labels_implied = false;
  /// Between its cells, or 0. Semicolons come with decimal commas, and commas without.
  char delimiter = 0;
};

/// A matrix that owns its entries, packed in its layout, or a batch of such matrices back to back.
template <class T>
struct Matrix {
  Index rows = 0;
  Index columns = 0;
  Layout layout = Layout::row_major;
  /// The file's array had no axis for the one column. A .npy output then has none either.
  bool is_vector = false;
  std::vector<T> entries;
  /// Only for a batch, whose matrices are always row-major.
  std::optional<Index> batch_count = {};
  TableTraits table = {};

  [[nodiscard]] MatrixView<T> view() { return {entries.data(), rows, columns, layout}; }
  [[nodiscard]] MatrixView<const T> view() const { return {entries.data(), rows, columns, layout}; }

  /// All of a batch, or a single matrix as a stack of one.
  [[nodiscard]] BatchView<T> stack() {
    return {entries.data(), batch_count.value_or(1), rows, columns, layout};
  }
  [[nodiscard]] BatchView<const T> stack() const {
    return {entries.data(), batch_count.value_or(1), rows, columns, layout};
  }

  /// The row and the column of entries[offset], counted from 0.
  [[nodiscard]] std::pair<Index, Index> position_of(std::size_t offset) const {
    const auto at = static_cast<Index>(offset);
    if (layout == Layout::row_major) return {at / columns, at % columns};
    return {at % rows, at / rows};
  }
};

/// In the order of AnyMatrix's alternatives.
enum class Dtype : std::uint8_t { f32, f64, c64, c128 };

[[nodiscard]] std::string_view to_string(Dtype dtype);
[[nodiscard]] bool is_complex(Dtype dtype);
[[nodiscard]] bool is_double(Dtype dtype);
[[nodiscard]] std::size_t bytes_of(Dtype dtype);

/// The smallest type that holds the entries of either.
[[nodiscard]] Dtype common_type(Dtype first, Dtype second);

using AnyMatrix = std::variant<Matrix<float>, Matrix<double>, Matrix<std::complex<float>>,
                               Matrix<std::complex<double>>>;

/// What is known of a matrix whatever its type.
struct MatrixShape {
  explicit MatrixShape(const AnyMatrix& matrix);

  Dtype dtype;
  Index rows = 0;
  Index columns = 0;
  /// How many matrices there are.
  Index count = 1;
  bool is_batch = false;
  /// Those of the NumPy array that holds it.
  std::vector<Index> axes;

  [[nodiscard]] std::size_t bytes() const { return count * rows * columns * bytes_of(dtype); }
  /// "2 by 3", or for a batch as NumPy has it: "(10, 2, 3)".
  [[nodiscard]] std::string text() const;
};

/// Whether a file may hold a batch. Only a .npy can, and its entries need not be finite, since each
/// matrix gets a status of its own.
enum class Batches : std::uint8_t {
  refused,
  allowed,   ///< A 3-D array is a batch.
  required,  ///< So is a 2-D array, with a vector in each row, and nothing else is read.
};

struct ReadOptions {
  /// The type to read into. By default a floating-point .npy keeps its own, and anything else
  /// becomes f64 or c128.
  std::optional<Dtype> dtype = {};
  Batches batches = Batches::refused;
  /// What the job needs, which settles how some tables are read. The caller checks the shape.
  bool is_square = false;
  std::optional<Index> rows = {};
  /// Of the matrix that these are the right-hand sides for. Labelled rows are put in its order.
  TableTraits beside = {};
  /// Refuses a .npy whose integers may be words of bits.
  bool refuses_words = false;
};

/// A 0 x 0 matrix, for a reader to visit and fill.
[[nodiscard]] AnyMatrix empty_matrix(Dtype dtype);

/// Converts to another type. Throws InputError if an entry would overflow, underflow to zero or
/// lose its imaginary part, and MemoryError if there is no room for the copy.
[[nodiscard]] AnyMatrix convert(AnyMatrix matrix, Dtype dtype);

/// Throws InputError with the file, line and cause, or MemoryError before allocating.
[[nodiscard]] AnyMatrix read_matrix(const Source& source, const ReadOptions& options = {});

/// How to read B of A·X = B.
[[nodiscard]] ReadOptions right_hand_sides_for(const AnyMatrix& a, bool ignores_labels);

/// Throws UsageError unless `path` names a format that can hold a batch.
void require_batch_format(const std::string& path);

/// Writes in the format that the extension names, with every bit kept. The file appears whole or
/// not at all. "-" is standard output, as whitespace-separated text. Throws OutputError.
void write_matrix(const std::string& path, const AnyMatrix& matrix);

}  // namespace pivotry::io
