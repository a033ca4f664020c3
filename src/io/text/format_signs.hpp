// Tells the format of a matrix or a graph, and refuses those that could pass for a table.
#pragma once

#include <string>

#include "io/text/text_scanner.hpp"

namespace pivotry::io {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// What lies between words, with the quotes and separators that a spreadsheet adds.
inline constexpr std::string_view kPadding = " \t\",;";

/// The start of `line` in lower case and without any padding.
[[nodiscard]] std::string squeezed(std::string_view line);

/// Files written with printf often have one percent sign where the format has two.
[[nodiscard]] bool is_matrix_market_banner(std::string_view line);

/// Binary formats that people take for supported ones get a way forward, not a parsing error.
void refuse_foreign_format(InputStream& stream);

/// The source's format, or else "npy", "mtx", "dimacs" or "tsplib" by content or extension, or else
/// nothing. Throws InputError with the name of a format that is not read. Consumes nothing.
[[nodiscard]] std::string format_of(InputStream& stream, TextScanner& scanner);

}  // namespace pivotry::io
