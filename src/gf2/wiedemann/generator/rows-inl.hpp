// Elimination and row operations on matrices of bits.
#if defined(PIVOTRY_GF2_GENERATOR_ROWS) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_GF2_GENERATOR_ROWS
#undef PIVOTRY_GF2_GENERATOR_ROWS
#else
#define PIVOTRY_GF2_GENERATOR_ROWS
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "gf2/wiedemann/generator/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::gf2::generator::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using BitsTag = hn::CappedTag<Word, kPanelRows>;
using Bits = hn::Vec<BitsTag>;
inline constexpr BitsTag kBits;
inline constexpr Index kBitsLanes = hn::MaxLanes(kBits);

/// to ^= from, for a whole number of vectors.
HWY_INLINE void add_words(Word* to, const Word* from, Index count) {
  for (Index at = 0; at < count; at += kBitsLanes)
    hn::StoreU(hn::Xor(hn::LoadU(kBits, to + at), hn::LoadU(kBits, from + at)), kBits, to + at);
}

/// The sums of 64 rows of kWidth words, by the method of the Four Russians: a table of all sixteen
/// sums for each four rows.
template <Index kWidth>
class RowSums {
 public:
  explicit RowSums(const auto& row_at) {
    for (Index group = 0; group < kGroups; ++group) {
      for (Index at = 0; at < kWidth; at += kBitsLanes) {
        Bits sums[kSums];
        sums[0] = hn::Zero(kBits);
        HWY_UNROLL(4)
        for (int bit = 0; bit < kGroupRows; ++bit) {
          const Bits row = hn::LoadU(kBits, row_at(group * kGroupRows + bit) + at);
          for (int low = 0; low < 1 << bit; ++low) sums[(1 << bit) + low] = hn::Xor(sums[low], row);
        }
        for (Index sum = 0; sum < kSums; ++sum)
          hn::Store(sums[sum], kBits, &table_[group][sum][at]);
      }
    }
  }

  /// Adds the rows whose bits are set in `choice`.
  HWY_INLINE void add(Word choice, Word* to) const {
    Bits total[kVectors];
    for (Index v = 0; v < kVectors; ++v) total[v] = hn::LoadU(kBits, to + v * kBitsLanes);
    HWY_UNROLL(16)
    for (Index group = 0; group < kGroups; ++group) {
      const Word* sum = table_[group][choice >> (group * kGroupRows) & (kSums - 1)];
      for (Index v = 0; v < kVectors; ++v)
        total[v] = hn::Xor(total[v], hn::Load(kBits, sum + v * kBitsLanes));
    }
    for (Index v = 0; v < kVectors; ++v) hn::StoreU(total[v], kBits, to + v * kBitsLanes);
  }

 private:
  static constexpr int kGroupRows = 4;
  static constexpr Index kGroups = kWordBits / kGroupRows;
  static constexpr Index kSums = 1 << kGroupRows;
  static constexpr Index kVectors = kWidth / kBitsLanes;

  HWY_ALIGN Word table_[kGroups][kSums][kWidth];
};

inline void add_combinations(const Combinations& sums, Index first) {
  const Index words = std::ssize(sums.sources) / kWordBits;
  for (Index word = 0; word < words; ++word) {
    const RowSums<kStripWords> table(
        [&](Index row) { return sums.sources[word * kWordBits + row] + first; });
    for (Index row = 0; row < std::ssize(sums.targets); ++row)
      table.add(sums.choices[row * words + word], sums.targets[row] + first);
  }
}

// Column operations turn each pivot row into a unit vector. They keep the relations between rows,
// so a dependent row ends as its own coefficients, and no record of the operations is needed.
inline void eliminate(Word* matrix, Index rows, std::span<Index> pivots) {
  const Index words = std::ssize(pivots) / kWordBits;
  std::ranges::fill(pivots, -1);
  std::vector<Word> unused(words, ~Word{0});
  for (Index row = 0; row < rows; ++row) {
    Index lead = 0;
    while (lead < words && (matrix[lead * rows + row] & unused[lead]) == 0) ++lead;
    if (lead == words) continue;
    Word* const leading = matrix + lead * rows;
    const int bit = std::countr_zero(leading[row] & unused[lead]);
    const Word column = Word{1} << bit;
    pivots[lead * kWordBits + bit] = row;
    unused[lead] ^= column;

    // The pivot's own column stays as it is, and selects the rows that change.
    const Bits selector = hn::Set(kBits, column);
    for (Index word = 0; word < words; ++word) {
      Word* const changed = matrix + word * rows;
      const Bits addend = hn::Set(kBits, word == lead ? changed[row] ^ column : changed[row]);
      HWY_UNROLL(4)
      for (Index at = (row + 1) / kBitsLanes * kBitsLanes; at < rows; at += kBitsLanes) {
        const auto selected = hn::TestBit(hn::LoadU(kBits, leading + at), selector);
        const Bits before = hn::LoadU(kBits, changed + at);
        hn::StoreU(hn::IfThenElse(selected, hn::Xor(before, addend), before), kBits, changed + at);
      }
    }
  }
}

}  // namespace pivotry::gf2::generator::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
