// Answers are true of the model as it was given, or within the rounding of its numbers.
#include <cmath>
#include <limits>

#include "lp/fixture.hpp"
#include "lp/solve.hpp"
#include "pivotry/error.hpp"

namespace pivotry::test {
namespace {

using lp::Accuracy;
using lp::Place;

using Exact = Solving;
PIVOTRY_TEST_ON_EVERY_METHOD(Exact);

// x = a, y = b and x + y = sum.
Program balance(double a, double b, double sum) {
  Program program = Program::minimizing({1, 1});
  return program.add_row({1, 0}, {a, a}).add_row({0, 1}, {b, b}).add_row({1, 1}, {sum, sum});
}

// Maximises x₀ ≤ 100 under xₖ ≤ 1000·xₖ₊₁, where two rows hold the last at 0.
Program big_m_chain(Index links) {
  Numbers costs(links + 2);
  costs[0] = 1;
  Program program = Program::maximizing(costs);
  const auto row = [&](Index first, double a, double b) {
    Numbers entries(links + 2);
    entries[first] = a;
    entries[first + 1] = b;
    return entries;
  };
  for (Index k = 0; k < links; ++k) program.add_row(row(k, 1, -1000), {.upper = 0});
  program.add_row(row(links, 1, 1), {1, 1}).add_row(row(links, 0, 1), {.lower = 1});
  return program.bound_column(0, {0, 100});
}

TEST_P(Exact, NoDepthOfBigMRowsLetsAnythingThrough) {
  for (const Index links : {1, 3, 5, 7, 9, 20, 60, 100}) {
    SCOPED_TRACE(links);
    Program program = big_m_chain(links);
    const Judged closed = expect_optimum(program, 0);
    EXPECT_EQ(closed.objective, 0);
    EXPECT_EQ(closed.check.accuracy, Accuracy::exact);
    EXPECT_EQ(solve(program.bound_column(0, {0, kInfinity})).status, Status::optimal);
    EXPECT_EQ(solve(program.bound_column(0, {1, 100})).status, Status::infeasible);
  }
}

// Maximises x₀ ≤ 100 down a chain of big-M rows to x₄ ≤ b − 5·a ≤ 0, with b = 1. So the optimum is
// 0, but at x₀ = 100 double-double loses x₄ = 10⁻²⁹ beside b.
Program lost_term() {
  Program program = Program::maximizing({1, 0, 0, 0, 0, 0, 0});
  program.add_row({1, -1e7, 0, 0, 0, 0, 0}, {.upper = 0});
  program.add_row({0, 1, -1e8, 0, 0, 0, 0}, {.upper = 0});
  program.add_row({0, 0, 1, -1e9, 0, 0, 0}, {.upper = 0});
  program.add_row({0, 0, 0, 1, -1e7, 0, 0}, {.upper = 0});
  program.add_row({0, 0, 0, 0, 1, 5, -1}, {.upper = 0});
  program.add_row({0, 0, 0, 0, 0, 5, -1}, {.lower = 0});
  return program.bound_column(0, {0, 100}).bound_column(6, {1, 1});
}

// A large model can use up the work for BigFloats, as this one does at once.
TEST_P(Exact, AnAnswerThatMayHaveLostATermIsNotGiven) {
  const Program program = lost_term();
  EXPECT_EQ(expect_optimum(program, 0).check.accuracy, Accuracy::exact);
  const lp::Result hurried =
      lp::solve(context(), program.model(), GetParam().options(), {.boosting_effort = 0});
  if (hurried.status == Status::check_failed) return;
  EXPECT_EQ(hurried.status, Status::optimal);
  EXPECT_EQ(hurried.objective, 0);
}

TEST_P(Exact, DecimalsBalanceWithinTheirRounding) {
  EXPECT_EQ(expect_optimum(balance(0.1, 0.2, 0.3), 0.3).check.accuracy, Accuracy::rounding);
  EXPECT_EQ(expect_optimum(balance(0.25, 0.5, 0.75), 0.75).check.accuracy, Accuracy::exact);
  EXPECT_EQ(solve(balance(0.1, 0.2, 0.3 + 1e-14)).status, Status::infeasible);
}

TEST_P(Exact, WholeNumbersAreNotRounded) {
  const Judged result = solve(balance(1e15, 1e15, 2e15 + 1));
  EXPECT_EQ(result.status, Status::infeasible);
  EXPECT_EQ(result.check.margin, 1);
}

TEST_P(Exact, BoundsMayCrossByTheirRounding) {
  Program program = Program::minimizing({1});
  EXPECT_EQ(expect_optimum(program.bound_column(0, {0.1 + 0.2, 0.3}), 0.3).check.accuracy,
            Accuracy::rounding);
  EXPECT_EQ(solve(program.bound_column(0, {0.3 + 1e-14, 0.3})).status, Status::infeasible);
}

TEST_P(Exact, RoundingIsThatOfTheTypeInWhichANumberCame) {
  const Program program = balance(0.1F, 0.2F, 0.3F);
  lp::Model model = program.model();
  const auto status = [&] { return lp::solve(context(), model, GetParam().options()).status; };
  EXPECT_EQ(status(), Status::infeasible);
  model.epsilons.costs = model.epsilons.matrix = std::numeric_limits<float>::epsilon();
  EXPECT_EQ(status(), Status::infeasible);
  model.epsilons = {.row_bounds = std::numeric_limits<float>::epsilon()};
  EXPECT_EQ(status(), Status::optimal);
}

TEST_P(Exact, ThePrimalToleranceAcceptsThatMuchAndTheResultSaysSo) {
  const Program program = balance(1, 2, 3 + 3e-6);
  const auto within = [&](double primal) {
    return lp::solve(context(), program.model(), GetParam().options({.tolerances = {primal}}));
  };
  EXPECT_NEAR(solve(program).check.margin, 3e-6, 1e-15);
  EXPECT_EQ(within(0.9e-6).status, Status::infeasible);

  const lp::Result accepted = within(1.1e-6);
  ASSERT_EQ(accepted.status, Status::optimal);
  EXPECT_EQ(accepted.check.accuracy, Accuracy::tolerance);
  expect_near(accepted.activities, program.row_lower, 1.1e-6);
  EXPECT_TRUE(lp::check_solution(context(), program.model(), accepted, {1.1e-6}).passed);
  EXPECT_FALSE(lp::check_solution(context(), program.model(), accepted).passed);
}

TEST_P(Exact, TheDualToleranceAcceptsARayThatGainsLess) {
  Program program = Program::minimizing({1, -1e-10});
  program.add_row({1, 1}, {.lower = 1}).bound_column(0, {2, 3});
  const auto within = [&](double dual) {
    return lp::solve(context(), program.model(), GetParam().options({.tolerances = {0, dual}}));
  };
  EXPECT_EQ(solve(program).status, Status::unbounded);
  EXPECT_EQ(within(1e-11).status, Status::unbounded);

  const lp::Result accepted = within(1e-9);
  ASSERT_EQ(accepted.status, Status::optimal);
  EXPECT_EQ(accepted.check.accuracy, Accuracy::tolerance);
  expect_objective(accepted.objective, 2);
}

TEST_P(Exact, AToleranceThatIsNotNeededChangesNothing) {
  const Judged result = expect_optimum(big_m_chain(5), 0, {.tolerances = {1e-3, 1e-3}});
  EXPECT_EQ(result.check.accuracy, Accuracy::exact);
}

// The alternating sum of binomials (n choose k)·p(k) is zero for each polynomial p of lower degree.
// So the least largest error of such a fit to (−1)ᵏ on 0…n is 1, which p = 0 attains. Up to degree
// 12 every power is a whole number that double holds.
Program alternating_fit(Index degree) {
  Numbers costs(degree + 2);
  costs.back() = 1;
  Program program = Program::minimizing(costs);
  for (Index k = 0; k <= degree + 1; ++k) {
    Numbers row = {1};
    while (std::ssize(row) <= degree) row.push_back(row.back() * static_cast<double>(k));
    // The cubic changes the best polynomial, and not its error.
    const auto value = static_cast<double>(k * k * k + (k % 2 == 0 ? 1 : -1));
    row.push_back(1);
    program.add_row(row, {.lower = value});
    row.back() = -1;
    program.add_row(row, {.upper = value});
  }
  for (Index j = 0; j <= degree; ++j) program.bound_column(j, {});
  return program;
}

TEST_P(Exact, AFitByHighPowersIsSolvedAndHeedsTheIterationLimit) {
  const Program program = alternating_fit(12);
  const Judged whole = expect_optimum(program, 1);
  EXPECT_EQ(whole.check.accuracy, Accuracy::exact);
  // The other methods' limits leave no vertex.
  if (whole.method != lp::Method::simplex) return;
  for (Index limit = 0; limit < whole.iterations; limit += 1 + limit / 4) {
    SCOPED_TRACE(limit);
    const Judged part = solve(program, {.iteration_limit = limit});
    EXPECT_LE(part.iterations, limit);
    expect_optimum(program, 1, {.start = part.basis});
  }
}

// Within 10⁻⁷ the chain's first column can be 100, since the last then needs only 10⁻¹³.
TEST(ExactCheck, ABasisExposesAnAnswerThatHoldsOnlyWithinTolerances) {
  Context context(Device::cpu());
  const Program program = big_m_chain(5);
  lp::Solution claim{.status = Status::optimal,
                     .objective = 100,
                     .x = {100, 0.1, 1e-4, 1e-7, 1e-10, 1e-13, 1 - 1e-13},
                     .duals = Numbers(7)};
  const lp::Check loose = lp::check_solution(context, program.model(), claim);
  EXPECT_TRUE(loose.passed);
  EXPECT_EQ(loose.accuracy, Accuracy::tolerance);

  claim.basis = {std::vector(7, Place::basic), std::vector(7, Place::at_upper)};
  claim.basis.columns[0] = Place::at_upper;
  claim.basis.rows[6] = Place::basic;
  EXPECT_FALSE(lp::check_solution(context, program.model(), claim).passed);
}

TEST(ExactOptions, TolerancesAndEpsilonsMustBeInRange) {
  Context context(Device::cpu());
  const Program program = balance(1, 2, 3);
  for (const double bad : {-1e-9, std::nan(""), kInfinity}) {
    SCOPED_TRACE(bad);
    lp::Model model = program.model();
    EXPECT_THROW(std::ignore = lp::solve(context, model, {.tolerances = {bad, 0}}), UsageError);
    EXPECT_THROW(std::ignore = lp::solve(context, model, {.tolerances = {0, bad}}), UsageError);
    model.epsilons.costs = bad;
    EXPECT_THROW(std::ignore = lp::solve(context, model), UsageError);
  }
}

}  // namespace
}  // namespace pivotry::test
