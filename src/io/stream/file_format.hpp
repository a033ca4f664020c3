// What a file's name and first bytes say of its format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/stream/input_stream.hpp"
#include "pivotry/io/output.hpp"  // IWYU pragma: export

namespace pivotry::io {

/// In lower case, and looking past .gz, .bz2, .xz, .zst, .tar, .tgz and .zip.
[[nodiscard]] std::string extension_of(const std::string& path);

/// Formats that people take for supported ones get a way forward, not a parsing error.
void refuse_foreign_format(InputStream& stream);

[[nodiscard]] char separator_of(OutputFormat table);

}  // namespace pivotry::io
