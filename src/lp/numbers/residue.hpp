// Arithmetic modulo the prime 2⁶¹ − 1. Every finite double has a residue, since 2 has an inverse.
#pragma once

#include <cmath>
#include <cstdint>

namespace pivotry::lp {

class Residue {
 public:
  Residue() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for a float.
  Residue(double value) {
    int exponent = 0;
    const double mantissa = std::ldexp(std::frexp(std::abs(value), &exponent), 53);
    const int shift = ((exponent - 53) % kBits + kBits) % kBits;
    *this = reduced(static_cast<Wide>(static_cast<std::uint64_t>(mantissa)) << shift);
    if (value < 0) *this = -*this;
  }

  friend Residue operator+(Residue a, Residue b) { return reduced(a.value_ + b.value_); }
  friend Residue operator-(Residue a) { return reduced(kPrime - a.value_); }
  friend Residue operator-(Residue a, Residue b) { return a + -b; }
  friend Residue operator*(Residue a, Residue b) { return reduced(Wide{a.value_} * b.value_); }
  /// By Fermat's little theorem.
  friend Residue operator/(Residue a, Residue b) {
    for (std::uint64_t power = kPrime - 2; power != 0 && !is_zero(a); power /= 2, b = b * b) {
      if (power % 2 == 1) a = a * b;
    }
    return a;
  }
  Residue& operator+=(Residue other) { return *this = *this + other; }
  Residue& operator-=(Residue other) { return *this = *this - other; }

  friend bool operator==(Residue a, Residue b) = default;
  friend bool is_zero(Residue a) { return a.value_ == 0; }
  /// Any pivot but zero is as good as another.
  friend double size_of(Residue a) { return is_zero(a) ? 0 : 1; }

 private:
  __extension__ using Wide = unsigned __int128;
  static constexpr int kBits = 61;
  static constexpr std::uint64_t kPrime = (std::uint64_t{1} << kBits) - 1;

  // Of a number below twice the prime's square.
  static Residue reduced(Wide number) {
    Residue result;
    result.value_ = (static_cast<std::uint64_t>(number & kPrime) +
                     static_cast<std::uint64_t>(number >> kBits)) %
                    kPrime;
    return result;
  }

  std::uint64_t value_ = 0;
};

}  // namespace pivotry::lp
