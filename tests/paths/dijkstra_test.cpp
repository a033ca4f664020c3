// The search from every source gives the plain loop's distances, and trees that add up to them.
#include <gmock/gmock.h>

#include <cmath>

#include "paths/check/samples.hpp"
#include "paths/edge_lists.hpp"

namespace pivotry::test {
namespace {

template <class T>
struct Searched {
  Searched(Context& context, Index n, const Edges<T>& edges, const PathOptions& options = {})
      : distances(n, 77),
        predecessors(n, 77),
        result(dijkstra<T>(context, edges, distances.view(), {predecessors.view()}, options)) {}

  Square<T> distances;
  Square<Vertex> predecessors;
  PathResult result;
};

// Each distance is, bit for bit, the sum in T of the weights along its route.
template <class T>
void expect_sums_along_trees(const Square<T>& weights, const Searched<T>& found) {
  for (Vertex i = 0; i < weights.n; ++i) {
    ASSERT_EQ(found.predecessors(i, i), kNoVertex);
    for (Vertex j = 0; j < weights.n; ++j) {
      const std::vector<Vertex> path = route(found.predecessors.view(), i, j);
      T sum = path.empty() ? kNoPath<T> : 0;
      for (std::size_t k = 1; k < path.size(); ++k) {
        ASSERT_NE(weights(path[k - 1], path[k]), kNoPath<T>);
        sum += weights(path[k - 1], path[k]);
      }
      ASSERT_EQ(found.distances(i, j), sum) << i << " to " << j;
    }
  }
}

class Dijkstra : public OnTarget {
 protected:
  template <class T>
  static void expect_exact(const Square<T>& weights) {
    const Edges<T> edges = edges_of(weights);
    const Square<T> expected = plain_loop(weights).distances;
    Searched<T> found(context(), weights.n, edges);
    ASSERT_EQ(found.result.status, Status::ok);
    EXPECT_TRUE(found.result.check.passed);
    EXPECT_EQ(found.result.check.sources, std::min(weights.n, paths::kSampleCount));
    EXPECT_TRUE(same_bits(found.distances.view(), expected));
    expect_sums_along_trees(weights, found);

    Square<T> alone(weights.n, 77);
    EXPECT_EQ(dijkstra<T>(context(), edges, alone.view()).status, Status::ok);
    EXPECT_TRUE(same_bits(alone.view(), expected));
  }

  template <class T>
  static void expect_within_rounding(const Square<T>& weights) {
    const Square<T> expected = plain_loop(weights).distances;
    const Searched<T> found(context(), weights.n, edges_of(weights));
    ASSERT_EQ(found.result.status, Status::ok);
    expect_sums_along_trees(weights, found);
    const double depth = -std::ranges::min(expected.entries);
    for (std::size_t k = 0; k < expected.entries.size(); ++k) {
      const T wanted = expected.entries[k];
      ASSERT_TRUE(paths::agrees(found.distances.entries[k], wanted, weights.n, depth)) << k;
    }
  }

