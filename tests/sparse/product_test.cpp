// The products' values, for every way that a row can lie in the slices.
#include <limits>
#include <numeric>

#include "sparse/fixture.hpp"

namespace pivotry::test {
namespace {

class Products : public OnTarget {
 protected:
  template <class T>
  static void expect_right(const RandomMatrix<T>& a, const sparse::Tuning& tuning) {
    const sparse::Matrix<T> prepared = a.prepare(context(), tuning);
    for (const bool transposed : {false, true}) {
      const auto x = random_numbers<T>(transposed ? a.rows : a.columns, 4, a.numbers);
      a.expect_product(x, product(context(), prepared, x, transposed), transposed);
    }
  }

  static void expect_right(const std::vector<Index>& lengths, Index columns,
                           const sparse::Tuning& tuning = kSmallSlices) {
    SCOPED_TRACE(testing::Message() << lengths.size() << " by " << columns << " in slices of "
                                    << tuning.most_steps << " steps");
    for (const Numbers numbers : {Numbers::integers, Numbers::reals}) {
      expect_right(RandomMatrix<float>(lengths, columns, numbers), tuning);
      expect_right(RandomMatrix<double>(lengths, columns, numbers), tuning);
    }
  }
};

TEST_P(Products, AWorkedExampleInBothLayouts) {
  // [1 0 2]
  // [0 0 0]  The 2 is given as 5 and −3.
  const std::vector<double> by_rows{5, 1, -3};
  const std::vector<double> by_columns{1, 5, -3};
  const std::array matrices{
      sparse::Matrix<double>(context(), {2, 3, {{0, 3, 3}}, {{2, 0, 2}}}, by_rows),
      sparse::Matrix<double>(context(), {2, 3, {{0, 1, 1, 3}}, {{0, 0, 0}}, Layout::column_major},
                             by_columns)};
  for (const sparse::Matrix<double>& a : matrices) {
    EXPECT_EQ(product(context(), a, {1, 10, 100}), (std::vector<double>{201, 0}));
    EXPECT_EQ(product(context(), a, {3, 7}, true), (std::vector<double>{3, 0, 6}));
  }
}

TEST_P(Products, RowsOfEveryLength) {
  std::vector<Index> lengths(200);
  std::iota(lengths.begin(), lengths.end(), 0);
  for (const int most_steps : {1, 2, 5, 32}) {
    expect_right(lengths, 301, {.most_steps = most_steps, .chunk_rows = 50});
  }
}

TEST_P(Products, EachNumberOfSteps) {
  for (Index length = 1; length <= 33; ++length) expect_right(std::vector(33, length), 70, {});
}

TEST_P(Products, RowCountsAroundASliceAndAChunk) {
  for (const Index rows : {1, 31, 32, 33, 49, 50, 51, 129}) {
    expect_right(std::vector<Index>(rows, 2), 40);
  }
}

TEST_P(Products, RowsAroundWholeNumbersOfPieces) {
  expect_right({63, 64, 65, 0, 128, 129, 32 * 64 - 1, 32 * 64, 32 * 64 + 1, 300 * 64 + 5}, 500);
  expect_right({1023, 1024, 1025, 33 * 1024}, 500, {});
}

TEST_P(Products, SkewedRows) {
  expect_right(skewed_lengths(700, 3000), 900);
  expect_right(skewed_lengths(9000, 20'000), 5000, {});
}

TEST_P(Products, EntriesThatRepeatAreAdded) {
  expect_right(skewed_lengths(100, 200), 1);
}

TEST_P(Products, EmptyRowsAndMatrices) {
  for (const Index rows : {0, 1, 70}) {
    for (const Index columns : {0, 1, 70}) expect_right(std::vector<Index>(rows, 0), columns);
  }
}

TEST_P(Products, CompressedColumnsAreTheTranspose) {
  const RandomMatrix<float> a(skewed_lengths(300, 500), 200);
  const sparse::Matrix<float> turned(context(), transposed(a.pattern()), a.values);
  for (const bool transposed : {false, true}) {
    const auto x = random_numbers<float>(transposed ? a.rows : a.columns, 4);
    a.expect_product(x, product(context(), turned, x, !transposed), transposed);
  }
}

TEST_P(Products, WhatIsNotFiniteReachesOnlyTheRowsThatHoldIt) {
  using Limits = std::numeric_limits<float>;
  RandomMatrix<float> a(skewed_lengths(90, 150), 60);
  a.values[a.offsets[10]] = Limits::quiet_NaN();
  const sparse::Matrix<float> prepared = a.prepare(context());
  for (const bool transposed : {false, true}) {
    const auto finite = random_numbers<float>(transposed ? a.rows : a.columns, 4);
    for (std::size_t i = 0; i < finite.size(); ++i) {
      for (const float poison : {Limits::quiet_NaN(), Limits::infinity()}) {
        std::vector<float> x = finite;
        x[i] = poison;
        a.expect_product(x, product(context(), prepared, x, transposed), transposed);
      }
    }
  }
}

template <class T>
void expect_the_bits_of_one_thread(Target target) {
  const RandomMatrix<T> a(skewed_lengths(3000, 40'000), 2000);
  const auto products = [&](Context context) {
    const sparse::Matrix<T> prepared(context, a.pattern(), a.values);
    const std::vector<T> y = product(context, prepared, random_numbers<T>(a.columns, 4));
    return std::pair(y, product(context, prepared, y, true));
  };
  const auto expected = products(make_context(Target::cpu, {.threads = 1}));
  for (const int threads : {2, 5}) {
    EXPECT_TRUE(products(make_context(target, {.threads = threads})) == expected) << threads;
  }
}

TEST_P(Products, TheBitsAreThoseOfOneCpuThread) {
  expect_the_bits_of_one_thread<float>(GetParam());
  expect_the_bits_of_one_thread<double>(GetParam());
}

TEST(Slices, SortingLeavesLittlePadding) {
  const RandomMatrix<float> a(skewed_lengths(20'000, 50'000), 100);
  const sparse::Plan plan(core::Lines::of(a.pattern()), {});
  EXPECT_LT(plan.slot_count(), std::ssize(a.values) * 21 / 20);
}

PIVOTRY_TEST_ON(Products, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
