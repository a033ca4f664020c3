// Dense matrices from and to Matrix Market files.
#include <fmt/format.h>

#include "io/matrix/formats.hpp"
#include "io/matrix/matrix_market_reader.hpp"
#include "io/stream/huge_pages.hpp"
#include "io/text/number.hpp"

namespace pivotry::io {
namespace {

template <class T>
T mirror_image(T value, Symmetry symmetry) {
  if constexpr (core::kIsComplex<T>) {
    if (symmetry == Symmetry::hermitian) return std::conj(value);
  }
  return symmetry == Symmetry::skew_symmetric ? -value : value;
}

template <class T>
void read_entries(MatrixMarketReader& reader, const TextScanner& scanner, MatrixView<T> matrix) {
  const Symmetry symmetry = reader.header().symmetry;
  // Either triangle may hold an entry. If both do, some programs mean their sum and others one of
  // them, so the listed positions are kept in order to refuse that.
  const bool may_list_both = symmetry != Symmetry::general && reader.header().is_coordinate;
  const Index order = matrix.rows();
  std::vector<bool> listed(may_list_both ? order * order : 0);

  for (MatrixMarketEntry<T> entry; reader.next(entry);) {
    const auto [i, j, value] = entry;
    T& sum = matrix(i, j);
    // Adding to zero would turn -0 into +0.
    sum = sum == T(0) ? value : sum + value;
    if (!core::is_finite(sum)) {
      scanner.fail(fmt::format("the sum of the entries in row {}, column {} {}", i + 1, j + 1,
                               describe<T>(Flaw::out_of_range)));
    }
    if (symmetry == Symmetry::general || i == j) continue;
    matrix(j, i) = mirror_image(sum, symmetry);

    if (!may_list_both) continue;
    listed[(j * order) + i] = true;
    if (listed[(i * order) + j]) scanner.fail(describe_mirrored_entries(i, j));
  }
}

template <class T>
void write_array(OutputFile& file, const Matrix<T>& matrix) {
  file.write(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                         core::kIsComplex<T> ? "complex" : "real", matrix.rows, matrix.columns));
  file.write_lines(matrix.columns, matrix.rows, '\n',
                   [&](std::string& text, Index column, Index row) {
                     const T entry = matrix.view()(row, column);
                     append_number(text, std::real(entry));
                     if constexpr (core::kIsComplex<T>) append_number(text += ' ', entry.imag());
                   });
}

}  // namespace

AnyMatrix read_matrix_market(TextScanner& scanner, const ReadOptions& options) {
  scanner.stream().note("format", "mtx");
  MatrixMarketReader reader(scanner);
  const MatrixMarketHeader& header = reader.header();
  AnyMatrix result =
      empty_matrix(options.dtype.value_or(header.value_fields == 2 ? Dtype::c128 : Dtype::f64));
  std::visit(
      [&]<class T>(Matrix<T>& matrix) {
        require_room(scanner.stream(), header.rows, header.columns, sizeof(T));
        matrix = {header.rows, header.columns, Layout::column_major, /*is_vector=*/false, {}};
        if (header.is_coordinate || header.symmetry != Symmetry::general) {
          matrix.entries.resize(header.rows * header.columns);
          read_entries(reader, scanner, matrix.view());
          return;
        }
        // Pages are touched only as entries arrive, since a pipe can promise any number of them.
        reserve_on_huge_pages(matrix.entries, header.entries);
        for (MatrixMarketEntry<T> entry; reader.next(entry);) matrix.entries.push_back(entry.value);
      },
      result);
  return result;
}

void write_matrix_market(OutputFile& file, const AnyMatrix& matrix) {
  std::visit([&](const auto& typed) { write_array(file, typed); }, matrix);
}

}  // namespace pivotry::io
