// The CPU steps against plain loops, with each instruction set that this machine has and with any
// number of threads.
#include "core/vector_targets.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <array>
#include <functional>

#include "gf2/matrices.hpp"
#include "gf2/matrix/steps.hpp"

namespace pivotry::test {
namespace {

using gf2::bit_of;
using gf2::ConstWords;
using gf2::kWordBits;
using gf2::Word;
using gf2::Words;

// The last is cut into unequal tiles, and is enough to wake the threads.
constexpr std::array<Index, 3> kRowCounts = {0, 3, 2101};
constexpr std::array<Index, 4> kWidths = {1, 2, 4, 8};

struct Block {
  Index rows;
  Index words;
  std::vector<Word> bits;

  [[nodiscard]] Words view() { return gf2::packed(bits.data(), rows, words); }
};

void add_row(Word* to, const Word* row, Index words) {
  for (Index word = 0; word < words; ++word) to[word] ^= row[word];
}

void plain_inner(ConstWords x, ConstWords y, gf2::Rows<Word> sum) {
  for (Index row = 0; row < x.rows; ++row) {
    for (Index bit = 0; bit < sum.count; ++bit) {
      if (bit_of(&x(row, 0), bit)) add_row(sum[bit], &y(row, 0), y.columns);
    }
  }
}

void plain_product(Words y, const gf2::Term& term) {
  for (Index row = 0; row < term.x.rows; ++row) {
    for (Index bit = 0; bit < term.factor.count; ++bit) {
      if (bit_of(&term.x(row, 0), bit)) add_row(&y(row, 0), term.factor[bit], y.columns);
    }
  }
}

void keep_columns(Words y, const Word* kept) {
  for (Index at = 0; at < y.rows * y.columns; ++at) y.data[at] &= kept[at % y.columns];
}

Block zero(Index rows, Index words) {
  return {rows, words, std::vector<Word>(rows * words)};
}

Block product(Block x, Block factor) {
  Block result = zero(x.rows, factor.words);
  plain_product(result.view(), {x.view(), {factor.view()}});
  return result;
}

// The columns that sweep() must choose, by elimination that keeps no inverse.
std::vector<Word> plain_choice(ConstWords square) {
  const Index n = square.rows;
  std::vector<std::vector<Word>> t(n);
  for (Index i = 0; i < n; ++i) t[i].assign(&square(i, 0), &square(i, 0) + square.columns);
  std::vector<Word> chosen(square.columns);
  const auto eliminate = [&](Index row, Index column) {
    const std::vector<Word> pivot = t[row];
    for (std::vector<Word>& other : t) {
      if (bit_of(other.data(), column)) add_row(other.data(), pivot.data(), square.columns);
    }
    chosen[column / kWordBits] |= Word{1} << column % kWordBits;
  };
  for (Index j = 0; j < n; ++j) {
    Index k = j;
    while (k < n && !bit_of(t[j].data(), k)) ++k;
    if (k < n) eliminate(j, k);
    if (k < n && k != j) eliminate(k, j);
  }
  return chosen;
}

class CpuSteps : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Block random(Index rows, Index words) {
    return {rows, words, random_words(rows * words, ++seed)};
  }

  // Every third row of a block, backwards, as the dense rows lie scattered in a product.
  static std::vector<std::uint32_t> scattered(Index count) {
    std::vector<std::uint32_t> rows(count);
    for (Index at = 0; at < count; ++at)
      rows[at] = static_cast<std::uint32_t>(3 * (count - 1 - at));
    return rows;
  }

  // Both change a copy of `start`.
  static void expect_same(const Block& start, const std::function<void(Words)>& plain,
                          const std::function<void(Words)>& step) {
    Block expected = start;
    plain(expected.view());
    for (const int threads : {1, 2, 5}) {
      Context context(Device::cpu(), {.threads = threads});
      Block found = start;
      core::Backend::of(context).run([&] { step(found.view()); });
      ASSERT_EQ(found.bits, expected.bits)
          << start.rows << " rows of " << start.words << " words, " << threads << " threads";
    }
  }

