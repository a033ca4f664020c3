// The barrier method alone: its points, its vertices, its limits, and when it is chosen.
#include <algorithm>
#include <cmath>
#include <map>

#include "lp/fixture.hpp"
#include "lp/known_sparse.hpp"
#include "lp/solve.hpp"
#include "pivotry/error.hpp"

namespace pivotry::test {
namespace {

using lp::Method;

using Barrier = OnTarget;
PIVOTRY_TEST_ON(Barrier, Target::cpu, Target::cuda);

// With no crossover to make up for it. The recipes have free columns, and these dependent rows.
TEST_P(Barrier, ItReachesATightToleranceInFewIterationsAtEveryShape) {
  for (Recipe recipe : {Recipe{.rows = 70, .columns = 130}, Recipe{.rows = 130, .columns = 9},
                        Recipe{.rows = 90, .columns = 200, .density = 0.03},
                        Recipe{.rows = 200, .columns = 70, .density = 0.04},
                        Recipe{.rows = 100, .columns = 140, .density = 0.12}}) {
    for (recipe.seed = 1; recipe.seed <= 2; ++recipe.seed) {
      recipe.redundant = recipe.seed == 2;
      SCOPED_TRACE(to_string(recipe));
      const Known made = known_optimum(recipe);
      const lp::Result result =
          lp::solve(context(), made.program.model(),
                    {.presolve = false, .method = Method::barrier, .tolerance = 1e-8});
      ASSERT_EQ(to_string(result.status), "approximate");
      EXPECT_EQ(result.iterations, result.barrier_iterations);
      EXPECT_LT(result.iterations, 40);
      EXPECT_NEAR(result.objective, made.answer.objective,
                  1e-6 * (1 + std::abs(made.answer.objective)));
      EXPECT_TRUE(lp::check_solution(context(), made.program.model(), result).passed);
    }
  }
}

// A point that postsolve spoils would take a second run.
TEST_P(Barrier, ItsPointsComeBackThroughPresolve) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const Known made = known_optimum(
        {.seed = seed, .rows = 40, .columns = 60, .density = 0.06, .redundant = true});
    const lp::Result result =
        lp::solve(context(), made.program.model(), {.method = Method::barrier, .tolerance = 1e-8});
    EXPECT_EQ(to_string(result.status), "approximate") << seed;
    EXPECT_LT(result.iterations, 18) << seed;
  }
}

// Minimise t with xᵢ + t ≥ 2 and Σx = n, where the normal equations of either side are full.
io::LinearProgram with_full_lines(Index n) {
  io::LinearProgram program;
  program.row_names.resize(n + 1);
  program.column_names.resize(n + 1);
  program.row_lower.assign(n, 2);
  program.row_upper.assign(n, kInfinity);
  program.row_lower.push_back(static_cast<double>(n));
  program.row_upper.push_back(static_cast<double>(n));
  for (std::uint32_t i = 0; i < n; ++i) {
    program.indices.insert(program.indices.end(), {i, static_cast<std::uint32_t>(n)});
    program.offsets.push_back(std::ssize(program.indices));
  }
  for (std::uint32_t i = 0; i < n; ++i) program.indices.push_back(i);
  program.offsets.push_back(std::ssize(program.indices));
  program.values.assign(program.indices.size(), 1);
  program.costs.assign(n, 0);
  program.costs.push_back(1);
  return program;
}

// A full factor would take 200 MB.
TEST_P(Barrier, AFullColumnAndAFullRowLeaveTheFactorSparse) {
  Context small = make_context(GetParam(), {.memory_limit = 16 << 20});
  const lp::Result result =
      lp::solve(small, with_full_lines(5000).model(),
                {.presolve = false, .method = Method::barrier, .tolerance = 1e-8});
  EXPECT_EQ(to_string(result.status), "approximate");
  EXPECT_NEAR(result.objective, 1, 1e-6);
}

TEST_P(Barrier, ASecondRunSparesCrossoverThePushesAcrossAWideFace) {
  const Known made =
      known_optimum({.rows = 40, .columns = 600, .density = 0.05, .dual_degeneracy = 0.9});
  const auto pushes_at = [&](double eagerness) {
    const lp::Result result =
        lp::solve(context(), made.program.model(), {.presolve = false, .method = Method::barrier},
                  {.vertex_eagerness = eagerness});
    expect_objective(result.objective, made.answer.objective);
    return result.iterations - result.barrier_iterations;
  };
  EXPECT_LT(2 * pushes_at(1e9), pushes_at(0));
}

TEST_P(Barrier, AModelWithNoOptimumIsProvedSoUnderATolerance) {
  for (const Status status : {Status::infeasible, Status::unbounded}) {
    const Known made = known(status, {});
    const lp::Result result =
        lp::solve(context(), made.program.model(), {.method = Method::barrier, .tolerance = 1e-4});
    EXPECT_EQ(result.status, status);
    EXPECT_LT(result.barrier_iterations, 40);
    EXPECT_TRUE(lp::check_solution(context(), made.program.model(), result).passed);
  }
}

