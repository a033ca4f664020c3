// The cost model's choices on cards that this machine need not have.
#include "core/cost_model.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/cards.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

using cost::Processor;
using Names = std::vector<std::string>;

const Names kEveryCard = {"T4", "RTX 3060", "RTX 4090", "A100", "H100", "RTX 5090"};

// The cards that `auto` would start beside that many threads.
Names chosen(int threads, const auto& seconds) {
  Names names;
  for (const GpuInfo& card : {kT4, kRtx3060, kRtx4090, kA100, kH100, kRtx5090}) {
    if (cost::repays_starting(seconds(Processor::gpu(card)), seconds(Processor::cpu(threads))))
      names.push_back(card.name);
  }
  return names;
}

Names chosen_for(int threads, const cost::Stack& stack) {
  return chosen(threads, [&](const Processor& on) { return stack.seconds(on); });
}

Names chosen_for(int threads, const cost::Paths& paths) {
  return chosen(threads, [&](const Processor& on) {
    return std::min(paths.floyd_seconds(on), paths.dijkstra_seconds(on));
  });
}

TEST(CostModel, GivesThePublishedPeaks) {
  struct Peak {
    GpuInfo card;
    double single_teraflops;
    double double_teraflops;
  };
  for (const auto& [card, single, wide] :
       {Peak{kT4, 8.1, 0.254}, Peak{kRtx3060, 12.7, 0.199}, Peak{kRtx4090, 82.6, 1.29},
        Peak{kA100, 19.5, 9.7}, Peak{kH100, 67, 34}, Peak{kRtx5090, 104.8, 1.64}}) {
    const Processor gpu = Processor::gpu(card);
    EXPECT_NEAR(2 * gpu.single_lanes / 1e12, single, 0.02 * single) << card.name;
    EXPECT_NEAR(2 * gpu.double_lanes / 1e12, wide, 0.02 * wide) << card.name;
  }
}

TEST(CostModel, ALargeInverseInDoubleNeedsACardWithDoubleLanesOrFewThreads) {
  EXPECT_EQ(chosen_for(32, cost::Stack{.order = 20'000}), (Names{"A100", "H100"}));
  EXPECT_EQ(chosen_for(8, cost::Stack{.order = 20'000}),
            (Names{"RTX 4090", "A100", "H100", "RTX 5090"}));
  EXPECT_EQ(chosen_for(1, cost::Stack{.order = 20'000}), kEveryCard);
}

TEST(CostModel, ALargeInverseInSingleTakesAnyCard) {
  EXPECT_EQ(chosen_for(16, cost::Stack{.order = 20'000, .is_double = false}), kEveryCard);
}

TEST(CostModel, ShortJobsAndLongCopiesStayOnTheCpu) {
  EXPECT_EQ(chosen_for(1, cost::Stack{.order = 2000}), Names());
  EXPECT_EQ(chosen_for(16, cost::Stack{.count = 100'000'000, .order = 3}), Names());
  EXPECT_EQ(chosen_for(1, cost::Paths{1000, 1'000'000}), Names());
}

TEST(CostModel, ADenseGraphTakesAnyCardUnlessItIsInDouble) {
  constexpr Index kOrder = 20'000;
  EXPECT_EQ(chosen_for(16, cost::Paths{kOrder, kOrder * kOrder, 4}), kEveryCard);
  EXPECT_EQ(chosen_for(16, cost::Paths{kOrder, kOrder * kOrder, 8, true}), kEveryCard);
  EXPECT_EQ(chosen_for(16, cost::Paths{kOrder, kOrder * kOrder, 8}), (Names{"A100", "H100"}));
}

TEST(CostModel, RoadsAndFewSourcesAreSearched) {
  const Processor cpu = Processor::cpu(16);
  const auto suits_search = [&](const cost::Paths& paths) {
    return paths.dijkstra_seconds(cpu) < paths.floyd_seconds(cpu);
  };
  constexpr cost::Paths kRoads{9000, 25'000};
  EXPECT_TRUE(suits_search(kRoads));
  EXPECT_EQ(chosen_for(16, kRoads), Names());
  cost::Paths dense{9000, 81'000'000};
  EXPECT_FALSE(suits_search(dense));
  dense.sources = 10;
  EXPECT_TRUE(suits_search(dense));
}

TEST(CostModel, ANullSpaceGoesByTheMemory) {
  const auto of = [](cost::Shape shape) {
    return chosen(16, [&](const Processor& on) { return cost::nullspace_seconds(shape, on); });
  };
  EXPECT_EQ(of({5000, 5200, 100'000}), Names());
  EXPECT_EQ(of({1'000'000, 1'000'200, 70'000'000}),
            (Names{"RTX 4090", "A100", "H100", "RTX 5090"}));
}

TEST(CostModel, ADenseProgramTakesACardOnceItIsLarge) {
  const auto of = [](Index order) {
    return chosen(16, [&](const Processor& on) {
      return cost::DenseSimplex({order, order, order * order}, on).seconds();
    });
  };
  EXPECT_EQ(of(500), Names());
  EXPECT_EQ(of(4000), kEveryCard);
}

TEST(CostModel, TheCardHereHasPlausibleFigures) {
  require_gpu();
  if (IsSkipped() || HasFatalFailure()) return;
  const Processor gpu = Processor::gpu(system_info().gpus.front());
  EXPECT_THAT(gpu.single_lanes, testing::AllOf(testing::Gt(1e12), testing::Lt(2e14)));
  EXPECT_THAT(gpu.single_lanes / gpu.double_lanes, testing::AllOf(testing::Ge(2), testing::Le(64)));
  EXPECT_THAT(gpu.memory_bytes, testing::AllOf(testing::Gt(1e11), testing::Lt(2e13)));
}

}  // namespace
}  // namespace pivotry::test
