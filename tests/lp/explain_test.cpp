// Ranging and conflicts. tests/python/test_explain.py compares both with fractions and with HiGHS.
#include "pivotry/lp/explain.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "lp/oracle.hpp"
#include "lp/real_models.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

using lp::Inequality;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::FieldsAre;
using Finding = lp::Conflict::Finding;

auto is_range(double value, double lower, double upper) {
  return FieldsAre(value, DoubleEq(lower), DoubleEq(upper));
}

// Both rows bind at (3, 4) while 5/4 lies between their slopes 1/3 and 2.
Program plan() {
  Program program = Program::maximizing({5, 4});
  program.add_row({2, 1}, {.upper = 10}).add_row({1, 3}, {12, 15}).add_row({1, 1}, {6, 100});
  return program;
}

// Each x exceeds the one before it, all the way round.
Program cycle(Index n) {
  Program program = Program::minimizing(Numbers(n));
  for (Index i = 0; i < n; ++i) {
    Numbers row(n);
    row[i] = 1;
    row[(i + 1) % n] = -1;
    program.add_row(row, {.lower = 1}).bound_column(i, {});
  }
  return program;
}

Program random_program(std::mt19937& random) {
  const auto number = [&] { return static_cast<double>(random() % 9) - 4; };
  const auto bounds = [&] {
    const double lower = number();
    const double upper = lower + static_cast<double>(random() % 4);
    return Bounds{random() % 3 == 0 ? -kInfinity : lower, random() % 3 == 0 ? kInfinity : upper};
  };
  Program program = Program::minimizing({number(), number(), number()});
  for (int i = 0; i < 4; ++i) program.add_row({number(), number(), number()}, bounds());
  for (int j = 0; j < 3; ++j) program.bound_column(j, bounds());
  return program;
}

bool is_feasible(Program program, const std::vector<Inequality>& members) {
  for (Index i = 0; i < program.rows(); ++i) program.bound_row(i, {});
  for (Index j = 0; j < program.columns(); ++j) program.bound_column(j, {});
  for (const Inequality& member : members) {
    const bool is_row = member.kind == Inequality::Kind::row;
    Numbers& lower = is_row ? program.row_lower : program.column_lower;
    Numbers& upper = is_row ? program.row_upper : program.column_upper;
    (member.side == Inequality::Side::lower ? lower : upper)[member.index] = member.bound;
  }
  return enumerate_vertices(program).status != Status::infeasible;
}

class Explaining : public OnTarget {};
PIVOTRY_TEST_ON(Explaining, Target::cpu, Target::cuda);

TEST_P(Explaining, RangesAreTheSameForEveryStorage) {
  const Program program = plan();
  for (const Storage storage : kStorages) {
    const Stored stored(program, storage);
    const lp::Ranging found =
        lp::ranging(context(), stored.model(), lp::solve(context(), stored.model()));
    EXPECT_THAT(found.costs, ElementsAre(is_range(5, 4.0 / 3, 8), is_range(4, 2.5, 15)));
    EXPECT_THAT(found.right_sides, ElementsAre(is_range(10, 7.5, 30), is_range(15, 12, 30),
                                               is_range(6, -kInfinity, 7)));
  }
}

TEST_P(Explaining, RangingReportsAndCanBeCancelled) {
  const Program program = plan();
  const lp::Result best = lp::solve(context(), program.model());
  Numbers fractions;
  const auto record = [&](double fraction) {
    fractions.push_back(fraction);
    return true;
  };
  EXPECT_EQ(lp::ranging(context(), program.model(), best, record).status, Status::ok);
  EXPECT_THAT(fractions, ElementsAre(0, 1.0 / 3, 2.0 / 3, 1));
  expect_error<Cancelled>("cancelled", [&] {
    return lp::ranging(context(), program.model(), best, [](double done) { return done == 0; });
  });
}

TEST_P(Explaining, AnotherModelsSolutionIsRefused) {
  Program program = plan();
  const lp::Result best = lp::solve(context(), program.model());
  program.costs[0] = 9;
  expect_error<UsageError>("fails the check",
                           [&] { return lp::ranging(context(), program.model(), best); });
  expect_error<UsageError>("expected an infeasible solution",
                           [&] { return lp::farkas_support(context(), program.model(), best); });
}

TEST_P(Explaining, EnumerationConfirmsEachConflict) {
  std::mt19937 random(3);
  int conflicts = 0;
  for (int trial = 0; trial < 120; ++trial) {
    const Program program = random_program(random);
    const Stored stored(program, kStorages[trial % kStorages.size()]);
    const lp::Conflict found = lp::conflict(context(), stored.model());
    const bool has_conflict = enumerate_vertices(program).status == Status::infeasible;
    ASSERT_EQ(found.finding, has_conflict ? Finding::irreducible : Finding::feasible) << trial;
    EXPECT_NE(is_feasible(program, found.members), has_conflict) << trial;
    for (std::size_t at = 0; at < found.members.size(); ++at) {
      std::vector<Inequality> others = found.members;
      others.erase(others.begin() + static_cast<Index>(at));
      EXPECT_TRUE(is_feasible(program, others)) << trial;
    }
    conflicts += has_conflict ? 1 : 0;
  }
  EXPECT_GT(conflicts, 30);
}

TEST_P(Explaining, WeightsIgnoreTheUnitsOfARow) {
  Program program = Program::minimizing({0, 0, 0});
  program.add_row({0, 0, 1}, {.upper = 5}).add_row({4000, 1000, 0}, {.upper = -1});
  using enum Inequality::Kind;
  using enum Inequality::Side;
  EXPECT_THAT(lp::farkas_support(context(), program.model(), lp::solve(context(), program.model())),
              ElementsAre(FieldsAre(row, 1, upper, -1, DoubleEq(1)),
                          FieldsAre(column, 0, lower, 0, DoubleEq(1)),
                          FieldsAre(column, 1, lower, 0, DoubleEq(0.25))));
}

TEST_P(Explaining, AnInterruptedSearchKeepsItsSet) {
  const Program program = cycle(20);
  try {
    static_cast<void>(lp::conflict(context(), program.model(),
                                   {.progress = [](double done) { return done < 0.5; }}));
    ADD_FAILURE() << "it was not interrupted";
  } catch (const lp::ConflictInterrupted& stop) {
    EXPECT_EQ(stop.result().finding, Finding::infeasible);
    EXPECT_EQ(stop.result().cause, lp::Cause::interrupted);
    EXPECT_EQ(stop.result().members.size(), 20);
  }
}

TEST(Conflicts, RealOnesTakeAboutOneWarmPivotForEachMember) {
  PIVOTRY_SKIP_WITHOUT_DATA("lp/infeasible");
  Context context(Device::cpu());
  for (const RealModel& real : real_models("lp/infeasible")) {
    const io::LinearProgram program = real.read();
    const lp::Conflict found =
        lp::conflict(context, program.model(), {.start = lp::solve(context, program.model())});
    EXPECT_EQ(found.finding, Finding::irreducible) << real.name;
    EXPECT_LE(found.iterations, 5 * std::ssize(found.members)) << real.name;
  }
}

}  // namespace
}  // namespace pivotry::test
