// Compiles the kernels for each instruction set, and picks one set at run time.
#include "gf2/dense/cpu/kernels.hpp"

#include <algorithm>
#include <bit>

#include "core/vector_targets.hpp"
#include "gf2/dense/cpu/affine.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gf2/dense/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pivotry::gf2::dense::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A row of a strip, in registers.
class Line {
 public:
  HWY_INLINE Line() {
    for (auto& part : parts_) part = hn::Zero(Tag());
  }
  HWY_INLINE explicit Line(const Word* words) {
    for (int i = 0; i < kParts; ++i) parts_[i] = hn::LoadU(Tag(), words + i * kLanes);
  }
  HWY_INLINE void add(const Line& other) {
    for (int i = 0; i < kParts; ++i) parts_[i] = hn::Xor(parts_[i], other.parts_[i]);
  }
  HWY_INLINE void add(const Word* words) { add(Line(words)); }
  HWY_INLINE void store(Word* words) const {
    for (int i = 0; i < kParts; ++i) hn::StoreU(parts_[i], Tag(), words + i * kLanes);
  }

 private:
  using Tag = hn::CappedTag<Word, kStripWords>;
  static constexpr auto kLanes = static_cast<Index>(hn::MaxLanes(Tag()));
  static constexpr int kParts = kStripWords / kLanes;
  hn::Vec<Tag> parts_[kParts];
};

// The method of the Four Russians (Arlazarov, Dinic, Kronrod and Faradžev, 1970): a table holds all
// sums of four rows of the factor. The 32 tables of a pass take 32 KiB, and so stay in the
// first-level cache, which tables of eight rows would not.
constexpr int kDigitBits = 4;
constexpr int kSums = 1 << kDigitBits;
constexpr int kPassWords = 2;
constexpr int kTables = kPassWords * kWordBits / kDigitBits;

struct alignas(64) Tables {
  Word sums[kTables][kSums * kStripWords];
};

HWY_INLINE void fill(Tables& tables, Strips factor, Index first_row) {
  for (Index table = 0; table < kTables; ++table) {
    Word* const sums = tables.sums[table];
    Line().store(sums);
    for (int bit = 0; bit < kDigitBits; ++bit) {
      const Line row(factor.at(first_row + table * kDigitBits + bit));
      for (Index lower = 0; lower < 1 << bit; ++lower) {
        Line sum(sums + lower * kStripWords);
        sum.add(row);
        sum.store(sums + (lower + (1 << bit)) * kStripWords);
      }
    }
  }
}

// Adds the sums that a word's 16 digits choose. Masks leave each digit in a byte of its own,
// already multiplied by the words of a sum.
HWY_INLINE void add_chosen(Line& sum, const Tables& tables, int first_table, Word digits) {
  constexpr Word kOffsets = 0x7878787878787878;
  Word even = digits << 3 & kOffsets;
  Word odd = digits >> 1 & kOffsets;
  Line other;
#pragma GCC unroll 8
  for (int table = first_table; table < first_table + 16; table += 2) {
    sum.add(tables.sums[table] + (even & 0xff));
    other.add(tables.sums[table + 1] + (odd & 0xff));
    even >>= 8;
    odd >>= 8;
    asm("" : "+r"(even), "+r"(odd));  // Or g++ shifts and masks each digit anew.
  }
  sum.add(other);
}

void multiply(Strips y, Strips x, Strips factor, bool adds) {
  Tables tables;
  for (Index word = 0; word < kStripWords; word += kPassWords) {
    fill(tables, factor, word * kWordBits);
    const bool keeps = adds || word > 0;
    for (Index row = 0; row < y.rows; ++row) {
      const Word first = x.at(row)[word];
      const Word second = x.at(row)[word + 1];
      if (keeps && (first | second) == 0) continue;
      Line sum = keeps ? Line(y.at(row)) : Line();
      add_chosen(sum, tables, 0, first);
      add_chosen(sum, tables, kTables / 2, second);
      sum.store(y.at(row));
    }
  }
}

bool insert(Panel& panel, const Word* row) {
  // The batch's pivots are reduced, so the row's own bits say which of them to add.
  StripRow rest;
  for (int word = 0; word < kStripWords; ++word) rest[word] = row[word] & ~panel.recent[word];
  Line sum(rest.data());
  for (int word = 0; word < kStripWords; ++word) {
    for (Word ones = row[word] & panel.recent[word]; ones != 0; ones &= ones - 1) {
      sum.add(panel.rows[word * kWordBits + std::countr_zero(ones)].data());
    }
  }
  sum.store(rest.data());
  int word = 0;
  while (word < kStripWords && (rest[word] & panel.open[word]) == 0) ++word;
  if (word == kStripWords) return false;
  const int bit = std::countr_zero(rest[word] & panel.open[word]);

  // Those that take the new row keep their 1 in its column, where it now belongs to T. They are
  // listed first, since a branch on each would be mispredicted half of the time.
  std::array<int, Panel::kBatch> takers;
  int count = 0;
  for (int i = panel.settled; i < panel.rank; ++i) {
    takers[count] = panel.found[i];
    count += static_cast<int>(panel.rows[panel.found[i]][word] >> bit & 1);
  }
  const int pivot = word * kWordBits + bit;
  panel.rows[pivot] = rest;
  rest[word] ^= Word{1} << bit;
  const Line addend(rest.data());
  for (int i = 0; i < count; ++i) {
    Line taker(panel.rows[takers[i]].data());
    taker.add(addend);
    taker.store(panel.rows[takers[i]].data());
  }
  panel.open[word] ^= Word{1} << bit;
  panel.pivots[word] ^= Word{1} << bit;
  panel.recent[word] ^= Word{1} << bit;
  panel.found[panel.rank++] = pivot;
  return true;
}

const Kernels* kernels() {
  static const StripProduct affine = HWY_TARGET <= HWY_AVX3 ? affine_product() : nullptr;
  static const Kernels chosen = {affine != nullptr ? affine : multiply, insert};
  return &chosen;
}

}  // namespace
}  // namespace pivotry::gf2::dense::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::gf2::dense {

HWY_EXPORT(kernels);

const Kernels& best_kernels() {
  return *HWY_DYNAMIC_DISPATCH(kernels)();
}

}  // namespace pivotry::gf2::dense
#endif
