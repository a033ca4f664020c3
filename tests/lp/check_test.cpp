// The check's figures on claims that are small enough to work out by hand.
#include <gtest/gtest.h>

#include <cmath>

#include "lp/owned_program.hpp"
#include "pivotry/error.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

using lp::Check;
using lp::Solution;

Check check(const Program& program, const Solution& claim, Storage storage = Storage::dense_rows) {
  Context context(Device::cpu());
  return lp::check_solution(context, Stored(program, storage).model(), claim);
}

Solution optimal(const Numbers& x, const Numbers& duals) {
  return {.status = Status::optimal, .x = x, .duals = duals};
}
Solution infeasible(const Numbers& farkas) {
  return {.status = Status::infeasible, .farkas = farkas};
}
Solution unbounded(const Numbers& x, const Numbers& ray) {
  return {.status = Status::unbounded, .x = x, .ray = ray};
}

// The optimum is 36, at (2, 6), with the duals (0, 1.5, 1).
Program workshop() {
  return Program::maximizing({3, 5})
      .add_row({1, 0}, {.upper = 4})
      .add_row({0, 2}, {.upper = 12})
      .add_row({3, 2}, {.upper = 18});
}

TEST(CheckOfAnOptimum, PassesAnExactOneAndLeavesTheOtherFiguresOut) {
  for (const Storage storage : kStorages) {
    const Check result = check(workshop(), optimal({2, 6}, {0, 1.5, 1}), storage);
    EXPECT_TRUE(result.passed);
    EXPECT_LT(result.primal_violation, 1e-17);
    EXPECT_LT(result.dual_violation, 1e-17);
    EXPECT_EQ(result.gap, 0);
    EXPECT_TRUE(std::isnan(result.margin) && std::isnan(result.residual));
  }
}

TEST(CheckOfAnOptimum, MeasuresEachFigure) {
  EXPECT_NEAR(check(workshop(), optimal({3, 6}, {0, 1.5, 1})).primal_violation, 3.0 / 19, 1e-8);
  EXPECT_EQ(check(workshop(), optimal({-0.5, 6}, {0, 1.5, 1})).primal_violation, 0.5);
  EXPECT_NEAR(check(workshop(), optimal({2, 6}, {0, 1, 1})).dual_violation, 1.0 / 6, 1e-8);
  EXPECT_EQ(check(workshop(), optimal({2, 6}, {-0.75, 1.25, 1.25})).dual_violation, 0.75);
  EXPECT_DOUBLE_EQ(check(workshop(), optimal({1, 6}, {0, 1.5, 1})).gap, 3.0 / 34);
}

TEST(CheckOfAnOptimum, DrawsEachLineWhereItIsStated) {
  const Program idle = Program::minimizing({0, 1}).add_row({1, 0}, {.lower = 0});
  EXPECT_TRUE(check(idle, optimal({-0.9e-7, 0}, {0})).passed);
  EXPECT_FALSE(check(idle, optimal({-1.1e-7, 0}, {0})).passed);
  EXPECT_TRUE(check(idle, optimal({0, 0}, {0.9e-7})).passed);
  EXPECT_FALSE(check(idle, optimal({0, 0}, {1.1e-7})).passed);
  EXPECT_TRUE(check(idle, optimal({0, 0.9e-9}, {0})).passed);
  EXPECT_FALSE(check(idle, optimal({0, 1.1e-9}, {0})).passed);
}

TEST(CheckOfAnOptimum, HoldsOptionalValuesToTheRest) {
  Program program = workshop();
  program.constant = 4;
  Solution full = optimal({2, 6}, {0, 1.5, 1});
  full.objective = 40;
  full.activities = {2, 12, 18};
  full.reduced_costs = {0, 0};
  EXPECT_TRUE(check(program, full).passed);
  const auto passes_after = [&](auto change) {
    Solution claim = full;
    change(claim);
    return check(program, claim).passed;
  };
  EXPECT_FALSE(passes_after([](Solution& claim) { claim.objective = 36; }));
  EXPECT_FALSE(passes_after([](Solution& claim) { claim.objective += 1e-7; }));
  EXPECT_FALSE(passes_after([](Solution& claim) { claim.objective = kInfinity; }));
  EXPECT_FALSE(passes_after([](Solution& claim) { claim.activities[0] += 1e-6; }));
  EXPECT_FALSE(passes_after([](Solution& claim) { claim.reduced_costs[1] = -1e-6; }));
}

TEST(CheckOfAnOptimum, IsNotLoosenedByLargeNumbersElsewhere) {
  Program program = workshop();
  program.constant = 1e15;
  program.bound_column(0, {0, 1e30}).bound_row(2, {-1e30, 18});
  EXPECT_TRUE(check(program, optimal({2, 6}, {0, 1.5, 1})).passed);
  EXPECT_GT(check(program, optimal({2.001, 6}, {0, 1.5, 1})).primal_violation, 1e-4);
  EXPECT_GT(check(program, optimal({1.999, 6}, {0, 1.5, 1})).gap, 1e-5);
}

