#include "io/text/decimal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "io/text/number.hpp"
#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

constexpr std::int64_t kMostPlaces = -std::numeric_limits<double>::min_exponent10;

// Removes a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  for (const std::string_view minus : {std::string_view("-"), kTypographicMinus}) {
    if (!text.starts_with(minus)) continue;
    text.remove_prefix(minus.size());
    return true;
  }
  if (text.starts_with('+')) text.remove_prefix(1);
  return false;
}

// digits · 10^exponent.
struct Significand {
  std::int64_t digits = 0;
  std::int64_t exponent = 0;
};

// Removes digits with at most one point. Zeros wait in the exponent until another digit follows, so
// NumPy's 1.000000000000000000e+00 is as short as 1.
std::optional<Significand> take_significand(std::string_view& text) {
  Significand result;
  int zeros = 0;
  bool has_digit = false;
  bool has_point = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (c == '.' && !std::exchange(has_point, true)) continue;
    if (!is_digit(c)) break;
    has_digit = true;
    if (has_point) --result.exponent;
    ++zeros;
    if (c == '0') continue;
    const std::optional<std::int64_t> shifted = scale_up(result.digits, std::exchange(zeros, 0));
    if (!shifted || __builtin_add_overflow(*shifted, c - '0', &result.digits)) return std::nullopt;
  }
  result.exponent += zeros;
  return has_digit ? std::optional(result) : std::nullopt;
}

// What follows a significand: nothing, which is 0, or such as "e-3".
std::optional<std::int64_t> parse_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (text.find_first_of("eEdD") != 0) return std::nullopt;
  text.remove_prefix(1);
  const int sign = take_sign(text) ? -1 : 1;
  const std::int64_t written = value_of_digits(text);
  return written < 0 ? std::nullopt : std::optional(sign * written);
}

}  // namespace

std::optional<Decimal> parse_decimal(std::string_view text) {
  if (const std::int64_t whole = value_of_digits(text); whole >= 0) return Decimal{whole};
  const bool is_negative = take_sign(text);
  const std::optional<Significand> significand = take_significand(text);
  if (!significand) return std::nullopt;
  auto [digits, exponent] = *significand;
  const std::optional<std::int64_t> written = parse_exponent(text);
  if (!written) return std::nullopt;
  exponent += *written;
  if (digits == 0) return Decimal{};
  if (std::abs(exponent) > kMostPlaces) return std::nullopt;
  if (is_negative) digits = -digits;
  if (exponent < 0) return Decimal{digits, static_cast<int>(-exponent)};
  const std::optional<std::int64_t> whole = scale_up(digits, static_cast<int>(exponent));
  return whole ? std::optional(Decimal{*whole}) : std::nullopt;
}

std::optional<bool> is_odd(std::string_view text) {
  if (const std::int64_t whole = value_of_digits(text); whole >= 0) return whole % 2 != 0;
  take_sign(text);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  const std::optional<std::int64_t> exponent = parse_exponent(text.substr(digits.size()));
  const std::int64_t points = std::ranges::count(digits, '.');
  if (!exponent || points > 1 || points == std::ssize(digits)) return std::nullopt;

  // The number is whole if its last digit that is not zero stands for a power of ten ≥ 0.
  const std::size_t last = digits.find_last_not_of("0.");
  if (last == std::string_view::npos) return false;
  const std::size_t point = std::min(digits.find('.'), digits.size());
  const std::int64_t power =
      *exponent + static_cast<std::int64_t>(point - last) - (last < point ? 1 : 0);
  if (power < 0) return std::nullopt;
  return power == 0 && (digits[last] - '0') % 2 != 0;
}

std::optional<std::int64_t> scale_up(std::int64_t units, int power) {
  for (; power > 0 && units != 0; --power) {
    if (__builtin_mul_overflow(units, 10, &units)) return std::nullopt;
  }
  return units;
}

void append_decimal(std::string& text, Int128 units, int places) {
  if (units < 0) text += '-';
  const Int128 magnitude = units < 0 ? -units : units;
  const std::size_t start = text.size();
  if (magnitude <= std::numeric_limits<std::int64_t>::max()) {
    const fmt::format_int digits(static_cast<std::int64_t>(magnitude));
    text.append(digits.data(), digits.size());
  } else {
    text += fmt::format("{}", magnitude);
  }
  if (places == 0) return;
  const auto length = static_cast<int>(text.size() - start);
  if (length <= places) text.insert(start, places + 1 - length, '0');
  text.insert(text.size() - places, 1, '.');
  while (text.back() == '0') text.pop_back();
  if (text.back() == '.') text.pop_back();
}

}  // namespace pivotry::io
