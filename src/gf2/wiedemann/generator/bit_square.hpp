// Matrices of 64 by 64 bits.
#pragma once

#include <array>

#include "gf2/words.hpp"

namespace pivotry::gf2::generator {

/// A word for each row.
using BitSquare = std::array<Word, kWordBits>;

/// The lower `width` bits of every 2·`width`.
[[nodiscard]] constexpr Word lower_halves(int width) {
  return ~Word{0} / ((Word{1} << width) + 1);
}

/// Swaps the off-diagonal quarters of ever smaller blocks.
constexpr void transpose(BitSquare& square) {
  for (int width = kWordBits / 2; width > 0; width /= 2) {
    const Word mask = lower_halves(width);
    for (int block = 0; block < kWordBits; block += 2 * width) {
      for (int row = block; row < block + width; ++row) {
        const Word difference = (square[row] >> width ^ square[row + width]) & mask;
        square[row] ^= difference << width;
        square[row + width] ^= difference;
      }
    }
  }
}

}  // namespace pivotry::gf2::generator