TEST(CheckOfAnOptimum, IsNotLoosenedBySmallUnits) {
  const Program small_row = Program::minimizing({1}).add_row({1e-10}, {.lower = 1e-10});
  EXPECT_NEAR(check(small_row, optimal({0}, {0})).primal_violation, 0.5, 1e-8);
  EXPECT_NEAR(check(Program::minimizing({-1e-10}), optimal({0}, {})).dual_violation, 0.5, 1e-8);
}

TEST(CheckOfAnOptimum, AddsRepeatsBeforeTakingARowsScale) {
  const std::vector<Index> offsets = {0, 3};
  const std::vector<std::uint32_t> indices = {0, 1, 0};
  const Numbers values = {1, 1e-10, -1};
  const Numbers costs = {0, 1};
  const Numbers lower = {1e-10};
  const lp::Model model{lp::SparseView{{1, 2, offsets, indices}, values}, costs, lower};
  Context context(Device::cpu());
  EXPECT_FALSE(lp::check_solution(context, model, optimal({1e9, 0}, {0})).passed);
}

TEST(CheckOfAnOptimum, AllowsForRoundingButNotForHugeTermsThatCancel) {
  Program balance = Program::minimizing({0, 0}).add_row({1, -3}, {0, 0});
  EXPECT_TRUE(check(balance, optimal({1e11, 1e11 / 3}, {0})).passed);
  balance.add_row({1, -3}, {1, 1});
  EXPECT_FALSE(check(balance, optimal({3e17, 1e17}, {0, 0})).passed);

  // x = (1, 0) is the worst point, and the duals drown its reduced cost.
  const Program twins = Program::minimizing({1, 0})
                            .add_row({1, 1}, {1, 1})
                            .add_row({1, 1}, {1, 1})
                            .add_row({1, 1}, {1, 1});
  for (const double huge : {1e13, 1e17, 1e30, 1e300}) {
    EXPECT_FALSE(check(twins, optimal({1, 0}, {huge, 1, -huge})).passed) << huge;
  }
}

TEST(CheckOfAnOptimum, KeepsNoiseTimesAFarBoundOutOfTheGap) {
  Program program = workshop();
  program.bound_column(0, {-1e30, 1e30}).bound_row(0, {-1e30, 1e30});
  EXPECT_TRUE(check(program, optimal({2, 6}, {1e-14, 1.5, 1 + 1e-15})).passed);
  EXPECT_FALSE(check(program, optimal({2, 6}, {1e-9, 1.5, 1})).passed);
}

TEST(CheckOfAnOptimum, LetsNoViolationCancelAGap) {
  const Check result = check(Program::minimizing({1e6, 1}), optimal({-1e-8, 1e-2}, {}));
  EXPECT_LT(result.primal_violation, 1e-7);
  EXPECT_NEAR(result.gap, 2e-2, 1e-9);
}

TEST(CheckOfCrossedBounds, FindsThemInfeasibleAndNeverFeasible) {
  const Program column = Program::minimizing({0}).add_row({1}, {}).bound_column(0, {1e-12, 0});
  const Program row = Program::minimizing({0}).add_row({1}, {1e-12, 0});
  for (const Program& program : {column, row}) {
    EXPECT_TRUE(check(program, infeasible({0})).passed);
    EXPECT_EQ(check(program, infeasible({0})).margin, 1e-12);
    EXPECT_FALSE(check(program, optimal({0}, {0})).passed);
  }
}

Program apart_by(double distance) {
  return Program::minimizing({0, 0})
      .add_row({1, 1}, {.lower = 1 + distance})
      .add_row({2, 2}, {.upper = 2});
}

TEST(CheckOfAFarkasVector, ScalesItAndMeasuresItsMargin) {
  for (const double length : {1e-300, 1.0, 1e300}) {
    const Check result = check(apart_by(3), infeasible({2 * length, -length}));
    EXPECT_TRUE(result.passed);
    EXPECT_DOUBLE_EQ(result.margin, 3);
    EXPECT_EQ(result.residual, 0);
    EXPECT_TRUE(std::isnan(result.primal_violation) && std::isnan(result.gap));
  }
  EXPECT_TRUE(check(apart_by(1.1e-10), infeasible({2, -1})).passed);
  EXPECT_FALSE(check(apart_by(0.9e-10), infeasible({2, -1})).passed);
  EXPECT_FALSE(check(apart_by(3), infeasible({0, 0})).passed);
  EXPECT_FALSE(check(apart_by(3), infeasible({-2, 1})).passed);
}

TEST(CheckOfAFarkasVector, LimitsWhatPointsToNoBound) {
  EXPECT_TRUE(check(apart_by(3), infeasible({1, -0.5 + 0.4e-12})).passed);
  EXPECT_FALSE(check(apart_by(3), infeasible({1, -0.5 + 0.6e-12})).passed);
  const Program with_free_row = apart_by(3).add_row({1, 0}, {});
  EXPECT_TRUE(check(with_free_row, infeasible({1, -0.5, 0.9e-12})).passed);
  EXPECT_FALSE(check(with_free_row, infeasible({1, -0.5, 1.1e-12})).passed);
}

