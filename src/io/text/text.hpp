// Small operations on text, none of which depends on the locale.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "pivotry/io/text.hpp"  // IWYU pragma: export

namespace pivotry::io {

using Names = std::vector<std::string>;

[[nodiscard]] constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

[[nodiscard]] constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

[[nodiscard]] constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// The value of 1 to 18 digits, or -1 for any other text.
[[nodiscard]] constexpr std::int64_t value_of_digits(std::string_view text) {
  if (text.empty() || text.size() > 18) return -1;
  std::int64_t value = 0;
  for (const char c : text) {
    if (!is_digit(c)) return -1;
    value = value * 10 + (c - '0');
  }
  return value;
}

[[nodiscard]] constexpr bool is_one_of(std::string_view text,
                                       std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

/// The runs of `text` between any of the `gaps`.
[[nodiscard]] Names words_between(std::string_view text, std::string_view gaps);

/// `text` with `to` for each `from`.
[[nodiscard]] std::string replaced(std::string_view text, std::string_view from,
                                   std::string_view to);

/// Lowers ASCII letters only.
[[nodiscard]] std::string to_lower(std::string_view text);

/// The system's words for an errno value.
[[nodiscard]] std::string system_message(int error_number);

}  // namespace pivotry::io
