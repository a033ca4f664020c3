// A set of a round's pivots, by their places in the round.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "paths/floyd/steps.hpp"

namespace pivotry::paths::cpu {

struct PivotSet {
  static constexpr Index kWordBits = 64;
  static constexpr Index kWords = kMaxRoundWidth / kWordBits;

  std::array<std::uint64_t, kWords> words = {};

  void insert(Index place) { words[place / kWordBits] |= std::uint64_t{1} << place % kWordBits; }

  [[nodiscard]] bool empty() const {
    return std::ranges::all_of(words, [](std::uint64_t word) { return word == 0; });
  }

  friend PivotSet operator&(PivotSet a, const PivotSet& b) {
    for (Index word = 0; word < kWords; ++word) a.words[word] &= b.words[word];
    return a;
  }
};

}  // namespace pivotry::paths::cpu
