#include "gf2/matrix/cpu/sweep.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "gf2/matrix/cpu/kernels.hpp"

namespace pivotry::gf2 {
namespace {

void set_bit(Word* words, Index bit, bool value) {
  const Word mask = Word{1} << bit % kWordBits;
  words[bit / kWordBits] = (words[bit / kWordBits] & ~mask) | (value ? mask : 0);
}

void flip_bit(Word* words, Index bit) {
  words[bit / kWordBits] ^= Word{1} << bit % kWordBits;
}

// The pivot rows become P⁻¹·[I, rest], and each other row takes them in place of its entries in the
// pivot columns. A single pivot has k = j.
void pivot(const cpu::Kernels& kernels, Words t, Index j, Index k) {
  Word* const first = &t(j, 0);
  Word* const second = &t(k, 0);
  if (k != j) {
    const bool corner = bit_of(second, k);
    set_bit(first, j, true);
    set_bit(first, k, false);
    set_bit(second, j, false);
    set_bit(second, k, true);
    if (corner) std::transform(first, first + t.columns, second, second, std::bit_xor());
    std::swap_ranges(first, first + t.columns, second);
  }

  // With its own column flipped, a pivot row also cancels the entry that calls for it.
  const auto addend_of = [&](Index pivot_row) {
    cpu::Addend addend{pivot_row};
    std::copy_n(&t(pivot_row, 0), t.columns, addend.row.data());
    flip_bit(addend.row.data(), pivot_row);
    return addend;
  };
  const cpu::Addend from_first = addend_of(j);
  const cpu::Addend from_second = k == j ? cpu::Addend{} : addend_of(k);
  for (const core::Range others : {core::Range{0, j}, {j + 1, k}, {k + 1, t.rows}}) {
    if (!others.empty()) kernels.add_where_set(t(others, {0, t.columns}), from_first, from_second);
  }
}

}  // namespace

Index sweep(Words t, Word* chosen) {
  const cpu::Kernels& kernels = cpu::best_kernels(t.columns);
  std::fill_n(chosen, t.columns, 0);
  for (Index j = 0; j < t.rows; ++j) {
    if (bit_of(chosen, j)) continue;
    // A column that was left out is zero in every row not yet chosen, so k is never before j.
    for (Index word = 0; word < t.columns; ++word) {
      const Word open = t(j, word) & ~chosen[word];
      if (open == 0) continue;
      const Index k = word * kWordBits + std::countr_zero(open);
      pivot(kernels, t, j, k);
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
