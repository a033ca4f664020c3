// Where results go. Every file appears whole or not at all, and a failure is an OutputError. "-" is
// standard output, and a name that ends in .gz, .bz2, .xz or .zst is compressed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace pivotry::io {

enum class OutputFormat : std::uint8_t { matrix_market, npy, commas, tabs, spaces };

/// By the extension alone.
[[nodiscard]] std::optional<OutputFormat> format_named_by(const std::string& path);

/// Throws UsageError if the extension names none.
OutputFormat output_format(const std::string& path);

/// Whether `path` is standard output, a device or a pipe.
[[nodiscard]] bool is_written_in_place(const std::string& path);

/// Throws UsageError if the file could not be made. Changes nothing on the disk.
void require_writable(const std::string& path);

/// Whether two paths lead to the same file, which need not exist yet.
[[nodiscard]] bool name_one_file(const std::string& first, const std::string& second);

}  // namespace pivotry::io
