// The CPU's shortcuts in an iteration choose what a plain pass over everything chooses.
#include "core/vector_targets.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>

#include "lp/known.hpp"
#include "lp/simplex/cpu/breakpoints.hpp"
#include "lp/simplex/iterations.hpp"
#include "lp/simplex/sparse/blocked_argmax.hpp"
#include "lp/simplex/sparse/row_kernels.hpp"

namespace pivotry::test {
namespace {

TEST(BlockedArgmax, FindsTheBestAfterAnyChanges) {
  for (const int candidates : {1, 63, 64, 65, 300}) {
    Draws draws(candidates);
    lp::sparse::BlockedArgmax argmax(candidates);
    std::vector<lp::Rank> ranks(candidates);
    for (int round = 0; round < 2000; ++round) {
      ASSERT_EQ(argmax.best_candidate(), std::ranges::max(ranks));
      const auto best = static_cast<int>(std::ranges::max_element(ranks) - ranks.begin());
      for (Index left = draws.integer(1, 4); left > 0; --left) {
        const int index =
            draws.chance(0.3) ? best : static_cast<int>(draws.integer(0, candidates - 1));
        ranks[index] = draws.chance(0.4) ? lp::kNoCandidate : lp::rank(draws.whole(1, 9), index);
        argmax.offer_candidate(index, ranks[index]);
      }
    }
  }
}

// Whole ratios and drops make ties common, at the slope's end too.
TEST(Breakpoints, PruningChangesNeitherThePivotNorTheFlips) {
  constexpr double kTolerance = 1e-7;
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    SCOPED_TRACE(seed);
    Draws draws(seed);
    lp::cpu::Breakpoints pruned(kTolerance);
    lp::cpu::Breakpoints whole(kInfinity);  // Nothing bounds its step.
    const double unboxed = seed % 3 == 0 ? 0 : 0.01;
    for (int index = 0, count = static_cast<int>(draws.integer(1, 600)); index < count; ++index) {
      const double ratio = draws.whole(0, 40) * (1 + draws.whole(-2, 2) * 1e-7);
      const lp::Breakpoint point{ratio, static_cast<float>(std::exp2(draws.whole(-8, 0))), index};
      const std::uint32_t drop = lp::kWholeSlope >> (draws.chance(unboxed) ? 0 : seed % 9);
      whole.add_breakpoint(point, drop);
      if (ratio <= pruned.max_step()) pruned.add_breakpoint(point, drop);
    }
    const auto choice = [](lp::cpu::Breakpoints& list) {
      const int first = list.first_bucket_not_passed();
      const int chosen = lp::bound_flipping_test(list, kTolerance, first);
      return std::pair(first, chosen < 0 ? -1 : list.breakpoint(chosen).index);
    };
    EXPECT_EQ(choice(pruned), choice(whole));
  }
}

class RowKernels : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};
INSTANTIATE_TEST_SUITE_P(With, RowKernels, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& test) { return std::string(hwy::TargetName(test.param)); });

TEST_P(RowKernels, FilterAndSubtractAsPlainLoopsDo) {
  const lp::sparse::RowKernels& kernels = lp::sparse::best_row_kernels();
  for (const int size : {1, 7, 64, 65, 203}) {
    Draws draws(size);
    std::vector<std::byte> block(lp::State::bytes(0, size));
    const lp::State state(block.data(), 0, size);
    Numbers row(size);
    for (int j = 0; j < size; ++j) {
      row[j] = draws.whole(-3, 3);
      state.reduced[j] = draws.whole(-6, 6);
      state.upper[j] = 1;
      state.place[j] = static_cast<lp::Place>(draws.integer(0, 3));
    }
    for (const double side : {1, -1}) {
      for (const double max_step : {0.0, 1.5, kInfinity}) {
        const lp::Candidates wanted{state, side, 1};
        std::vector<int> expected;
        for (int j = 1; j < size; ++j) {
          const double slack = wanted.direction(row[j]) * state.reduced[j];
          if (wanted(j, row[j]) && slack <= max_step * std::abs(row[j])) expected.push_back(j);
        }
        std::vector<int> passed(size);
        passed.resize(kernels.list_candidates(
            {row.data(), state.reduced, state.place, side, 1, max_step}, 1, size, passed.data()));
        EXPECT_EQ(passed, expected);
      }
    }
    const Numbers before(state.reduced, state.reduced + size);
    kernels.subtract(state.reduced, 0.5, row.data(), size);
    for (int j = 0; j < size; ++j) EXPECT_EQ(state.reduced[j], before[j] - 0.5 * row[j]);
  }
}

}  // namespace
}  // namespace pivotry::test
