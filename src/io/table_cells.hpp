// The cells of CSV and whitespace-separated text, and what each of them is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/text_scanner.hpp"

namespace pivotry::io {

enum class CellKind : std::uint8_t {
  empty,
  /// Well formed, though perhaps not finite.
  number,
  /// A name or a title: a letter of any script comes before any digit.
  word,
  /// Meant as a value but not readable as one, such as 1.2.3, $5, N/A or #DIV/0!.
  bad_value,
};

/// Moves to the next line that is not a comment, and gives it without any comment at its end.
bool next_table_line(TextScanner& scanner, std::string_view& line);

/// Splits `line`, and drops the empty cells with which spreadsheets pad its end.
void split_cells(std::string_view line, char separator, Fields& cells);

/// The text of a cell, without its quotes and with "" as one quote. Throws if they do not close.
[[nodiscard]] std::string text_of_cell(const TextScanner& scanner, std::string_view cell);

/// Whether `number` has a comma where a decimal mark could stand. Between blanks none can.
[[nodiscard]] bool has_decimal_comma(std::string_view number, char separator);

[[nodiscard]] CellKind kind_of(std::string_view cell, char separator);

}  // namespace pivotry::io
