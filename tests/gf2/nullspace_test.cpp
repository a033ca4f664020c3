// Null spaces against M4RI's dimensions, on ordinary matrices and on those that defeat AᵀA.
#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include "gf2/matrices.hpp"
#include "gf2/oracle.hpp"
#include "gf2/tuning.hpp"
#include "pivotry/error.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

using gf2::Word;

constexpr std::array kMethods = {gf2::Method::lanczos, gf2::Method::wiedemann};

class Nullspaces : public OnTarget {
 protected:
  // Returns each method's vectors.
  static std::vector<std::vector<Word>> expect_solved(const SparsePattern& a, int bits) {
    const Index dimension = kernel_dimension(a);
    std::vector<std::vector<Word>> found;
    for (const gf2::Method method : kMethods) {
      SCOPED_TRACE(to_string(method));
      const gf2::NullspaceResult result = gf2::nullspace(
          context(), a, {.block_bits = bits, .method = method}, {.elimination_columns = 0});
      expect_null_vectors(a, result, std::min<Index>(64, dimension));
      expect_kernel_size(result, dimension);
      found.push_back(result.vectors);
    }
    return found;
  }

  static Lists sieve_rows() { return rows_of(sieve_matrix(1400, 30, 1).pattern()); }
};
PIVOTRY_TEST_ON_EVERY_TARGET(Nullspaces);

TEST_P(Nullspaces, AreFoundAtEveryWidthWithTheBitsOfOneCpuThread) {
  const BitMatrix a = sieve_matrix(3000, 40, 2);
  const BitMatrix by_rows = from_rows(rows_of(a.pattern()), a.columns);
  Context one_thread(Device::cpu(), {.threads = 1});
  for (const int bits : {64, 128, 256, 512}) {
    SCOPED_TRACE(bits);
    const gf2::NullspaceResult result =
        gf2::nullspace(context(), a.pattern(), {.seed = 7, .block_bits = bits},
                       {[](gf2::Packing& packing) { packing = {packing.slicing, 0.05, 0}; }});
    expect_null_vectors(a.pattern(), result, 64);
    EXPECT_LE(result.runs, bits == 64 ? 2 : 1);
    EXPECT_LE(result.iterations, result.runs * (a.rows / (bits - 1) + 2));
    const gf2::NullspaceResult twin =
        gf2::nullspace(one_thread, by_rows.pattern(), {.seed = 7, .block_bits = bits});
    EXPECT_TRUE(result.vectors == twin.vectors);
    EXPECT_EQ(result.iterations, twin.iterations);
  }
}

TEST_P(Nullspaces, TakeAWiderBlockForALargeMatrix) {
  for (const auto& [columns, bits] : {std::pair{2000, 256}, {1 << 19, 512}}) {
    const BitMatrix a = random_bit_matrix(600, columns, 20, 3);
    const gf2::NullspaceResult result = gf2::nullspace(context(), a.pattern());
    expect_null_vectors(a.pattern(), result, 64);
    EXPECT_EQ(result.block_bits, bits);
  }
}

TEST_P(Nullspaces, AreDenseAndFollowTheSeed) {
  const BitMatrix a = sieve_matrix(2000, 40, 3);
  const gf2::NullspaceResult result = gf2::nullspace(context(), a.pattern());
  for (int bit = 0; bit < 64; ++bit) {
    const auto weight =
        std::ranges::count_if(result.vectors, [&](Word word) { return (word >> bit & 1) != 0; });
    EXPECT_NEAR(static_cast<double>(weight), 1000, 150);
  }
  EXPECT_FALSE(gf2::nullspace(context(), a.pattern(), {.seed = 1}).vectors == result.vectors);
}

TEST_P(Nullspaces, HaveM4risDimensionByEveryMethod) {
  std::mt19937_64 random(4);
  for (int round = 0; round < 40; ++round) {
    const auto columns = static_cast<Index>(1 + random() % (round % 2 == 0 ? 70 : 600));
    const Index rows = std::max<Index>(0, columns + 40 - static_cast<Index>(random() % 100));
    const BitMatrix a = random_bit_matrix(rows, columns, 1 + round % 9, round);
    SCOPED_TRACE(testing::Message() << "round " << round << ": " << rows << " by " << columns);
    expect_solved(a.pattern(), 64 << round % 3);
    const gf2::NullspaceResult eliminated = gf2::nullspace(context(), a.pattern());
    expect_null_vectors(a.pattern(), eliminated,
                        std::min<Index>(64, kernel_dimension(a.pattern())));
    EXPECT_EQ(eliminated.iterations, 0);
    expect_kernel_size(eliminated, kernel_dimension(a.pattern()));
    EXPECT_TRUE(eliminated.is_dimension_exact);
  }
}

