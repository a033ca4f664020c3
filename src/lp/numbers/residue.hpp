// Arithmetic modulo the prime 2⁶¹ − 1. Every finite double has a residue, since 2 has an inverse.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace pivotry::lp {

class Residue {
 public:
  Residue() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for a float.
  Residue(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value) << 1;
    const auto field = static_cast<int>(bits >> 53);
    const std::uint64_t mantissa = bits << 11 >> 12 | std::uint64_t{field != 0} << 52;
    // 2⁶¹ is 1, and the mantissa's last bit stands for 2^(field − 1075).
    *this = reduced(Wide{mantissa} << (std::max(field, 1) - 1075 + 18 * kBits) % kBits);
    if (value < 0) *this = -*this;
  }

  friend Residue operator+(Residue a, Residue b) { return reduced(a.value_ + b.value_); }
  friend Residue operator-(Residue a) { return reduced(kPrime - a.value_); }
  friend Residue operator-(Residue a, Residue b) { return a + -b; }
  friend Residue operator*(Residue a, Residue b) { return reduced(Wide{a.value_} * b.value_); }
  /// By Fermat's little theorem, unless the divisor is a power of two of either sign.
  friend Residue operator/(Residue a, Residue b) {
    if (std::has_single_bit(b.value_))
      return reduced(Wide{a.value_} << (kBits - std::countr_zero(b.value_)));
    if (std::has_single_bit((-b).value_)) return -a / -b;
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
