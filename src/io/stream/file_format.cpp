#include "io/stream/file_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "io/stream/output_file.hpp"
#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {

std::string extension_of(const std::string& path) {
  std::filesystem::path name = to_lower(path);
  constexpr std::array kPacked = {".gz", ".bz2", ".xz", ".zst", ".tar", ".tgz", ".zip"};
  while (std::ranges::count(kPacked, name.extension().native()) != 0) name = name.stem();
  return name.extension();
}

void refuse_foreign_format(InputStream& stream) {
  using Foreign = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Foreign, 2> kForeign = {{
      {"\x89HDF", "an HDF5 file; save the matrix as .npy or .csv"},
      {"MATLAB 5.0 MAT-file", "a MATLAB file; save the matrix with writematrix"},
  }};
  for (const auto& [magic, advice] : kForeign) {
    if (stream.peek(magic.size()) == magic) stream.fail(fmt::format("is {}", advice));
  }
}

std::optional<OutputFormat> format_named_by(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".mtx") return OutputFormat::matrix_market;
  if (extension == ".npy") return OutputFormat::npy;
  if (extension == ".csv") return OutputFormat::commas;
  if (extension == ".tsv") return OutputFormat::tabs;
  if (extension == ".txt") return OutputFormat::spaces;
  return std::nullopt;
}

OutputFormat output_format(const std::string& path) {
  if (const std::optional<OutputFormat> named = format_named_by(path)) return *named;
  if (is_written_in_place(path)) return OutputFormat::spaces;
  throw UsageError(
      fmt::format("cannot tell what format to write {} in: end its name in .mtx, .npy, .csv, .tsv "
                  "or .txt, with .gz after that to compress it",
                  printable(path)));
}

char separator_of(OutputFormat table) {
  if (table == OutputFormat::commas) return ',';
  return table == OutputFormat::tabs ? '\t' : ' ';
}

}  // namespace pivotry::io
