// Small pieces for matrices of packed bits.
#pragma once

#include <algorithm>
#include <bit>

#include "gf2/words.hpp"
#include "pivotry/gf2/dense.hpp"  // IWYU pragma: export

namespace pivotry::gf2 {

[[nodiscard]] inline Index rows_of(const Operand& a) {
  return std::visit([](const auto& matrix) { return matrix.rows; }, a);
}

[[nodiscard]] inline Index columns_of(const Operand& a) {
  return std::visit([](const auto& matrix) { return matrix.columns; }, a);
}

/// What a BitMatrix of that shape takes, at most.
[[nodiscard]] inline double bytes_of_bits(Index rows, Index columns) {
  return static_cast<double>(rows) * (static_cast<double>(columns) / 8 + 8);
}

/// Throws UsageError unless it describes a matrix.
void require_valid(const Operand& a);

/// The lowest `count` bits: none if it is negative, and all from 64 on.
[[nodiscard]] constexpr Word low_bits(Index count) {
  return count >= kWordBits ? ~Word{0} : (Word{1} << std::max<Index>(count, 0)) - 1;
}

/// Calls take(position) for each 1 among the first `count` bits, in ascending order.
template <class Take>
void for_each_one(const Word* words, Index count, Take take) {
  for (Index first = 0; first < count; first += kWordBits) {
    Word ones = words[first / kWordBits];
    if (ones == 0) continue;
    for (ones &= low_bits(count - first); ones != 0; ones &= ones - 1) {
      take(first + std::countr_zero(ones));
    }
  }
}

/// Adds the `count` bits that start at `from_bit` to those that start at `to_bit`.
inline void add_bits(Word* to, Index to_bit, const Word* from, Index from_bit, Index count) {
  while (count > 0) {
    const Index shift = from_bit & 63;
    const Index taken = std::min(count, kWordBits - (to_bit & 63));
    Word bits = from[from_bit >> 6] >> shift;
    if (shift + taken > kWordBits) bits |= from[(from_bit >> 6) + 1] << (kWordBits - shift);
    to[to_bit >> 6] ^= (bits & low_bits(taken)) << (to_bit & 63);
    to_bit += taken;
    from_bit += taken;
    count -= taken;
  }
}

}  // namespace pivotry::gf2
