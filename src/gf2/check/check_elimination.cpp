#include "gf2/check/check_elimination.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <memory>

#include "core/parallel.hpp"
#include "core/pattern.hpp"
#include "gf2/dense/bits.hpp"

namespace pivotry::gf2::check {
namespace {

using core::Range;

bool is_zero(std::span<const Word> words) {
  return std::ranges::all_of(words, [](Word word) { return word == 0; });
}

bool ascends_below(std::span<const Index> list, Index bound) {
  return std::ranges::adjacent_find(list, std::greater_equal()) == list.end() &&
         (list.empty() || (list.front() >= 0 && list.back() < bound));
}

std::vector<Word> random_words(Index count, std::uint64_t seed) {
  const RandomWords random(seed);
  std::vector<Word> words(count);
  for (Index i = 0; i < count; ++i) words[i] = random[i];
  return words;
}

// y += a·x, for one word of each row and up to 64 of x, by a table of sums for each byte.
void add_word_products(std::span<Word> y, const Word* a, std::span<const Word> x) {
  std::array<std::array<Word, 256>, 8> sums;
  for (std::size_t byte = 0; byte < 8; ++byte) {
    sums[byte][0] = 0;
    for (std::size_t bit = 0; bit < 8; ++bit) {
      const Word term = 8 * byte + bit < x.size() ? x[8 * byte + bit] : 0;
      const std::size_t half = std::size_t{1} << bit;
      for (std::size_t low = 0; low < half; ++low) sums[byte][half + low] = sums[byte][low] ^ term;
    }
  }
  for (std::size_t row = 0; row < y.size(); ++row) {
    Word sum = y[row];
    for (std::size_t byte = 0; byte < 8; ++byte) sum ^= sums[byte][a[row] >> 8 * byte & 0xff];
    asm("" : "+r"(sum));  // Or g++ vectorises the look-ups, which is slower.
    y[row] = sum;
  }
}

// A piece of each row is turned round first, so that a word's tables serve all the rows. Pieces
// of zeros are left out, as most of a kernel's free rows are, and a few rows need no tables.
void multiply_rows(std::span<Word> y, BitView a, Range rows, std::span<const Word> x) {
  constexpr Index kLineWords = 8;
  constexpr Index kRowsAhead = 12;
  constexpr Index kFewRows = 24;
  // Each visit to a long row misses the TLB, so it takes several cache lines.
  const Index piece = a.width() > 16 * kLineWords ? 4 * kLineWords : kLineWords;
  const Index pitch = rows.size() + kLineWords;
  const auto turned = std::make_unique_for_overwrite<Word[]>(piece * pitch);
  std::vector<Index> listed(rows.size());
  std::vector<Word> sums;
  for (Index first = 0; first < a.width(); first += piece) {
    const Index words = std::min(piece, a.width() - first);
    Index count = 0;
    for (Index row = rows.first; row < rows.last; ++row) {
      const Word* const ahead = a.row(std::min(row + kRowsAhead, a.rows - 1)) + first;
      for (Index word = 0; word < words + kLineWords - 1; word += kLineWords) {
        __builtin_prefetch(ahead + std::min(word, words - 1), 0, 2);
      }
      const Word* const line = a.row(row) + first;
      Word any = 0;
      for (Index word = 0; word < words; ++word) any |= turned[word * pitch + count] = line[word];
      listed[count] = row;
      count += any != 0 ? 1 : 0;
    }
    sums.assign(count, 0);
    for (Index word = 0; word < words; ++word) {
      const std::span<const Word> terms = x.subspan((first + word) * kWordBits);
      if (count > kFewRows) {
        add_word_products(sums, &turned[word * pitch], terms);
        continue;
      }
      for (Index i = 0; i < count; ++i) {
        for_each_one(&turned[word * pitch + i], std::min<Index>(kWordBits, std::ssize(terms)),
                     [&](Index bit) { sums[i] ^= terms[bit]; });
      }
    }
    for (Index i = 0; i < count; ++i) y[listed[i]] ^= sums[i];
  }
}

std::vector<Word> column_of_words(BitView a, Index word) {
  std::vector<Word> words(a.rows);
  for (Index row = 0; row < a.rows; ++row) words[row] = a.row(row)[word];
  return words;
}

}  // namespace

std::vector<Word> times(const Operand& a, std::span<const Word> x) {
  std::vector<Word> y(rows_of(a));
  if (const auto* const bits = std::get_if<BitView>(&a)) {
    constexpr Index kRowsAtOnce = 2048;
    core::for_each_part(bits->rows, kRowsAtOnce, bits->rows * bits->width() / 4,
                        [&](Range rows) { multiply_rows(y, *bits, rows, x); });
    return y;
  }
  const auto& pattern = std::get<SparsePattern>(a);
  const core::Lines lines = core::Lines::of(pattern);
  const bool by_rows = pattern.layout == Layout::row_major;
  for (Index line = 0; line < lines.count; ++line) {
    for (const Index at : lines[line]) y[by_rows ? line : at] ^= x[by_rows ? at : line];
  }
  return y;
}

RankCheck::RankCheck(const Operand& a, std::uint64_t seed)
    : a_(a), x_(random_words(columns_of(a), scramble(seed) ^ 0x72616e6b)) {}

std::vector<Word> RankCheck::values_at(std::span<const Index> free) const {
  std::vector<Word> values;
  values.reserve(free.size());
  for (const Index column : free) values.push_back(x_.at(column));
  return values;
}

bool RankCheck::accepts(std::span<const Index> free, std::span<const Word> solution,
                        std::span<const Word> extension) const {
  if (solution.size() != x_.size() || extension.size() != x_.size()) return false;
  std::vector<bool> is_free(x_.size());
  for (const Index column : free) {
    if (is_free.at(column) || solution[column] != 0) return false;
    is_free[column] = true;
  }
  for (std::size_t column = 0; column < x_.size(); ++column) {
    if ((solution[column] ^ extension[column]) != x_[column]) return false;
  }
  return is_zero(extension) || is_zero(times(a_, extension));
}

bool RankCheck::accepts_kernel(std::span<const Index> free, std::span<const Word> solution,
                               const BitMatrix& basis) const {
  return basis.columns() == std::ssize(free) &&
         accepts(free, solution, times(basis, values_at(free)));
}

bool RankCheck::accepts_form(std::span<const Index> pivots, std::span<const Word> solution,
                             const BitMatrix& form) const {
  const Index rank = std::ssize(pivots);
  if (form.rows() != rows_of(a_) || form.columns() != columns_of(a_) || rank > form.rows() ||
      !ascends_below(pivots, form.columns())) {
    return false;
  }
  BitMatrix is_pivot(1, form.columns());
  for (const Index pivot : pivots) is_pivot.flip(0, pivot);
  // A row's only 1 up to its pivot, and in any pivot's column, is its pivot.
  for (Index row = 0; row < form.rows(); ++row) {
    const Index pivot = row < rank ? pivots[row] : form.width() * kWordBits;
    for (Index word = 0; word < form.width(); ++word) {
      const Word fixed = is_pivot.row(0)[word] | low_bits(pivot - word * kWordBits);
      const Word expected = word == pivot / kWordBits ? Word{1} << (pivot % kWordBits) : 0;
      if ((form.row(row)[word] & fixed) != expected) return false;
    }
  }
  std::vector<Index> free;
  for (Index column = 0; column < form.columns(); ++column) {
    if (!is_pivot(0, column)) free.push_back(column);
  }
  const std::vector<Word> sums = times(BitView{form.row(0), rank, form.columns()}, x_);
  std::vector<Word> extension = x_;
  for (Index row = 0; row < rank; ++row) extension[pivots[row]] ^= sums[row];
  return accepts(free, solution, extension);
}

Index first_unsolved(const Operand& a, BitView x, BitView b, std::uint64_t seed) {
  if (b.width() > 1) {
    // Freivalds's test, on 64 random sums of the columns.
    const std::vector<Word> z = random_words(b.columns, scramble(seed) ^ 0x73696465);
    if (times(a, times(x, z)) == times(b, z)) return -1;
  }
  for (Index word = 0; word < b.width(); ++word) {
    const std::vector<Word> found = times(a, column_of_words(x, word));
    Word wrong = 0;
    for (Index row = 0; row < b.rows; ++row) wrong |= found[row] ^ b.row(row)[word];
    wrong &= low_bits(b.columns - word * kWordBits);
    if (wrong != 0) return word * kWordBits + std::countr_zero(wrong);
  }
  return -1;
}

bool proves_unsolvable(const Operand& a, BitView b, Index column, std::span<const Index> rows) {
  if (!ascends_below(rows, b.rows)) return false;
  if (std::ranges::count_if(rows, [&](Index row) { return b(row, column); }) % 2 == 0) return false;
  if (const auto* const pattern = std::get_if<SparsePattern>(&a)) {
    std::vector<Word> y(b.rows);
    for (const Index row : rows) y[row] = 1;
    return is_zero(times(transposed(*pattern), y));
  }
  const auto& bits = std::get<BitView>(a);
  std::vector<Word> sum(bits.width());
  for (const Index row : rows) {
    for (Index word = 0; word < std::ssize(sum); ++word) sum[word] ^= bits.row(row)[word];
  }
  if (!sum.empty()) sum.back() &= low_bits(bits.columns - (bits.width() - 1) * kWordBits);
  return is_zero(sum);
}

}  // namespace pivotry::gf2::check
