// Limits, progress, refusals, repeatability and where the matrix lives.
#include <algorithm>
#include <cmath>
#include <thread>

#include "core/buffer.hpp"
#include "lp/fixture.hpp"
#include "pivotry/error.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

using Calling = Solving;
PIVOTRY_TEST_ON_EVERY_ENGINE(Calling);

// It takes several hundred iterations.
const Known& long_job() {
  static const Known job = known_dense(200, 400);
  return job;
}

TEST_P(Calling, TheIterationLimitIsExactAndItsBasisGoesOn) {
  const Known made = known_dense(60, 120);
  const Index needed = expect_answer(made).iterations;
  for (const Index limit : {Index{0}, Index{1}, Index{7}, needed / 2, needed - 1}) {
    SCOPED_TRACE(limit);
    const lp::Result stopped = solve(made.program, {.iteration_limit = limit});
    ASSERT_EQ(to_string(stopped.status), "limit");
    EXPECT_EQ(stopped.iterations, limit);
    expect_objective(stopped.objective, made.program.objective(stopped.x));
    expect_near(stopped.activities, made.program.activities(stopped.x));
    const lp::Result rest = expect_answer(made, {.start = stopped.basis});
    if (limit == needed - 1) {
      EXPECT_LT(rest.iterations, needed / 4);
    }
  }
  expect_answer(made, {.iteration_limit = needed});
}

TEST_P(Calling, ShortRunsFromEachOthersBasisReachTheAnswer) {
  for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
    const Known made = known(status, {});
    lp::Result result;
    for (int run = 0; run < 100 && result.status == Status::limit; ++run) {
      result = solve(made.program, {.iteration_limit = 10, .start = result.basis});
    }
    EXPECT_EQ(to_string(result.status), to_string(status));
  }
}

TEST_P(Calling, TheTimeLimitStopsTheRunAndItsBasisGoesOn) {
  const lp::Result stopped = solve(long_job().program, {.time_limit_seconds = 0});
  EXPECT_EQ(to_string(stopped.status), "limit");
  expect_answer(long_job(), {.time_limit_seconds = 1e300, .start = stopped.basis});
}

TEST_P(Calling, ProgressCountsUpwardOnTheCallingThreadAndChangesNothing) {
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<Index> counts;
  const auto record = [&](const lp::Iterate& iterate) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_TRUE(std::isfinite(iterate.objective));
    EXPECT_GE(iterate.infeasibility, 0);
    counts.push_back(iterate.iterations);
    return true;
  };
  const lp::Result result = expect_answer(long_job(), {.progress = record});
  ASSERT_FALSE(counts.empty());
  EXPECT_TRUE(std::ranges::is_sorted(counts));
  EXPECT_LE(counts.back(), result.iterations);
  expect_same_bits(result, solve(long_job().program));
}

TEST_P(Calling, CancellingFreesTheMemoryAndLeavesTheContextUsable) {
  const core::Backend& backend = core::Backend::of(context());
  const lp::Result before = solve(long_job().program);
  const std::size_t held = backend.allocated_bytes();
  int calls = 0;
  const auto refuse = [&](const lp::Iterate&) { return ++calls < 0; };
  EXPECT_THROW(solve(long_job().program, {.progress = refuse}), Cancelled);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(backend.allocated_bytes(), held);
  expect_same_bits(before, solve(long_job().program));
}

TEST_P(Calling, AnInterruptLeavesTheBasisThatALimitWould) {
  const auto has_not_begun = [](const lp::Iterate& iterate) { return iterate.iterations == 0; };
  try {
    solve(long_job().program, {.progress = has_not_begun});
    ADD_FAILURE() << "nothing was thrown";
  } catch (const lp::Interrupted& stop) {
    const lp::Result& last = stop.result();
    ASSERT_GT(last.iterations, 0);
    expect_same_bits(last, solve(long_job().program, {.iteration_limit = last.iterations}));
    EXPECT_LT(expect_answer(long_job(), {.start = last.basis}).iterations,
              expect_answer(long_job()).iterations);
  }
}

