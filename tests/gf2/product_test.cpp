// Products against the plain loop, in every layout that a back end might choose.
#include <algorithm>
#include <numeric>

#include "gf2/matrices.hpp"
#include "gf2/matrix/prepared.hpp"
#include "gf2/oracle.hpp"
#include "pivotry/error.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

using gf2::Word;

class BitProducts : public OnTarget {
 protected:
  static void expect_products(const SparsePattern& a, const gf2::Tuning& tuning) {
    core::Backend& backend = core::Backend::of(context());
    backend.run([&] {
      const gf2::Prepared prepared(backend, a, {4}, tuning);
      const auto steps = gf2::make_steps(backend);
      for (const Index words : {1, 2, 4, 8}) {
        const std::vector<Word> by_column = random_words(a.columns * words, 1);
        const std::vector<Word> by_row = random_words(a.rows * words, 2);
        const core::Buffer<Word> x(backend, by_column);
        const core::Buffer<Word> y(backend, by_row);
        const gf2::Words left = gf2::packed(y.data(), a.rows, words);
        const gf2::Words right = gf2::packed(x.data(), a.columns, words);
        prepared.multiply(*steps, right, left);
        const std::vector<Word> image = y.to_host();
        EXPECT_TRUE(image == plain_product(a, by_column, words)) << words << " words";
        prepared.multiply_transposed(*steps, left, right);
        EXPECT_TRUE(x.to_host() == plain_product(transposed(a), image, words)) << words << " words";
      }
    });
  }
};
PIVOTRY_TEST_ON_EVERY_TARGET(BitProducts);

TEST_P(BitProducts, MatchThePlainLoopInAnyShape) {
  for (const auto& [rows, columns] :
       {std::pair{0, 0}, {0, 5}, {5, 0}, {1, 1}, {31, 33}, {700, 65}, {300, 2100}}) {
    SCOPED_TRACE(testing::Message() << rows << " by " << columns);
    const BitMatrix a = random_bit_matrix(rows, columns, 9, rows);
    expect_products(a.pattern(), {});
    expect_products(transposed(a.pattern()), {});
  }
}

TEST_P(BitProducts, DoNotDependOnWindowsChunksOrPieces) {
  const BitMatrix a = sieve_matrix(1500, 40, 3);
  for (const auto& [window, longest] : {std::pair{1, 1}, {100, 3}, {512, 17}, {1499, 300}}) {
    SCOPED_TRACE(window);
    expect_products(a.pattern(), {[=](gf2::Packing& packing) {
                      packing.slicing = {packing.slicing.height, longest, window, 400, 5000};
                      packing.dense_rows = 0;
                    }});
  }
}

TEST_P(BitProducts, DoNotDependOnTheDensePart) {
  const BitMatrix a = random_bit_matrix(1100, 1025, 60, 4);
  for (const Index rows : {1, 64, 65, 192, 256, 257, 520, 768, 1024}) {
    SCOPED_TRACE(rows);
    expect_products(a.pattern(),
                    {[=](gf2::Packing& packing) { packing = {packing.slicing, 0, 0, rows}; }});
  }
}

