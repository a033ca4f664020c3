// The first-order method alone: its approximate points, its limits, its layout and its memory.
#include <algorithm>
#include <cmath>

#include "core/backend.hpp"
#include "lp/fixture.hpp"
#include "lp/known_sparse.hpp"
#include "lp/solve.hpp"
#include "pivotry/error.hpp"

namespace pivotry::test {
namespace {

constexpr lp::Method kPdhg = lp::Method::pdhg;

using Pdhg = OnTarget;
PIVOTRY_TEST_ON(Pdhg, Target::cpu, Target::cuda);

// By the plain loops: ‖violations‖ / (1 + ‖bounds‖), and the largest violation.
std::pair<double, double> violations_of(const Program& program, const Numbers& x) {
  const Numbers activities = program.activities(x);
  double misses = 0;
  double bounds = 0;
  double largest = 0;
  for (Index i = 0; i < program.rows(); ++i) {
    const double lower = program.row_lower[i];
    const double upper = program.row_upper[i];
    const double miss = std::max({lower - activities[i], activities[i] - upper, 0.0});
    misses += miss * miss;
    largest = std::max(largest, miss);
    const double bound =
        std::max(std::isinf(lower) ? 0 : std::abs(lower), std::isinf(upper) ? 0 : std::abs(upper));
    bounds += std::pow(std::min(bound, std::abs(std::clamp(activities[i], lower, upper))), 2);
  }
  return {std::sqrt(misses) / (1 + std::sqrt(bounds)), largest};
}

TEST_P(Pdhg, AToleranceGivesAnApproximatePointOfTheGivenModel) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    const Known made = known_optimum(
        {.seed = seed, .rows = 40, .columns = 60, .density = 0.08, .redundant = true});
    const Program& program = made.program;
    const double tolerance = seed % 2 == 0 ? 1e-4 : 1e-8;
    const lp::Result result =
        lp::solve(context(), program.model(), {.method = kPdhg, .tolerance = tolerance});
    ASSERT_EQ(to_string(result.status), "approximate");
    EXPECT_TRUE(result.basis.columns.empty());
    EXPECT_EQ(result.iterations, result.pdhg_iterations);
    const auto [relative, largest] = violations_of(program, result.x);
    EXPECT_LE(relative, tolerance);
    EXPECT_NEAR(result.check.primal_violation, relative, 1e-13);
    EXPECT_NEAR(result.check.largest_violation, largest, 1e-12);
    EXPECT_NEAR(result.objective, made.answer.objective,
                100 * tolerance * (1 + std::abs(made.answer.objective)));
    EXPECT_TRUE(lp::check_solution(context(), program.model(), result).passed);
  }
}

// Its optimum is 22.5.
Program small_plan() {
  return Program::minimizing({2, 3}).add_row({1, 1}, {.lower = 10}).add_row({1, -1}, {.upper = 5});
}

TEST_P(Pdhg, ALooseCapOrAnUnpaidPenaltyLoosensNothing) {
  Program capped = small_plan().add_row({1, 2}, {.upper = 1e9});
  Program penalised = Program::minimizing({-2, -3, 1e9});
  penalised.add_row({1, 1, -1}, {.upper = 10}).add_row({-1, 1, 0}, {.upper = 5});
  const lp::Options options{.presolve = false, .method = kPdhg, .tolerance = 1e-6};
  EXPECT_NEAR(lp::solve(context(), capped.model(), options).objective, 22.5, 1e-3);
  EXPECT_NEAR(lp::solve(context(), penalised.model(), options).objective, -27.5, 1e-3);
  capped.add_row({1, 1}, {.upper = 5});
  EXPECT_EQ(lp::solve(context(), capped.model(), options).status, Status::infeasible);
}

TEST_P(Pdhg, AStartWithVastDualsIsSoonLeftBehind) {
  const lp::Result result = lp::solve(context(), small_plan().model(),
                                      {.iteration_limit = 20'000,
                                       .method = kPdhg,
                                       .tolerance = 1e-6,
                                       .start_point = {{7.5, 2.5}, {2.5e9, -0.5e9}}});
  EXPECT_EQ(result.status, Status::approximate);
  EXPECT_NEAR(result.objective, 22.5, 1e-3);
}

TEST_P(Pdhg, TheCheckRejectsAPointThatIsFurtherOffThanItClaims) {
  const Known made = known_dense(20, 40);
  const lp::Model model = made.program.model();
  const lp::Solution near = lp::solve(context(), model, {.method = kPdhg, .tolerance = 1e-6});
  for (const auto list : {&lp::Solution::x, &lp::Solution::duals, &lp::Solution::activities,
                          &lp::Solution::reduced_costs}) {
    lp::Solution moved = near;
    (moved.*list)[3] += 0.01;
    EXPECT_FALSE(lp::check_solution(context(), model, moved).passed);
  }
  lp::Solution boastful = near;
  boastful.tolerance = 1e-13;
  EXPECT_FALSE(lp::check_solution(context(), model, boastful).passed);
}

TEST_P(Pdhg, AModelWithNoOptimumIsProvedSoUnderATolerance) {
  for (const Status status : {Status::infeasible, Status::unbounded}) {
    const Known made = known(status, {});
    const lp::Result result =
        lp::solve(context(), made.program.model(), {.method = kPdhg, .tolerance = 1e-4});
    EXPECT_EQ(result.status, status);
    EXPECT_TRUE(lp::check_solution(context(), made.program.model(), result).passed);
  }
}

