// The driver for shortest paths. The methods beneath it have tests of their own.
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "core/buffer.hpp"
#include "pivotry/error.hpp"
#include "pivotry/shortest_paths.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

constexpr Index kOrder = 40;
using Weight32 = std::int32_t;
using Table = std::vector<Weight32>;

std::vector<Edge<Weight32>> random_edges() {
  std::mt19937 engine(5);
  const auto below = [&](unsigned bound) { return static_cast<Vertex>(engine() % bound); };
  std::vector<Edge<Weight32>> edges(3 * kOrder);
  for (auto& edge : edges) edge = {below(kOrder), below(kOrder), below(50)};
  return edges;
}

Table weights_of(std::span<const Edge<Weight32>> edges, Layout layout = Layout::row_major) {
  Table weights(kOrder * kOrder, kNoPath<Weight32>);
  const MatrixView least(weights.data(), kOrder, kOrder, layout);
  for (const auto& [from, to, weight] : edges) least(from, to) = std::min(least(from, to), weight);
  return weights;
}

// Bellman-Ford from each source.
Table rows_by_relaxation(std::span<const Edge<Weight32>> edges, std::span<const Vertex> sources) {
  Table rows;
  for (const Vertex source : sources) {
    Table row(kOrder, kNoPath<Weight32>);
    row[source] = 0;
    for (Index sweep = 0; sweep < kOrder; ++sweep) {
      for (const auto& [from, to, weight] : edges) {
        if (row[from] != kNoPath<Weight32>) row[to] = std::min(row[to], row[from] + weight);
      }
    }
    rows.insert(rows.end(), row.begin(), row.end());
  }
  return rows;
}

void expect_tight(const Table& predecessors, const Table& distances, const Table& weights) {
  for (Index at = 0; at < std::ssize(distances); ++at) {
    const Vertex before = predecessors[at];
    if (before == kNoVertex) {
      EXPECT_THAT(distances[at], testing::AnyOf(0, kNoPath<Weight32>));
    } else {
      const Index to = at % kOrder;
      EXPECT_EQ(distances[at - to + before] + weights[before * kOrder + to], distances[at]);
    }
  }
}

Graph chain_of(Weights weights) {
  return {{"a", "b", "c"}, std::move(weights), std::nullopt, {{0, 1}, {1, 2}}};
}

using PathDriver = OnTarget;
PIVOTRY_TEST_ON(PathDriver, Target::cpu, Target::cuda);

TEST_P(PathDriver, ChosenSourcesGetTheirRowsFromEveryFormAndMethod) {
  const auto edges = random_edges();
  const std::vector<Vertex> sources = {7, 0, 7, 39};
  for (const PathMethod method : {PathMethod::automatic, PathMethod::floyd, PathMethod::dijkstra}) {
    for (const auto layout :
         {std::optional<Layout>(), {Layout::row_major}, {Layout::column_major}}) {
      Table distances(4 * kOrder);
      Table predecessors(4 * kOrder);
      Table weights = weights_of(edges, layout.value_or(Layout::row_major));
      const PathTables<Weight32> tables{{distances.data(), 4, kOrder},
                                        MatrixView(predecessors.data(), 4, kOrder)};
      const ShortestPathOptions options{method, sources};
      const ShortestPathResult result =
          layout ? shortest_paths(context(), MatrixView(weights.data(), kOrder, kOrder, *layout),
                                  tables, options)
                 : shortest_paths<Weight32>(context(), edges, tables, options);
      ASSERT_EQ(result.status, Status::ok);
      EXPECT_EQ(distances, rows_by_relaxation(edges, sources));
      expect_tight(predecessors, distances, weights_of(edges));
      const bool leaves_gpu = context().device().is_cuda() && method == PathMethod::dijkstra;
      EXPECT_EQ(result.notes.warnings.size(), leaves_gpu ? 1U : 0U);
      EXPECT_EQ(result.notes.device, leaves_gpu ? Device::cpu() : context().device());
      EXPECT_TRUE(method == PathMethod::automatic || result.method == method);
    }
  }
}