TEST_P(BitProducts, TakeHostBlocksOfALargeSkewedMatrix) {
  const BitMatrix lists = sieve_matrix(70'000, 60, 5);
  const SparsePattern pattern = lists.pattern();
  const gf2::Matrix a(context(), pattern, {.block_bits = 512});
  const std::vector<Word> x = random_words(a.columns() * 2, 6);
  std::vector<Word> y(a.rows() * 2);
  std::vector<Word> z(x.size());
  gf2::multiply(context(), a, {x.data(), a.columns(), 2}, {y.data(), a.rows(), 2});
  gf2::multiply_transposed(context(), a, {y.data(), a.rows(), 2}, {z.data(), a.columns(), 2});
  EXPECT_TRUE(y == plain_product(pattern, x, 2));
  EXPECT_TRUE(z == plain_product(transposed(pattern), y, 2));
}

TEST_P(BitProducts, TakeBlocksInTheContextsMemory) {
  const BitMatrix lists = random_bit_matrix(90, 70, 5, 7);
  const std::vector<Word> words = random_words(70, 8);
  core::Backend& backend = core::Backend::of(context());
  core::Buffer<Word> x;
  core::Buffer<Word> y;
  backend.run([&] {
    x = {backend, words};
    y = {backend, 90};
  });
  gf2::multiply(context(), gf2::Matrix(context(), lists.pattern()),
                {x.data(), 70, 1, Layout::row_major, backend.memory()},
                {y.data(), 90, 1, Layout::column_major, backend.memory()});
  backend.run([&] { EXPECT_EQ(y.to_host(), plain_product(lists.pattern(), words, 1)); });
}

TEST_P(BitProducts, RefuseBlocksThatDoNotFit) {
  const BitMatrix lists = random_bit_matrix(3, 4, 2, 9);
  const gf2::Matrix a(context(), lists.pattern());
  std::vector<Word> memory(64);
  const auto refuses = [&](const char* cause, MatrixView<const Word> x, MatrixView<Word> y) {
    expect_error<UsageError>(cause, [&] { gf2::multiply(context(), a, x, y); });
  };
  Word* const x = memory.data();
  Word* const y = x + 32;
  refuses("X is 3 by 1, but must have 4 rows", {x, 3, 1}, {y, 3, 1});
  refuses("1, 2, 4 or 8 words", {x, 4, 3}, {y, 3, 3});
  refuses("X has 2 words in a row, but Y has 1", {x, 4, 2}, {y, 3, 1});
  refuses("row-major", {x, 4, 2, Layout::column_major}, {y, 3, 2});
  refuses("no gaps", {x, 4, 2}, {y, 3, 2, Layout::row_major, Memory::host, 3});
  refuses("overlap", {x, 4, 1}, {x + 3, 3, 1});
  refuses("null pointer", {nullptr, 4, 1}, {y, 3, 1});
}

TEST_P(BitProducts, RefuseListsThatDescribeNoMatrix) {
  const auto refuses = [&](const char* cause, const BitMatrix& a, int bits = 64) {
    expect_error<UsageError>(cause, [&] { return gf2::Matrix(context(), a.pattern(), {bits}); });
  };
  refuses("needs 3 offsets, but has 2", {2, 2, {0, 1}, {0}});
  refuses("must run from 0 to 1", {1, 2, {0, 2}, {0}});
  refuses("row 1 ends before it starts", {3, 2, {0, 2, 1, 2}, {0, 1}});
  refuses("column 2 holds the index 2", {2, 3, {0, 1, 1, 2}, {0, 2}, Layout::column_major});
  refuses("each must be from 0 to", {0, Index{1} << 32});
  refuses("not 96", {}, 96);
}

TEST_P(BitProducts, TakeAboutTheMemoryThatWasEstimated) {
  const BitMatrix a = random_bit_matrix(20'000, 20'000, 24, 11);
  const core::Lines lines = core::Lines::of(a.pattern());
  core::Backend& backend = core::Backend::of(context());
  backend.run([&] {
    for (const Index window : {20'000, 2500, 400}) {
      const gf2::Slicing slicing{32, 64, window, 20'000, 1 << 20};
      const gf2::Slices made = gf2::make_slices(backend, lines, {}, slicing);
      const auto bytes = static_cast<double>(4 * made.data.to_host().size() + 8 * made.count());
      EXPECT_NEAR(gf2::slices_bytes(lines, lines.entries(), slicing), bytes, bytes / 10) << window;
    }
  });
}

TEST_P(BitProducts, AreRefusedIfTheyCannotFit) {
  Context small = make_context(GetParam(), {.memory_limit = 100'000});
  const BitMatrix a = random_bit_matrix(5000, 5000, 10, 10);
  expect_error<MemoryError>("5000 by 5000", [&] { return gf2::Matrix(small, a.pattern()); });
}

}  // namespace
}  // namespace pivotry::test