TEST_P(Nullspaces, AreWholeWhenSmallInATallMatrix) {
  for (const Index planted : {0, 1, 63}) {
    // Each planted column repeats an earlier one.
    Lists columns = rows_of(random_bit_matrix(1200, 3000, 40, 5).pattern());
    std::erase_if(columns, [](const auto& column) { return column.size() < 8; });
    for (Index at = 0; at < planted; ++at) columns.push_back(columns[at]);
    const BitMatrix a = from_rows(columns, 3000);
    EXPECT_EQ(kernel_dimension(transposed(a.pattern())), planted);
    expect_solved(transposed(a.pattern()), 64);
  }
}

TEST_P(Nullspaces, SurviveRepeatedAndEmptyRows) {
  for (const Index copies : {48, 80, 1200}) {
    Lists rows = sieve_rows();
    for (Index at = 0; at < copies; ++at) rows.push_back(rows[1199 - at]);
    rows.resize(rows.size() + 300);
    for (const int bits : {64, 256}) expect_solved(from_rows(rows, 1400).pattern(), bits);
  }
}

TEST_P(Nullspaces, SurviveRepeatedRowsAmongFarMoreThatAreEmptyOrAlike) {
  const Lists twice = sieve_rows();
  for (const std::vector<std::uint32_t>& filler : Lists{{}, {7}}) {
    Lists rows(60'000, filler);
    for (int copy = 0; copy < 2; ++copy) rows.insert(rows.end(), twice.begin(), twice.end());
    const BitMatrix a = from_rows(rows, 1400);
    for (const gf2::Method method : kMethods) {
      expect_null_vectors(a.pattern(), gf2::nullspace(context(), a.pattern(), {.method = method}),
                          64);
    }
  }
}

TEST_P(Nullspaces, SurviveRepeatedAndEmptyColumns) {
  Lists rows = sieve_rows();
  for (std::vector<std::uint32_t>& row : rows) {
    for (const std::uint32_t column : std::vector(row)) row.push_back(column + 1400);
  }
  for (const std::vector<Word>& x : expect_solved(from_rows(rows, 2900).pattern(), 128)) {
    // A uniform sample is more than the sums of twin columns, which would be of no use.
    EXPECT_FALSE(std::equal(x.begin(), x.begin() + 1400, x.begin() + 1400));
  }
}

TEST_P(Nullspaces, SurviveRegularStructure) {
  constexpr std::uint32_t kSide = 36;
  constexpr std::uint32_t kCells = kSide * kSide;
  Lists identity;
  Lists cycle;
  Lists torus;  // Lights Out, whose matrix has a long nilpotent part.
  Lists pairs;  // AᵀA = 0.
  for (std::uint32_t at = 0; at < kCells; ++at) {
    const std::uint32_t line = at - at % kSide;
    identity.push_back({at});
    cycle.push_back({at, (at + 1) % kCells});
    torus.push_back({at, line + (at + 1) % kSide, line + (at + kSide - 1) % kSide,
                     (at + kSide) % kCells, (at + kCells - kSide) % kCells});
    pairs.push_back({at & ~1U, at | 1U});
  }
  for (const Lists& rows : {identity, cycle, torus, pairs, Lists(), Lists(9)}) {
    for (const int bits : {64, 256}) expect_solved(from_rows(rows, kCells).pattern(), bits);
  }
}

// Each block adds a dimension to the kernel, or none. Their number lies about the 64 vectors sought
// and the 128 bits of a block. A shift is nilpotent, so its null vector is in every power's image.
TEST_P(Nullspaces, SurviveManySmallBlocks) {
  std::mt19937_64 random(8);
  for (const int singular : {15, 17, 62, 63, 64, 65, 81, 127, 129, 300}) {
    for (const Index extra_rows : {0, 500}) {
      SCOPED_TRACE(testing::Message() << singular << " singular, " << extra_rows << " more rows");
      Lists rows(extra_rows);
      std::uint32_t columns = 0;
      for (int block = 0; block < singular + 40; ++block) {
        const auto size = static_cast<std::uint32_t>(1 + random() % (block % 20 == 0 ? 90 : 6));
        for (std::uint32_t at = 1; at < size; ++at) rows.push_back({columns + at});
        rows.push_back(block < singular ? std::vector<std::uint32_t>() : std::vector{columns});
        columns += size;
      }
      expect_solved(from_rows(rows, columns).pattern(), 128);
    }
  }
}

TEST_P(Nullspaces, SayWhenTheRetriesRanOut) {
  Lists rows = sieve_rows();
  for (Index at = 0; at < 400; ++at) rows.push_back(rows[at]);
  const gf2::NullspaceResult result = gf2::nullspace(context(), from_rows(rows, 1400).pattern(),
                                                     {.block_bits = 64}, {.most_runs = 1});
  EXPECT_EQ(result.status, Status::no_dependency);
  EXPECT_FALSE(result.complete);
  EXPECT_FALSE(result.whole_kernel);
}

TEST_P(Nullspaces, AreRefusedIfTheyCannotFit) {
  Context small = make_context(GetParam(), {.memory_limit = 400'000});
  const BitMatrix a = sieve_matrix(2000, 60, 6);
  expect_error<MemoryError>("1800 by 2000", [&] { return gf2::nullspace(small, a.pattern()); });
}

TEST(NullspaceCheck, RejectsAnyFlippedBitAndAnyDependentVector) {
  Context cpu(Device::cpu());
  const BitMatrix a = sieve_matrix(800, 20, 1);
  const std::vector<Word> found = gf2::nullspace(cpu, a.pattern()).vectors;
  const auto check = [&](const std::vector<Word>& x) {
    return gf2::check_nullspace(cpu, a.pattern(), {x.data(), a.columns, 1});
  };
  ASSERT_TRUE(check(found).passed);

  std::mt19937_64 random(1);
  for (Index column = 0; column < a.columns; column += 2) {
    const int vector = static_cast<int>(random() % 62);
    std::vector<Word> flipped = found;
    flipped[column] ^= Word{1} << vector;
    const gf2::NullspaceCheck verdict = check(flipped);
    EXPECT_FALSE(verdict.passed) << column;
    EXPECT_EQ(verdict.wrong_vector, vector) << column;
  }
  for (int vector = 0; vector < 62; ++vector) {
    std::vector<Word> dependent = found;  // Vector 63 becomes the sum of two others.
    for (Word& word : dependent) {
      word = (word << 1 >> 1) | ((word >> vector ^ word >> 62) << 63);
    }
    const gf2::NullspaceCheck verdict = check(dependent);
    EXPECT_EQ(std::tuple(verdict.passed, verdict.rank, verdict.wrong), std::tuple(false, 63, 0));
  }
}

TEST(NullspaceCheck, NamesWhatIsWrong) {
  Context cpu(Device::cpu());
  const BitMatrix a = from_rows({{0, 1}, {2, 3}}, 4);
  const BitMatrix turned = from_rows(rows_of(transposed(a.pattern())), 2);
  for (const SparsePattern& pattern : {a.pattern(), transposed(turned.pattern())}) {
    const auto check = [&](const std::vector<Word>& x) {
      const gf2::NullspaceCheck found =
          gf2::check_nullspace(cpu, pattern, {x.data(), 4, std::ssize(x) / 4});
      return std::tuple(found.passed, found.vectors, found.rank, found.wrong, found.wrong_vector,
                        found.wrong_row);
    };
    EXPECT_EQ(check({1, 1, 8, 8}), std::tuple(true, 2, 2, 0, -1, -1));
    EXPECT_EQ(check({0, 0, 0, 0}), std::tuple(false, 0, 0, 0, -1, -1));
    EXPECT_EQ(check({5, 5, 6, 6}), std::tuple(false, 3, 2, 0, -1, -1));
    EXPECT_EQ(check({1, 0, 1, 0, 0, 4, 0, 0}), std::tuple(false, 2, 2, 1, 66, 1));
    expect_error<UsageError>("has 4 columns",
                             [&] { return gf2::check_nullspace(cpu, pattern, {nullptr, 0, 1}); });
  }
}

}  // namespace
}  // namespace pivotry::test
