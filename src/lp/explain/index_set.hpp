// The places of a sparse vector's entries, at a bit for each.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace pivotry::lp::explain {

class IndexSet {
 public:
  explicit IndexSet(int size) : words_(size / kBits + 1) {}

  void insert(unsigned index) { words_[index / kBits] |= Word{1} << (index % kBits); }

  /// Removes each index and then visits it, in rising order. A visit may insert larger ones.
  template <class Visit>
  void drain_up(Visit visit) {
    for (int first = 0; Word & word : words_) {
      while (word != 0) {
        const int bit = std::countr_zero(word);
        word &= word - 1;
        visit(first + bit);
      }
      first += kBits;
    }
  }

  /// The same in falling order. A visit may insert smaller ones.
  template <class Visit>
  void drain_down(Visit visit) {
    for (int at = static_cast<int>(words_.size()) - 1; at >= 0; --at) {
      while (words_[at] != 0) {
        const int bit = kBits - 1 - std::countl_zero(words_[at]);
        words_[at] ^= Word{1} << bit;
        visit(at * kBits + bit);
      }
    }
  }

 private:
  using Word = std::uint64_t;
  static constexpr int kBits = 64;

  std::vector<Word> words_;
};

}  // namespace pivotry::lp::explain
