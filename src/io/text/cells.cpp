#include "io/text/cells.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

namespace pivotry::io {
namespace {

bool starts_with_spreadsheet_error(std::string_view text) {
  constexpr std::array<std::string_view, 9> kErrors = {
      "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!", "#SPILL!", "#CALC!"};
  return std::ranges::any_of(kErrors, [text](auto error) { return text.starts_with(error); });
}

// A byte that is not UTF-8 counts as a letter, as most of a code page's are.
bool has_letter_before_digit(std::string_view text) {
  const auto characters = icu::UnicodeString::fromUTF8(text.substr(0, 256));
  for (int at = 0; at < characters.length() && u_isdigit(characters.char32At(at)) == 0; ++at) {
    if (u_isalpha(characters.char32At(at)) != 0 || characters[at] == u'\uFFFD') return true;
  }
  return false;
}

// What ends the first word, since a later one may be a name such as x[1,2]. Nothing for one word.
std::optional<char> separator_in(std::string_view line) {
  line = trim(line);
  const std::size_t closing = line.starts_with('"') ? line.find('"', 1) : 0;
  const std::size_t end = line.find_first_of(" \t,;", closing);
  if (end == std::string_view::npos) return std::nullopt;
  if (line[end] != ',') return line[end];
  // The comma may be the first number's decimal mark.
  const std::size_t other = line.find_first_of(";\t", end + 2);
  return other != std::string_view::npos && line[other - 1] != ',' ? line[other] : ',';
}

}  // namespace

CellKind kind_of(std::string_view cell) {
  std::string text(unquote(cell));
  if (text.empty()) return CellKind::empty;
  if (text.starts_with('{')) return CellKind::bad_value;
  if (text.back() != ',') std::ranges::replace(text, ',', '.');
  if (std::complex<double> value; parse_number(text, value) != Flaw::malformed) {
    return CellKind::number;
  }
  const bool is_date = text.size() >= 7 && text[4] == '-' && value_of_digits(text.substr(0, 4)) > 0;
  const bool is_word = is_date || (has_letter_before_digit(text) && !marks_missing_value(text));
  return is_word ? CellKind::word : CellKind::bad_value;
}

bool marks_missing_value(std::string_view text) {
  if (text.empty() || is_digit(text.front()) || is_digit(text.back())) return false;
  return is_one_of(text, {"NA", "<NA>", "N/A", "n/a", "NULL", "null", "None", "missing", "nan",
                          "NaN", "\\N"}) ||
         starts_with_spreadsheet_error(text);
}

std::string text_of_cell(std::string_view cell) {
  const std::string_view inside = unquote(cell);
  return inside.size() == cell.size() ? std::string(cell) : replaced(inside, "\"\"", "\"");
}

bool may_be_title(std::string_view line) {
  constexpr std::size_t kLongestTitle = std::size_t{1} << 16;
  if (line.size() > kLongestTitle) return false;
  // Numbers pasted from a page may have spaces that do not break, or have no width.
  std::string plain(line);
  for (const char* const space : {"\u00a0", "\u2009", "\u200b", "\u202f", "\u3000", "\ufeff"})
    plain = replaced(plain, space, " ");
  line = plain;
  if (line.find_first_not_of("0123456789+-.eE \t,;") != std::string_view::npos) return true;
  // A year, a date or a row of empty cells.
  line = trim(line.substr(0, line.find_last_not_of(" \t,;") + 1));
  return line.find_first_of(" \t,;") == std::string_view::npos;
}

bool is_comment(std::string_view line, std::string_view marks) {
  line = trim(line);
  if (line.empty() || marks.find(line.front()) == std::string_view::npos) return false;
  const std::size_t next = line.find_first_not_of(",;", 1);
  return (next == 1 || next == std::string_view::npos) && !starts_with_spreadsheet_error(line);
}

bool next_uncommented_line(TextScanner& scanner) {
  while (scanner.next_line()) {
    if (!is_comment(scanner.line())) return true;
  }
  return false;
}

// Between other separators than blanks it must follow a number, since "Gate 2 # north" is a label.
std::string_view without_comment(std::string_view line, char separator) {
  if (line.find('#') == std::string_view::npos) return line;
  bool is_quoted = false;
  std::size_t cell = 0;  // Where the last cell that holds anything starts.
  for (std::size_t at = 1; at < line.size(); ++at) {
    if (line[at - 1] == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (line[at] == '#' && is_blank(line[at - 1]) &&
        (at + 1 == line.size() || is_blank(line[at + 1])) &&
        (separator == kBlanks || kind_of(trim(line.substr(cell, at - cell))) == CellKind::number)) {
      return line.substr(0, at);
    }
    if (line[at - 1] == separator) cell = at;
  }
  return line;
}

bool could_mark_thousands(std::string_view number, char mark) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  if (number.size() % 4 == 0 || number.front() == '0') return false;
  for (std::size_t at = 0; at < number.size(); ++at) {
    if ((number.size() - at) % 4 == 0 ? number[at] != mark : !is_digit(number[at])) return false;
  }
  return number.size() > 4;
}

std::string_view DecimalMark::with_point(std::string_view number) {
  // Numbers are too short to pay for two calls of memchr.
  bool has_point = false;
  bool has_comma = false;
  for (const char c : number) {
    has_point |= c == '.';
    has_comma |= c == ',';
  }
  if (has_point && !given_) note('.', number);
  if (!has_comma && given_ != ',') return number;
  respelled_ = number;
  if (!given_) {
    note(',', number);
  } else if (const char other = given_ == ',' ? '.' : ','; number.find(other) < number.size()) {
    const std::size_t end = number.find(*given_);
    if (!could_mark_thousands(number.substr(0, end), other) || number.rfind(other) > end) {
      scanner_.reject(number, "is not a number with --decimal {}", *given_);
    }
    std::erase(respelled_, other);
  }
  std::ranges::replace(respelled_, ',', '.');
  return respelled_;
}

void DecimalMark::require_certain() const {
  if (mark_ != 0 && !is_proven_ && (mark_ == ',' || separator_ == ';')) {
    scanner_.fail_at(first_line_,
                     "{0} is ambiguous: give --decimal '{1}' if that marks decimals, or --decimal "
                     "'{2}' if it marks thousands",
                     excerpt(first_number_), mark_, mark_ == '.' ? ',' : '.');
  }
  if (given_.value_or(mark_) == ',') scanner_.stream().note("decimal", "comma");
}

void DecimalMark::note(char mark, std::string_view number) {
  if (mark == ',' && (separator_ == kBlanks || number.back() == ',')) {
    scanner_.reject(number, "is not a number; see --decimal and --delimiter");
  }
  if (mark_ == 0) {
    mark_ = mark;
    first_number_ = number;
    first_line_ = scanner_.line_number();
  }
  if (mark != mark_) {
    scanner_.reject(number,
                    "mixes points and commas in the file's numbers (line {} has {}); if one marks "
                    "thousands, give the other as --decimal",
                    first_line_, excerpt(first_number_));
  }
  is_proven_ = is_proven_ || !could_mark_thousands(number, mark);
}

const Fields& WordSplitter::split(std::string_view line) {
  if (!separator_) {
    separator_ = separator_in(line);
    if (separator_ && separator_ != kBlanks) decimal_mark_.emplace(scanner_, *separator_);
  }
  if (const char separator = separator_.value_or(kBlanks); is_blank(separator)) {
    if (split_plain_words(line, words_)) return words_;
    split_fields(line, kBlanks, words_);
  } else {
    words_.clear();
    split_fields(line, separator, cells_);
    for (const std::string_view cell : cells_) {
      split_fields(cell, kBlanks, words_of_cell_);
      words_.insert(words_.end(), words_of_cell_.begin(), words_of_cell_.end());
    }
  }
  if (std::ranges::any_of(words_, [](std::string_view word) { return word.front() == '"'; })) {
    std::ranges::transform(words_, words_.begin(), unquote);
    std::erase(words_, "");
  }
  return words_;
}

const Fields& WordSplitter::split_before_comment(std::string_view line) {
  const char separator = separator_ ? *separator_ : separator_in(line).value_or(kBlanks);
  return split(without_comment(line, is_blank(separator) ? kBlanks : separator));
}

Index WordSplitter::index(std::size_t at, std::string_view what, Index extent,
                          std::string_view format) {
  const Index from_one = whole_number(at);
  if (from_one >= 1 && from_one <= extent) return from_one - 1;
  scanner_.fail("{} {} is outside 1 to {}{}", what, from_one, extent,
                from_one == 0 ? fmt::format("; {} counts from 1", format) : "");
}

}  // namespace pivotry::io
