#include "io/text/decimal_mark.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pivotry::io {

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
      scanner_.reject(number, fmt::format("is not a number with --decimal {}", *given_));
    }
    std::erase(respelled_, other);
  }
  std::ranges::replace(respelled_, ',', '.');
  return respelled_;
}

void DecimalMark::require_certain() const {
  if (mark_ != 0 && !is_proven_ && (mark_ == ',' || separator_ == ';')) {
    scanner_.fail_at(first_line_,
                     fmt::format("{0} is ambiguous: give --decimal '{1}' if that marks decimals, "
                                 "or --decimal '{2}' if it marks thousands",
                                 excerpt(first_number_), mark_, mark_ == '.' ? ',' : '.'));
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
                    fmt::format("mixes points and commas in the file's numbers (line {} "
                                "has {}); if one marks thousands, give the other as --decimal",
                                first_line_, excerpt(first_number_)));
  }
  is_proven_ = is_proven_ || !could_mark_thousands(number, mark);
}

}  // namespace pivotry::io
