// The search finds a negative cycle exactly when there is one, and finds it early.
#include "paths/graph/negative_cycle.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <set>

#include "core/staging.hpp"
#include "paths/fixture.hpp"
#include "pivotry/error.hpp"

namespace pivotry::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

template <class T>
std::vector<Vertex> cycle_in(const Square<T>& weights, Layout layout = Layout::row_major,
                             const Progress& progress = {}) {
  const LaidOut<T> laid_out(weights, layout);
  return paths::find_negative_cycle<T>(core::operand_of(laid_out.view), progress);
}

// The edges k → k + 1, the last of them back to 0.
template <class T>
Square<T> ring(const std::vector<T>& weights) {
  const Index n = std::ssize(weights);
  Square<T> graph(n, kNoPath<T>);
  for (Index k = 0; k < n; ++k) graph(k, (k + 1) % n) = weights[k];
  return graph;
}

// For small whole weights.
template <class T>
bool has_negative_cycle(const Square<T>& weights) {
  std::vector<T> lengths(weights.n, 0);
  bool lowered = true;
  for (Index sweep = 0; sweep <= weights.n && lowered; ++sweep) {
    lowered = false;
    for (Index i = 0; i < weights.n; ++i) {
      for (Index j = 0; j < weights.n; ++j) {
        if (weights(i, j) == kNoPath<T> || lengths[i] + weights(i, j) >= lengths[j]) continue;
        lengths[j] = lengths[i] + weights(i, j);
        lowered = true;
      }
    }
  }
  return lowered;
}

template <class T>
void expect_simple_and_negative(const Square<T>& weights, const std::vector<Vertex>& cycle) {
  ASSERT_GE(cycle.size(), 2);
  EXPECT_EQ(cycle.front(), cycle.back());
  EXPECT_EQ(std::set(cycle.begin(), cycle.end()).size(), cycle.size() - 1);
  T sum = 0;
  for (std::size_t k = 1; k < cycle.size(); ++k) {
    ASSERT_NE(weights(cycle[k - 1], cycle[k]), kNoPath<T>);
    sum += weights(cycle[k - 1], cycle[k]);
  }
  EXPECT_LT(sum, 0);
}

TEST(NegativeCycle, IsFoundExactlyWhenThereIsOne) {
  for_each_weight([]<class T>() {
    int found = 0;
    for (int seed = 0; seed < 300; ++seed) {
      const GraphRecipe recipe{
          .least = -3, .greatest = 14, .density = 0.2, .whole = true, .potential = 50};
      const Square<T> weights = random_graph<T>(seed % 30, recipe, seed);
      const auto cycle =
          cycle_in(weights, seed / 30 % 2 == 0 ? Layout::row_major : Layout::column_major);
      ASSERT_EQ(!cycle.empty(), has_negative_cycle(weights)) << seed;
      if (cycle.empty()) continue;
      expect_simple_and_negative(weights, cycle);
      ++found;
    }
    EXPECT_GT(found, 50);
    EXPECT_LT(found, 250);
  });
}

TEST(NegativeCycle, TheSmallestSelfLoopCountsBesideAnyPotential) {
  for_each_weight([]<class T>() {
    Square<T> weights = ring<T>({std::numeric_limits<T>::lowest(), kNoPath<T>});
    weights(1, 1) = 0;
    EXPECT_THAT(cycle_in(weights), IsEmpty());
    weights(1, 1) = std::is_integral_v<T> ? -1 : -std::numeric_limits<T>::denorm_min();
    EXPECT_THAT(cycle_in(weights), ElementsAre(1, 1));
  });
}

TEST(NegativeCycle, SumsBeyondTheTypeDoNotOverflow) {
  for_each_weight([]<class T>() {
    const T big = std::numeric_limits<T>::max() / 4 * 3;
    EXPECT_THAT(cycle_in(ring<T>({-big, -big, -big, big, big, big})), IsEmpty());
    EXPECT_THAT(cycle_in(ring<T>({-big, -big, -big, big, big, big / 2})), SizeIs(7));
    EXPECT_THAT(cycle_in(ring<T>({big, big, -big})), IsEmpty());
  });
}

// Each weight is in the ring with its negative, so the exact sum is zero, though few partial sums
// are exact.
TEST(NegativeCycle, RoundingInventsNone) {
  const auto expect_for = []<class T>() {
    std::mt19937_64 engine(1);
    for (int trial = 0; trial < 300; ++trial) {
      std::vector<T> weights;
      for (int k = 0; k < 6; ++k) {
        weights.push_back(std::ldexp(static_cast<T>(engine()), -static_cast<int>(engine() % 90)));
        weights.push_back(-weights.back());
      }
      std::ranges::shuffle(weights, engine);
      EXPECT_THAT(cycle_in(ring(weights)), IsEmpty());
    }
  };
  expect_for.operator()<float>();
  expect_for.operator()<double>();
}

// Vertex 3 is waiting for its scan when its parent 1 is lowered by less than 3's value can show.
TEST(NegativeCycle, IsFoundBehindAChangeThatRoundingAbsorbs) {
  Square<float> weights(5, kNoPath<float>);
  weights(1, 3) = -1e20F;
  weights(2, 1) = -1e-20F;
  weights(3, 4) = -1e20F;
  weights(4, 3) = 0;
  expect_simple_and_negative(weights, cycle_in(weights));
}

// Progress is reported every 1024 scans of a row, and n sweeps would make a thousand reports.
TEST(NegativeCycle, OneThroughEveryVertexTakesAFewSweeps) {
  constexpr Index kOrder = 1024;
  std::vector<Vertex> order(kOrder);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64(2));
  Square<std::int32_t> weights(kOrder, 10 * kOrder);
  for (Index k = 0; k < kOrder; ++k) weights(order[k], order[(k + 1) % kOrder]) = -1;
  int reports = 0;
  const auto cycle = cycle_in(weights, Layout::row_major, [&](double) { return ++reports > 0; });
  EXPECT_THAT(cycle, SizeIs(kOrder + 1));
  EXPECT_LT(reports, 20);
}

TEST(NegativeCycle, CanBeCancelled) {
  EXPECT_THROW(cycle_in(ring<float>({1, -1}), Layout::row_major, [](double) { return false; }),
               Cancelled);
}

}  // namespace
}  // namespace pivotry::test
