// What postsolve restores is judged as it is. lp::solve() would mend a fault, and so hide it.
#include "lp/presolve/presolve.hpp"

#include <map>

#include "lp/fixture.hpp"

namespace pivotry::test {
namespace {

using lp::Place;
using Size = std::pair<Index, Index>;

constexpr Size kNothing = {0, 0};

struct RoundTrip {
  Status status;
  Size reduced_size;
};

// Each variable that is not basic is at the bound that its place names.
void expect_in_place(const std::vector<Place>& places, const Numbers& lower, const Numbers& upper,
                     const Numbers& values) {
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (places[at] == Place::basic) continue;
    const lp::presolve::Bounds bounds = {lower[at], upper[at]};
    EXPECT_EQ(places[at] == Place::at_zero, bounds.is_free()) << at;
    ASSERT_TRUE(bounds.has(places[at])) << at;
    if (values.empty()) continue;
    EXPECT_NEAR(values[at], bounds.at(places[at]), 1e-9 * (1 + std::abs(values[at]))) << at;
  }
}

std::vector<bool> basic_set(const lp::Basis& basis) {
  std::vector<bool> set;
  set.reserve(basis.columns.size() + basis.rows.size());
  for (const Place place : basis.columns) set.push_back(place == Place::basic);
  for (const Place place : basis.rows) set.push_back(place == Place::basic);
  return set;
}

class Presolve : public Solving {
 protected:
  static RoundTrip round_trip(const Program& program, Index iteration_limit = 10'000) {
    const lp::ValidatedModel original(core::Backend::of(context()), program.model());
    const lp::presolve::Presolved presolved(original);
    const lp::Model model = presolved.model();
    const lp::Result reduced =
        lp::solve(context(), model, {.iteration_limit = iteration_limit, .presolve = false});
    const lp::Solution restored = presolved.restore(reduced);
    expect_basis(program, restored);
    if (restored.status != Status::limit) expect_answer_of(program, restored);
    if (restored.status != Status::infeasible) {
      expect_objective(restored.objective, reduced.objective);
      expect_near(restored.activities, program.activities(restored.x));
    }
    return {restored.status, {std::ssize(model.row_lower), std::ssize(model.costs)}};
  }

  static void expect_reduced(const Program& program, Size size, Status status = Status::optimal) {
    const RoundTrip trip = round_trip(program);
    EXPECT_EQ(trip.reduced_size, size);
    EXPECT_EQ(to_string(trip.status), to_string(status));
  }

 private:
  // A start that is singular, or has the wrong count, would be repaired.
  static void expect_basis(const Program& program, const lp::Solution& restored) {
    const bool is_optimal = restored.status == Status::optimal;
    expect_in_place(restored.basis.columns, program.column_lower, program.column_upper,
                    is_optimal ? restored.x : Numbers{});
    expect_in_place(restored.basis.rows, program.row_lower, program.row_upper,
                    is_optimal ? restored.activities : Numbers{});
    const lp::Result again =
        lp::solve(context(), program.model(), {.iteration_limit = 0, .start = restored.basis});
    EXPECT_EQ(basic_set(again.basis), basic_set(restored.basis));
    if (is_optimal) {
      EXPECT_EQ(to_string(again.status), "optimal");
    }
  }

