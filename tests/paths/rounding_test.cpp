// Cycles that weigh zero, or nearly so, spoil no answer and no verdict.
#include <gmock/gmock.h>

#include "paths/edge_lists.hpp"
#include "paths/exact_oracle.hpp"
#include "paths/repair/via_loops.hpp"

namespace pivotry::test {
namespace {

using paths::Record;
using testing::ElementsAre;

// The vertices of the walk that the vias describe, or none if they do not end.
std::vector<Vertex> unfold(const Square<Vertex>& via, Vertex from, Vertex to) {
  std::vector<Vertex> walk = {from};
  std::vector<Vertex> ahead(from == to ? 0 : 1, to);
  while (!ahead.empty()) {
    if (std::ssize(ahead) > via.n * via.n) return {};
    if (const Vertex pivot = via(walk.back(), ahead.back()); pivot != kNoVertex) {
      ahead.push_back(pivot);
    } else {
      walk.push_back(ahead.back());
      ahead.pop_back();
    }
  }
  return walk;
}

template <class T>
struct Solved {
  PathResult result;
  Record record;
  Square<T> distances;
  Square<Vertex> vertices;

  [[nodiscard]] std::vector<Vertex> path(Vertex from, Vertex to) const {
    return record == Record::via ? unfold(vertices, from, to) : route(vertices.view(), from, to);
  }
};

// Each distance, and each recorded path, is the shortest but for the rounding of the paths
// involved.
// Of paths that tie, the distance is that of the one in `trees`.
template <class T>
void expect_right(const Square<T>& weights, const std::optional<Square<Walk>>& best,
                  const Solved<T>& found, const Solved<T>& trees) {
  ASSERT_EQ(found.result.status, best ? Status::ok : Status::negative_cycle);
  if (!best) {
    EXPECT_LT(rounded(walk_along(weights, found.result.cycle).length), 0);
    return;
  }
  const double relative = 2 * static_cast<double>(weights.n) * std::numeric_limits<T>::epsilon();
  for (Vertex i = 0; i < weights.n; ++i) {
    for (Vertex j = 0; j < weights.n; ++j) {
      const Walk shortest = (*best)(i, j);
      ASSERT_EQ(found.distances(i, j) != kNoPath<T>, shortest.exists) << i << " to " << j;
      if (!shortest.exists) continue;
      const Walk summed = walk_along(weights, trees.path(i, j));
      const Walk taken =
          found.record == Record::via ? walk_along(weights, found.path(i, j)) : summed;
      const double allowed = relative * (shortest.mass + summed.mass);
      ASSERT_TRUE(taken.exists) << i << " to " << j;
      ASSERT_LE(rounded(taken.length - shortest.length), allowed) << i << " to " << j;
      ASSERT_NEAR(found.distances(i, j), rounded(shortest.length), allowed) << i << " to " << j;
    }
  }
}

class Rounding : public OnTarget {
 protected:
  // Odd variants are in the device's own memory, and the second bit transposes the layout.
  template <class T>
  static Solved<T> by_floyd(const Square<T>& weights, Record record, std::uint64_t variant = 0) {
    const Index n = weights.n;
    const Layout layout = (variant & 2) == 0 ? Layout::row_major : Layout::column_major;
    LaidOut<T> distances(weights, layout);
    LaidOut<Vertex> vertices(Square<Vertex>(n, 77), layout);
    const auto run = [&](MatrixView<T> d, MatrixView<Vertex> v) {
      if (record == Record::nothing) return floyd_warshall(context(), d);
      return record == Record::via ? floyd_warshall(context(), d, Via{v})
                                   : floyd_warshall(context(), d, Predecessors{v});
    };
    Solved<T> found{{}, record, {n, 0}, {n, 0}};
    if (variant % 2 == 0) {
      found.result = run(distances.view, vertices.view);
    } else {
      const Resident<T> d(context(), distances.entries);
      const Resident<Vertex> v(context(), vertices.entries);
      const Memory memory = d.view(n).memory();
      found.result = run({d.data(), n, n, layout, memory}, {v.data(), n, n, layout, memory});
      std::ranges::copy(d.to_host(), distances.entries.begin());
      std::ranges::copy(v.to_host(), vertices.entries.begin());
    }
    for (Index at = 0; at < n * n; ++at) {
      found.distances.entries[at] = distances.view(at / n, at % n);
      found.vertices.entries[at] = vertices.view(at / n, at % n);
    }
    return found;
  }