TEST_P(Barrier, EachLimitNamesItselfAndLeavesWhatAnotherRunGoesOnFrom) {
  const KnownSparse made = known_sparse(100, 4);
  const lp::Model model = made.program.model();
  for (const Index most : {0, 1, 6}) {
    const lp::Result cut =
        lp::solve(context(), model, {.iteration_limit = most, .method = Method::barrier});
    ASSERT_EQ(cut.status, Status::limit);
    EXPECT_EQ(cut.cause, lp::Cause::iteration_limit);
    EXPECT_EQ(cut.iterations, most);
    expect_objective(lp::solve(context(), model, {.start = cut.basis}).objective,
                     made.answer.objective);
  }
  EXPECT_EQ(lp::solve(context(), model, {.time_limit_seconds = 0, .method = Method::barrier}).cause,
            lp::Cause::time_limit);
  const lp::Result stalled =
      lp::solve(context(), model, {.method = Method::barrier, .tolerance = 1e-300});
  EXPECT_EQ(stalled.cause, lp::Cause::stalled);
  expect_near(stalled.x, made.answer.x, 1e-7);
}

// Its first factorisation takes seconds on a CPU thread.
TEST(BarrierOnCpu, AnInterruptIsHeardBeforeTheFirstIteration) {
  Context one(Device::cpu(), {.threads = 1});
  const KnownSparse made = known_sparse(7000, 8);
  int reports = 0;
  try {
    std::ignore = lp::solve(
        one, made.program.model(),
        {.progress = [&](const lp::Iterate&) { return ++reports < 4; }, .method = Method::barrier});
    ADD_FAILURE() << "it was not interrupted";
  } catch (const lp::Interrupted& stop) {
    EXPECT_EQ(stop.result().iterations, 0);
    EXPECT_EQ(std::ssize(stop.result().basis.rows), 7000);
  }
}

TEST_P(Barrier, AnUnpaidPenaltyCostsNeitherIterationsNorDigits) {
  const KnownSparse made = known_sparse(100, 4);
  io::LinearProgram program = made.program;
  for (std::uint32_t i = 0; i < 100; ++i) {
    program.column_names.emplace_back();
    program.indices.push_back(i);
    program.values.push_back(-1);
    program.offsets.push_back(std::ssize(program.values));
    program.costs.push_back(program.sense == lp::Sense::minimize ? 1e10 : -1e10);
  }
  program.column_lower.clear();
  program.column_upper.clear();
  const lp::Result result =
      lp::solve(context(), program.model(),
                {.presolve = false, .method = Method::barrier, .tolerance = 1e-8});
  EXPECT_NEAR(result.objective, made.answer.objective, 1e-6);
  EXPECT_LT(result.iterations, 40);
}

TEST_P(Barrier, AFactorThatDoesNotFitIsRefusedBeforeAnyIteration) {
  const KnownSparse made = known_sparse(1500, 6);
  Context small = make_context(GetParam(), {.memory_limit = 5 << 20});
  const lp::Options options{.progress = [](const lp::Iterate& at) { return at.iterations == 0; },
                            .method = Method::barrier};
  EXPECT_THROW(std::ignore = lp::solve(small, made.program.model(), options), MemoryError);
}

TEST_P(Barrier, AStartIsPassedOverWithAWarning) {
  const Known made = known_dense(6, 12);
  const lp::Result first = lp::solve(context(), made.program.model(), {.method = Method::barrier});
  const lp::Result again =
      lp::solve(context(), made.program.model(), {.start = first.basis, .method = Method::barrier});
  expect_same_bits(again, first);
  EXPECT_EQ(again.notes.warnings.size(), first.notes.warnings.size() + 1);
}

// The least error of a line through noisy points whose slope may change by little at each. First-
// order steps carry a change along it by one point at a time.
io::LinearProgram stiff_fit(Index n) {
  Draws draws(1);
  io::LinearProgram program;
  program.layout = Layout::row_major;
  program.row_names.resize(2 * n - 2);
  program.column_names.resize(3 * n);
  const auto add_row = [&](const std::map<Index, double>& entries, double lower, double upper) {
    for (const auto& [j, value] : entries) {
      program.indices.push_back(static_cast<std::uint32_t>(j));
      program.values.push_back(value);
    }
    program.offsets.push_back(std::ssize(program.indices));
    program.row_lower.push_back(lower);
    program.row_upper.push_back(upper);
  };
  for (Index i = 0; i < n; ++i) {
    const double seen = 9 + 5 * std::sin(static_cast<double>(i) / 200) + draws.real(-1, 1);
    add_row({{i, 1}, {n + i, 1}, {2 * n + i, -1}}, seen, seen);
    if (i >= 2) add_row({{i - 2, 1}, {i - 1, -2}, {i, 1}}, -1e-4, 1e-4);
  }
  program.costs.assign(n, 0);
  program.costs.resize(3 * n, 1);
  return program;
}

TEST_P(Barrier, ItTakesOverFromStepsThatGainLittleAtTheSameIteration) {
  const io::LinearProgram program = stiff_fit(3000);
  const lp::Result result = lp::solve(context(), program.model(), {.tolerance = 1e-7});
  EXPECT_EQ(to_string(result.status), "approximate");
  EXPECT_EQ(result.method, Method::barrier);
  EXPECT_GT(result.pdhg_iterations, 0);
  expect_same_bits(lp::solve(context(), program.model(), {.tolerance = 1e-7}), result);
}

TEST_P(Barrier, ALargeDenseModelGoesToItAndASmallOneDoesNot) {
  const Known large = known_dense(GetParam() == Target::cpu ? 300 : 1500, 3000);
  const lp::Result result = lp::solve(context(), large.program.model());
  EXPECT_EQ(result.method, Method::barrier);
  EXPECT_LT(result.iterations, 60);
  expect_near(result.x, large.answer.x);
  EXPECT_EQ(lp::solve(context(), known_dense(40, 80).program.model()).method, Method::simplex);
}

}  // namespace
}  // namespace pivotry::test
