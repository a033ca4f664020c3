// What lp::solve() promises holds across the runs that a presolve divides it into.
#include <algorithm>

#include "lp/fixture.hpp"

namespace pivotry::test {
namespace {

class Presolving : public Solving {
 protected:
  static Engine without_presolve() { return {GetParam().target, GetParam().form, false}; }
};
PIVOTRY_TEST_ON(Presolving, presolved(kSparseCpu), presolved(kDenseCpu), presolved(kDenseCuda));

Known sparse_job(Status status, std::uint64_t seed = 1) {
  return known(status,
               {.seed = seed, .rows = 80, .columns = 120, .density = 0.04, .redundant = true});
}

TEST_P(Presolving, GivesTheKnownAnswersInFewerIterations) {
  Index with = 0;
  Index without = 0;
  for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
    for (std::uint64_t seed = 0; const Storage storage : kStorages) {
      const Known made = sparse_job(status, ++seed);
      with += expect_answer(made, {}, storage).iterations;
      without += solve_on(without_presolve(), made.program, {}, storage).iterations;
    }
  }
  EXPECT_LT(with, without);
}

TEST_P(Presolving, TheIterationLimitIsExactAndItsBasisGoesOn) {
  const Known made = sparse_job(Status::optimal);
  const Index needed = expect_answer(made).iterations;
  for (const Index limit : {Index{0}, Index{1}, needed / 2}) {
    const lp::Result stopped = solve(made.program, {.iteration_limit = limit});
    ASSERT_EQ(to_string(stopped.status), "limit");
    EXPECT_EQ(stopped.iterations, limit);
    expect_objective(stopped.objective, made.program.objective(stopped.x));
    expect_answer(made, {.start = stopped.basis});
  }
  expect_answer(made, {.iteration_limit = needed});
  EXPECT_EQ(to_string(solve(made.program, {.time_limit_seconds = 0}).status), "limit");
}

TEST_P(Presolving, ProgressRisesToTheCountAndTheObjectiveOfTheResult) {
  const Known made = sparse_job(Status::optimal);
  std::vector<lp::Iterate> log;
  const auto record = [&](const lp::Iterate& iterate) {
    log.push_back(iterate);
    return true;
  };
  const lp::Result result = expect_answer(made, {.progress = record});
  ASSERT_FALSE(log.empty());
  EXPECT_TRUE(std::ranges::is_sorted(log, {}, &lp::Iterate::iterations));
  EXPECT_EQ(log.back().iterations, result.iterations);
  EXPECT_NEAR(log.back().objective, result.objective, 1e-3 * std::abs(result.objective));
}

TEST_P(Presolving, TheFormThatIsReportedIsThatOfTheMainRun) {
  EXPECT_EQ(expect_answer(sparse_job(Status::optimal)).basis_form, GetParam().form);
}

TEST_P(Presolving, ADenseModelAndAWarmStartAreLeftAlone) {
  const Program dense = known_optimum({.redundant = true}).program;
  expect_same_bits(solve(dense), solve_on(without_presolve(), dense));
  const Program sparse = sparse_job(Status::optimal).program;
  const lp::Basis start = solve(sparse, {.iteration_limit = 5}).basis;
  expect_same_bits(solve(sparse, {.start = start}),
                   solve_on(without_presolve(), sparse, {.start = start}));
}

TEST_P(Presolving, CrossedBoundsAreNotLostWithTheirColumn) {
  const Program program = Program::minimizing({1, 1}).bound_column(1, {2, 1});
  EXPECT_EQ(to_string(solve(program).status), "infeasible");
}

// Presolve takes the miss for rounding, and the run on the given model finds it.
TEST_P(Presolving, ANarrowConflictBetweenLargeNumbersIsStillProved) {
  Program program = Program::minimizing({1}).bound_column(0, {1e4, 2e4});
  program.add_row({1}, {.upper = 1e4 - 5e-10});
  EXPECT_EQ(to_string(solve(program).status), "infeasible");
}

// Either column could stand at a far bound, and leave the other no digits.
TEST_P(Presolving, ColumnsDoNotMoveToFarBoundsForNothing) {
  Program program = Program::minimizing({1, 1}).add_row({1, 1}, {.lower = 0.1});
  program.bound_column(0, {-1e16, 1e16}).bound_column(1, {-1e16, 1e16});
  expect_optimum(program, 0.1);
}

// x₀ = 1 and xⱼ = xⱼ₋₁, under a row that holds them all and changes with every elimination.
TEST_P(Presolving, ALongChainUnderALongRowVanishes) {
  constexpr std::uint32_t kLength = 20'000;
  std::vector<Index> offsets = {0, 1};
  std::vector<std::uint32_t> indices = {0};
  Numbers values = {1};
  for (std::uint32_t j = 1; j < kLength; ++j) {
    indices.insert(indices.end(), {j - 1, j});
    values.insert(values.end(), {1, -1});
    offsets.push_back(std::ssize(indices));
  }
  for (std::uint32_t j = 0; j < kLength; ++j) indices.push_back(j);
  values.resize(indices.size(), 1);
  offsets.push_back(std::ssize(indices));
  Numbers lower(kLength + 1);
  lower[0] = 1;
  Numbers upper = lower;
  upper[kLength] = kLength;
  const Numbers costs(kLength, 1);

  const lp::Result result = lp::solve(
      context(),
      {lp::SparseView{{kLength + 1, kLength, offsets, indices}, values}, costs, lower, upper},
      {.basis_form = lp::BasisForm::sparse});
  EXPECT_EQ(to_string(result.status), "optimal");
  EXPECT_EQ(result.objective, kLength);
  EXPECT_EQ(result.iterations, 0);
}

}  // namespace
}  // namespace pivotry::test