  template <class T>
  static Solved<T> by_dijkstra(const Square<T>& weights) {
    Solved<T> found{{}, Record::predecessors, {weights.n, 0}, {weights.n, 0}};
    found.result =
        dijkstra<T>(context(), edges_of(weights), found.distances.view(), {found.vertices.view()});
    return found;
  }

  // Returns whether there is an answer.
  template <class T>
  static bool expect_right_by_every_method(const Square<T>& weights, std::uint64_t variant) {
    const auto best = exact_paths(weights);
    const Solved<T> found = by_floyd(weights, Record::predecessors, variant);
    expect_right(weights, best, found, found);
    expect_right(weights, best, by_floyd(weights, Record::via, variant), found);
    expect_right(weights, best, by_floyd(weights, Record::nothing, variant), found);
    const Solved<T> searched = by_dijkstra(weights);
    expect_right(weights, best, searched, searched);
    return best.has_value();
  }

  template <class T>
  static void expect_verdict(const Square<T>& weights, Status status) {
    EXPECT_EQ(by_floyd(weights, Record::nothing).result.status, status);
    EXPECT_EQ(by_floyd(weights, Record::predecessors, 1).result.status, status);
    EXPECT_EQ(by_dijkstra(weights).result.status, status);
  }
};

// The plain loop makes 0.9 − 0.2 + 0.2 shorter than 0.9.
TEST_P(Rounding, ALapRoundOppositeEdgesIsNoShortcut) {
  const auto weights = graph_of<double>(3, {{1, 0, 0.9}, {0, 2, -0.2}, {2, 0, 0.2}});
  for (const std::uint64_t variant : {0, 1, 2, 3}) {
    const Solved<double> found = by_floyd(weights, Record::predecessors, variant);
    EXPECT_TRUE(found.result.check.passed);
    EXPECT_THAT(found.vertices.entries, ElementsAre(-1, -1, 0, 1, -1, 0, 2, -1, -1));
    EXPECT_EQ(found.distances(1, 0), 0.9);
  }
}

TEST_P(Rounding, ACycleThatOnlyRoundingMakesNegativeIsNone) {
  const auto expect_as_searched = [](const auto& weights) {
    for (const Record record : kRecords) {
      const auto found = by_floyd(weights, record, static_cast<int>(record));
      EXPECT_EQ(found.result.status, Status::ok);
      EXPECT_TRUE(same_bits(found.distances.view(), by_dijkstra(weights).distances));
    }
  };
  expect_as_searched(
      graph_of<double>(3, {{0, 1, 0.9}, {0, 2, -0.3}, {1, 0, -0.9}, {1, 2, 0.1}, {2, 0, 0.3}}));
  expect_as_searched(
      graph_of<float>(4, {{3, 0, 0x1p24F}, {0, 1, 1}, {1, 2, -0x1p24F}, {2, 3, -1}}));
}

// In the second graph the plain loop's predecessors do not loop, but its distance is 0 too.
TEST_P(Rounding, AHeavyLapCostsALightPathNoDigit) {
  for_each_real([]<class T>() {
    const auto light = static_cast<T>(0.3);
    for (const T heavy : {T{1e10F} * T{1e10F}, std::numeric_limits<T>::max() / 4}) {
      const auto after = graph_of<T>(3, {{0, 1, light}, {1, 2, heavy}, {2, 1, -heavy}});
      const auto before = graph_of<T>(3, {{0, 1, light}, {0, 2, -heavy}, {2, 0, heavy}});
      EXPECT_EQ(by_floyd(after, Record::nothing).distances(0, 1), light);
      EXPECT_EQ(by_floyd(before, Record::nothing).distances(0, 1), light);
    }
  });
}

// Every vertex but 0 has the same vast potential, which would absorb the keys of a heap.
TEST_P(Rounding, AVastPotentialDoesNotDisorderTheSearch) {
  for_each_real([]<class T>() {
    constexpr T kVast = std::numeric_limits<T>::lowest() / 4;
    const auto weights =
        graph_of<T>(5, {{0, 1, kVast}, {1, 2, 9}, {1, 3, 1}, {3, 4, 1}, {4, 2, 1}});
    EXPECT_EQ(by_dijkstra(weights).distances(1, 2), 3);
  });
}

TEST_P(Rounding, TheSignOfACycleIsExactAtEveryScale) {
  for_each_real([]<class T>() {
    using Limits = std::numeric_limits<T>;
    for (const auto& [heavy, light] : {std::pair<T, T>{1, 0x1p-70F},
                                       {0x1p100F, 0x1p-100F},
                                       {Limits::max() / 4, Limits::denorm_min()}}) {
      const auto ring = [heavy, light](T last) {
        return graph_of<T>(4, {{0, 1, -heavy}, {1, 2, light}, {2, 3, heavy}, {3, 0, last}});
      };
      expect_verdict(ring(-light), Status::ok);
      expect_verdict(ring(-2 * light), Status::negative_cycle);
      expect_verdict(graph_of<T>(2, {{0, 1, -heavy}, {1, 1, -light}}), Status::negative_cycle);
    }
  });
}

TEST_P(Rounding, ADistanceOutOfRangeIsFoundBesideALightCycle) {
  for_each_real([]<class T>() {
    for (const T large : {paths::kTooFar<T> / 3 * 2, paths::kTooLow<T> / 3 * 2}) {
      expect_verdict(graph_of<T>(5, {{0, 1, large}, {1, 2, large}, {3, 4, 0.5}, {4, 3, -0.5}}),
                     Status::out_of_range);
    }
  });
}

TEST_P(Rounding, OppositePairsAgreeWithExactArithmetic) {
  for_each_real([]<class T>() {
    int answered = 0;
    constexpr int kCases = 400;
    for (int seed = 0; seed < kCases; ++seed) {
      SCOPED_TRACE(seed);
      const Index n = seed % 100 == 0 ? 135 : 2 + seed % 11;
      answered += expect_right_by_every_method(graph_with_opposite_pairs<T>(n, seed), seed / 11);
    }
    EXPECT_GT(answered, kCases / 2);
    EXPECT_LT(answered, kCases);
  });
}

TEST_P(Rounding, ZeroCyclesSpoilNothingWithoutNegativeWeights) {
  for_each_real([]<class T>() {
    for (int seed = 0; seed < 100; ++seed) {
      SCOPED_TRACE(seed);
      const Square<T> weights = graph_with_zero_cycles<T>(10 + seed % 23, seed);
      expect_right_by_every_method(weights, seed);
      expect_answer(context(), weights, plain_loop(weights));
    }
  });
}

// The pair makes every row be judged, but no other vertex reaches it.
TEST_P(Rounding, RowsThatAreNotSpoiledKeepThePlainLoopsBits) {
  for_each_real([]<class T>() {
    Square<T> weights = random_graph<T>(140, {.density = 0.1, .potential = 30'000});
    for (Index other = 0; other < weights.n; ++other) {
      for (const Index end : {0, 1}) weights(other, end) = weights(end, other) = kNoPath<T>;
    }
    weights(0, 1) = static_cast<T>(0.2);
    weights(1, 0) = -weights(0, 1);
    expect_plain_loop(context(), weights);
  });
}

// The repair first leaves out the edges that seem too long.
TEST_P(Rounding, DenseGraphsAreRepaired) {
  for_each_real([]<class T>() {
    for (int seed = 0; seed < 12; ++seed) {
      SCOPED_TRACE(seed);
      constexpr Index kOrder = 70;
      const Index paired = seed % 2 == 0 ? 5 : kOrder;
      Square<T> weights = random_graph<T>(kOrder, {.least = 100, .greatest = 1e6}, seed);
      for (Index vertex = 1; vertex < paired; ++vertex) {
        weights(0, vertex) = static_cast<T>(0.1 * static_cast<double>(vertex + seed));
        weights(vertex, 0) = -weights(0, vertex);
      }
      EXPECT_TRUE(expect_right_by_every_method(weights, seed / 2));
    }
  });
}

TEST_P(Rounding, ARepairReportsProgressAndCanBeCancelled) {
  const auto weights = graph_of<double>(3, {{1, 0, 0.9}, {0, 2, -0.2}, {2, 0, 0.2}});
  expect_progress_that_cancels([&](const Progress& progress) {
    Square<double> distances = weights;
    Square<Vertex> via(3, 0);
    return floyd_warshall(context(), distances.view(), Via{via.view()}, {.progress = progress});
  });
}

PIVOTRY_TEST_ON(Rounding, Target::cpu, Target::cuda);

TEST(ViaLoops, AreFoundThroughEitherPart) {
  Square<Vertex> via(3, kNoVertex);
  via(0, 1) = 2;
  EXPECT_FALSE(paths::via_loops(via.view()));
  via(0, 2) = 1;
  EXPECT_TRUE(paths::via_loops(via.view()));
  via(0, 2) = kNoVertex;
  via(2, 1) = 0;
  EXPECT_TRUE(paths::via_loops(via.view()));
}

}  // namespace
}  // namespace pivotry::test
