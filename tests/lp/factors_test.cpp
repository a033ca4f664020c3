// The sparse factors against products with the basis matrix itself.
#include "lp/simplex/sparse/factors.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lp/fixture.hpp"
#include "lp/model/columns.hpp"

namespace pivotry::test {
namespace {

using lp::sparse::ColumnEntry;
using lp::sparse::Entry;
using lp::sparse::Shortlist;

void allow_all(double /*entries*/) {}

Program random_matrix(Draws& draws, Index rows, Index columns, double per_column) {
  Program program = Program::minimizing(Numbers(columns));
  for (Index i = 0; i < rows; ++i) {
    Numbers row(columns);
    for (double& entry : row) {
      if (draws.chance(per_column / static_cast<double>(rows))) entry = draws.whole(-3, 3);
    }
    program.add_row(row, {});
  }
  return program;
}

// It starts from the logicals.
class Walk {
 public:
  explicit Walk(const Program& a)
      : a_(a), m_(static_cast<int>(a.rows())), columns_(a.model()), basic_(m_) {
    std::iota(basic_.begin(), basic_.end(), a.columns());
    EXPECT_TRUE(factors_.factor(basic_));
  }

  // Brings in a random variable at its largest entry, and returns whether that was an update.
  bool step(Draws& draws) {
    const auto j = static_cast<int>(draws.integer(0, a_.columns() + m_ - 1));
    Shortlist<ColumnEntry> column(m_);
    factors_.ftran_column(j, {}, column);
    if (column.size() == 0) return false;
    const ColumnEntry pivot = std::ranges::max(
        column, {}, [](const ColumnEntry& entry) { return std::abs(entry.alpha); });

    Shortlist<Entry> row(m_);
    factors_.btran_row(pivot.position, row);
    Numbers unit(m_);
    unit[pivot.position] = 1;
    expect_near(transposed_times(expanded(row)), unit);

    factors_.ftran_column(j, row, column);
    Numbers taus = expanded(row);
    factors_.ftran(taus);
    expect_near(times(taus), expanded(row));
    Numbers alphas(m_);
    for (const auto& [position, alpha, tau] : column) {
      alphas[position] = alpha;
      EXPECT_NEAR(tau, taus[position], 1e-8 * (1 + std::abs(tau)));
    }
    expect_near(times(alphas), column_of(j));

    basic_[pivot.position] = j;
    if (factors_.update(pivot.alpha)) return true;
    EXPECT_TRUE(factors_.factor(basic_));
    return false;
  }

  void expect_other_solves(Draws& draws) {
    Numbers given(m_);
    for (double& entry : given) entry = draws.real(-1, 1);
    Numbers solved = given;
    factors_.btran(solved);
    expect_near(transposed_times(solved), given);

    const std::vector<Entry> terms = {{0, 2}, {static_cast<int>(a_.columns()), -3}};
    Shortlist<Entry> sum(m_);
    factors_.ftran_sum(terms, sum);
    Numbers expected(m_);
    for (int i = 0; i < m_; ++i) expected[i] = 2 * entry(i, 0) + (i == 0 ? 3 : 0);
    expect_near(times(expanded(sum)), expected);
  }

 private:
  [[nodiscard]] double entry(int i, int j) const {
    if (j < a_.columns()) return a_(i, j);
    return j - a_.columns() == i ? -1 : 0;
  }

  [[nodiscard]] Numbers column_of(int j) const {
    Numbers column(m_);
    for (int i = 0; i < m_; ++i) column[i] = entry(i, j);
    return column;
  }

  [[nodiscard]] Numbers expanded(const Shortlist<Entry>& list) const {
    Numbers v(m_);
    for (const auto [index, value] : list) v[index] += value;
    return v;
  }

  [[nodiscard]] Numbers times(const Numbers& x) const {
    Numbers product(m_);
    for (int i = 0; i < m_; ++i) {
      for (int k = 0; k < m_; ++k) product[i] += entry(i, basic_[k]) * x[k];
    }
    return product;
  }

  [[nodiscard]] Numbers transposed_times(const Numbers& y) const {
    Numbers product(m_);
    for (int i = 0; i < m_; ++i) {
      for (int k = 0; k < m_; ++k) product[k] += entry(i, basic_[k]) * y[i];
    }
    return product;
  }

  const Program& a_;
  int m_;
  lp::Columns columns_;
  lp::sparse::Factors factors_{columns_.view(), allow_all};
  std::vector<int> basic_;
};

// The sizes lie about the end of a word of marks, and the solves go from hypersparse to dense.
TEST(Factors, SolveRightlyThroughUpdatesAndFreshStarts) {
  for (const Index rows : {1, 2, 63, 64, 65, 150}) {
    for (const double per_column : {2, 5, 40}) {
      SCOPED_TRACE(testing::Message() << rows << " rows, " << per_column << " in a column");
      Draws draws(rows);
      const Program a = random_matrix(draws, rows, 2 * rows, per_column);
      Walk walk(a);
      int updates = 0;
      for (int step = 0; step < 400 && !HasFailure(); ++step) {
        updates += int{walk.step(draws)};
        if (step % 7 == 0) walk.expect_other_solves(draws);
      }
      EXPECT_GT(updates, 100);
      EXPECT_LT(updates, 400);
    }
  }
}

// The columns [I; R] are independent, and the others are sums of them.
TEST(Elimination, FindsAsManyPivotsAsTheRank) {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    SCOPED_TRACE(seed);
    Draws draws(seed);
    const Index rows = draws.integer(2, 90);
    const Index rank = draws.integer(1, rows);
    const Index count = draws.integer(rank, 2 * rows);
    Program a = random_matrix(draws, rows, count, draws.real(1, 8));
    for (Index j = 0; j < count; ++j) {
      const Index first = draws.integer(0, rank - 1);
      const Index second = draws.integer(0, rank - 1);
      for (Index i = 0; i < rows; ++i) {
        if (j >= rank) a(i, j) = a(i, first) - 2 * a(i, second);
        if (j < rank && i < rank) a(i, j) = i == j ? 1 : 0;
      }
    }
    const lp::Columns columns(a.model());
    std::vector<int> variables(count);
    std::iota(variables.rbegin(), variables.rend(), 0);
    lp::sparse::Elimination elimination(columns.view(), allow_all);
    EXPECT_EQ(std::ssize(elimination.run(variables, {}).pivots), rank);
  }
}

// An arrow fills in completely if its dense row or column comes first, and not at all otherwise.
// The tiny entry in each column would fill no more, but is not stable.
TEST(Elimination, AvoidsFillAndSmallPivots) {
  constexpr Index kOrder = 200;
  Program a = Program::minimizing(Numbers(kOrder));
  a.add_row(Numbers(kOrder, 1), {});
  for (Index i = 1; i < kOrder; ++i) {
    a.add_row(Numbers(kOrder), {});
    a(i, 0) = 1;
    a(i, i) = i == 7 ? 1e-9 : 2;
  }
  const lp::Columns columns(a.model());
  std::vector<int> variables(kOrder);
  std::iota(variables.begin(), variables.end(), 0);
  lp::sparse::Elimination elimination(columns.view(), allow_all);
  const lp::sparse::Lu& lu = elimination.run(variables, {});
  EXPECT_EQ(std::ssize(lu.pivots), kOrder);
  EXPECT_LT(std::ssize(lu.lower) + std::ssize(lu.upper), 2 * kOrder + 50);
  for (const auto& multiplier : lu.lower) EXPECT_LE(std::abs(multiplier.value), 10);
}

}  // namespace
}  // namespace pivotry::test
