// The factors in high precision, against products with the basis's own columns.
#include "lp/exact/big_factors.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "lp/known.hpp"

namespace pivotry::test {
namespace {

using lp::BigFloat;
using Vector = std::vector<BigFloat>;

class BigFactors : public testing::Test {
 protected:
  static constexpr int kRows = 24;
  static constexpr int kColumns = 40;

  [[nodiscard]] double entry(int row, int j) const {
    if (j < kColumns) return entries_[j * kRows + row];
    return j - kColumns == row ? -1 : 0;
  }

  template <class Entry>
  void fill(Entry of) {
    for (int at = 0; at < kRows * kColumns; ++at) entries_[at] = of(at % kRows, at / kRows);
  }

  // Whole numbers come back from their products with B and with Bᵀ, to far more digits than a
  // double-double has.
  void expect_solves() {
    Vector whole;
    for (int k = 0; k < kRows; ++k) whole.emplace_back(draws_.whole(-9, 9));
    Vector product(kRows);
    Vector transposed(kRows);
    for (int row = 0; row < kRows; ++row) {
      for (int k = 0; k < kRows; ++k) {
        product[row] += whole[k] * entry(row, basic_[k]);
        transposed[k] += whole[row] * entry(row, basic_[k]);
      }
    }
    for (const Vector& solved : {factors_.ftran(product), factors_.btran(transposed)}) {
      for (int k = 0; k < kRows; ++k) EXPECT_LE(to_double(size_of(solved[k] - whole[k])), 1e-60);
    }
  }

  void factor_first_columns() {
    std::iota(basic_.begin(), basic_.end(), 0);
    factors_.factor(basic_);
  }

  [[nodiscard]] Index logicals() const {
    return std::ranges::count_if(basic_, [](int j) { return j >= kColumns; });
  }

  Draws draws_{1};
  Numbers entries_ = Numbers(std::size_t{kRows} * kColumns);
  std::vector<int> basic_ = std::vector<int>(kRows);
  lp::BigFactors factors_{{kRows, kColumns, entries_.data()}, [](Index /*work*/) {}};
};

TEST_F(BigFactors, SolveABasisThatDoubleCallsSingular) {
  fill([](int row, int j) { return 1.0 / (row + j + 1); });
  factor_first_columns();
  EXPECT_EQ(logicals(), 0);
  expect_solves();
}

TEST_F(BigFactors, GiveDependentColumnsToLogicals) {
  fill([&](int row, int j) {
    return j % 8 == 7 ? 3 * entry(row, j - 1) - 7 * entry(row, j - 2) : draws_.whole(-9, 9);
  });
  factor_first_columns();
  EXPECT_EQ(logicals(), 3);
  expect_solves();
}

TEST_F(BigFactors, FollowTheBasisThroughItsPivots) {
  fill([&](int /*row*/, int /*j*/) { return draws_.chance(0.3) ? draws_.whole(-9, 9) : 0; });
  factor_first_columns();
  int updates = 0;
  for (int pivot = 0; pivot < 100; ++pivot) {
    const auto entering = static_cast<int>(draws_.integer(0, kColumns + kRows - 1));
    const auto position = static_cast<int>(draws_.integer(0, kRows - 1));
    Vector column;
    for (int row = 0; row < kRows; ++row) column.emplace_back(entry(row, entering));
    column = factors_.ftran(column);
    if (is_zero(column[position])) continue;
    basic_[position] = entering;
    if (factors_.update(position, column)) {
      ++updates;
    } else {
      factors_.factor(basic_);
    }
    expect_solves();
  }
  EXPECT_GT(updates, 10);
}

}  // namespace
}  // namespace pivotry::test
