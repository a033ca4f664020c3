// The types and shapes of dense matrices.
#include "pivotry/io/matrix.hpp"

#include <fmt/format.h>

#include <array>

#include "core/host_memory.hpp"
#include "io/matrix/npy_array.hpp"
#include "io/text/number.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

template <class From, class To>
void convert_entries(const Matrix<From>& from, Matrix<To>& to) {
  core::require_host_memory(fmt::format("converting a {} x {} matrix", from.rows, from.columns),
                            static_cast<double>(from.entries.size()) * sizeof(To));
  to = {from.rows, from.columns, from.layout, from.is_vector, {}, from.batch_count, from.table};
  to.entries.resize(from.entries.size());
  for (std::size_t at = 0; at < from.entries.size(); ++at) {
    const Flaw flaw = convert_number(from.entries[at], to.entries[at]);
    if (flaw == Flaw::none) continue;
    const auto [row, column] = from.position_of(at);
    std::string value;
    append_number(value, from.entries[at]);
    throw InputError(fmt::format("the entry {} in row {}, column {} {}", value, row + 1, column + 1,
                                 describe<To>(flaw)));
  }
}

}  // namespace

std::string_view to_string(Dtype dtype) {
  constexpr std::array<std::string_view, 4> kNames = {"f32", "f64", "c64", "c128"};
  return kNames.at(static_cast<std::size_t>(dtype));
}

bool is_complex(Dtype dtype) {
  return dtype == Dtype::c64 || dtype == Dtype::c128;
}

bool is_double(Dtype dtype) {
  return dtype == Dtype::f64 || dtype == Dtype::c128;
}

std::size_t bytes_of(Dtype dtype) {
  return (is_double(dtype) ? sizeof(double) : sizeof(float)) * (is_complex(dtype) ? 2 : 1);
}

Dtype common_type(Dtype first, Dtype second) {
  const bool is_wide = is_double(first) || is_double(second);
  if (is_complex(first) || is_complex(second)) return is_wide ? Dtype::c128 : Dtype::c64;
  return is_wide ? Dtype::f64 : Dtype::f32;
}

MatrixShape::MatrixShape(const AnyMatrix& matrix) : dtype(static_cast<Dtype>(matrix.index())) {
  std::visit(
      [this](const auto& typed) {
        rows = typed.rows;
        columns = typed.columns;
        count = typed.batch_count.value_or(1);
        is_batch = typed.batch_count.has_value();
        if (is_batch) axes.push_back(count);
        axes.push_back(rows);
        if (!typed.is_vector || columns != 1) axes.push_back(columns);
      },
      matrix);
}

std::string MatrixShape::text() const {
  return is_batch ? format_shape(axes) : fmt::format("{} by {}", rows, columns);
}

AnyMatrix empty_matrix(Dtype dtype) {
  if (dtype == Dtype::f32) return Matrix<float>();
  if (dtype == Dtype::f64) return Matrix<double>();
  if (dtype == Dtype::c64) return Matrix<std::complex<float>>();
  return Matrix<std::complex<double>>();
}

AnyMatrix convert(AnyMatrix matrix, Dtype dtype) {
  AnyMatrix converted = empty_matrix(dtype);
  if (converted.index() == matrix.index()) return matrix;
  std::visit([](const auto& from, auto& to) { convert_entries(from, to); }, matrix, converted);
  return converted;
}

}  // namespace pivotry::io
