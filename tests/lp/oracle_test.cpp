// The solver against answers that were found another way.
#include "lp/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "lp/fixture.hpp"

namespace pivotry::test {
namespace {

using Oracles = Solving;
PIVOTRY_TEST_ON_EVERY_METHOD(Oracles);

// So few values make ties, empty lines and parallel planes common.
Program tiny_program(Draws& draws) {
  const auto numbers = [&](Index count) {
    Numbers list(count);
    for (double& entry : list) entry = draws.whole(-2, 2);
    return list;
  };
  const auto bounds = [&] {
    const double lower = draws.whole(-3, 1);
    return Bounds{draws.chance(0.4) ? -kInfinity : lower,
                  draws.chance(0.4) ? kInfinity : lower + draws.whole(0, 4)};
  };
  const Index columns = draws.integer(1, 4);
  Program program = Program::minimizing(numbers(columns));
  if (draws.chance(0.5)) program.sense = lp::Sense::maximize;
  for (Index j = 0; j < columns; ++j) program.bound_column(j, bounds());
  for (Index rows = draws.integer(1, 4); rows > 0; --rows) {
    const Numbers row = numbers(columns);
    program.add_row(row, bounds());
  }
  return program;
}

TEST_P(Oracles, TinyProgramsAgreeWithTheirVertices) {
  std::map<Status, int> seen;
  for (std::uint64_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Draws draws(seed);
    const Program program = tiny_program(draws);
    const Verdict verdict = enumerate_vertices(program);
    expect_answer({program, {verdict.status, verdict.objective}}, {},
                  kStorages[seed % kStorages.size()]);
    ++seen[verdict.status];
  }
  EXPECT_EQ(seen.size(), 3U);
}

// Column sinks·i + j ships from source i to sink j. One row always follows from the others.
Program transport(const Numbers& costs, const Numbers& supplies, const Numbers& demands) {
  const Index sources = std::ssize(supplies);
  const Index sinks = std::ssize(demands);
  Program program = Program::minimizing(costs);
  for (const Numbers* amounts : {&supplies, &demands}) {
    for (const double amount : *amounts) program.add_row(Numbers(costs.size()), {amount, amount});
  }
  for (Index route = 0; route < sources * sinks; ++route) {
    program(route / sinks, route) = program(sources + route % sinks, route) = 1;
  }
  return program;
}

// With whole amounts, transport is the assignment of single units, and every vertex is whole.
TEST_P(Oracles, AssignmentAndTransportAgreeWithRecursionOverSets) {
  constexpr Index kUnits = 14;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Draws draws(seed);
    const bool is_assignment = seed % 2 == 0;
    const Index places = is_assignment ? kUnits : 6;
    Numbers costs(places * places);
    for (double& cost : costs) cost = draws.whole(0, seed % 4 < 2 ? 3 : 1000);

    std::vector<Index> source_of(kUnits);
    std::vector<Index> sink_of(kUnits);
    Numbers supplies(places);
    Numbers demands(places);
    for (Index unit = 0; unit < kUnits; ++unit) {
      source_of[unit] = is_assignment ? unit : draws.integer(0, places - 1);
      sink_of[unit] = is_assignment ? unit : draws.integer(0, places - 1);
      ++supplies[source_of[unit]];
      ++demands[sink_of[unit]];
    }
    std::vector<Numbers> unit_costs(kUnits);
    for (Index unit = 0; unit < kUnits; ++unit) {
      for (const Index sink : sink_of) {
        unit_costs[unit].push_back(costs[source_of[unit] * places + sink]);
      }
    }

    const lp::Result result =
        expect_optimum(transport(costs, supplies, demands), cheapest_assignment(unit_costs), {},
                       Storage::sparse_columns);
    for (const double amount : result.x) EXPECT_NEAR(amount, std::round(amount), 1e-9);
    ++demands[0];
    EXPECT_EQ(solve(transport(costs, supplies, demands)).status, Status::infeasible);
  }
}

// 0.1 and its like are rounded, so the dependent row contradicts the others by about 1e-16.
TEST_P(Oracles, RoundingDoesNotMakeABalancedTransportInfeasible) {
  for (const double unit : {0.1, 1e6 / 3, 1e9 / 7}) {
    expect_optimum(transport({1, 2, 3, 3, 2, 1}, {3 * unit, 7 * unit}, {unit, 5 * unit, 4 * unit}),
                   15 * unit);
  }
}

// The step is too short to change the basis of these programs, whose optimum is not degenerate.
TEST_P(Oracles, DualsAndReducedCostsAreRatesOfChange) {
  constexpr double kStep = 0x1p-16;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Program program = known_optimum({.seed = seed, .rows = 5, .columns = 7}).program;
    const lp::Result result = solve(program);
    ASSERT_EQ(result.status, Status::optimal);
    const auto rate_with = [&](double& lower, double& upper) {
      const Bounds before{lower, upper};
      lower += kStep;
      upper += kStep;
      const double objective = solve(program).objective;
      lower = before.lower;
      upper = before.upper;
      return (objective - result.objective) / kStep;
    };
    for (Index i = 0; i < program.rows(); ++i) {
      EXPECT_NEAR(rate_with(program.row_lower[i], program.row_upper[i]), result.duals[i], 1e-6);
    }
    for (Index j = 0; j < program.columns(); ++j) {
      EXPECT_NEAR(rate_with(program.column_lower[j], program.column_upper[j]),
                  result.reduced_costs[j], 1e-6);
    }
  }
}

}  // namespace
}  // namespace pivotry::test
