#include "io/table_cells.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "io/number.hpp"
#include "io/text.hpp"

namespace pivotry::io {
namespace {

bool starts_with_spreadsheet_error(std::string_view text) {
  constexpr std::array<std::string_view, 9> kErrors = {
      "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!", "#SPILL!", "#CALC!"};
  return std::ranges::any_of(kErrors, [text](auto error) { return text.starts_with(error); });
}

bool marks_missing_value(std::string_view text) {
  constexpr std::array<std::string_view, 8> kMarks = {"NA",   "<NA>", "N/A",  "n/a",
                                                      "NULL", "null", "None", "missing"};
  return std::ranges::find(kMarks, text) != kMarks.end() || starts_with_spreadsheet_error(text);
}

// Beyond ASCII, all counts as a letter but the UTF-8 blocks of signs, currencies and wide digits.
bool has_letter_before_digit(std::string_view text) {
  for (std::size_t at = 0; at < text.size() && !is_digit(text[at]); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if ((byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z')) return true;
    if (byte > 0xC2 && byte != 0xE2 && !text.substr(at).starts_with("\xEF\xBC")) return true;
  }
  return false;
}

// A # starts a comment at the start of a line, or between blanks after a digit. That leaves out
// "#N/A", labels such as "Item # 3", and whatever is in quotes.
std::string_view without_comment(std::string_view line) {
  const std::string_view text = trim(line);
  if (text.starts_with('%')) return {};
  if (text.starts_with('#')) return starts_with_spreadsheet_error(text) ? line : std::string_view();
  const std::size_t hash = line.find('#');
  if (hash == std::string_view::npos || !is_blank(line[hash - 1])) return line;
  const std::string_view before = trim(line.substr(0, hash));
  const bool is_comment = is_digit(before.back()) && std::ranges::count(before, '"') % 2 == 0 &&
                          (hash + 1 == line.size() || is_blank(line[hash + 1]));
  return is_comment ? line.substr(0, hash) : line;
}

}  // namespace

bool next_table_line(TextScanner& scanner, std::string_view& line) {
  while (scanner.next_line()) {
    line = without_comment(scanner.line());
    if (!line.empty()) return true;
  }
  return false;
}

void split_cells(std::string_view line, char separator, Fields& cells) {
  split_fields(line, separator, cells);
  while (!cells.empty() && unquote(cells.back()).empty()) cells.pop_back();
}

std::string text_of_cell(const TextScanner& scanner, std::string_view cell) {
  std::string text(unquote(cell));
  if (!cell.starts_with('"')) return text;
  if (text.size() == cell.size()) scanner.reject(cell, "opens a quote that does not end the cell");
  for (std::size_t at = 0; (at = text.find("\"\"", at)) != std::string::npos; ++at) {
    text.erase(at, 1);
  }
  return text;
}

bool has_decimal_comma(std::string_view number, char separator) {
  if (separator == kBlanks) return false;
  const std::size_t comma = number.find(',');
  return comma != std::string_view::npos && comma + 1 < number.size() &&
         is_digit(number[comma + 1]);
}

CellKind kind_of(std::string_view cell, char separator) {
  std::string text(unquote(cell));
  if (text.empty()) return CellKind::empty;
  if (has_decimal_comma(text, separator)) std::ranges::replace(text, ',', '.');
  if (std::complex<double> value; parse_number(text, value) != Flaw::malformed) {
    return CellKind::number;
  }
  return has_letter_before_digit(text) && !marks_missing_value(text) ? CellKind::word
                                                                     : CellKind::bad_value;
}

}  // namespace pivotry::io
