// rank, kernel, solve and row_reduce against M4RI, and their checks against damaged answers.
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "gf2/check/check_elimination.hpp"
#include "gf2/m4ri.hpp"
#include "gf2/matrices.hpp"
#include "pivotry/error.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

using Bits = gf2::BitMatrix;
using gf2::Word;

bool is_empty(const Bits& a) {
  return a.rows() == 0 || a.columns() == 0;
}

Bits product(const Bits& a, const Bits& b) {
  if (is_empty(a) || is_empty(b)) return {a.rows(), b.columns()};
  return from_m4ri({mzd_mul(nullptr, to_m4ri(a).get(), to_m4ri(b).get(), 0), mzd_free});
}

std::pair<Index, Bits> reduced_by_m4ri(const Bits& a) {
  if (is_empty(a)) return {0, a};
  const M4riMatrix copy = to_m4ri(a);
  const Index rank = mzd_echelonize(copy.get(), 1);
  return {rank, from_m4ri(copy)};
}

Bits of_rank(Index rows, Index columns, Index rank, std::uint64_t seed) {
  return product(random_bits(rows, rank, seed), random_bits(rank, columns, seed + 1));
}

BitMatrix lists_of(const Bits& a) {
  Lists rows(a.rows());
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = a.columns() - 1; j >= 0; --j) {
      if (a(i, j)) rows[i].push_back(static_cast<std::uint32_t>(j));
    }
  }
  return from_rows(rows, a.columns());
}

class Elimination : public OnTarget {
 protected:
  static void expect_kernel(const Bits& a, const gf2::Operand& given, Index rank) {
    const gf2::KernelResult found = gf2::kernel(context(), given);
    ASSERT_EQ(found.status, Status::ok);
    EXPECT_EQ(found.notes.device, context().device());
    EXPECT_EQ(found.rank, rank);
    ASSERT_EQ(found.basis.columns(), a.columns() - rank);
    EXPECT_TRUE(product(a, found.basis) == Bits(a.rows(), found.basis.columns()));
    EXPECT_EQ(reduced_by_m4ri(found.basis).first, found.basis.columns());
    for (Index k = 0; k < found.basis.columns(); ++k) {
      ASSERT_TRUE(found.basis(found.free_columns.at(k), k));
    }
    EXPECT_TRUE(gf2::kernel(shared_context(Target::cpu), a, {.seed = 5}).basis == found.basis);
  }

  static void expect_solutions(const Bits& a, const gf2::Operand& given, Index rank) {
    Bits b = product(a, random_bits(a.columns(), 70, 3));
    const gf2::SolveResult solved = gf2::solve(context(), given, b);
    ASSERT_EQ(solved.status, Status::ok);
    EXPECT_TRUE(product(a, solved.x) == b);
    if (rank == a.rows()) return;

    // A row that takes part in a dependency cannot change alone.
    const std::vector<Index> independent = gf2::row_reduce(context(), gf2::transposed(a)).pivots;
    Index row = 0;
    while (row < rank && independent[row] == row) ++row;
    b.flip(row, 66);
    const gf2::SolveResult refuted = gf2::solve(context(), given, b);
    ASSERT_EQ(refuted.status, Status::infeasible);
    EXPECT_EQ(refuted.unsolvable, 66);
    Bits y(1, a.rows());
    for (const Index member : refuted.proof) y.flip(0, member);
    EXPECT_TRUE(product(y, a) == Bits(1, a.columns()));
    EXPECT_TRUE(product(y, b)(0, 66));
  }

  static void expect_as_m4ri(const Bits& a, const gf2::Operand& given) {
    SCOPED_TRACE(testing::Message() << a.rows() << " by " << a.columns());
    const auto [rank, form] = reduced_by_m4ri(a);
    const gf2::RankResult ranked = gf2::rank(context(), given);
    EXPECT_EQ(ranked.status, Status::ok);
    EXPECT_EQ(ranked.rank, rank);
    const gf2::RowReduceResult reduced = gf2::row_reduce(context(), given);
    EXPECT_EQ(reduced.status, Status::ok);
    EXPECT_TRUE(reduced.reduced == form);
    EXPECT_EQ(std::ssize(reduced.pivots), rank);
    expect_kernel(a, given, rank);
    expect_solutions(a, given, rank);
  }
  static void expect_as_m4ri(const Bits& a) { expect_as_m4ri(a, a); }
};
PIVOTRY_TEST_ON_EVERY_TARGET(Elimination);