  std::unique_ptr<gf2::Steps> steps = gf2::make_cpu_steps();
  std::uint64_t seed = 0;
};

TEST_P(CpuSteps, Clear) {
  expect_same(
      random(40'001, 8), [](Words y) { std::fill_n(y.data, y.rows * y.columns, 0); },
      [&](Words y) { steps->clear(y); });
}

TEST_P(CpuSteps, GatherInSlicesOfAnyShape) {
  const BitMatrix a = random_bit_matrix(1500, 700, 20, 1);
  const core::Lines lines = core::Lines::of(a.pattern());
  Context context(Device::cpu());
  for (const gf2::Slicing& slicing : {steps->packing(lines, 4).slicing,
                                      gf2::Slicing{8, 5, 200, 100, 1000},
                                      {19, 64, 700, 999, 9999}}) {
    const gf2::Slices slices = gf2::make_slices(core::Backend::of(context), lines, {}, slicing);
    for (const Index words : kWidths) {
      Block x = random(a.columns, words);
      const auto plain = [&](Words y) {
        for (Index row = 0; row < a.rows; ++row) {
          for (const Index column : lines[row]) add_row(&y(row, 0), &x.view()(column, 0), words);
        }
      };
      expect_same(random(a.rows, words), plain,
                  [&](Words y) { steps->add_gathered(slices, x.view(), y); });
    }
  }
}

TEST_P(CpuSteps, InnerProductOfABlockWithItself) {
  for (const Index words : kWidths) {
    for (const Index rows : kRowCounts) {
      Block y = random(rows, words);
      expect_same(
          random(words * kWordBits, words),
          [&](Words sum) { plain_inner(y.view(), y.view(), {sum}); },
          [&](Words sum) { steps->add_inner(y.view(), y.view(), {sum}); });
    }
  }
}

// The dense parts have bits beyond their last row, which must count for nothing.
TEST_P(CpuSteps, BothProductsWithADensePart) {
  for (const Index words : kWidths) {
    for (const auto& shape :
         {std::pair<Index, Index>{2101, 1}, {2101, 131}, {70, 64}, {70, 1024}}) {
      const Index rows = shape.first;
      const Index count = shape.second;
      const std::vector<std::uint32_t> listed = scattered(count);
      Block dense = random(rows, core::divide_up(count, kWordBits));
      Block x = random(rows, words);
      expect_same(
          random(3 * count, words),
          [&](Words y) { plain_inner(dense.view(), x.view(), {y, count, listed.data()}); },
          [&](Words y) { steps->add_inner(dense.view(), x.view(), {y, count, listed.data()}); });

      Block factor = random(3 * count, words);
      const gf2::Term term = {dense.view(), {factor.view(), count, listed.data()}};
      const auto plain = [&](Words y) {
        std::fill_n(y.data, rows * words, 0);
        plain_product(y, term);
      };
      expect_same(x, plain, [&](Words y) { steps->combine(y, nullptr, term, {}); });
    }
  }
}

TEST_P(CpuSteps, CombineKeptColumnsWithTwoTerms) {
  for (const Index words : kWidths) {
    for (const Index rows : kRowCounts) {
      std::array blocks = {random(rows, words), random(rows, words)};
      std::array factors = {random(words * kWordBits, words), random(words * kWordBits, words)};
      const gf2::Term first = {blocks[0].view(), {factors[0].view()}};
      const gf2::Term second = {blocks[1].view(), {factors[1].view()}};
      const Block kept = random(1, words);
      const auto plain = [&](Words y) {
        keep_columns(y, kept.bits.data());
        plain_product(y, first);
        plain_product(y, second);
      };
      expect_same(random(rows, words), plain,
                  [&](Words y) { steps->combine(y, kept.bits.data(), first, second); });
    }
  }
}

// T = BᵀB has at most the rank of B. W is zero outside the chosen square, and W·T·D = D.
// Word `word` of row `row` in each factor, straight from their definitions.
void find_factor_words(const gf2::Coefficients& c, Index row, Index word) {
  const Word chosen = c.chosen[word];
  Word sum = row / 64 == word ? ~chosen & Word{1} << row % 64 : 0;
  for (Index k = 0; k < c.gram.rows; ++k) {
    if ((c.inverse(row, k / 64) >> k % 64 & 1) == 0) continue;
    sum ^= (c.square_gram(k, word) & chosen) | (c.gram(k, word) & ~chosen);
  }
  c.v_factor(row, word) = sum;
  c.p_factor(row, word) = c.gram(row, word) & chosen;
}

TEST_P(CpuSteps, ChooseInvertsTheChosenColumnsAndTheFactorsFollow) {
  for (const Index words : kWidths) {
    const Index bits = words * kWordBits;
    for (const Index rank : {Index{0}, bits / 3, bits + 9}) {
      SCOPED_TRACE(testing::Message() << bits << " bits, rank up to " << rank);
      Block b = random(rank, words);
      Block t = zero(bits, words);
      plain_inner(b.view(), b.view(), {t.view()});
      Block u = random(bits, words);
      Block w = random(bits, words);
      std::array factors = {random(bits, words), random(bits, words)};
      std::vector<Word> chosen(words);
      std::vector<Word> unchosen(words);
      gf2::Tally tally;
      const gf2::Coefficients c = {
          t.view(),          u.view(),      w.view(),        factors[0].view(),
          factors[1].view(), chosen.data(), unchosen.data(), &tally};
      steps->choose(c);
      ASSERT_EQ(chosen, plain_choice(t.view()));

      Block d = zero(bits, words);
      Index count = 0;
      for (Index i = 0; i < bits; ++i) {
        ASSERT_NE(bit_of(chosen.data(), i), bit_of(unchosen.data(), i));
        d.view()(i, i / kWordBits) = chosen[i / kWordBits] & Word{1} << i % kWordBits;
        count += bit_of(chosen.data(), i) ? 1 : 0;
      }
      EXPECT_EQ(tally.dimension, count);
      EXPECT_EQ(product(d, product(w, d)).bits, w.bits);
      EXPECT_EQ(product(w, product(t, d)).bits, d.bits);

      steps->find_factors(c);
      const std::array found = factors;
      for (Index at = 0; at < bits * words; ++at) find_factor_words(c, at / words, at % words);
      EXPECT_EQ(found[0].bits, factors[0].bits);
      EXPECT_EQ(found[1].bits, factors[1].bits);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(InstructionSet, CpuSteps,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& test) { return std::string(hwy::TargetName(test.param)); });

}  // namespace
}  // namespace pivotry::test