TEST(CheckOfAFarkasVector, FindsNoProofForAFeasibleModel) {
  const Program small_column = Program::minimizing({0}).add_row({1e-13}, {.lower = 1});
  EXPECT_FALSE(check(small_column, infeasible({1})).passed);
  const Program large_row = Program::minimizing({0}).add_row({1}, {.lower = 1}).add_row({1e13}, {});
  EXPECT_FALSE(check(large_row, infeasible({1, -1e-13})).passed);
  // The rounding of 1/3, times the bounds, is above the least margin.
  const Program twins = Program::minimizing({0}).add_row({1}, {1e9, 1e9}).add_row({3}, {3e9, 3e9});
  EXPECT_FALSE(check(twins, infeasible({1, -1.0 / 3})).passed);
}

TEST(CheckOfAFarkasVector, TakesAFarBoundAsInfiniteWhereOnlyNoiseMeetsIt) {
  Program program = Program::minimizing({0}).add_row({1}, {.lower = 2}).add_row({3}, {.upper = 3});
  program.bound_column(0, {-1e30, 1e30});
  EXPECT_TRUE(check(program, infeasible({1, -1.0 / 3})).passed);
  EXPECT_FALSE(check(program, infeasible({1, -1.0 / 3 + 1e-13})).passed);
}

Program corridor() {
  return Program::maximizing({2, 1, 0}).add_row({1, -1, 0}, {-1, 1});
}

TEST(CheckOfARay, ScalesItAndMeasuresItsMargin) {
  const Check result = check(corridor(), unbounded({1, 0, 0}, {8, 8, 0}));
  EXPECT_TRUE(result.passed);
  EXPECT_EQ(result.margin, 3);
  EXPECT_EQ(result.residual, 0);
  EXPECT_TRUE(std::isnan(result.dual_violation) && std::isnan(result.gap));
  EXPECT_TRUE(check(Program::minimizing({-1e-20}), unbounded({0}, {1})).passed);
}

TEST(CheckOfARay, NeedsAFeasiblePointAndAnImprovement) {
  EXPECT_FALSE(check(corridor(), unbounded({2, 0, 0}, {1, 1, 0})).passed);
  EXPECT_FALSE(check(corridor(), unbounded({1, 0, 0}, {0, 0, 0})).passed);
  EXPECT_FALSE(check(corridor(), unbounded({1, 0, 0}, {0, 0, 1})).passed);
  EXPECT_FALSE(check(corridor(), unbounded({1, 0, 0}, {1e-11, 1e-11, 1})).passed);
  Solution claim = unbounded({1, 0, 0}, {1, 1, 0});
  claim.objective = 2;
  EXPECT_TRUE(check(corridor(), claim).passed);
  claim.objective = 2 + 1e-8;
  EXPECT_FALSE(check(corridor(), claim).passed);
}

TEST(CheckOfARay, LimitsMovementTowardABound) {
  EXPECT_TRUE(check(corridor(), unbounded({0, 0, 0}, {1, 1 - 2.9e-12, -0.9e-12})).passed);
  EXPECT_FALSE(check(corridor(), unbounded({0, 0, 0}, {1, 1 - 3.1e-12, 0})).passed);
  EXPECT_FALSE(check(corridor(), unbounded({0, 0, 0}, {1, 1, -1.1e-12})).passed);
}

TEST(CheckOfARay, FindsNoProofForABoundedModel) {
  EXPECT_FALSE(check(Program::minimizing({0, 1e6}), unbounded({0, 0}, {1, -1e-13})).passed);
  const Program level = Program::minimizing({1e8, -1e8}).add_row({1, -1}, {.lower = 0});
  EXPECT_FALSE(check(level, unbounded({0, 0}, {1 - 1e-13, 1})).passed);
}

TEST(CheckOfAClaim, PassesNoStatusThatClaimsNothing) {
  Solution claim = optimal({2, 6}, {0, 1.5, 1});
  for (const Status status : {Status::limit, Status::check_failed, Status::ok}) {
    claim.status = status;
    EXPECT_FALSE(check(workshop(), claim).passed);
  }
}

TEST(CheckOfAClaim, NamesAListOfTheWrongSize) {
  const auto expect_refused = [](const std::string& text, const Solution& claim) {
    expect_error<UsageError>(text, [&] { return check(workshop(), claim); });
  };
  expect_refused("2 entries in x, but has 1", optimal({2}, {0, 1.5, 1}));
  expect_refused("3 entries in duals, but has 0", optimal({2, 6}, {}));
  expect_refused("in farkas", infeasible({1}));
  expect_refused("in ray", unbounded({2, 6}, {}));
  Solution claim = optimal({2, 6}, {0, 1.5, 1});
  claim.reduced_costs = {0};
  expect_refused("in reduced_costs", claim);
  claim.activities = {0};
  expect_refused("in activities", claim);
}

}  // namespace
}  // namespace pivotry::test
