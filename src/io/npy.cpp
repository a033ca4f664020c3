#include "io/npy.hpp"

#include <fmt/core.h>

#include "io/npy_entries.hpp"
#include "io/npy_header.hpp"
#include "io/number.hpp"

namespace pivotry::io {
namespace {

Dtype natural_dtype(const std::string& type) {
  if (type == "f2" || type == "f4") return Dtype::f32;
  if (type == "c8") return Dtype::c64;
  return type == "c16" ? Dtype::c128 : Dtype::f64;
}

template <class T>
void read_entries(NpyEntries& entries, Matrix<T>& matrix) {
  // Pages are touched only as data arrives, so a pipe's empty promise costs nothing.
  matrix.entries.reserve(matrix.rows * matrix.columns);
  entries.for_each_chunk([&](auto chunk) {
    std::size_t at = matrix.entries.size();
    matrix.entries.resize(at + chunk.size());
    for (const auto stored : chunk) {
      const auto value = value_of(stored);
      const Flaw flaw =
          core::is_finite(value) ? convert_number(value, matrix.entries[at]) : Flaw::not_finite;
      if (flaw != Flaw::none) entries.reject(at, describe<T>(flaw));
      ++at;
    }
  });
}

}  // namespace

AnyMatrix read_npy(InputStream& stream, const ReadOptions& options) {
  const NpyHeader header = read_npy_header(stream);
  if (header.shape.empty() || header.shape.size() > 2) {
    stream.fail(fmt::format("holds a {}-D array of shape {}, but a matrix is 2-D and a vector 1-D",
                            header.shape.size(), format_shape(header.shape)));
  }
  AnyMatrix result = empty_matrix(options.dtype.value_or(natural_dtype(header.type)));
  NpyEntries entries(stream, header);
  std::visit(
      [&]<class T>(Matrix<T>& matrix) {
        const bool is_vector = header.shape.size() == 1;
        matrix = {header.shape[0], is_vector ? 1 : header.shape[1], header.layout, is_vector, {}};
        require_room(stream.name(), matrix.rows, matrix.columns, sizeof(T), options);
        read_entries(entries, matrix);
      },
      result);
  return result;
}

void write_npy(OutputFile& file, const AnyMatrix& matrix) {
  std::visit(
      [&]<class T>(const Matrix<T>& typed) {
        NpyHeader header{fmt::format("{}{}", core::kIsComplex<T> ? 'c' : 'f', sizeof(T)),
                         /*is_byte_swapped=*/false,
                         typed.layout,
                         {typed.rows, typed.columns}};
        if (typed.is_vector && typed.columns == 1) header.shape.pop_back();
        file.write(format_npy_header(header));
        file.write({reinterpret_cast<const char*>(typed.entries.data()),
                    typed.entries.size() * sizeof(T)});
      },
      matrix);
}

}  // namespace pivotry::io
