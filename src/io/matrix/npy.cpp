// Dense matrices, and batches of them, from and to NumPy's .npy files.
#include <fmt/format.h>

#include <algorithm>

#include "core/host_memory.hpp"
#include "io/matrix/formats.hpp"
#include "io/matrix/npy_entries.hpp"
#include "io/matrix/npy_header.hpp"
#include "io/text/number.hpp"

namespace pivotry::io {
namespace {

Dtype natural_dtype(const std::string& type) {
  if (type == "f2" || type == "f4") return Dtype::f32;
  if (type == "c8") return Dtype::c64;
  return type == "c16" ? Dtype::c128 : Dtype::f64;
}

// Whether the array is a batch. Refuses one with a number of axes that the caller cannot take.
bool is_batch(const InputStream& stream, const NpyHeader& header, Batches batches) {
  const std::size_t axes = header.shape.size();
  const std::size_t fewest = batches == Batches::required ? 2 : 1;
  const std::size_t most = batches == Batches::refused ? 2 : 3;
  if (axes >= fewest && axes <= most) return axes == 3 || batches == Batches::required;

  std::string_view rule = "a matrix is 2-D and a vector 1-D";
  if (batches == Batches::allowed) rule = "a matrix is 2-D and a batch of matrices 3-D";
  if (batches == Batches::required) rule = "a batch of matrices is 3-D and one of vectors 2-D";
  stream.fail(fmt::format("holds a {}-D array of shape {}, but {}", axes,
                          format_shape(header.shape), rule));
}

// Calls take(const std::vector<T>&) with the entries in the file's order.
template <class T, class Take>
void convert_chunks(NpyEntries& entries, bool must_be_finite, const Take& take) {
  std::vector<T> converted;
  std::size_t done = 0;
  entries.for_each_chunk([&](auto chunk) {
    converted.resize(chunk.size());
    for (std::size_t at = 0; at < chunk.size(); ++at) {
      const auto value = value_of(chunk[at]);
      Flaw flaw = Flaw::none;
      if (core::is_finite(value)) {
        flaw = convert_number(value, converted[at]);
      } else if (must_be_finite) {
        flaw = Flaw::not_finite;
      } else {
        converted[at] = std::numeric_limits<core::Real<T>>::quiet_NaN();
      }
      if (flaw != Flaw::none) entries.reject(done + at, describe<T>(flaw));
    }
    take(converted);
    done += chunk.size();
  });
}

// Places the entries of a batch in Fortran order, where the item varies fastest and then the row.
// Rearranging them as they arrive takes no second copy of the batch.
template <class T>
void scatter(const std::vector<T>& chunk, Index offset, Index count, Matrix<T>& batch) {
  Index item = offset % count;
  Index row = offset / count % batch.rows;
  Index column = offset / count / batch.rows;
  for (const T& entry : chunk) {
    batch.entries[(item * batch.rows + row) * batch.columns + column] = entry;
    if (++item < count) continue;
    item = 0;
    if (++row < batch.rows) continue;
    row = 0;
    ++column;
  }
}

template <class T>
void read_entries(NpyEntries& entries, Layout file_layout, Matrix<T>& matrix) {
  const auto size = static_cast<std::size_t>(entries.count());
  const bool keeps_order = file_layout == matrix.layout;
  // In order, pages are touched only as data arrives, so a pipe's empty promise costs nothing.
  matrix.entries.reserve(size);
  if (!keeps_order) matrix.entries.resize(size);
  Index done = 0;
  convert_chunks<T>(entries, !matrix.batch_count, [&](const std::vector<T>& chunk) {
    if (keeps_order) {
      matrix.entries.insert(matrix.entries.end(), chunk.begin(), chunk.end());
    } else {
      scatter(chunk, done, matrix.batch_count.value_or(1), matrix);
    }
    done += std::ssize(chunk);
  });
}

}  // namespace

AnyMatrix read_npy(InputStream& stream, const ReadOptions& options) {
  const NpyHeader header = read_npy_header(stream);
  stream.note("format", "npy");
  const bool batch = is_batch(stream, header, options.batches);
  const std::span<const Index> shape = std::span(header.shape).subspan(batch ? 1 : 0);
  AnyMatrix result = empty_matrix(options.dtype.value_or(natural_dtype(header.type)));
  NpyEntries entries(stream, header);
  std::visit(
      [&]<class T>(Matrix<T>& matrix) {
        matrix.is_vector = shape.size() == 1;
        matrix.rows = shape[0];
        matrix.columns = matrix.is_vector ? 1 : shape[1];
        if (batch) {
          matrix.batch_count = header.shape[0];
          core::require_memory(fmt::format("reading a batch of shape {} from {}",
                                           format_shape(header.shape), stream.name()),
                               entries.count() * sizeof(T), stream.room());
        } else {
          matrix.layout = header.layout;
          require_room(stream, matrix.rows, matrix.columns, sizeof(T));
        }
        read_entries(entries, header.layout, matrix);
        // Words fill their 64 bits, and NumPy's usual integers are signed and small.
        const auto is_large = [](T entry) { return std::abs(entry) > 0x1p53; };
        if (options.refuses_words &&
            (header.type == "u8" ||
             (header.type == "i8" && std::ranges::any_of(matrix.entries, is_large)))) {
          stream.fail(
              "holds 64-bit words; give --gf2 if they are bits, or --dtype f64 if they are "
              "numbers");
        }
      },
      result);
  return result;
}

void write_npy(OutputFile& file, const AnyMatrix& matrix) {
  std::visit(
      [&]<class T>(const Matrix<T>& typed) {
        const NpyHeader header{fmt::format("{}{}", core::kIsComplex<T> ? 'c' : 'f', sizeof(T)),
                               /*is_byte_swapped=*/false, typed.layout, MatrixShape(matrix).axes};
        file.write(format_npy_header(header));
        file.write({reinterpret_cast<const char*>(typed.entries.data()),
                    typed.entries.size() * sizeof(T)});
      },
      matrix);
}

}  // namespace pivotry::io
