// Seeded programs with a known optimum, Farkas vector or ray.
#include <algorithm>

#include "lp/fixture.hpp"

namespace pivotry::test {
namespace {

class KnownAnswers : public Solving {
 protected:
  // Runs through `count` seeds and the storages, and stops at the first failure.
  template <class Make>
  static void expect_family(Recipe recipe, std::uint64_t count, Make make) {
    for (recipe.seed = 1; recipe.seed <= count && !HasFailure(); ++recipe.seed) {
      const Storage storage = kStorages[recipe.seed % kStorages.size()];
      const Known made = make(recipe);
      SCOPED_TRACE(testing::Message() << to_string(made.answer.status) << ", " << to_string(recipe)
                                      << ", " << to_string(storage));
      expect_answer(made, {}, storage);
    }
  }

  static void expect_each_status(const Recipe& recipe, std::uint64_t count = 12) {
    for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
      expect_family(recipe, count, [&](const Recipe& seeded) { return known(status, seeded); });
    }
  }
};
PIVOTRY_TEST_ON_EVERY_ENGINE(KnownAnswers);

TEST_P(KnownAnswers, AUniqueOptimumIsFoundWithItsDualsInEveryStorage) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const Known made = known_optimum({.seed = seed});
    Numbers reduced_costs = made.program.prices(made.answer.duals);
    for (Index j = 0; j < made.program.columns(); ++j) {
      reduced_costs[j] = made.program.costs[j] - reduced_costs[j];
    }
    for (const Storage storage : kStorages) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << to_string(storage));
      const lp::Result result = expect_answer(made, {}, storage);
      expect_near(result.x, made.answer.x);
      expect_near(result.activities, made.program.activities(made.answer.x));
      expect_near(result.duals, made.answer.duals);
      expect_near(result.reduced_costs, reduced_costs);
    }
  }
}

TEST_P(KnownAnswers, Dense) {
  expect_each_status({});
}

TEST_P(KnownAnswers, Sparse) {
  expect_each_status({.rows = 60, .columns = 90, .density = 0.06});
}

TEST_P(KnownAnswers, Tall) {
  expect_each_status({.rows = 120, .columns = 8}, 6);
}

TEST_P(KnownAnswers, Wide) {
  expect_each_status({.rows = 6, .columns = 400}, 6);
}

TEST_P(KnownAnswers, OneRowOrOneColumn) {
  expect_each_status({.rows = 1, .columns = 1});
  expect_each_status({.rows = 1, .columns = 9}, 6);
  expect_each_status({.rows = 9, .columns = 1}, 6);
}

TEST_P(KnownAnswers, PrimalDegenerate) {
  expect_each_status({.rows = 40, .columns = 40, .density = 0.4, .primal_degeneracy = 0.9});
}

TEST_P(KnownAnswers, DualDegenerate) {
  expect_family({.rows = 40, .columns = 60, .dual_degeneracy = 0.8}, 12, known_optimum);
}

TEST_P(KnownAnswers, WhollyDegenerate) {
  expect_family({.primal_degeneracy = 1, .dual_degeneracy = 1}, 12, known_optimum);
}

TEST_P(KnownAnswers, EmptyDuplicateAndDependentLines) {
  expect_each_status({.rows = 32, .columns = 40, .density = 0.5, .redundant = true});
  expect_each_status({.primal_degeneracy = 0.7, .dual_degeneracy = 0.5, .redundant = true});
}

TEST_P(KnownAnswers, BadlyScaled) {
  for (const double decades : {2, 5}) {
    expect_each_status({.decades = decades});
    expect_each_status({.rows = 40, .columns = 50, .density = 0.15, .decades = decades});
  }
}

TEST_P(KnownAnswers, EveryDifficultyAtOnce) {
  expect_each_status({.rows = 50,
                      .columns = 70,
                      .density = 0.2,
                      .primal_degeneracy = 0.5,
                      .dual_degeneracy = 0.5,
                      .redundant = true,
                      .decades = 3});
}

// These have points within the primal tolerance, over which the Farkas vector must win.
TEST_P(KnownAnswers, BarelyInfeasible) {
  const auto barely = [](const Recipe& recipe) { return known_infeasible(recipe, 1e-8); };
  expect_family({.rows = 4, .columns = 5}, 12, barely);
  expect_family({}, 12, barely);
  expect_family({.rows = 40, .columns = 50, .density = 0.15}, 12, barely);
}

// With no margin the feasible set has no interior, and with no costs each of its points is optimal.
TEST_P(KnownAnswers, BarelyFeasible) {
  expect_family({}, 12, [](const Recipe& recipe) {
    Known made = known_infeasible(recipe, 0);
    made.program.costs.assign(recipe.columns, 0);
    made.answer = {.status = Status::optimal, .objective = made.program.constant};
    return made;
  });
}

Known within(double huge, Known made) {
  for (const auto list :
       {&Program::row_lower, &Program::row_upper, &Program::column_lower, &Program::column_upper}) {
    for (double& bound : made.program.*list) bound = std::clamp(bound, -huge, huge);
  }
  return made;
}

TEST_P(KnownAnswers, HugeFiniteBoundsInPlaceOfInfiniteOnes) {
  for (const double huge : {1e9, 1e30}) {
    SCOPED_TRACE(huge);
    expect_family({}, 6, [&](const Recipe& recipe) { return within(huge, known_optimum(recipe)); });
  }
}

// Some optimal vertices lie on the huge bounds, where rounding x alone opens the gap.
TEST_P(KnownAnswers, HugeFiniteBoundsAroundManyOptima) {
  for (const Recipe& recipe :
       {Recipe{.seed = 123, .rows = 1, .columns = 30, .density = 0.31, .dual_degeneracy = 0.5},
        {.seed = 151,
         .rows = 9,
         .columns = 19,
         .density = 0.35,
         .dual_degeneracy = 0.5,
         .redundant = true},
        {.seed = 477, .rows = 54, .columns = 55, .density = 0.38, .redundant = true}}) {
    SCOPED_TRACE(to_string(recipe));
    expect_answer(within(1e10, known_optimum(recipe)));
  }
}

// Their duals are infeasible too, so there is a ray, but no point for it to start from.
TEST_P(KnownAnswers, BadlyScaledAndInfeasibleWithARay) {
  for (const Recipe& recipe :
       {Recipe{.seed = 170, .rows = 3, .columns = 56, .decades = 4},
        {.seed = 2736, .rows = 5, .columns = 32, .redundant = true, .decades = 4}}) {
    SCOPED_TRACE(to_string(recipe));
    expect_answer(known_infeasible(recipe));
  }
}

TEST_P(KnownAnswers, RowCountsAroundPowersOfTwo) {
  for (const Index rows : {31, 32, 33, 63, 64, 65, 127, 128, 129}) {
    expect_family({.rows = rows, .columns = 2 * rows - 1}, 1, known_optimum);
  }
}

// These are large enough for the CPU's dense basis to start a tableau.
TEST_P(KnownAnswers, WideDenseAndDifficult) {
  expect_each_status({.rows = 90, .columns = 901}, 1);
  expect_each_status({.rows = 90,
                      .columns = 901,
                      .primal_degeneracy = 0.5,
                      .dual_degeneracy = 0.5,
                      .redundant = true,
                      .decades = 3},
                     2);
}

TEST_P(KnownAnswers, TheLargeDenseFamily) {
  const Known made = known_dense(260, 520);
  const lp::Result result = expect_answer(made);
  expect_near(result.x, made.answer.x);
  expect_near(result.duals, made.answer.duals);
}

}  // namespace
}  // namespace pivotry::test
