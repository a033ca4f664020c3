// One scalar: from text, to text and to another type, with nothing lost in silence.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/scalar.hpp"

namespace pivotry::io {

/// Why a value cannot be an entry of a matrix.
enum class Flaw : std::uint8_t { none, malformed, not_finite, out_of_range, imaginary };

/// The end of a sentence about a value that was to become a T, such as "is not a number".
template <class T>
[[nodiscard]] std::string_view describe(Flaw flaw);

/// Parses all of `text`, correctly rounded. Takes `+1`, `.5`, `1D3` and the typographic minus,
/// and for a complex T also `2j`, `1+2i`, `1 - i` and `(1+2j)`. A real T takes those too if the
/// imaginary part is zero.
template <class T>
[[nodiscard]] Flaw parse_number(std::string_view text, T& value);

/// Whether `text`, if it is a number, has an imaginary part written out, be it zero.
[[nodiscard]] bool is_written_as_complex(std::string_view text);
/// Whether `text` is inf or infinity, in any case and with any sign.
[[nodiscard]] bool is_infinity(std::string_view text);
/// Whether `text` is written as a real number, be it out of range.
[[nodiscard]] bool is_real_number(std::string_view text);

/// Appends the shortest text that parse_number turns back into the same bits, or nan or inf.
template <class T>
void append_number(std::string& text, T value);

/// Rounds `from` to the type of `to`. NaN and infinity pass as they are.
template <class From, class To>
[[nodiscard]] Flaw convert_number(From from, To& to) {
  if constexpr (core::kIsComplex<To> && core::kIsComplex<From>) {
    core::Real<To> real = 0;
    core::Real<To> imaginary = 0;
    const Flaw flaw =
        std::max(convert_number(from.real(), real), convert_number(from.imag(), imaginary));
    to = {real, imaginary};
    return flaw;
  } else if constexpr (core::kIsComplex<To>) {
    core::Real<To> real = 0;
    const Flaw flaw = convert_number(from, real);
    to = real;
    return flaw;
  } else if constexpr (core::kIsComplex<From>) {
    return from.imag() == 0 ? convert_number(from.real(), to) : Flaw::imaginary;
  } else {
    to = static_cast<To>(from);
    const bool is_lost = (to == 0 && from != 0) || (std::isinf(to) && !std::isinf(from));
    return is_lost ? Flaw::out_of_range : Flaw::none;
  }
}

/// units · 10^−places, where places ≥ 0.
struct Decimal {
  std::int64_t units = 0;
  int places = 0;
};

/// `text` digit for digit, with the fewest places. Nothing if it is not a plain real number, needs
/// more than 63 bits or is too small for a normal double.
[[nodiscard]] std::optional<Decimal> parse_decimal(std::string_view text);

/// Whether `text` is odd, however many digits it has. Nothing if it is not a whole number.
[[nodiscard]] std::optional<bool> is_odd(std::string_view text);

/// units · 10^power for a power ≥ 0, or nothing if that needs more than 63 bits.
[[nodiscard]] std::optional<std::int64_t> scale_up(std::int64_t units, int power);

}  // namespace pivotry::io
