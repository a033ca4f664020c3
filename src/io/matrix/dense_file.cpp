#include "pivotry/io/matrix.hpp"

#include <fmt/format.h>

#include "io/matrix/formats.hpp"
#include "io/stream/file_format.hpp"
#include "io/text/format_signs.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {

AnyMatrix read_matrix(const Source& source, const ReadOptions& options) {
  InputStream stream(source);
  return read_matrix(stream, options);
}

AnyMatrix read_matrix(InputStream& stream, const ReadOptions& options) {
  stream.require_format_among({"table", "mtx", "npy"});
  TextScanner scanner(stream);
  const std::string format = format_of(stream, scanner);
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
  if (std::visit([](const auto& m) { return m.batch_count.has_value(); }, matrix)) {
    require_batch_format(path);
  }
  const OutputFormat format = output_format(path);
  OutputFile file(path);
  if (format == OutputFormat::matrix_market) {
    write_matrix_market(file, matrix);
  } else if (format == OutputFormat::npy) {
    write_npy(file, matrix);
  } else {
    write_table(file, matrix, separator_of(format));
  }
  file.commit();
}

}  // namespace pivotry::io