TEST_P(Elimination, RandomMatricesOfEveryShape) {
  for (const Index rows : {0, 1, 63, 65, 511, 512, 513, 1100}) {
    for (const Index columns : {0, 1, 64, 65, 448, 511, 512, 513, 1024, 1100}) {
      expect_as_m4ri(random_bits(rows, columns, rows + columns));
    }
  }
  expect_as_m4ri(random_bits(2600, 2500, 1));
  expect_as_m4ri(random_bits(40, 8300, 1));
}

TEST_P(Elimination, MatricesOfLowRank) {
  for (const Index rank : {0, 1, 300, 512, 513, 1029}) {
    expect_as_m4ri(of_rank(1500, 1200, rank, rank));
    expect_as_m4ri(of_rank(1040, 1700, rank, rank));
  }
}

TEST_P(Elimination, ColumnsWithoutPivotsInEveryPanel) {
  Bits a = random_bits(1900, 2100, 1);
  for (Index row = 0; row < a.rows(); ++row) {
    for (Index column = 5; column < a.columns(); column += 7) {
      if (a(row, column) != a(row, column - 3)) a.flip(row, column);
    }
    std::fill_n(a.row(row) + 8, 8, 0);  // A whole panel of zeros.
  }
  expect_as_m4ri(a);
}

TEST_P(Elimination, PivotsFarDownATallMatrix) {
  Bits a = of_rank(90'000, 530, 20, 1);
  const Bits others = random_bits(450, 530, 2);
  for (Index i = 0; i < others.rows(); ++i)
    std::copy_n(others.row(i), a.width(), a.row(200 * i + 9));
  expect_as_m4ri(a);
}

TEST_P(Elimination, SparseMatricesAreShrunkWhateverTheirForm) {
  for (const auto& [rows, columns] : {std::pair{1000, 2000}, {1500, 1500}, {2000, 900}}) {
    for (const Index weight : {1, 2, 3}) {
      const Bits a = parity_checks(rows, columns, weight, rows + weight);
      const BitMatrix by_rows = lists_of(a);
      const BitMatrix by_columns = lists_of(gf2::transposed(a));
      expect_as_m4ri(a, by_rows.pattern());
      expect_as_m4ri(a, transposed(by_columns.pattern()));
      EXPECT_LT(gf2::rank(context(), a).dense_rows, rows / 2);
    }
  }
}

TEST_P(Elimination, RepeatedEntriesCancel) {
  for (const Index weight : {1, 3, 40}) {
    const BitMatrix a = random_bit_matrix(1300, 1200, weight, weight);
    expect_as_m4ri(gf2::to_bits(a.pattern()), a.pattern());
  }
  const BitMatrix pair = from_rows({{1, 0, 1}}, 2);
  EXPECT_EQ(gf2::row_reduce(context(), pair.pattern()).pivots, std::vector<Index>{0});
  EXPECT_FALSE(gf2::to_bits(pair.pattern())(0, 1));
}

TEST_P(Elimination, ACoreOfSeveralPanels) {
  const Bits a = parity_checks(4000, 4100, 10, 1);
  EXPECT_GT(gf2::rank(context(), a).dense_rows, 1024);
  expect_as_m4ri(a);
}

TEST_P(Elimination, BitsOutsideAViewAreIgnored) {
  const Bits whole = random_bits(700, 900, 1);
  const gf2::BitView part{whole.row(0), 700, 601, whole.width()};
  expect_as_m4ri(gf2::to_bits(part), part);
}

TEST_P(Elimination, ProgressAscendsAndCanCancel) {
  const Bits a = random_bits(1600, 1700, 1);
  std::vector<double> fractions;
  const auto record = [&](double fraction) {
    fractions.push_back(fraction);
    return true;
  };
  EXPECT_EQ(gf2::kernel(context(), a, {.progress = record}).status, Status::ok);
  EXPECT_GT(fractions.size(), 4);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1);
  EXPECT_THROW(
      std::ignore = gf2::rank(context(), a, {.progress = [](double at) { return at < 0.5; }}),
      Cancelled);
  EXPECT_EQ(gf2::rank(context(), a, {.check = false}).rank, 1600);
}

