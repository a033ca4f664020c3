// Starting from a basis: a good one saves work, and a bad one costs nothing but work.
#include <algorithm>

#include "lp/fixture.hpp"
#include "pivotry/error.hpp"

namespace pivotry::test {
namespace {

using lp::Place;

class WarmStarts : public Solving {
 protected:
  // change(program, optimum) makes the old optimum wrong, by a little.
  template <class Change>
  static void expect_few_iterations_after(Change change) {
    Index cold_iterations = 0;
    Index warm_iterations = 0;
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
      SCOPED_TRACE(testing::Message() << "seed " << seed);
      Known made = known_dense(60, 120, seed);
      const lp::Result before = expect_answer(made);
      change(made.program, made.answer);
      const lp::Result cold = solve(made.program);
      cold_iterations += cold.iterations;
      warm_iterations +=
          expect_optimum(made.program, cold.objective, {.start = before.basis}).iterations;
    }
    EXPECT_GT(warm_iterations, 0);
    EXPECT_LT(3 * warm_iterations, cold_iterations);
  }

  static lp::Basis uniform(const Program& program, Place columns, Place rows) {
    return {std::vector(program.columns(), columns), std::vector(program.rows(), rows)};
  }
};
PIVOTRY_TEST_ON_EVERY_ENGINE(WarmStarts);

TEST_P(WarmStarts, AnOptimalBasisNeedsNoIteration) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const double degeneracy = seed % 2 == 0 ? 0.6 : 0;
    const Recipe recipe{.seed = seed,
                        .primal_degeneracy = degeneracy,
                        .dual_degeneracy = degeneracy,
                        .decades = seed % 3 == 0 ? 3.0 : 0};
    SCOPED_TRACE(to_string(recipe));
    const Known made = known_optimum(recipe);
    const lp::Result cold = expect_answer(made);
    const lp::Result warm = expect_answer(made, {.start = cold.basis});
    EXPECT_EQ(warm.iterations, 0);
    expect_near(warm.x, cold.x);
    expect_answer(made, {.iteration_limit = 0, .start = cold.basis});
  }
}

TEST_P(WarmStarts, ATighterBoundNeedsFewIterations) {
  expect_few_iterations_after([](Program& program, const lp::Solution& optimum) {
    const auto largest = std::ranges::max_element(optimum.x);
    program.column_upper[largest - optimum.x.begin()] = 0.95 * *largest;
  });
}

TEST_P(WarmStarts, ABetterCostNeedsFewIterations) {
  expect_few_iterations_after([](Program& program, const lp::Solution& optimum) {
    const Index unused = std::ranges::find(optimum.x, 0) - optimum.x.begin();
    program.costs[unused] = program.prices(optimum.duals)[unused] + 0.02;
  });
}

TEST_P(WarmStarts, TheLastBasisOfAnyStatusLeadsToItAgain) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    for (const Known& made : {known_infeasible({.seed = seed}), known_unbounded({.seed = seed})}) {
      SCOPED_TRACE(testing::Message() << to_string(made.answer.status) << ", seed " << seed);
      expect_answer(made, {.start = expect_answer(made).basis});
    }
  }
}

TEST_P(WarmStarts, ASingularBasisIsRepaired) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const Recipe recipe{.seed = seed, .redundant = true};
    SCOPED_TRACE(to_string(recipe));
    const Known made = known_optimum(recipe);
    lp::Basis start = uniform(made.program, Place::at_lower, Place::at_lower);
    std::fill_n(start.columns.begin(), recipe.rows, Place::basic);
    expect_answer(made, {.start = start});
  }
}

TEST_P(WarmStarts, TooManyOrTooFewBasicsAndUnsuitablePlacesAreRepaired) {
  const Known made = known_optimum({});
  constexpr std::array kPlaces = {Place::basic, Place::at_lower, Place::at_upper, Place::at_zero};
  for (const Place columns : kPlaces) {
    for (const Place rows : kPlaces) {
      SCOPED_TRACE(testing::Message()
                   << "places " << static_cast<int>(columns) << " and " << static_cast<int>(rows));
      expect_answer(made, {.start = uniform(made.program, columns, rows)});
    }
  }
}

TEST_P(WarmStarts, ARandomBasisChangesNoAnswer) {
  for (std::uint64_t seed = 1; seed <= 12 && !HasFailure(); ++seed) {
    const Recipe recipe{.seed = seed, .density = 0.3, .redundant = seed % 2 == 0};
    Draws draws(seed);
    lp::Basis start{std::vector<Place>(recipe.columns), std::vector<Place>(recipe.rows)};
    for (std::vector<Place>* places : {&start.columns, &start.rows}) {
      for (Place& place : *places) {
        place = draws.chance(0.4) ? Place::basic : static_cast<Place>(draws.integer(1, 3));
      }
    }
    for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
      SCOPED_TRACE(testing::Message() << to_string(status) << ", " << to_string(recipe));
      expect_answer(known(status, recipe), {.start = start}, kStorages[seed % kStorages.size()]);
    }
  }
}

TEST_P(WarmStarts, ABasisOfTheWrongSizeIsRefused) {
  const Program program = known_optimum({}).program;
  const lp::Basis whole = uniform(program, Place::at_lower, Place::basic);
  lp::Basis too_long = whole;
  too_long.rows.push_back(Place::basic);
  for (const lp::Basis& start : {too_long, {whole.columns, {}}, {{}, whole.rows}}) {
    EXPECT_THROW(solve(program, {.start = start}), UsageError);
  }
}

}  // namespace
}  // namespace pivotry::test
