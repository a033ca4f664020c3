#include "gf2/cpu/sweep.hpp"

#include <algorithm>
#include <bit>

namespace pivotry::gf2 {
namespace {

void set_bit(Word* words, Index bit, bool value) {
  const Word mask = Word{1} << bit % kWordBits;
  words[bit / kWordBits] = (words[bit / kWordBits] & ~mask) | (value ? mask : 0);
}

void add_if(bool condition, Word* to, const Word* row, Index words) {
  const Word mask = condition ? ~Word{0} : 0;
  for (Index word = 0; word < words; ++word) to[word] ^= row[word] & mask;
}

// The pivot rows become P⁻¹·[I, rest], and each other row takes them in place of its entries in the
// pivot columns. A single pivot has k = j.
void pivot(Words t, Index j, Index k) {
  Word* const first = &t(j, 0);
  Word* const second = &t(k, 0);
  if (k != j) {
    const bool corner = bit_of(second, k);
    set_bit(first, j, true);
    set_bit(first, k, false);
    set_bit(second, j, false);
    set_bit(second, k, true);
    add_if(corner, second, first, t.columns);
    std::swap_ranges(first, first + t.columns, second);
  }
  for (Index i = 0; i < t.rows; ++i) {
    if (i == j || i == k) continue;
    Word* const row = &t(i, 0);
    const bool takes_first = bit_of(row, j);
    const bool takes_second = k != j && bit_of(row, k);
    set_bit(row, j, false);
    set_bit(row, k, false);
    add_if(takes_first, row, first, t.columns);
    add_if(takes_second, row, second, t.columns);
  }
}

}  // namespace

Index sweep(Words t, Word* chosen) {
  std::fill_n(chosen, t.columns, 0);
  for (Index j = 0; j < t.rows; ++j) {
    if (bit_of(chosen, j)) continue;
    // A column that was left out is zero in every row not yet chosen, so k is never before j.
    for (Index word = 0; word < t.columns; ++word) {
      const Word open = t(j, word) & ~chosen[word];
      if (open == 0) continue;
      const Index k = word * kWordBits + std::countr_zero(open);
      pivot(t, j, k);
      set_bit(chosen, j, true);
      set_bit(chosen, k, true);
      break;
    }
  }

  Index count = 0;
  for (Index i = 0; i < t.rows; ++i) {
    const bool is_chosen = bit_of(chosen, i);
    count += is_chosen ? 1 : 0;
    for (Index word = 0; word < t.columns; ++word) t(i, word) &= is_chosen ? chosen[word] : 0;
  }
  return count;
}

}  // namespace pivotry::gf2
