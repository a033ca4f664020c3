// Where Floyd-Warshall has no answer to give, it says why.
#include "paths/check/samples.hpp"
#include "paths/fixture.hpp"

namespace pivotry::test {
namespace {

class Verdict : public OnTarget {
 protected:
  template <class T>
  static Status status_of(Square<T> weights, Index round_width = 0) {
    return paths::floyd_warshall(context(), weights.view(), {}, {}, {.round_width = round_width})
        .status;
  }

  template <class T>
  static void expect_cycle(const Square<T>& weights, Layout layout = Layout::row_major) {
    const LaidOut<T> distances(weights, layout);
    const PathResult result = floyd_warshall(context(), distances.view);
    ASSERT_EQ(result.status, Status::negative_cycle);
    ASSERT_GE(result.cycle.size(), 2U);
    EXPECT_EQ(result.cycle.front(), result.cycle.back());
    long double sum = 0;
    for (std::size_t i = 1; i < result.cycle.size(); ++i) {
      const T weight = weights(result.cycle[i - 1], result.cycle[i]);
      ASSERT_NE(weight, kNoPath<T>);
      sum += weight;
    }
    EXPECT_LT(sum, 0);
    EXPECT_TRUE(same_bits(distances.view, weights));
  }
};

TEST_P(Verdict, ANegativeCycleIsReturnedAndNothingIsWritten) {
  for_each_weight([]<class T>() {
    expect_cycle(graph_of<T>(3, {{0, 1, 5}, {1, 1, -1}}));
    expect_cycle(Square<T>(40, paths::kTooLow<T> / 2));

    Square<T> weights = random_graph<T>(150, {.density = 0.03, .whole = true, .potential = 20'000});
    const Square<T> distances = plain_loop(weights).distances;
    ASSERT_NE(distances(3, 140), kNoPath<T>);
    weights(140, 3) = -distances(3, 140);
    expect_plain_loop(context(), weights);
    weights(140, 3) -= 1;
    expect_cycle(weights);
    expect_cycle(weights, Layout::column_major);
  });
}

// Each sweep of Bellman-Ford advances one vertex.
TEST_P(Verdict, ALongChainOfNegativeEdgesIsACycleOnlyWhenClosed) {
  constexpr Vertex kOrder = 140;
  for_each_weight([]<class T>() {
    Square<T> weights(kOrder, kNoPath<T>);
    for (Vertex v = 1; v < kOrder; ++v) weights(v, v - 1) = -1;
    weights(0, kOrder - 1) = kOrder - 1;
    expect_answer(context(), weights, plain_loop(weights));
    weights(0, kOrder - 1) -= 1;
    expect_cycle(weights);
  });
}

TEST_P(Verdict, ADistanceThatTheTypeCannotHoldIsOutOfRange) {
  for_each_weight([]<class T>() {
    const T large = paths::kTooFar<T> / 3 * 2;
    for (const Index width : {1, 0}) {
      EXPECT_EQ(status_of(graph_of<T>(3, {{0, 1, large}, {1, 2, large}}), width),
                Status::out_of_range);
      EXPECT_EQ(status_of(graph_of<T>(3, {{0, 1, -large}, {1, 2, -large}}), width),
                Status::out_of_range);
      // From 0 to 3 it fits, but from 0 to 2 it does not.
      EXPECT_EQ(status_of(graph_of<T>(4, {{0, 1, large}, {1, 2, large}, {2, 3, -large}}), width),
                Status::out_of_range);
    }
  });
}

TEST_P(Verdict, IntegerDistancesMayReachTheirLimits) {
  const auto expect_for = [](auto one) {
    using T = decltype(one);
    constexpr T kLongest = paths::kTooFar<T> - 1;
    expect_plain_loop(context(), graph_of<T>(3, {{0, 1, kLongest - one}, {1, 2, one}}));
    expect_plain_loop(context(), graph_of<T>(3, {{0, 1, paths::kTooLow<T> + one}, {1, 2, -one}}));
    EXPECT_EQ(status_of(graph_of<T>(3, {{0, 1, kLongest}, {1, 2, one}})), Status::out_of_range);
    EXPECT_EQ(status_of(graph_of<T>(3, {{0, 1, paths::kTooLow<T>}, {1, 2, -one}})),
              Status::out_of_range);
  };
  expect_for(std::int32_t{1});
  expect_for(std::int64_t{1});
}

TEST_P(Verdict, ASumThatOverflowsOnTheWayDoesNoHarm) {
  for_each_weight([]<class T>() {
    const T large = paths::kTooFar<T> / 3 * 2;
    for (const Index width : {1, 0}) {
      Square<T> d = graph_of<T>(4, {{1, 0, large}, {0, 2, large}, {1, 3, 1}, {3, 2, 2}});
      Square<Vertex> before(4, 0);
      const PathResult result =
          paths::floyd_warshall(context(), d.view(), {paths::Record::predecessors, before.view()},
                                {}, {.round_width = width});
      EXPECT_EQ(result.status, Status::ok);
      EXPECT_EQ(d(1, 2), 3);
      EXPECT_EQ(before(1, 2), 3);
    }
  });
}

TEST_P(Verdict, TheSampledCheckFindsAWrongDistance) {
  constexpr Index kOrder = 60;
  core::Backend& backend = core::Backend::of(context());
  for_each_weight([&]<class T>() {
    for (const std::uint64_t seed : {1, 2, 3}) {
      const Square<T> weights = random_graph<T>(kOrder, {.density = 0.2}, seed);
      const Vertex from = paths::sample_sources(kOrder, seed)[seed - 1];
      const Vertex to = (from + 7) % kOrder;
      const T wrong = plain_loop(weights).distances(from, to) + (seed == 1 ? -1 : 1);
      const Resident<T> distances(context(), weights.entries);
      const auto damage = [&](double /*fraction*/) {
        backend.copy(
            {distances.data() + from * kOrder + to, sizeof(T), &wrong, sizeof(T), sizeof(T), 1});
        return true;
      };
      const PathResult result =
          paths::floyd_warshall(context(), distances.view(kOrder), {},
                                {.seed = seed, .progress = damage}, {.round_width = kOrder});
      EXPECT_EQ(result.status, Status::check_failed);
      EXPECT_FALSE(result.check.passed);
      EXPECT_EQ(std::pair(result.check.from, result.check.to), std::pair(from, to));
    }
  });
}

PIVOTRY_TEST_ON(Verdict, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