TEST_P(PathDriver, RecordsBothKindsOfVertexInTheDevicesOwnMemory) {
  const auto edges = random_edges();
  const std::vector<Vertex> sources = {3, 21};
  core::Backend& backend = core::Backend::of(context());
  core::Buffer<Weight32> weights;
  core::Buffer<Weight32> results;
  backend.run([&] {
    weights = {backend, std::span<const Weight32>(weights_of(edges))};
    results = {backend, 6 * kOrder};
  });
  const auto part = [&](Index at) {
    return MatrixView(results.data() + at * 2 * kOrder, 2, kOrder, Layout::row_major,
                      backend.memory());
  };
  const MatrixView matrix(weights.data(), kOrder, kOrder, Layout::row_major, backend.memory());
  ASSERT_EQ(shortest_paths<Weight32>(context(), matrix, {part(0), part(1), part(2)},
                                     {PathMethod::automatic, sources})
                .status,
            Status::ok);
  Table all;
  backend.run([&] { all = results.to_host(); });
  const auto table = [&](Index at) {
    return Table(all.begin() + at * 2 * kOrder, all.begin() + (at + 1) * 2 * kOrder);
  };
  const Table distances = table(0);
  EXPECT_EQ(distances, rows_by_relaxation(edges, sources));
  expect_tight(table(1), distances, weights_of(edges));
  for (Index at = 0; const Vertex via : table(2)) {
    const Index to = at % kOrder;
    if (via != kNoVertex) {
      EXPECT_EQ(distances[at - to + via] + rows_by_relaxation(edges, {&via, 1})[to], distances[at]);
    }
    ++at;
  }
}