TEST_P(Pdhg, ALimitLeavesTheBestPointWhichGoesOn) {
  const KnownSparse made = known_sparse(150, 4);
  const lp::Model model = made.program.model();
  const lp::Result whole = lp::solve(context(), model, {.method = kPdhg, .tolerance = 1e-7});
  const Index most = whole.iterations * 3 / 4;
  const lp::Result cut =
      lp::solve(context(), model, {.iteration_limit = most, .method = kPdhg, .tolerance = 1e-7});
  ASSERT_EQ(cut.status, Status::limit);
  EXPECT_EQ(cut.iterations, most);
  EXPECT_FALSE(cut.check.passed);
  EXPECT_LT(cut.check.primal_violation, 1e-3);

  const lp::Result rest =
      lp::solve(context(), model,
                {.method = kPdhg, .tolerance = 1e-7, .start_point = {whole.x, whole.duals}});
  EXPECT_EQ(rest.status, Status::approximate);
  EXPECT_LT(rest.iterations, whole.iterations / 4);
  expect_objective(lp::solve(context(), model, {.start = cut.basis}).objective,
                   made.answer.objective);
}

// Rounding keeps the errors above it.
TEST_P(Pdhg, AToleranceOutOfReachEndsAtALimit) {
  const Known made = known_dense(4, 6);
  const lp::Result result =
      lp::solve(context(), made.program.model(), {.method = kPdhg, .tolerance = 1e-300});
  EXPECT_EQ(result.status, Status::limit);
  expect_near(result.x, made.answer.x);
}

// One row and one column are full, and the others have from none to a few hundred entries.
io::LinearProgram uneven_program() {
  constexpr Index kSize = 4500;
  Draws draws(1);
  io::LinearProgram program;
  program.row_names.resize(kSize);
  program.column_names.resize(kSize);
  for (Index j = 0; j < kSize; ++j) {
    const Index step = j == 0 ? 1 : j % 97 == 0 ? 3 + j / 97 : draws.integer(400, 2 * kSize);
    for (Index i = 0; i < kSize - 2 && j != kSize - 1; i += draws.integer(1, 2 * step - 1)) {
      program.indices.push_back(static_cast<std::uint32_t>(i));
      program.values.push_back(draws.real(0.1, 1));
    }
    program.offsets.push_back(std::ssize(program.values));
    program.costs.push_back(draws.real(-1, 1));
    program.column_upper.push_back(draws.real(1, 2));
    program.row_upper.push_back(draws.real(1, 2));
  }
  return program;
}

TEST_P(Pdhg, EveryWayToShareOutTheStepsGivesTheSamePoint) {
  const io::LinearProgram program = uneven_program();
  const lp::Options options{
      .iteration_limit = 60, .presolve = false, .method = kPdhg, .tolerance = 1e-9};
  Context one_thread(Device::cpu(), {.threads = 1});
  const lp::Result expected = lp::solve(one_thread, program.model(), options);
  EXPECT_LT(expected.objective, 0);
  Context shared = make_context(GetParam(), {.threads = 3});
  for (const lp::Tuning& tuning : {lp::Tuning{}, lp::Tuning{32, 1}, lp::Tuning{96, 7, true},
                                   lp::Tuning{1024, 2}, lp::Tuning{256, 20}}) {
    const lp::Result result = lp::solve(shared, program.model(), options, tuning);
    expect_near(result.x, expected.x, 1e-9);
    expect_near(result.duals, expected.duals, 1e-9);
    expect_same_bits(lp::solve(shared, program.model(), options, tuning), result);
  }
}

TEST_P(Pdhg, AModelThatDoesNotFitIsRefusedBeforeAnyStep) {
  const KnownSparse made = known_sparse(4000, 10);
  Context small = make_context(GetParam(), {.memory_limit = 1 << 20});
  const lp::Options options{
      .progress = [](const lp::Iterate&) { return false; }, .method = kPdhg, .tolerance = 1e-4};
  EXPECT_THROW(std::ignore = lp::solve(small, made.program.model(), options), MemoryError);
}

using PdhgOnGpu = OnTarget;
PIVOTRY_TEST_ON(PdhgOnGpu, Target::cuda);

TEST_P(PdhgOnGpu, ItHoldsLittleMoreThanTheMatrixTwice) {
  const KnownSparse made = known_sparse(20'000, 30);
  Context fresh = make_context(GetParam());
  const lp::Result result =
      lp::solve(fresh, made.program.model(),
                {.iteration_limit = 100, .presolve = false, .method = kPdhg, .tolerance = 1e-4});
  EXPECT_EQ(result.notes.device, fresh.device());
  EXPECT_LT(core::Backend::of(fresh).peak_bytes(), 26 * made.program.values.size() + 100 * 60'000);
}

TEST(PdhgOptions, ThoseWithNoMeaningAreRefused) {
  const Known made = known_dense(4, 6);
  Context cpu(Device::cpu());
  const auto solve = [&](const lp::Options& options) {
    std::ignore = lp::solve(cpu, made.program.model(), options);
  };
  for (const double tolerance : {-1e-4, 1.0, std::nan("")})
    EXPECT_THROW(solve({.tolerance = tolerance}), UsageError);
  EXPECT_THROW(solve({.method = lp::Method::simplex, .tolerance = 1e-4}), UsageError);
  EXPECT_THROW(solve({.start_point = {.x = {1, 2}}}), UsageError);
  EXPECT_THROW(solve({.start_point = {.duals = {1, 2, 3, kInfinity}}}), InputError);
}

}  // namespace
}  // namespace pivotry::test
