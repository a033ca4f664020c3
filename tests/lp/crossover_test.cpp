// From a point to a proved basis, and the choice between that way and pivots alone.
#include <map>

#include "lp/fixture.hpp"
#include "lp/known_sparse.hpp"

namespace pivotry::test {
namespace {

using lp::Phase;

// How often each phase was heard of.
struct PhaseLog {
  lp::Options with(lp::Options options) {
    options.progress = [this](const lp::Iterate& iterate) {
      ++reports[iterate.phase];
      return true;
    };
    return options;
  }

  std::map<Phase, int> reports;
};

class Crossover : public Solving {
 protected:
  static Recipe degenerate(std::uint64_t seed) {
    return {.seed = seed,
            .rows = 40,
            .columns = 60,
            .density = 0.2,
            .primal_degeneracy = 0.4,
            .dual_degeneracy = 0.4};
  }
};
PIVOTRY_TEST_ON(Crossover, kSparseCpu, kDenseCpu, kDenseCuda);

TEST_P(Crossover, PushesAloneTakeAnOptimalPointToAnOptimalBasis) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    SCOPED_TRACE(seed);
    const Known made = known_optimum(degenerate(seed));
    PhaseLog log;
    expect_answer(made, log.with({.start_point = {made.answer.x, made.answer.duals}}));
    EXPECT_GT(log.reports[Phase::crossover], 0);
    EXPECT_EQ(log.reports.size(), 1U);
  }
}

TEST_P(Crossover, AnyPointLeadsToTheAnswer) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    const Known optimum = known_optimum(degenerate(seed));
    lp::Point point{optimum.answer.x, optimum.answer.duals};
    Draws draws(seed);
    for (Numbers* list : {&point.x, &point.duals}) {
      for (double& entry : *list) entry += draws.real(-1, 1) * (seed % 2 == 0 ? 1e-6 : 10);
    }
    expect_answer(optimum, {.start_point = point});
    expect_answer(known_infeasible(degenerate(seed)), {.start_point = point});
    expect_answer(known_unbounded(degenerate(seed)), {.start_point = point});
  }
}

TEST_P(Crossover, TheFirstOrderMethodLeadsToEachStatus) {
  for (Recipe recipe : {degenerate(0), Recipe{.rows = 60, .columns = 8, .redundant = true},
                        Recipe{.rows = 30, .columns = 50, .density = 0.1, .decades = 4}}) {
    for (recipe.seed = 1; recipe.seed <= 6; ++recipe.seed) {
      SCOPED_TRACE(to_string(recipe));
      const std::array statuses = {Status::optimal, Status::infeasible, Status::unbounded};
      const Known made = known(statuses.at(recipe.seed % 3), recipe);
      const Judged result = solve_on(by_pdhg(GetParam()), made.program);
      EXPECT_EQ(result.status, made.answer.status);
      if (result.status == Status::optimal)
        expect_objective(result.objective, made.answer.objective);
    }
  }
}

TEST_P(Crossover, AFarkasVectorOfTheFirstOrderMethodNeedsOnlyPushes) {
  int without_pivots = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Known made = known_infeasible({.seed = seed, .rows = 40, .columns = 60, .density = 0.2});
    PhaseLog log;
    EXPECT_EQ(solve_on(by_pdhg(GetParam()), made.program, log.with({})).status, Status::infeasible);
    without_pivots += int{log.reports[Phase::dual_2] == 0};
  }
  EXPECT_GE(without_pivots, 8);
}

TEST_P(Crossover, AnInterruptInEitherStageLeavesAPointThatGoesOn) {
  const Known made = known_optimum(degenerate(3));
  for (const Phase phase : {Phase::pdhg, Phase::crossover}) {
    const auto until_phase = [&](const lp::Iterate& iterate) { return iterate.phase != phase; };
    try {
      std::ignore = lp::solve(context(), made.program.model(),
                              by_pdhg(GetParam()).options({.progress = until_phase}));
      ADD_FAILURE() << "it was not interrupted";
    } catch (const lp::Interrupted& stop) {
      const lp::Result& kept = stop.result();
      EXPECT_NEAR(kept.objective, made.answer.objective, 1e-2);
      expect_answer(made, {.start_point = {kept.x, kept.duals}});
      expect_answer(made, {.start = kept.basis});
    }
  }
}

using Choice = OnTarget;
PIVOTRY_TEST_ON(Choice, Target::cpu, Target::cuda);

// Gives each of n workers a job, where worker i costs (i − j)² + 7 at job j. A job has room for
// two.
io::LinearProgram assignment(Index n) {
  io::LinearProgram program;
  program.row_names.resize(2 * n);
  program.column_names.resize(n * n);
  program.row_lower.assign(n, 1);
  program.row_lower.resize(2 * n, 0);
  program.row_upper.assign(2 * n, 2);
  for (Index at = 0; at < n * n; ++at) {
    const Index i = at / n;
    const Index j = at % n;
    program.indices.insert(program.indices.end(),
                           {static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(n + j)});
    program.offsets.push_back(2 * at + 2);
    program.costs.push_back(static_cast<double>((i - j) * (i - j) + 7));
  }
  program.values.assign(2 * n * n, 1);
  return program;
}

TEST_P(Choice, ALargeModelThatPivotsSolveSoonIsLeftToThem) {
  const lp::Result result = lp::solve(context(), assignment(210).model());
  EXPECT_EQ(result.objective, 7 * 210);
  EXPECT_EQ(result.method, lp::Method::simplex);
}

TEST_P(Choice, OneThatTheyDoNotGoesToTheFirstOrderMethodAtTheSameIteration) {
  const KnownSparse made = known_sparse(3000, 15);
  const auto until_pdhg = [&] {
    try {
      return lp::solve(context(), made.program.model(),
                       {.progress = [](const lp::Iterate& at) { return at.phase != Phase::pdhg; }});
    } catch (const lp::Interrupted& stop) {
      return stop.result();
    }
  };
  const lp::Result result = until_pdhg();
  EXPECT_EQ(result.method, lp::Method::pdhg);
  EXPECT_GT(result.iterations, result.pdhg_iterations);
  expect_same_bits(until_pdhg(), result);
}

}  // namespace
}  // namespace pivotry::test
