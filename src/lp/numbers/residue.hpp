// Exact arithmetic modulo a prime. Every double has a residue, since it is m·2ᵉ. A result that is
// zero has the residue 0, and any other has it about once in 10¹⁸ times, however small it is.
//
// Montgomery, "Modular multiplication without trial division", 1985.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "core/host_device.hpp"

namespace pivotry::lp {

class Residue {
 public:
  Residue() = default;
  /// Of a finite number.
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for a float.
  PIVOTRY_HOST_DEVICE Residue(double number) {
    // 2ᵉ·2¹²⁸ for each biased exponent, where e is that of the last bit.
    static constexpr Powers kPowers = [] {
      Powers powers{};
      Word power = 1;
      for (int e = 0; e > 128 - 1075; --e) power = (power + power % 2 * kPrime) / 2;
      for (Word& entry : powers.of) {
        entry = power;
        power = 2 * power % kPrime;
      }
      return powers;
    }();
    constexpr Word kHidden = Word{1} << 52;
    Word bits = 0;
    std::memcpy(&bits, &number, sizeof(bits));
    const Word exponent = bits << 1 >> 53;
    word_ = exponent == 0 ? product(bits % kHidden, kPowers.of[1])
                          : product(bits % kHidden + kHidden, kPowers.of[exponent]);
    if (number < 0) *this = -*this;
  }

  PIVOTRY_HOST_DEVICE friend bool is_zero(Residue a) { return a.word_ == 0; }
  PIVOTRY_HOST_DEVICE friend Residue operator+(Residue a, Residue b) {
    return of(reduced(a.word_ + b.word_));
  }
  PIVOTRY_HOST_DEVICE friend Residue operator-(Residue a, Residue b) {
    return of(reduced(a.word_ + kPrime - b.word_));
  }
  PIVOTRY_HOST_DEVICE friend Residue operator*(Residue a, Residue b) {
    return of(product(a.word_, b.word_));
  }

  friend Residue operator/(Residue a, Residue b) { return is_zero(a) ? a : a * b.inverse(); }
  PIVOTRY_HOST_DEVICE friend Residue operator-(Residue a) { return Residue() - a; }
  PIVOTRY_HOST_DEVICE Residue& operator+=(Residue other) { return *this = *this + other; }
  PIVOTRY_HOST_DEVICE Residue& operator-=(Residue other) { return *this = *this - other; }
  friend bool operator==(Residue a, Residue b) = default;
  /// Any pivot but zero is as good as another.
  friend double size_of(Residue a) { return is_zero(a) ? 0 : 1; }

  /// By Fermat's little theorem. A basis has few distinct pivots, so the latest are kept.
  [[nodiscard]] Residue inverse() const {
    thread_local std::array<std::array<Word, 2>, 1024> kept{};
    auto& [word, inverse] = kept[word_ * kPrime >> 54];
    if (word == word_) return of(inverse);
    Residue result(1);
    Residue square = *this;
    for (Word power = kPrime - 2; power != 0; power /= 2, square = square * square) {
      if (power % 2 == 1) result = result * square;
    }
    word = word_;
    inverse = result.word_;
    return result;
  }

 private:
  using Word = std::uint64_t;
  using Wide = __uint128_t;

  /// A safe prime, so that no short chain of equal factors comes back to 1.
  static constexpr Word kPrime = 0x3243f6a8885a34db;

  struct Powers {
    Word of[2048];  // NOLINT(modernize-avoid-c-arrays): kernels read it.
  };

  PIVOTRY_HOST_DEVICE static Residue of(Word word) {
    Residue residue;
    residue.word_ = word;
    return residue;
  }
  PIVOTRY_HOST_DEVICE static Word reduced(Word word) {
    const Word less = word - kPrime;
    return less < word ? less : word;
  }

  // a·b / 2⁶⁴.
  PIVOTRY_HOST_DEVICE static Word product(Word a, Word b) {
    // −1 / kPrime modulo 2⁶⁴, by Newton's method.
    static constexpr Word kFactor = [] {
      Word inverse = 1;
      while (inverse * kPrime != 1) inverse *= 2 - inverse * kPrime;
      return -inverse;
    }();
    const Wide wide = Wide{a} * b;
    const Word multiple = static_cast<Word>(wide) * kFactor;
    return reduced(static_cast<Word>((wide + Wide{multiple} * kPrime) >> 64));
  }

  /// The number times 2⁶⁴.
  Word word_ = 0;
};

}  // namespace pivotry::lp
