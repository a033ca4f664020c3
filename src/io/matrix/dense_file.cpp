// Dense matrices from and to files: .npy, Matrix Market, and by way of dense_table.cpp tables.
#include <fmt/format.h>

#include <algorithm>

#include "core/host_memory.hpp"
#include "io/matrix/dense_file.hpp"
#include "io/matrix/matrix_market_reader.hpp"
#include "io/matrix/npy_array.hpp"
#include "io/stream/huge_pages.hpp"
#include "io/stream/output_file.hpp"
#include "io/text/format_signs.hpp"
#include "pivotry/error.hpp"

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
  stream.fail("holds a {}-D array of shape {}, but {}", axes, format_shape(header.shape), rule);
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
  std::vector<T> converted;
  Index done = 0;
  entries.for_each_chunk([&](auto chunk) {
    converted.resize(chunk.size());
    for (std::size_t at = 0; at < chunk.size(); ++at) {
      const auto value = value_of(chunk[at]);
      const Flaw flaw =
          core::is_finite(value) ? convert_number(value, converted[at]) : Flaw::not_finite;
      if (flaw == Flaw::none) continue;
      if (flaw != Flaw::not_finite || !matrix.batch_count)
        entries.reject(done + at, describe<T>(flaw));
      converted[at] = std::numeric_limits<core::Real<T>>::quiet_NaN();
    }
    if (keeps_order) {
      matrix.entries.insert(matrix.entries.end(), converted.begin(), converted.end());
    } else {
      scatter(converted, done, matrix.batch_count.value_or(1), matrix);
    }
    done += std::ssize(chunk);
  });
}

// Keeps the file's layout, except for a batch. A 1-D array becomes a column.
AnyMatrix read_npy(InputStream& stream, const ReadOptions& options) {
  const NpyHeader header = read_npy_header(stream);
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
      scanner.fail("the sum of the entries in row {}, column {} {}", i + 1, j + 1,
                   describe<T>(Flaw::out_of_range));
    }
    if (symmetry == Symmetry::general || i == j) continue;
    matrix(j, i) = symmetry == Symmetry::skew_symmetric ? -sum : sum;
    if constexpr (core::kIsComplex<T>) {
      if (symmetry == Symmetry::hermitian) matrix(j, i) = std::conj(sum);
    }

    if (!may_list_both) continue;
    listed[(j * order) + i] = true;
    if (listed[(i * order) + j]) scanner.fail(kListedTwice, i + 1, j + 1);
  }
}

// Gives a column-major matrix, with repeated entries added up and symmetry filled in.
AnyMatrix read_matrix_market(TextScanner& scanner, const ReadOptions& options) {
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

// A .npy keeps the matrix's type and layout. A table has complex entries as 1+2j.
template <class T>
void write_entries(OutputFile& file, OutputFormat format, const Matrix<T>& matrix,
                   const MatrixShape& shape) {
  const MatrixView<const T> view = matrix.view();
  if (format == OutputFormat::npy) {
    const std::string type = fmt::format("{}{}", core::kIsComplex<T> ? 'c' : 'f', sizeof(T));
    file.write(format_npy_header({type, /*is_byte_swapped=*/false, matrix.layout, shape.axes}));
    file.write({reinterpret_cast<const char*>(view.data()), shape.bytes()});
  } else if (format == OutputFormat::matrix_market) {
    file.write(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                           core::kIsComplex<T> ? "complex" : "real", shape.rows, shape.columns));
    file.write_lines(shape.columns, shape.rows, '\n', [&](std::string& text, Index j, Index i) {
      append_number(text, std::real(view(i, j)));
      if constexpr (core::kIsComplex<T>) append_number(text += ' ', view(i, j).imag());
    });
  } else {
    file.write_lines(shape.rows, shape.columns, separator_of(format),
                     [&](std::string& text, Index i, Index j) { append_number(text, view(i, j)); });
  }
}

}  // namespace

void require_room(const InputStream& stream, Index rows, Index columns, std::size_t entry_bytes) {
  core::require_memory(
      fmt::format("reading a {} x {} matrix from {}", rows, columns, stream.name()),
      static_cast<double>(rows) * static_cast<double>(columns) * static_cast<double>(entry_bytes),
      stream.room());
}

AnyMatrix read_matrix(const Source& source, const ReadOptions& options) {
  InputStream stream(source);
  return read_matrix(stream, options);
}

AnyMatrix read_matrix(InputStream& stream, const ReadOptions& options) {
  stream.require_format_among({"table", "mtx", "npy"});
  TextScanner scanner(stream);
  return read_matrix(stream, scanner, options);
}

AnyMatrix read_matrix(InputStream& stream, TextScanner& scanner, const ReadOptions& options) {
  const std::string format = format_of(stream, scanner);
  stream.note("format", format == "npy" || format == "mtx" ? format : "table");
  if (format == "npy") return read_npy(stream, options);
  if (options.batches == Batches::required) stream.fail("is not a .npy file, as a batch must be");
  if (format == "mtx") return read_matrix_market(scanner, options);
  if (format == "dimacs")
    stream.fail("is a graph in DIMACS's format; give --format table if it is not");
  return read_table(scanner, options);
}

ReadOptions right_hand_sides_for(const AnyMatrix& a, bool ignores_labels) {
  return std::visit(
      [&](const auto& matrix) {
        ReadOptions options{.batches = matrix.batch_count ? Batches::required : Batches::refused,
                            .rows = matrix.rows,
                            .beside = matrix.table};
        if (ignores_labels) options.beside.row_labels.clear();
        return options;
      },
      a);
}

void require_batch_format(const std::string& path) {
  if (extension_of(path) == ".npy") return;
  throw UsageError(
      fmt::format("cannot write a batch to {}: name a file that ends in .npy or .npy.gz",
                  path == "-" ? "standard output" : printable(path)));
}

void write_matrix(const std::string& path, const AnyMatrix& matrix) {
  const MatrixShape shape(matrix);
  if (shape.is_batch) require_batch_format(path);
  const OutputFormat format = output_format(path);
  OutputFile file(path);
  std::visit([&](const auto& typed) { write_entries(file, format, typed, shape); }, matrix);
  file.commit();
}

}  // namespace pivotry::io
