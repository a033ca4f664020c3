#include "io/dense_file.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <utility>

#include "io/input_stream.hpp"
#include "io/matrix_market.hpp"
#include "io/matrix_market_reader.hpp"
#include "io/npy.hpp"
#include "io/npy_header.hpp"
#include "io/output_file.hpp"
#include "io/table.hpp"
#include "io/text.hpp"
#include "io/text_scanner.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

// In lower case, and looking past .gz.
std::string extension_of(const std::string& path) {
  std::filesystem::path name = to_lower(path);
  if (name.extension() == ".gz") name = name.stem();
  return name.extension();
}

// Formats that people take for supported ones get a way forward, not a parsing error.
void refuse_foreign_format(InputStream& stream) {
  using Foreign = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Foreign, 6> kForeign = {{
      {"PK\x03\x04", "a zip archive, such as .npz or .xlsx; save the matrix as .npy or .csv"},
      {"\x89HDF", "an HDF5 file; save the matrix as .npy or .csv"},
      {"MATLAB 5.0 MAT-file", "a MATLAB file; save the matrix with writematrix"},
      {"BZh91AY", "compressed with bzip2; decompress it, or use gzip"},
      {"\xFD\x37zXZ", "compressed with xz; decompress it, or use gzip"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd; decompress it, or use gzip"},
  }};
  for (const auto& [magic, advice] : kForeign) {
    if (stream.peek(magic.size()) == magic) stream.fail(fmt::format("is {}", advice));
  }
}

enum class OutputFormat : std::uint8_t { matrix_market, npy, commas, tabs, spaces };

OutputFormat output_format(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".mtx") return OutputFormat::matrix_market;
  if (extension == ".npy") return OutputFormat::npy;
  if (extension == ".csv") return OutputFormat::commas;
  if (extension == ".tsv") return OutputFormat::tabs;
  if (extension == ".txt" || is_written_in_place(path)) return OutputFormat::spaces;
  throw UsageError(
      fmt::format("cannot tell what format to write {} in: end its name in .mtx, .npy, .csv, .tsv "
                  "or .txt, with .gz after that to compress it",
                  printable(path)));
}

}  // namespace

AnyMatrix read_matrix(const std::string& path, const ReadOptions& options) {
  InputStream stream(path);
  if (stream.peek(kNpyMagic.size()) == kNpyMagic) return read_npy(stream, options);
  refuse_foreign_format(stream);

  // By content alone, a coordinate file that has lost its banner is a table of three columns.
  TextScanner scanner(stream);
  if (extension_of(path) == ".mtx" || has_matrix_market_banner(scanner)) {
    return read_matrix_market(scanner, options);
  }
  return read_table(scanner, options);
}

void require_writable_matrix_path(const std::string& path) {
  output_format(path);
  require_writable(path);
}

void write_matrix(const std::string& path, const AnyMatrix& matrix) {
  const OutputFormat format = output_format(path);
  OutputFile file(path);
  switch (format) {
    case OutputFormat::matrix_market:
      write_matrix_market(file, matrix);
      break;
    case OutputFormat::npy:
      write_npy(file, matrix);
      break;
    case OutputFormat::commas:
      write_table(file, matrix, ',');
      break;
    case OutputFormat::tabs:
      write_table(file, matrix, '\t');
      break;
    case OutputFormat::spaces:
      write_table(file, matrix, ' ');
      break;
  }
  file.commit();
}

}  // namespace pivotry::io
