// The CPU steps, with each instruction set that this machine has and with any number of threads.
#include "core/vector_targets.hpp"

#include <hwy/targets.h>

#include <cmath>
#include <tuple>

#include "paths/fixture.hpp"

namespace pivotry::test {
namespace {

constexpr Layout kRows = Layout::row_major;
constexpr Layout kColumns = Layout::column_major;

class InstructionSet : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  void expect_for_each_weight(Index n, const GraphRecipe& recipe, const Variant& variant = {}) {
    for_each_weight(
        [&]<class T>() { expect_plain_loop(context, random_graph<T>(n, recipe, n), variant); });
  }

  template <class T>
  std::unique_ptr<paths::Steps<T>> make_steps() {
    return paths::make_cpu_steps<T>(core::Backend::of(context), {});
  }

  Context context{Device::cpu(), {.threads = 1}};
};

TEST_P(InstructionSet, EachArithmeticInEachLayout) {
  const std::vector<GraphRecipe> recipes = {
      {.least = 0, .greatest = 3, .density = 0.05, .whole = true},          // Ties, in 16 bits.
      {.greatest = 1e5, .density = 0.05, .whole = true, .potential = 1e5},  // 32 bits, or signed.
      {.greatest = 1e8, .density = 0.1}};                                   // No code fits.
  for (const GraphRecipe& recipe : recipes) {
    expect_for_each_weight(77, recipe, {{}, kRows, kRows});
    expect_for_each_weight(67, recipe, {{}, kColumns, kColumns});
    expect_for_each_weight(35, recipe, {{.round_width = 7}, kRows, kColumns});
    expect_for_each_weight(35, recipe, {{.round_width = 7}, kColumns, kRows});
  }
}

TEST_P(InstructionSet, TheWidestRound) {
  expect_for_each_weight(131, {.density = 0.1}, {{.round_width = paths::kMaxRoundWidth}});
}

TEST_P(InstructionSet, TheFirstZeroKeepsItsSign) {
  const auto expect_for = [&](auto zero) {
    using T = decltype(zero);
    Square<T> weights =
        random_graph<T>(50, {.least = 0, .greatest = 2, .density = 0.1, .whole = true});
    for (T& weight : weights.entries) weight = weight == 1 ? -zero : weight;
    expect_plain_loop(context, weights, {{.round_width = 16}});
  };
  expect_for(0.0F);
  expect_for(0.0);
}

// Every shortest path is a step or two, while detours add up to more than T holds.
TEST_P(InstructionSet, SumsBeyondTheRangeDoNotWrap) {
  for_each_weight([&]<class T>() {
    const T huge = std::numeric_limits<T>::max() / 4 * 3;
    Square<T> weights = random_graph<T>(41, {.density = 0.2, .whole = true});
    Square<T> hub_only(weights.n, kNoPath<T>);
    const Index hub = weights.n - 1;
    for (Index v = 0; v < hub; ++v) {
      for (Index to = 0; to < hub; ++to) {
        if (weights(v, to) != kNoPath<T>) weights(v, to) = huge;
      }
      hub_only(v, hub) = weights(v, hub) = static_cast<T>(v + 1);
      hub_only(hub, v) = weights(hub, v) = static_cast<T>(2 * v + 1);
    }
    expect_answer(context, weights, plain_loop(hub_only), {{.round_width = 16}});
  });
}

template <class T>
std::vector<T> oddities() {
  if constexpr (std::is_integral_v<T>) {
    return {-4, 9, kNoPath<T>};
  } else {
    return {-4, 9, kNoPath<T>, 2.5F, -0.0F, 1e30F, NAN, -kNoPath<T>};
  }
}

TEST_P(InstructionSet, ASurveySeesAnEntryInAnyLane) {
  for_each_weight([&]<class T>() {
    for (const T background : {T{3}, kNoPath<T>}) {
      for (const T oddity : oddities<T>()) {
        Square<T> entries(37, background);
        for (Index i = 0; i < entries.n; ++i) entries(i, i) = oddity;
        paths::Extent<T> expected;
        expected.add(background);
        expected.add(oddity);
        const auto extents = make_steps<T>()->survey({entries.entries.data(), 37, 37, 37});
        ASSERT_EQ(extents.size(), 37);
        for (const paths::Extent<T>& extent : extents) {
          ASSERT_EQ(extent.invalid, expected.invalid) << oddity;
          if (expected.invalid) continue;
          ASSERT_EQ(
              std::tie(extent.least, extent.greatest, extent.fractional, extent.signed_entries),
              std::tie(expected.least, expected.greatest, expected.fractional,
                       expected.signed_entries));
        }
      }
    }
  });
}

// With weights (i − j)² every sweep improves almost every vertex, which makes the batches grow.
TEST_P(InstructionSet, SettlingSurvivesTheWorstOrderAndGivesUpOnACycle) {
  for_each_weight([&]<class T>() {
    using Wide = paths::Wide<T>;
    Square<T> weights(150, 0);
    std::vector<Wide> expected;
    for (Index i = 0; i < weights.n; ++i) {
      for (Index j = 0; j < weights.n; ++j) weights(i, j) = static_cast<T>((i - j) * (i - j));
      expected.push_back(static_cast<Wide>(i));
    }
    const core::Block<const T> block{weights.entries.data(), weights.n, weights.n, weights.n};
    std::vector<Wide> distances(weights.n, kNoPath<Wide>);
    distances[0] = 0;
    EXPECT_TRUE(make_steps<T>()->settle(block, distances, weights.n, 0));
    EXPECT_EQ(distances, expected);

    weights(7, 3) = -5;
    std::ranges::fill(distances, 0);
    EXPECT_FALSE(make_steps<T>()->settle(block, distances, 8, 0));
  });
}

INSTANTIATE_TEST_SUITE_P(Cpu, InstructionSet,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& test) { return std::string(hwy::TargetName(test.param)); });

// Large enough that every step takes threads, and that a row is more than one thread's part.
TEST(CpuThreads, TheirNumberChangesNoBit) {
  const auto expect_for = [](const auto& weights, const Variant& variant) {
    const auto expected = plain_loop(weights);
    for (const int threads : {1, 2, 5}) {
      SCOPED_TRACE(testing::Message() << threads << " threads");
      Context context(Device::cpu(), {.threads = threads});
      expect_answer(context, weights, expected, variant);
    }
  };
  expect_for(random_graph<float>(1030, {.density = 0.001}), {});
  expect_for(random_graph<std::int64_t>(530, {.greatest = 9, .density = 0.01, .potential = 9}),
             {{}, kColumns, kColumns});
}

}  // namespace
}  // namespace pivotry::test