TEST_P(PathDriver, WidensIntegersThatOverflowUnlessToldNotTo) {
  const Graph narrow = chain_of({Table{2'000'000'000, 2'000'000'000}, 1});
  const GraphPaths wide = shortest_paths(context(), narrow);
  ASSERT_EQ(wide.status, Status::ok);
  EXPECT_EQ(std::get<std::vector<std::int64_t>>(wide.distances.values)[2], 4'000'000'000);
  EXPECT_EQ(wide.distances.places, 1);
  EXPECT_EQ(shortest_paths(context(), narrow, {.widen = false}).status, Status::out_of_range);

  const Graph huge = chain_of({std::vector<std::int64_t>(2, 5'000'000'000'000'000'000), 1});
  EXPECT_EQ(std::get<std::vector<double>>(shortest_paths(context(), huge).distances.values)[2],
            1e18);
}

TEST_P(PathDriver, AMatrixThatMayOverflowIsOverwrittenOnlyIfItCanBeReadAgain) {
  constexpr Weight32 kNone = kNoPath<Weight32>;
  const Graph given{{"a", "b", "c"},
                    {Table{0, 2'000'000'000, kNone, kNone, 0, 2'000'000'000, kNone, kNone, 0}},
                    Layout::row_major};
  for (const bool can_read_again : {false, true}) {
    Graph graph = given;
    int readings = 0;
    const std::function<Graph()> read_again = [&] {
      ++readings;
      return Graph(given);
    };
    const GraphPaths found =
        shortest_paths_in_place(context(), graph, {}, {}, can_read_again ? read_again : nullptr);
    EXPECT_EQ(std::get<std::vector<std::int64_t>>(found.distances.values)[2], 4'000'000'000);
    EXPECT_EQ(readings, can_read_again ? 1 : 0);
  }
}

TEST_P(PathDriver, ChosenRowsOfPredecessorsDoNotLoop) {
  const std::vector<Edge<double>> edges = {{1, 0, 0.9}, {0, 2, -0.2}, {2, 0, 0.2}};
  const std::vector<Vertex> sources = {1};
  std::vector<double> distances(3);
  std::vector<Vertex> predecessors(3);
  std::vector<Vertex> via(3);
  const PathTables<double> tables{{distances.data(), 1, 3},
                                  MatrixView(predecessors.data(), 1, 3),
                                  MatrixView(via.data(), 1, 3)};
  const ShortestPathResult result =
      shortest_paths<double>(context(), edges, tables, {PathMethod::floyd, sources});
  EXPECT_EQ(result.status, Status::ok);
  EXPECT_THAT(result.notes.warnings, testing::IsEmpty());
  EXPECT_THAT(distances, testing::ElementsAre(0.9, 0, 0.9 - 0.2));
  EXPECT_THAT(predecessors, testing::ElementsAre(1, kNoVertex, 0));
  EXPECT_THAT(via, testing::ElementsAre(kNoVertex, kNoVertex, 0));
}

// The cycle weighs zero, but f64 would round its first weight down.
TEST_P(PathDriver, WideningMakesNoCycleNegative) {
  constexpr std::int64_t kFar = std::int64_t{1} << 62;
  const Graph graph{{"a", "b", "c", "d"},
                    {std::vector<std::int64_t>{kFar + 1, -kFar, -1, kFar}},
                    std::nullopt,
                    {{0, 1}, {1, 2}, {2, 0}, {1, 3}}};
  for (const PathMethod method : {PathMethod::floyd, PathMethod::dijkstra}) {
    const GraphPaths found = shortest_paths(context(), graph, {}, {method});
    ASSERT_EQ(found.status, Status::ok);
    EXPECT_DOUBLE_EQ(std::get<std::vector<double>>(found.distances.values)[3], 0x1p63);
  }
}

// No GPU could hold all its rows, and Bellman-Ford would take a sweep for every few vertices.
TEST_P(PathDriver, OneSourceOnALongShuffledPathIsSearchedAndProved) {
  constexpr Vertex kLength = 300'000;
  std::vector<Vertex> order(kLength);
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 engine(1);
  std::ranges::shuffle(order, engine);
  std::vector<Edge<double>> edges;
  for (Vertex k = 1; k < kLength; ++k) edges.push_back({order[k - 1], order[k], 0.5});
  std::ranges::shuffle(edges, engine);

  std::vector<double> distances(kLength);
  std::vector<Vertex> predecessors(kLength);
  const MatrixView tree(predecessors.data(), 1, kLength);
  const ShortestPathResult result =
      shortest_paths<double>(context(), edges, {{distances.data(), 1, kLength}, tree},
                             {.sources = std::span(order).first(1)});
  EXPECT_TRUE(result.check.passed);
  EXPECT_EQ(result.method, PathMethod::dijkstra);
  EXPECT_EQ(result.notes.warnings.size(), context().device().is_cuda() ? 1U : 0U);
  EXPECT_EQ(distances[order.back()], 0.5 * (kLength - 1));
  EXPECT_EQ(route(tree, order.front(), order.back()), order);
}

TEST_P(PathDriver, AGraphKeepsItsWeightsUnlessTheCallIsInPlace) {
  Graph graph{{"a", "b"}, {std::vector<double>{0, 2, 3, 0}}, Layout::row_major};
  const GraphPaths found = shortest_paths(context(), graph);
  const Graph answer{graph.labels, found.distances, found.layout};
  EXPECT_EQ(check_paths(context(), graph, answer).status, Status::ok);
  EXPECT_EQ(shortest_paths_in_place(context(), graph).distances.values, found.distances.values);
  EXPECT_THROW(std::ignore = check_paths(context(), graph, answer), UsageError);
}

TEST_P(PathDriver, RefusesAWeightThatIsNotANumber) {
  for (const PathMethod method : {PathMethod::floyd, PathMethod::dijkstra}) {
    for (Graph graph :
         {chain_of({std::vector<double>{NAN, 1}}), Graph{{"a", "b"},
                                                         {std::vector<double>{0, NAN, 3, 0}},
                                                         Layout::row_major,
                                                         {},
                                                         /*is_undirected=*/true}}) {
      EXPECT_THROW(std::ignore = shortest_paths(context(), graph, {}, {method}), InputError);
      EXPECT_THROW(std::ignore = shortest_paths_in_place(context(), graph, {}, {method}),
                   InputError);
    }
  }
}

TEST_P(PathDriver, RefusesTablesThatOverlap) {
  Table room(20, 1);
  const MatrixView weights(room.data(), 3, 3);
  const MatrixView other(room.data() + 10, 3, 3);
  const std::vector<Vertex> sources = {2, 1, 0};
  const auto into = [&](const PathTables<Weight32>& tables,
                        const ShortestPathOptions& options = {}) {
    return shortest_paths(context(), weights, tables, options).status;
  };
  EXPECT_THROW(into({weights}, {.sources = sources}), UsageError);
  EXPECT_THROW(into({{room.data(), 3, 3, Layout::column_major}}), UsageError);
  EXPECT_THROW(into({{room.data() + 1, 3, 3}}), UsageError);
  EXPECT_THROW(into({weights, other, other}), UsageError);
  EXPECT_THROW(into({other, other}, {PathMethod::dijkstra}), UsageError);
  EXPECT_EQ(into({weights, other}), Status::ok);
}

TEST_P(PathDriver, RefusesWhatDoesNotFit) {
  Table table(kOrder);
  const PathTables<Weight32> one_row{{table.data(), 1, kOrder}};
  const auto from = [&](std::vector<Vertex> sources, std::vector<Edge<Weight32>> edges = {}) {
    return shortest_paths<Weight32>(context(), edges, one_row, {PathMethod::automatic, sources})
        .status;
  };
  EXPECT_EQ(from({0}), Status::ok);
  EXPECT_THROW(from({kOrder}), UsageError);
  EXPECT_THROW(from({0, 1}), UsageError);
  EXPECT_THROW(from({0}, {{0, kOrder, 1}}), UsageError);
  Graph stray = chain_of({Table{1, 1}});
  stray.arcs.back().to = 3;
  EXPECT_THROW(std::ignore = shortest_paths(context(), stray), UsageError);
  const Graph short_of_weights = chain_of({Table{1}});
  EXPECT_THROW(std::ignore = shortest_paths(context(), short_of_weights), UsageError);
}

}  // namespace
}  // namespace pivotry::test