TEST_P(Calling, BadInputIsNamed) {
  Program program = known_optimum({}).program;
  program(3, 4) = std::nan("");
  expect_error<InputError>("row 3, column 4", [&] { return solve(program); });
  program(3, 4) = 0;
  program.costs[5] = kInfinity;
  expect_error<InputError>("cost of column 5", [&] { return solve(program); });
  program.costs[5] = 0;
  program.column_upper.pop_back();
  expect_error<UsageError>("29 upper bounds", [&] { return solve(program); });
}

TEST_P(Calling, LimitsThatMeanNothingAreRefused) {
  const Program program = known_optimum({}).program;
  EXPECT_THROW(solve(program, {.time_limit_seconds = std::nan("")}), UsageError);
  EXPECT_THROW(solve(program, {.time_limit_seconds = -1}), UsageError);
  EXPECT_THROW(solve(program, {.iteration_limit = -1}), UsageError);
}

TEST_P(Calling, EmptyListsOfBoundsMeanTheDefaults) {
  const Program program = known_dense(10, 20).program;
  const lp::Model brief{.matrix = program.model().matrix,
                        .costs = program.costs,
                        .row_upper = program.row_upper,
                        .sense = program.sense};
  expect_same_bits(lp::solve(context(), brief, GetParam().options()), solve(program));
}

TEST_P(Calling, AJobBeyondTheMemoryLimitIsRefusedWithTheLimit) {
  Context small = make_context(GetParam().target, {.memory_limit = 100 << 10});
  expect_error<MemoryError>(
      "100", [&] { return lp::solve(small, long_job().program.model(), GetParam().options()); });
  EXPECT_EQ(core::Backend::of(small).allocated_bytes(), 0U);
}

TEST_P(Calling, ASecondRunGivesTheSameBits) {
  Context fresh = make_context(GetParam().target);
  for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
    const Program program = known(status, {.rows = 70,
                                           .columns = 90,
                                           .density = 0.3,
                                           .primal_degeneracy = 0.5,
                                           .dual_degeneracy = 0.5})
                                .program;
    for (const Storage storage : {Storage::dense_rows, Storage::sparse_columns}) {
      const lp::Result first = solve(program, {}, storage);
      expect_same_bits(first, solve(program, {}, storage));
      expect_same_bits(first,
                       lp::solve(fresh, Stored(program, storage).model(), GetParam().options()));
    }
  }
}

TEST_P(Calling, AnyNumberOfThreadsFindsTheOptimum) {
  for (const int threads : {1, 3}) {
    Context other = make_context(GetParam().target, {.threads = threads});
    const lp::Result result = lp::solve(other, long_job().program.model(), GetParam().options());
    EXPECT_EQ(result.status, Status::optimal);
    expect_near(result.x, long_job().answer.x);
  }
}

TEST_P(Calling, AMatrixInDeviceMemoryIsForTheGpuAloneAndIsLeftAsItWas) {
  const Known made = known_optimum({.decades = 2});
  core::Backend& backend = core::Backend::of(context());
  for (const Storage storage : {Storage::dense_rows, Storage::strided_columns}) {
    const Stored stored(made.program, storage);
    core::Buffer<double> buffer;
    backend.run([&] { buffer = {backend, std::span(stored.values())}; });
    lp::Model model = stored.model();
    auto& matrix = std::get<MatrixView<const double>>(model.matrix);
    matrix = {buffer.data(),   matrix.rows(),  matrix.columns(),
              matrix.layout(), Memory::device, matrix.stride()};
    if (GetParam().target == Target::cpu) {
      expect_error<UsageError>("CPU context",
                               [&] { return lp::solve(context(), model, GetParam().options()); });
      continue;
    }
    expect_same_bits(lp::solve(context(), model, GetParam().options()),
                     expect_answer(made, {}, storage));
    backend.run([&] { EXPECT_TRUE(same_bits(buffer.to_host(), stored.values())); });
  }
}

}  // namespace
}  // namespace pivotry::test