  template <class T>
  static Status status_of(Index n, const Edges<T>& edges) {
    return Searched<T>(context(), n, edges).result.status;
  }
};

TEST_P(Dijkstra, WholeWeightsGiveThePlainLoopsDistances) {
  for_each_weight([]<class T>() {
    for (const GraphRecipe& recipe : kWholeRecipes) {
      for (const Index n : {0, 1, 2, 5, 22, 47, 90}) expect_exact(random_graph<T>(n, recipe, n));
    }
  });
}

// Rows that are derived from their neighbours' must break ties so that the chains still end.
TEST_P(Dijkstra, ZeroCyclesLeaveTrees) {
  for (int seed = 0; seed < 400; ++seed) {
    const GraphRecipe recipe{
        .least = 0, .greatest = 1, .density = 0.2, .potential = seed % 2 * 4.0};
    expect_exact(random_graph<std::int32_t>(12, recipe, seed));
  }
}

TEST_P(Dijkstra, FractionsAreSummedAlongTheTree) {
  for (const GraphRecipe& recipe : kFractionalRecipes) {
    expect_within_rounding(random_graph<float>(90, recipe));
    expect_within_rounding(random_graph<double>(90, recipe));
  }
  expect_within_rounding(
      random_graph<float>(60, {.greatest = 1e7, .density = 0.05, .whole = true}));
}

TEST_P(Dijkstra, AbsorbedWeightsLeaveTrees) {
  for (int seed = 0; seed < 100; ++seed) {
    Square<float> weights =
        random_graph<float>(20, {.least = 0, .greatest = 4, .density = 0.2}, seed);
    for (float& weight : weights.entries) weight *= weight > 3 ? 1e7F : 1;
    expect_within_rounding(weights);
  }
}

// In float, 1 + 2^24 − 2^24 is 0, so the trip round the zero cycle seems to shorten the path.
TEST_P(Dijkstra, RoundingDoesNotBendATreeIntoALoop) {
  const Searched<float> found(context(), 3, {{0, 1, 1}, {1, 2, 0x1p24F}, {2, 1, -0x1p24F}});
  EXPECT_EQ(found.result.status, Status::ok);
  EXPECT_EQ(found.distances(0, 1), 1);
  EXPECT_THAT(route(found.predecessors.view(), 0, 2), testing::ElementsAre(0, 1, 2));
}

TEST_P(Dijkstra, LargeIntegersDoNotWrap) {
  expect_exact(random_graph<std::int32_t>(60, {.least = 1e7, .greatest = 1e9}));
  expect_exact(random_graph<std::int64_t>(60, {.least = 1e16, .greatest = 4e18}));
  expect_exact(random_graph<std::int32_t>(60, {.greatest = 1e8, .potential = 8e8}));
  expect_exact(random_graph<std::int64_t>(60, {.greatest = 1e17, .potential = 3e18}));
}

TEST_P(Dijkstra, TheRangeEndsWhereItIsSaidTo) {
  for_each_weight([]<class T>() {
    constexpr T kFar = paths::kTooFar<T>;
    constexpr T kLow = paths::kTooLow<T>;
    const T step = std::is_integral_v<T> ? 1 : kFar - static_cast<T>(std::nextafter(kFar, T{0}));
    // The last edge, apart from the others, chooses between the two searches.
    for (const T apart : {T{1}, T{-1}}) {
      const auto chain = [&](T first, T second) {
        return Edges<T>{{0, 1, first}, {1, 2, second}, {3, 4, apart}};
      };
      EXPECT_EQ(Searched<T>(context(), 5, chain(kFar - 2 * step, step)).distances(0, 2),
                kFar - step);
      EXPECT_EQ(status_of(5, chain(kFar - 2 * step, step)), Status::ok);
      EXPECT_EQ(status_of(5, chain(kFar - step, step)), Status::out_of_range);
      EXPECT_EQ(status_of(5, chain(kFar - step, kFar - step)), Status::out_of_range);
      EXPECT_EQ(Searched<T>(context(), 5, chain(kLow + step, -step)).distances(0, 2), kLow);
      EXPECT_EQ(status_of(5, chain(kLow, kFar - step)), Status::ok);
      EXPECT_EQ(status_of(5, chain(kLow, -step)), Status::out_of_range);

      // A path that is too long does no harm beside a shorter one.
      Edges<T> bypassed = chain(kFar / 4 * 3, kFar / 4 * 3);
      bypassed.push_back({0, 2, kFar - step});
      EXPECT_EQ(status_of(5, bypassed), Status::ok);
    }
  });
}

TEST_P(Dijkstra, ANegativeCycleIsReturnedAndNothingWritten) {
  for_each_weight([]<class T>() {
    const Searched<T> ring(context(), 4, {{0, 1, 1}, {1, 2, 9}, {1, 2, 2}, {2, 3, 2}, {3, 1, -5}});
    EXPECT_EQ(ring.result.status, Status::negative_cycle);
    EXPECT_THAT(ring.result.cycle, testing::AnyOf(std::vector{1, 2, 3, 1}, std::vector{2, 3, 1, 2},
                                                  std::vector{3, 1, 2, 3}));
    EXPECT_THAT(ring.distances.entries, testing::Each(77));
    EXPECT_THAT(ring.predecessors.entries, testing::Each(77));
    EXPECT_THAT(Searched<T>(context(), 2, {{1, 1, 3}, {1, 1, -1}}).result.cycle,
                testing::ElementsAre(1, 1));
  });
}

TEST_P(Dijkstra, LayoutsStridesAndThreadsChangeNoBit) {
  for_each_weight([]<class T>() {
    constexpr Index kOrder = 70;
    constexpr Index kStride = 73;
    for (const GraphRecipe& recipe : {kWholeRecipes[2], kFractionalRecipes[2]}) {
      const Edges<T> edges = edges_of(random_graph<T>(kOrder, recipe));
      const Searched<T> expected(context(), kOrder, edges);
      for (const int threads : {1, 2, 3, 4}) {
        const auto layout = [&](int bit) {
          return (threads & bit) == 0 ? Layout::row_major : Layout::column_major;
        };
        std::vector<T> entries(kOrder * kStride, -123'456);
        const MatrixView<T> distances(entries.data(), kOrder, kOrder, layout(1), Memory::host,
                                      kStride);
        const LaidOut<Vertex> predecessors(Square<Vertex>(kOrder, 77), layout(2));
        Context threaded = context_with(threads);
        EXPECT_EQ(dijkstra<T>(threaded, edges, distances, {predecessors.view}).status, Status::ok);
        EXPECT_TRUE(same_bits(distances, expected.distances));
        EXPECT_TRUE(same_bits(predecessors.view, expected.predecessors));
        EXPECT_EQ(std::ranges::count(entries, -123'456), kOrder * (kStride - kOrder));
      }
    }
  });
}

// The callback spoils the answer once it is complete, before the check reads it.
TEST_P(Dijkstra, TheDefaultCheckNoticesAWrongSampledRow) {
  const Edges<double> edges = edges_of(random_graph<double>(40, {.density = 0.3}));
  Square<double> distances(40, 0);
  const Vertex source = paths::sample_sources(40, 5).back();
  const Vertex target = (source + 1) % 40;
  PathOptions options{.seed = 5, .progress = [&](double fraction) {
                        if (fraction >= 0.99) distances(source, target) += 1e-6;
                        return true;
                      }};
  const PathResult checked = dijkstra<double>(context(), edges, distances.view(), options);
  EXPECT_EQ(checked.status, Status::check_failed);
  EXPECT_THAT(checked.check, testing::FieldsAre(false, paths::kSampleCount, source, target));

  options.check = false;
  const PathResult unchecked = dijkstra<double>(context(), edges, distances.view(), options);
  EXPECT_EQ(unchecked.status, Status::ok);
  EXPECT_THAT(unchecked.check, testing::FieldsAre(false, 0, kNoVertex, kNoVertex));
}

TEST_P(Dijkstra, ReportsProgressAndCanBeCancelled) {
  const Edges<float> edges = edges_of(random_graph<float>(90, kWholeRecipes[4]));
  expect_progress_that_cancels([&](const Progress& progress) {
    return Searched<float>(context(), 90, edges, {.progress = progress}).result;
  });
}

TEST_P(Dijkstra, BadInputIsRefusedBeforeAnythingIsWritten) {
  Square<float> square(3, 77);
  Square<Vertex> small(2, 77);
  float* const data = square.entries.data();
  const auto with_edge = [&](Edge<float> edge) {
    return [&, edge] { return dijkstra<float>(context(), {&edge, 1}, square.view()); };
  };
  const auto with_view = [](MatrixView<float> view) {
    return [view] { return dijkstra<float>(context(), {}, view); };
  };
  expect_error<UsageError>("from vertex 0 to vertex 3", with_edge({0, 3, 1}));
  expect_error<UsageError>("from vertex -1 to vertex 2", with_edge({-1, 2, 1}));
  expect_error<InputError>("to vertex 2, counted from 0, is NaN", with_edge({1, 2, NAN}));
  expect_error<InputError>("is minus infinity", with_edge({1, 1, -INFINITY}));
  expect_error<UsageError>("must be square, but it is 2 by 3", with_view({data, 2, 3}));
  expect_error<UsageError>("null pointer", with_view({nullptr, 3, 3}));
  expect_error<UsageError>("host memory",
                           with_view({data, 3, 3, Layout::row_major, Memory::device}));
  expect_error<UsageError>("predecessors is 2 by 2, but the distances are 3 by 3", [&] {
    return dijkstra<float>(context(), {}, square.view(), {small.view()});
  });
  Context cramped(Device::cpu(), {.memory_limit = 100});
  expect_error<MemoryError>("searching from each of 3 vertices",
                            [&] { return dijkstra<float>(cramped, {}, square.view()); });
  EXPECT_THAT(square.entries, testing::Each(77));
}

PIVOTRY_TEST_ON(Dijkstra, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
