// Views in host memory, lifetimes, and what is refused.
#include <future>

#include "pivotry/error.hpp"
#include "sparse/fixture.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

class Calling : public OnTarget {
 protected:
  const RandomMatrix<double> a{skewed_lengths(70, 300), 50};
  std::vector<double> x = random_numbers<double>(a.columns, 4);
  std::vector<double> y = std::vector<double>(a.rows);
};

std::vector<double> column_of(MatrixView<const double> view, Index column) {
  std::vector<double> entries(view.rows());
  for (Index row = 0; row < view.rows(); ++row) entries[row] = view(row, column);
  return entries;
}

TEST_P(Calling, StridedViewsOfSeveralColumnsInEitherLayout) {
  constexpr Index kColumns = 3;
  constexpr Index kStride = 75;
  constexpr double kUntouched = 1e300;
  const sparse::Matrix<double> prepared = a.prepare(context());
  x = random_numbers<double>(kStride * kStride, 5);
  for (const Layout x_layout : {Layout::row_major, Layout::column_major}) {
    for (const Layout y_layout : {Layout::row_major, Layout::column_major}) {
      y.assign(x.size(), kUntouched);
      const MatrixView from(x.data(), a.columns, kColumns, x_layout, Memory::host, kStride);
      const MatrixView to(y.data(), a.rows, kColumns, y_layout, Memory::host, kStride);
      sparse::multiply(context(), prepared, from, to);
      for (Index column = 0; column < kColumns; ++column) {
        a.expect_product(column_of(from, column), column_of(to, column), false);
      }
      EXPECT_EQ(std::ranges::count(y, kUntouched), std::ssize(y) - a.rows * kColumns);
    }
  }
}

TEST_P(Calling, ViewsMayInterleaveOrAdjoinButNotOverlap) {
  const sparse::Matrix<double> prepared = a.prepare(context());
  std::vector<double> both = random_numbers<double>(1000, 5);
  const auto multiply = [&](Index x_start, Index y_start, Index stride) {
    const MatrixView from(&both[x_start], a.columns, 2, Layout::row_major, Memory::host, stride);
    const MatrixView to(&both[y_start], a.rows, 2, Layout::row_major, Memory::host, stride);
    sparse::multiply(context(), prepared, from, to);
    a.expect_product(column_of(from, 1), column_of(to, 1), false);
  };
  multiply(0, 2, 4);
  multiply(2, 0, 4);
  multiply(0, 2 * a.columns, 2);
  multiply(2 * a.rows, 0, 2);
  for (const Index y_start : {0, 1, 3, 4}) {
    expect_error<UsageError>("x and y overlap", [&] { multiply(0, y_start, 4); });
  }
  expect_error<UsageError>("x and y overlap", [&] { multiply(0, 2 * a.columns - 1, 2); });
  expect_error<UsageError>("x and y overlap", [&] { multiply(2 * a.rows - 1, 0, 2); });
}

TEST_P(Calling, NoColumnsAreNoWork) {
  EXPECT_NO_THROW(sparse::multiply<double>(context(), a.prepare(context()), {nullptr, a.columns, 0},
                                           {nullptr, a.rows, 0}));
}

TEST_P(Calling, WrongViewsAreRefused) {
  const sparse::Matrix<double> prepared = a.prepare(context());
  const auto expect_refused = [&](const char* text, MatrixView<double> from,
                                  MatrixView<double> to) {
    expect_error<UsageError>(text, [&] { sparse::multiply(context(), prepared, from, to); });
  };
  expect_refused("the matrix is 70 by 50, so x must have 50 rows, but it is 49 by 1",
                 {x.data(), 49, 1}, as_column(y));
  expect_refused("y must be 70 by 1, but it is 69 by 1", as_column(x), {y.data(), 69, 1});
  expect_refused("y must be 70 by 1, but it is 70 by 0", as_column(x), {y.data(), 70, 0});
  expect_refused("x is a null pointer", {nullptr, 50, 1}, as_column(y));
  expect_refused("device memory", as_column(x),
                 {y.data(), 70, 1, Layout::row_major, Memory::device});
  expect_error<UsageError>("the transposed matrix is 50 by 70, so x must have 70 rows",
                           [&] { return product(context(), prepared, x, true); });
}

TEST_P(Calling, WrongArraysAreRefused) {
  const std::vector<double> two{1, 2};
  expect_error<UsageError>("the pattern has 1 indices, but there are 2 values", [&] {
    return sparse::Matrix<double>(context(), {1, 3, {{0, 1}}, std::vector{2U}}, two);
  });
  expect_error<UsageError>("row 0 holds the index 3", [&] {
    return sparse::Matrix<double>(context(), {1, 3, {{0, 2}}, {{0, 3}}}, two);
  });
}

TEST_P(Calling, TheMemoryEstimateIsWhatAMatrixTakes) {
  Context unlimited = make_context(GetParam());
  const sparse::Matrix<double> prepared = a.prepare(unlimited);
  const std::size_t bytes = core::Backend::of(unlimited).allocated_bytes();
  for (const std::size_t limit : {bytes / 100, bytes - 1}) {
    Context limited = make_context(GetParam(), {.memory_limit = limit});
    expect_error<MemoryError>("a 70 x 50 sparse matrix", [&] { return a.prepare(limited); });
    EXPECT_EQ(core::Backend::of(limited).peak_bytes(), 0);
  }
  Context just_enough = make_context(GetParam(), {.memory_limit = bytes});
  const sparse::Matrix<double> fitted = a.prepare(just_enough);
  expect_error<MemoryError>("a sparse product", [&] { return product(just_enough, fitted, x); });
}

TEST_P(Calling, ACopyOutlivesTheOriginalAndItsArraysAndContext) {
  const sparse::Matrix<double> copy = [&] {
    Context brief = make_context(GetParam());
    const sparse::Matrix<double> original = RandomMatrix(a).prepare(brief);
    return sparse::Matrix<double>(original);
  }();
  a.expect_product(x, product(context(), copy, x), false);
}

TEST_P(Calling, AMatrixThatWasMovedFromIsRefused) {
  std::vector matrices{a.prepare(context())};
  const sparse::Matrix<double> moved = std::move(matrices[0]);
  expect_error<UsageError>("moved from", [&] { return product(context(), matrices[0], x); });
}

TEST_P(Calling, ThreadsShareAMatrix) {
  const sparse::Matrix<double> prepared = a.prepare(context());
  const auto work = [&, target = GetParam()](std::uint64_t seed) {
    Context own = make_context(target, {.threads = 1});
    const auto own_x = random_numbers<double>(a.columns, seed);
    for (int i = 0; i < 100; ++i) a.expect_product(own_x, product(own, prepared, own_x), false);
  };
  std::future<void> other = std::async(std::launch::async, work, 1);
  work(2);
  other.get();
}

PIVOTRY_TEST_ON(Calling, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
