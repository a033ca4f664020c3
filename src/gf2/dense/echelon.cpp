#include "gf2/dense/echelon.hpp"

#include <algorithm>
#include <bit>

namespace pivotry::gf2 {
namespace {

void add(Word* to, const Word* row, Index words) {
  for (Index word = 0; word < words; ++word) to[word] ^= row[word];
}

}  // namespace

Echelon::Echelon(Index words)
    : words_(words), pivots_(words), rows_(words * kWordBits * words), rest_(words) {}

void Echelon::insert(std::span<const Word> row) {
  // No stored row holds another's pivot, so the given row alone says which to add.
  std::ranges::copy(row, rest_.begin());
  for (Index word = 0; word < words_; ++word) {
    for (Word bits = row[word] & pivots_[word]; bits != 0; bits &= bits - 1) {
      add(rest_.data(), row_of(word * kWordBits + std::countr_zero(bits)), words_);
    }
  }
  const auto first = std::ranges::find_if(rest_, [](Word bits) { return bits != 0; });
  if (first == rest_.end()) return;

  const Index pivot = (first - rest_.begin()) * kWordBits + std::countr_zero(*first);
  for (Index other = 0; other < pivot; ++other) {
    if (bit_of(row_of(other), pivot)) add(row_of(other), rest_.data(), words_);
  }
  std::ranges::copy(rest_, row_of(pivot));
  pivots_[pivot / kWordBits] |= Word{1} << pivot % kWordBits;
  ++rank_;
}

void Echelon::complete(std::span<Word> x) const {
  for (Index pivot = 0; pivot < std::ssize(x); ++pivot) {
    if (!is_pivot(pivot)) continue;
    x[pivot] = 0;
    for (Index column = pivot + 1; column < std::ssize(x); ++column) {
      if (bit_of(&rows_[pivot * words_], column)) x[pivot] ^= x[column];
    }
  }
}

}  // namespace pivotry::gf2
