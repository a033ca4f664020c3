// An integer of several words, with what sums of weights need of it.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

namespace pivotry::paths {

/// In two's complement, with the lowest word first.
template <int kWords>
class WideInteger {
 public:
  WideInteger() = default;
  explicit WideInteger(std::int64_t value) {
    words_.fill(value < 0 ? ~Word{0} : 0);
    words_[0] = static_cast<Word>(value);
  }

  /// Rounded.
  explicit operator long double() const {
    auto value = static_cast<long double>(top());
    for (int at = kWords - 2; at >= 0; --at) value = value * 0x1p64L + words_[at];
    return value;
  }

  WideInteger operator<<(int bits) const {
    WideInteger shifted;
    Pair carry = 0;
    for (int at = bits / kWordBits; at < kWords; ++at, carry >>= kWordBits) {
      carry |= Pair{words_[at - bits / kWordBits]} << bits % kWordBits;
      shifted.words_[at] = static_cast<Word>(carry);
    }
    return shifted;
  }

  WideInteger operator+(const WideInteger& other) const { return add(other, 0); }
  WideInteger operator-(const WideInteger& other) const { return add(other, ~Word{0}); }

  bool operator==(const WideInteger&) const = default;
  std::strong_ordering operator<=>(const WideInteger& other) const {
    if (top() != other.top()) return top() <=> other.top();
    int at = kWords - 2;
    while (at > 0 && words_[at] == other.words_[at]) --at;
    return words_[at] <=> other.words_[at];
  }

 private:
  using Word = std::uint64_t;
  using Pair = __uint128_t;
  static constexpr int kWordBits = 64;

  [[nodiscard]] std::int64_t top() const { return static_cast<std::int64_t>(words_.back()); }

  // With every bit of `flip` set it subtracts, since −b = ~b + 1.
  [[nodiscard]] WideInteger add(const WideInteger& other, Word flip) const {
    WideInteger sum;
    Pair carry = flip & 1;
    for (int at = 0; at < kWords; ++at, carry >>= kWordBits) {
      carry += Pair{words_[at]} + (other.words_[at] ^ flip);
      sum.words_[at] = static_cast<Word>(carry);
    }
    return sum;
  }

  std::array<Word, kWords> words_ = {};
};

}  // namespace pivotry::paths
