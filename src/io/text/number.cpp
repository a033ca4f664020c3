#include "io/text/number.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <type_traits>

#include "core/scalar_types.hpp"
#include "io/text/text.hpp"
#include "pivotry/io/graph.hpp"

namespace pivotry::io {
namespace {

constexpr std::string_view kTypographicMinus = "\u2212";

bool is_sign(char c) {
  return c == '+' || c == '-';
}

// The forms that std::from_chars knows, and a leading plus.
template <class Real>
Flaw parse_plain(std::string_view text, Real& value) {
  if (text.size() > 1 && text[0] == '+' && !is_sign(text[1])) text.remove_prefix(1);
  const auto [stop, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument || stop != text.data() + text.size())
    return Flaw::malformed;
  if (value != 0 && std::isfinite(value)) return Flaw::none;
  // Before version 4, fast_float rounds to zero or to infinity without saying so. A true zero,
  // inf and nan have no digit from 1 to 9 before their first letter.
  const auto* const first = std::ranges::find_if(text, [](char c) { return c > '0'; });
  if (first != text.end() && is_digit(*first)) return Flaw::out_of_range;
  return value == 0 ? Flaw::none : Flaw::not_finite;
}

// The sign between the real and the imaginary part, or npos.
std::size_t find_joining_sign(std::string_view text) {
  for (std::size_t at = text.size(); at-- > 1;) {
    if (is_sign(text[at]) && text[at - 1] != 'e' && text[at - 1] != 'E') return at;
  }
  return std::string_view::npos;
}

// Only complex numbers may stand in brackets, since to an accountant (5) is -5.
template <class Real>
Flaw parse_complex(std::string_view text, Real& real, Real& imaginary) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (text.ends_with(')')) return Flaw::malformed;
  text.remove_suffix(1);
  const std::size_t sign = find_joining_sign(text);
  if (sign == std::string_view::npos) return parse_plain(text, imaginary);

