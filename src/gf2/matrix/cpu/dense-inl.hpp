// Dense products by the method of the Four Russians. A word of x is cut into digits, and each digit
// has a table with a row for each of its values. One word's tables fit the first-level cache, so a
// product passes over its rows once for each word.
//
// Arlazarov, Dinic, Kronrod and Faradzev, Soviet Mathematics Doklady 11, 1970.
#if defined(PIVOTRY_GF2_CPU_DENSE) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_GF2_CPU_DENSE
#undef PIVOTRY_GF2_CPU_DENSE
#else
#define PIVOTRY_GF2_CPU_DENSE
#endif

#include <algorithm>
#include <bit>

#include "gf2/matrix/cpu/kernels.hpp"
#include "gf2/matrix/cpu/row-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::gf2::cpu::HWY_NAMESPACE {

/// From 16 to 25 KiB. At four words, digits of 5, 6 and 8 bits took 15, 13 and 23 ns for a row of a
/// square product, on Zen 3 with its 32 KiB cache.
template <int kWords>
class Tables {
 public:
  static constexpr int kDigitBits = 8 - std::countr_zero(unsigned{kWords});
  static constexpr int kDigits = core::divide_up(kWordBits, kDigitBits);

  /// The last digit may be short.
  static constexpr int bits_in(int digit) {
    return std::min(kDigitBits, kWordBits - digit * kDigitBits);
  }

  HWY_INLINE Word* row(int digit, Index value) { return words_[digit] + value * kWords; }

  /// The row for this digit of `word`. One rotation and one mask give its offset in bytes.
  HWY_INLINE Word* select(int digit, Word word) {
    constexpr int kScale = std::countr_zero(kWords * sizeof(Word));
    const Word mask = ((Word{1} << bits_in(digit)) - 1) << kScale;
    const Word offset = std::rotr(word, digit * kDigitBits - kScale) & mask;
    return reinterpret_cast<Word*>(reinterpret_cast<std::byte*>(words_[digit]) + offset);
  }

  void clear(int digit) { std::fill_n(words_[digit], kWords << bits_in(digit), 0); }

 private:
  alignas(64) Word words_[kDigits][kWords << kDigitBits];
};

template <int kWords>
void add_inner(ConstWords x, ConstWords y, Words sum) {
  using Buckets = Tables<kWords>;
  Buckets buckets;
  for (int digit = 0; digit < Buckets::kDigits; ++digit) buckets.clear(digit);

  // Each row of y goes to the bucket that each digit of x names.
  for (Index at = 0; at < x.rows; ++at) {
    const Word word = x(at, 0);
    const Row<kWords> row(&y(at, 0));
#pragma GCC unroll 16
    for (int digit = 0; digit < Buckets::kDigits; ++digit) row.add_to(buckets.select(digit, word));
  }

  // A digit's top bit takes the upper half of the buckets, which then fold onto the lower half.
  for (int digit = 0; digit < Buckets::kDigits; ++digit) {
    for (int bit = Buckets::bits_in(digit) - 1; bit >= 0; --bit) {
      const Index half = Index{1} << bit;
      Row<kWords> total;
      for (Index value = 0; value < half; ++value) {
        const Row<kWords> upper(buckets.row(digit, half + value));
        total += upper;
        upper.add_to(buckets.row(digit, value));
      }
      total.add_to(&sum(digit * Buckets::kDigitBits + bit, 0));
    }
  }
}

/// Each value of a digit gets the sum of the factor's rows that its bits name, from `first_row` on.
template <int kWords>
HWY_INLINE void tabulate(Tables<kWords>& tables, const Rows<const Word>& factor, Index first_row) {
  for (int digit = 0; digit < Tables<kWords>::kDigits; ++digit) {
    Row<kWords>().store(tables.row(digit, 0));
    for (int bit = 0; bit < Tables<kWords>::bits_in(digit); ++bit) {
      const Index at = first_row + digit * Tables<kWords>::kDigitBits + bit;
      const Row<kWords> added = at < factor.count ? Row<kWords>(factor[at]) : Row<kWords>();
      const Index half = Index{1} << bit;
      for (Index value = 0; value < half; ++value) {
        (Row<kWords>(tables.row(digit, value)) += added).store(tables.row(digit, half + value));
      }
    }
  }
}

template <int kWords>
void add_product(Words y, const Word* kept, const Term& term) {
  const ConstWords x = term.x;
  Tables<kWords> tables;
  Row<kWords> mask(kept);
  for (Index word = 0; word < x.columns; ++word) {
    tabulate(tables, term.factor, word * kWordBits);
    for (Index at = 0; at < y.rows; ++at) {
      const Word bits = x(at, word);
      Row<kWords> sum(y.data + at * kWords);
      sum &= mask;
#pragma GCC unroll 16
      for (int digit = 0; digit < Tables<kWords>::kDigits; ++digit) {
        sum += Row<kWords>(tables.select(digit, bits));
      }
      sum.store(y.data + at * kWords);
    }
    mask = Row<kWords>::all(true);
  }
}

template <int kWords>
void add_where_set(Words t, const Addend& first, const Addend& second) {
  const Row<kWords> first_row(first.row.data());
  const Row<kWords> second_row(second.row.data());
  const Index j = first.column;
  const Index k = second.column;
  for (Index at = 0; at < t.rows; ++at) {
    Word* const row = t.data + at * kWords;
    Row<kWords> sum = Row<kWords>::all(bit_of(row, j)) &= first_row;
    sum += Row<kWords>::all(bit_of(row, k)) &= second_row;
    sum.add_to(row);
  }
}

}  // namespace pivotry::gf2::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