TEST_P(Elimination, MisuseAndLackOfMemoryAreNamed) {
  const Bits a = random_bits(2000, 2000, 1);
  expect_error<UsageError>("the same rows", [&] { return gf2::solve(context(), a, Bits(3, 1)); });
  expect_error<UsageError>("the stride is 1",
                           [&] { return gf2::rank(context(), gf2::BitView{a.row(0), 2, 65, 1}); });
  expect_error<UsageError>("no words",
                           [&] { return gf2::rank(context(), gf2::BitView{nullptr, 2, 2}); });
  expect_error<UsageError>("-1 by 2", [] { return Bits(-1, 2); });
  Context small = make_context(GetParam(), {.memory_limit = 100'000});
  expect_error<MemoryError>("eliminating a 2000 x 2000", [&] { return gf2::rank(small, a); });
  const BitMatrix wide = from_rows({{0}}, 400'000'000);
  expect_error<MemoryError>("a kernel of at least",
                            [&] { return gf2::kernel(context(), wide.pattern()); });
}

TEST(EliminationOnCpu, EveryInstructionSetAndThreadCountGivesTheSameForm) {
  const Bits a = of_rank(2300, 1700, 1200, 1);
  const Bits form = reduced_by_m4ri(a).second;
  int threads = 0;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Context context(Device::cpu(), {.threads = ++threads});
    EXPECT_TRUE(gf2::row_reduce(context, a).reduced == form) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

// What an honest solver gives the check of a matrix.
struct Claim {
  explicit Claim(Bits matrix) : a(std::move(matrix)) {
    Context& context = shared_context(Target::cpu);
    const std::vector<Word> image = check.image();
    const Bits x = gf2::solve(context, a, {image.data(), a.rows(), 64}).x;
    solution.assign(x.row(0), x.row(x.rows()));
    kernel = gf2::kernel(context, a);
    form = gf2::row_reduce(context, a);
  }

  Bits a;
  gf2::check::RankCheck check{a, 9};
  std::vector<Word> solution;
  gf2::KernelResult kernel;
  gf2::RowReduceResult form;
};

TEST(EliminationCheck, EveryWrongBitOfAKernelOrAFormIsFound) {
  Claim claim(of_rank(20, 70, 12, 1));
  const auto expect_each_flip_refused = [](Bits& answer, const auto& is_accepted) {
    ASSERT_TRUE(is_accepted());
    for (Index at = 0; at < answer.rows() * answer.columns(); ++at) {
      answer.flip(at / answer.columns(), at % answer.columns());
      ASSERT_FALSE(is_accepted()) << at;
      answer.flip(at / answer.columns(), at % answer.columns());
    }
  };
  expect_each_flip_refused(claim.kernel.basis, [&] {
    return claim.check.accepts_kernel(claim.kernel.free_columns, claim.solution,
                                      claim.kernel.basis);
  });
  expect_each_flip_refused(claim.form.reduced, [&] {
    return claim.check.accepts_form(claim.form.pivots, claim.solution, claim.form.reduced);
  });
}

TEST(EliminationCheck, ARankIsRefusedFromEitherSide) {
  const Claim claim(of_rank(20, 30, 12, 1));
  // Too high: the kernel lacks its last vector, though all the others are sound.
  const Bits& basis = claim.kernel.basis;
  const Bits fewer = gf2::to_bits(gf2::BitView{basis.row(0), basis.rows(), basis.columns() - 1});
  EXPECT_FALSE(claim.check.accepts_kernel(
      std::span(claim.kernel.free_columns).first(fewer.columns()), claim.solution, fewer));

  // Too low: all is consistent with the matrix less one of its independent rows.
  Bits a = random_bits(12, 30, 2);
  const gf2::check::RankCheck check(a, 9);
  const Claim lower(gf2::to_bits(gf2::BitView{a.row(0), 11, 30}));
  ASSERT_EQ(gf2::rank(shared_context(Target::cpu), a).rank, 12);
  EXPECT_FALSE(check.accepts_kernel(lower.kernel.free_columns, lower.solution, lower.kernel.basis));
}

TEST(EliminationCheck, WrongSolutionsAndProofsAreFound) {
  const Bits a = of_rank(40, 30, 20, 1);
  const Bits x = random_bits(30, 130, 2);
  Bits b = product(a, x);
  EXPECT_EQ(gf2::check::first_unsolved(a, x, b, 0), -1);
  for (Index column = 129; column >= 0; --column) {
    b.flip(column % 40, column);
    EXPECT_EQ(gf2::check::first_unsolved(a, x, b, 0), column);
  }
  const gf2::SolveResult refuted = gf2::solve(shared_context(Target::cpu), a, b);
  ASSERT_TRUE(gf2::check::proves_unsolvable(a, b, refuted.unsolvable, refuted.proof));
  for (std::size_t at = 0; at < refuted.proof.size(); ++at) {
    std::vector<Index> shorter = refuted.proof;
    shorter.erase(shorter.begin() + static_cast<Index>(at));
    EXPECT_FALSE(gf2::check::proves_unsolvable(a, b, refuted.unsolvable, shorter));
  }
  EXPECT_FALSE(gf2::check::proves_unsolvable(a, product(a, x), 0, refuted.proof));
}

}  // namespace
}  // namespace pivotry::test
