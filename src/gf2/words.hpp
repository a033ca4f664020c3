// Blocks of vectors over GF(2), and the seeded words that fill them.
#pragma once

#include <cstdint>

#include "core/block.hpp"
#include "pivotry/gf2.hpp"

namespace pivotry::gf2 {

inline constexpr int kWordBits = 64;

/// A row of words for each position, with no gaps between the rows.
using Words = core::Block<Word>;
using ConstWords = core::Block<const Word>;

template <class W>
PIVOTRY_HOST_DEVICE core::Block<W> packed(W* data, Index rows, Index words) {
  return {data, rows, words, words};
}

PIVOTRY_HOST_DEVICE inline bool bit_of(const Word* words, Index bit) {
  return (words[bit / kWordBits] >> (bit % kWordBits) & 1) != 0;
}

[[nodiscard]] constexpr bool is_block_width(Index bits) {
  return bits == 64 || bits == 128 || bits == 256 || bits == 512;
}

/// SplitMix64's bijection (Steele, Lea and Flood, OOPSLA 2014). Checkpoints depend on it.
[[nodiscard]] constexpr Word scramble(Word x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

/// A sequence of random words, which threads may read in any order.
class RandomWords {
 public:
  explicit constexpr RandomWords(Word seed) : origin_(scramble(seed)) {}

  [[nodiscard]] constexpr Word operator[](Index at) const {
    return scramble(origin_ + static_cast<Word>(at + 1) * 0x9e3779b97f4a7c15);
  }
  /// An unrelated sequence for each name.
  [[nodiscard]] constexpr RandomWords branch(Index name) const {
    return RandomWords((*this)[name]);
  }

 private:
  Word origin_;
};

}  // namespace pivotry::gf2