  const std::string_view magnitude = trim(text.substr(sign + 1));
  const Flaw of_real = parse_plain(trim(text.substr(0, sign)), real);
  const Flaw of_imaginary = parse_plain(magnitude.empty() ? "1" : magnitude, imaginary);
  if (text[sign] == '-') imaginary = -imaginary;
  return of_real == Flaw::none || of_imaginary == Flaw::malformed ? of_imaginary : of_real;
}

// Complex numbers, the minus sign of typeset text, and Fortran's exponent letter.
template <class T>
[[gnu::noinline]] Flaw parse_respelled(std::string_view text, T& value) {
  std::string plain = replaced(text, kTypographicMinus, "-");
  std::ranges::replace_if(plain, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  core::Real<T> real = 0;
  core::Real<T> imaginary = 0;
  const Flaw flaw = is_written_as_complex(plain) ? parse_complex(plain, real, imaginary)
                                                 : parse_plain(plain, real);
  return flaw == Flaw::none ? convert_number(std::complex(real, imaginary), value) : flaw;
}

template <class Real>
void append_real(std::string& text, Real value) {
  if (std::isnan(value)) value = std::abs(value);  // A NaN is written without its sign.
  std::array<char, 32> digits{};
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  text.append(digits.data(), end);
}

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

// ±digits · 10^power. The digits may hold a point, which the power has already allowed for. Zeros
// at their end go to the power too, so NumPy's 1.000000000000000000e+00 is as short as 1.
struct Digits {
  bool is_negative = false;
  std::string_view digits = {};
  std::int64_t power = 0;
};

std::optional<Digits> digits_of(std::string_view text) {
  Digits number{take_sign(text)};
  const auto is_significand = [](char c) { return is_digit(c) || c == '.'; };
  const std::string_view all(text.begin(), std::ranges::find_if_not(text, is_significand));
  const std::int64_t points = std::ranges::count(all, '.');
  if (points > 1 || points == std::ssize(all)) return std::nullopt;
  if (text.size() > all.size()) {
    std::string_view exponent = text.substr(all.size() + 1);
    const int sign = take_sign(exponent) ? -1 : 1;
    const std::int64_t written = value_of_digits(exponent);
    if (written < 0 || text.find_first_of("eEdD") != all.size()) return std::nullopt;
    number.power = sign * written;
  }
  number.digits = all;
  while (number.digits.ends_with('0') || number.digits.ends_with('.'))
    number.digits.remove_suffix(1);
  const std::int64_t places_before_point = std::ranges::find(all, '.') - all.begin();
  const std::int64_t shift = places_before_point - std::ssize(number.digits);
  number.power = number.digits.empty() ? 0 : number.power + (shift < 0 ? shift + 1 : shift);
  return number;
}

}  // namespace

template <class T>
std::string_view describe(Flaw flaw) {
  if (flaw == Flaw::not_finite) return "is not finite";
  if (flaw == Flaw::imaginary) return "has an imaginary part, which a real type cannot hold";
  if (flaw != Flaw::out_of_range) return "is not a number";
  return sizeof(core::Real<T>) == sizeof(float)
             ? "is outside the range of single precision, 1.4e-45 to 3.4e38 in magnitude"
             : "is outside the range of double precision, 4.9e-324 to 1.8e308 in magnitude";
}

bool is_written_as_complex(std::string_view text) {
  if (text.ends_with(')')) text.remove_suffix(1);
  return text.ends_with('i') || text.ends_with('j') || text.ends_with('I') || text.ends_with('J');
}

bool is_infinity(std::string_view text) {
  if (text.starts_with('+') || text.starts_with('-')) text.remove_prefix(1);
  const bool may_be = text.starts_with('i') || text.starts_with('I');
  return may_be && is_one_of(to_lower(text), {"inf", "infinity"});
}

// With fast_float inlined, a file of short numbers is read a sixth faster.
template <class T>
[[gnu::flatten]] Flaw parse_number(std::string_view text, T& value) {
  core::Real<T> real = 0;
  const Flaw flaw = parse_plain(text, real);
  if (flaw == Flaw::none) value = real;
  return flaw == Flaw::malformed ? parse_respelled(text, value) : flaw;
}

// Below parse_number(), since g++ drops `flatten` from a template that is used above its
// definition.
bool is_real_number(std::string_view text) {
  double value = 0;
  const Flaw flaw = parse_number(text, value);
  return flaw != Flaw::malformed && flaw != Flaw::imaginary;
}

template <class T>
void append_number(std::string& text, T value) {
  append_real(text, std::real(value));
  if constexpr (core::kIsComplex<T>) {
    text += std::signbit(value.imag()) && !std::isnan(value.imag()) ? '-' : '+';
    append_real(text, std::abs(value.imag()));
    text += 'j';
  }
}

#define PIVOTRY_INSTANTIATE(T)                                            \
  template std::string_view describe<T>(Flaw);                            \
  template Flaw parse_number(std::string_view, std::type_identity_t<T>&); \
  template void append_number(std::string&, T);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)
#undef PIVOTRY_INSTANTIATE

std::optional<Decimal> parse_decimal(std::string_view text) {
  if (const std::int64_t whole = value_of_digits(text); whole >= 0) return Decimal{whole};
  const std::optional<Digits> number = digits_of(text);
  if (!number || std::abs(number->power) > kMostPlaces) return std::nullopt;
  std::int64_t units = 0;
  for (const char c : number->digits) {
    if (c == '.') continue;
    if (__builtin_mul_overflow(units, 10, &units) ||
        __builtin_add_overflow(units, c - '0', &units)) {
      return std::nullopt;
    }
  }
  if (number->is_negative) units = -units;
  if (number->power < 0) return Decimal{units, static_cast<int>(-number->power)};
  const std::optional<std::int64_t> whole = scale_up(units, static_cast<int>(number->power));
  return whole ? std::optional(Decimal{*whole}) : std::nullopt;
}

std::optional<bool> is_odd(std::string_view text) {
  if (const std::int64_t whole = value_of_digits(text); whole >= 0) return whole % 2 != 0;
  const std::optional<Digits> number = digits_of(text);
  if (!number || number->power < 0) return std::nullopt;
  return number->power == 0 && !number->digits.empty() && (number->digits.back() - '0') % 2 != 0;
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