  static void expect_answer_of(const Program& program, const lp::Solution& restored) {
    const lp::Check check = lp::check_solution(context(), program.model(), restored);
    EXPECT_TRUE(check.passed) << to_string(restored.status) << ": " << figures_of(check);
    const lp::Result direct = solve(program, {.presolve = false});
    EXPECT_EQ(to_string(restored.status), to_string(direct.status));
    if (direct.status == Status::optimal) expect_objective(restored.objective, direct.objective);
  }
};
PIVOTRY_TEST_ON(Presolve, kSparseCpu);

// No reduction applies to it. Its first three columns are x, y and z, and the others are empty.
Program core_with(const Numbers& more_costs = {}) {
  const auto padded = [&](Numbers row) {
    row.resize(3 + more_costs.size());
    return row;
  };
  Numbers costs = {3, 4, 5};
  costs.insert(costs.end(), more_costs.begin(), more_costs.end());
  Program program = Program::maximizing(costs);
  program.add_row(padded({1, 2, 3}), {.upper = 12});
  program.add_row(padded({3, 1, 2}), {.upper = 12});
  program.add_row(padded({2, 3, 1}), {.upper = 12});
  return program;
}
constexpr Size kCore = {3, 3};

Program with_column(Program program, Index column, const Numbers& entries, Bounds bounds) {
  for (Index i = 0; i < std::ssize(entries); ++i) program(i, column) = entries[i];
  return program.bound_column(column, bounds);
}

TEST_P(Presolve, TheCoreStays) {
  expect_reduced(core_with(), kCore);
}

TEST_P(Presolve, EmptyFreeAndRedundantRowsGo) {
  expect_reduced(core_with().add_row({0, 0, 0}, {-1, 0}), kCore);
  expect_reduced(core_with().add_row({1, -1, 1}, {}), kCore);
  expect_reduced(core_with().add_row({1, 1, 1}, {.lower = -1}), kCore);
}

TEST_P(Presolve, ASingletonRowBecomesABound) {
  expect_reduced(core_with().add_row({-2, 0, 0}, {.lower = -2}), kCore);
  expect_reduced(core_with().add_row({2, 0, 0}, {2, 2}), {3, 2});
}

TEST_P(Presolve, ParallelRowsBecomeOne) {
  expect_reduced(core_with().add_row({-0.1, -0.2, -0.3}, {-1, -0.5}), kCore);
}

TEST_P(Presolve, AForcingRowFixesItsColumns) {
  Program program = with_column(core_with({9, -8}), 3, {1, 1, 1}, {0, 4});
  program = with_column(program, 4, {-1, -2, 1}, {0, 1});
  expect_reduced(Program(program).add_row({0, 0, 0, 1, -2}, {.upper = -2}), kCore);
  expect_reduced(program.add_row({0, 0, 0, -1, 2}, {.lower = 2}), kCore);
}

TEST_P(Presolve, FixedEmptyAndDominatedColumnsGo) {
  expect_reduced(with_column(core_with({1}), 3, {1, -1, 2}, {2, 2}), kCore);
  expect_reduced(with_column(core_with({1}), 3, {}, {-1, 2}), kCore);
  expect_reduced(with_column(core_with({0}), 3, {}, {}), kCore);
  expect_reduced(with_column(core_with({-1}), 3, {1, 1, 2}, {1, 2}), kCore);
}

TEST_P(Presolve, AColumnThatSatisfiesItsRowsForNothingTakesThemAlong) {
  Program program = core_with({0});
  program.add_row({1, 1, 0, -1}, {.upper = 1}).add_row({0, -1, -1, 3}, {.lower = 1});
  expect_reduced(program, kCore);
}

TEST_P(Presolve, ADoubletonEquationEliminatesAColumn) {
  Program program = with_column(core_with({1}), 3, {1, -1, 0}, {0, 0.25});
  expect_reduced(program.add_row({1, 0, 0, -2}, {1, 1}), kCore);
}

TEST_P(Presolve, ASingletonColumnBecomesASlack) {
  for (const double cost : {0, 2}) {
    Program program = core_with({cost}).bound_column(3, {0, 1});
    expect_reduced(program.add_row({1, 1, 1, 2}, {5, 5}), {4, 3});
  }
}

TEST_P(Presolve, AnImpliedFreeColumnIsSubstituted) {
  Program program = with_column(core_with({1}), 3, {1, 1, 0}, {0, kInfinity});
  expect_reduced(program.add_row({1, 1, 2, -1}, {-1, -1}), kCore);
}

TEST_P(Presolve, ParallelColumnsBecomeOne) {
  expect_reduced(with_column(core_with({-6}), 3, {-2, -6, -4}, {-1, 1}).bound_column(0, {0, 1}),
                 kCore);
  expect_reduced(with_column(core_with({5}), 3, {2, 6, 4}, {0, 1}), kCore);
}

TEST_P(Presolve, AConflictIsLeftForTheSimplexMethod) {
  expect_reduced(core_with().add_row({0, 0, 0}, {1, 2}), {4, 3}, Status::infeasible);
  expect_reduced(core_with().add_row({1, 0, 0}, {.upper = -1e-9}), {4, 3}, Status::infeasible);
  expect_reduced(core_with({1}), {3, 4}, Status::unbounded);
}

TEST_P(Presolve, DecimalsThatMissByTheirRoundingAreNoConflict) {
  Program program = Program::minimizing({1, 1}).bound_column(0, {0.1, 1}).bound_column(1, {0.2, 1});
  expect_reduced(program.add_row({1, 1}, {.upper = 0.3}), kNothing);
}

// Bounds of any kind around a value, and often at it.
Bounds bounds_around(double value, double share_fixed, Draws& draws) {
  if (draws.chance(share_fixed)) return {value, value};
  return {draws.chance(0.7) ? value - draws.whole(0, 2) : -kInfinity,
          draws.chance(0.6) ? value + draws.whole(0, 3) : kInfinity};
}

// Small whole numbers, short lines, and some that are multiples of others. It is feasible unless a
// row's bounds have been moved.
Program reducible(std::uint64_t seed, Index most_lines) {
  Draws draws(seed);
  const Index rows = draws.integer(1, most_lines);
  const Index columns = draws.integer(1, most_lines);
  const auto factor = [&] { return draws.sign() * draws.whole(1, 3); };
  Program program = Program::minimizing(Numbers(columns));
  const Index longest = draws.integer(2, 6);
  for (Index i = 0; i < rows; ++i) {
    program.add_row(Numbers(columns), {});
    for (Index k = draws.integer(1, longest); k > 0; --k) {
      program(i, draws.integer(0, columns - 1)) = factor();
    }
    if (!draws.chance(0.1)) continue;
    const Index source = draws.integer(0, i);
    const double ratio = factor();
    for (Index j = 0; j < columns; ++j) program(i, j) = ratio * program(source, j);
  }
  Numbers x(columns);
  for (Index j = 0; j < columns; ++j) {
    x[j] = draws.whole(-2, 3);
    program.bound_column(j, bounds_around(x[j], 0.05, draws));
    program.costs[j] = draws.chance(0.3) ? 0 : factor();
    if (!draws.chance(0.15)) continue;
    const Index source = draws.integer(0, j);
    const double ratio = factor();
    for (Index i = 0; i < rows; ++i) program(i, j) = ratio * program(i, source);
    if (draws.chance(0.5)) program.costs[j] = ratio * program.costs[source];
  }
  const double share_moved = draws.chance(0.4) ? 0.2 : 0;
  for (Index i = 0; const double activity : program.activities(x)) {
    const double move = draws.chance(share_moved) ? factor() : 0;
    program.bound_row(i++, bounds_around(activity + move, 0.3, draws));
  }
  program.sense = draws.chance(0.5) ? lp::Sense::minimize : lp::Sense::maximize;
  program.constant = factor();
  return program;
}

TEST_P(Presolve, RestoresEveryKindOfProof) {
  constexpr std::uint64_t kSeeds = 3000;
  std::map<Status, std::uint64_t> counts;
  std::uint64_t halved = 0;
  for (std::uint64_t seed = 0; seed < kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const Program program = reducible(seed, 4 + static_cast<Index>(seed % 24));
    const RoundTrip trip = round_trip(program);
    ++counts[trip.status];
    halved += static_cast<std::uint64_t>(2 * trip.reduced_size.first <= program.rows());
  }
  for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
    EXPECT_GT(counts[status], kSeeds / 10) << to_string(status);
  }
  EXPECT_GT(halved, kSeeds / 3);
}

TEST_P(Presolve, RestoresABasisFromARunThatWasStopped) {
  int stopped = 0;
  for (std::uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const auto limit = static_cast<Index>(seed % 3);
    stopped += static_cast<int>(round_trip(reducible(seed, 30), limit).status == Status::limit);
  }
  EXPECT_GT(stopped, 50);
}

TEST_P(Presolve, RestoresKnownAnswersOfModelsThatAreBadlyScaled) {
  for (std::uint64_t seed = 0; seed < 100 && !HasFailure(); ++seed) {
    for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
      const Recipe recipe = {.seed = seed,
                             .density = 0.1,
                             .primal_degeneracy = 0.3,
                             .dual_degeneracy = 0.3,
                             .redundant = true,
                             .decades = 1};
      SCOPED_TRACE(to_string(recipe));
      EXPECT_EQ(to_string(round_trip(known(status, recipe).program).status), to_string(status));
    }
  }
}

}  // namespace
}  // namespace pivotry::test
