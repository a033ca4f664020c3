// One scalar: from text, to text and to another type, with nothing lost in silence.
#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace pivotry::io {

template <class T>
inline constexpr bool kIsComplex = false;
template <class Real>
inline constexpr bool kIsComplex<std::complex<Real>> = true;

template <class T>
using RealOf = decltype(std::real(std::declval<T>()));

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

/// Appends the shortest text that parse_number turns back into the same bits, or nan or inf.
template <class T>
void append_number(std::string& text, T value);

template <class T>
[[nodiscard]] bool is_finite(T value) {
  return std::isfinite(std::real(value)) && std::isfinite(std::imag(value));
}

/// Rounds `from` to the type of `to`. NaN and infinity pass as they are.
template <class From, class To>
[[nodiscard]] Flaw convert_number(From from, To& to) {
  if constexpr (kIsComplex<To>) {
    RealOf<To> real = 0;
    RealOf<To> imaginary = 0;
    Flaw flaw = Flaw::none;
    if constexpr (kIsComplex<From>) {
      flaw = convert_number(from.real(), real);
      if (flaw == Flaw::none) flaw = convert_number(from.imag(), imaginary);
    } else {
      flaw = convert_number(from, real);
    }
    to = {real, imaginary};
    return flaw;
  } else if constexpr (kIsComplex<From>) {
    return from.imag() == 0 ? convert_number(from.real(), to) : Flaw::imaginary;
  } else {
    to = static_cast<To>(from);
    const bool is_lost = (to == 0 && from != 0) || (std::isinf(to) && !std::isinf(from));
    return is_lost ? Flaw::out_of_range : Flaw::none;
  }
}

}  // namespace pivotry::io
