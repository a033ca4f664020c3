// Chosen sources and targets, limits, prepared graphs and bands, by every method.
#include <gmock/gmock.h>

#include "paths/check/wrong_route.hpp"
#include "paths/sparse_fixture.hpp"

namespace pivotry::test {
namespace {

using T = std::int32_t;
using Vertices = std::vector<Vertex>;

constexpr Index kSide = 16;
constexpr Index kOrder = kSide * kSide;
constexpr auto kMethods = {PathMethod::automatic, PathMethod::floyd, PathMethod::dijkstra,
                           PathMethod::elimination};

Edges<T> roads(double potential = 40) {
  return mesh<T>(kSide, {.greatest = 50, .density = 0.6, .potential = potential});
}

Vertices drawn(Index count) {
  std::mt19937 engine(count);
  Vertices vertices(count);
  for (Vertex& vertex : vertices) vertex = static_cast<Vertex>(engine() % kOrder);
  return vertices;
}

std::vector<T> part_of(const Square<T>& all, const Vertices& sources, const Vertices& targets) {
  std::vector<T> entries;
  for (const Vertex source : sources) {
    for (const Vertex target : targets) entries.push_back(all(source, target));
  }
  return entries;
}

using PathTablesOn = OnTarget;
PIVOTRY_TEST_ON(PathTablesOn, Target::cpu, Target::cuda);

TEST_P(PathTablesOn, ChosenPairsGetTheirEntriesInEitherMemory) {
  const Edges<T> edges = roads();
  const Square<T> weights = matrix_of(kOrder, edges);
  const Square<T> all = plain_loop(weights).distances;
  const Memory memory = core::Backend::of(context()).memory();
  for (const PathMethod method : kMethods) {
    for (const auto& [rows, columns] :
         {std::pair(1, 1), {3, 70}, {70, 3}, {300, 45}, {0, 5}, {5, 0}}) {
      SCOPED_TRACE(testing::Message() << to_string(method) << ", " << rows << " by " << columns);
      const Vertices sources = drawn(rows);
      const Vertices targets = drawn(columns);
      const ShortestPathOptions options{.method = method, .sources = sources, .targets = targets};
      const std::vector<T> expected = part_of(all, sources, targets);

      Found<T> found(rows, columns);
      const Resident<T> resident(context(), found.lengths);
      ASSERT_EQ(
          shortest_paths<T>(context(), kOrder, edges,
                            {{resident.data(), rows, columns, Layout::row_major, memory}}, options)
              .status,
          Status::ok);
      EXPECT_EQ(resident.to_host(), expected);

      ASSERT_EQ(shortest_paths<T>(context(), kOrder, edges, found.with_tree(), options).status,
                Status::ok);
      ASSERT_EQ(found.lengths, expected);
      for (Index at = 0; at < std::ssize(expected); ++at) {
        const Vertex source = sources[at / columns];
        const Vertex target = targets[at % columns];
        const Vertex before = found.vertices[at];
        ASSERT_EQ(before == kNoVertex, source == target || expected[at] == kNoPath<T>);
        if (before == kNoVertex) continue;
        EXPECT_EQ(all(source, before) + weights(before, target), expected[at]);
      }
    }
  }
}

TEST_P(PathTablesOn, TargetsAloneTakeEitherLayoutAndAMatrixOfWeights) {
  const Square<T> weights = matrix_of(kOrder, roads());
  const Square<T> all = plain_loop(weights).distances;
  const Vertices targets = drawn(37);
  for (const PathMethod method : kMethods) {
    for (const Layout layout : {Layout::row_major, Layout::column_major}) {
      Square<T> spent = weights;
      const Found<T> found(kOrder, 37, layout);
      ASSERT_EQ(shortest_paths(context(), spent.view(), found.tables(),
                               {.method = method, .targets = targets})
                    .status,
                Status::ok);
      for (Index at = 0; at < kOrder * 37; ++at)
        ASSERT_EQ(found.distances(at / 37, at % 37), all(at / 37, targets[at % 37]));
    }
  }
}

TEST_P(PathTablesOn, APreparedGraphAnswersAgainAndTakesNewWeights) {
  for (const PathMethod method : kMethods) {
    Edges<T> edges = roads();
    edges.push_back({0, 1, kNoPath<T>});
    PreparedGraph<T> graph(context(), kOrder, edges, {method});
    const auto ask = [&](Index rows, Index columns) {
      const Vertices sources = drawn(rows);
      const Vertices targets = drawn(columns);
      const Found<T> found(rows, columns);
      const auto result =
          graph.shortest_paths(context(), found.tables(), {.sources = sources, .targets = targets});
      EXPECT_EQ(result.check.passed, result.status == Status::ok);
      EXPECT_TRUE(result.status != Status::ok ||
                  found.lengths ==
                      part_of(plain_loop(matrix_of(kOrder, edges)).distances, sources, targets));
      return result.status;
    };
    const auto set_last = [&](T last) {
      edges.back().weight = last;
      std::vector<T> weights;
      for (const Edge<T>& edge : edges) weights.push_back(edge.weight);
      graph.set_weights(context(), weights);
    };
    EXPECT_EQ(ask(40, 50), Status::ok);
    EXPECT_EQ(ask(2, 1), Status::ok);
    set_last(-100'000);
    EXPECT_EQ(ask(2, 3), Status::negative_cycle);
    edges[7].weight = kNoPath<T>;
    set_last(45);
    EXPECT_EQ(ask(200, 90), Status::ok);
    expect_error<UsageError>("but there are 0 weights", [&] { graph.set_weights(context(), {}); });
    EXPECT_EQ(ask(3, 9), Status::ok);
  }
}

// The distances from the first vertices fit i32, and those from the last do not.
TEST_P(PathTablesOn, BandsComeInOrderAndWidenOnTheWay) {
  Graph graph{std::vector<std::string>(kOrder + 2, "v"), {}};
  std::vector<T> weights;
  Edges<T> edges = roads(0);
  edges.insert(edges.end(), {{kOrder, 0, 1'000'000'000}, {kOrder + 1, kOrder, 2'000'000'000}});
  Square<std::int64_t> wide(kOrder + 2, kNoPath<std::int64_t>);
  for (const auto& [from, to, weight] : edges) {
    graph.arcs.push_back({from, to});
    weights.push_back(weight);
    wide(from, to) = weight;
  }
  graph.weights = {weights};
  const auto expected = plain_loop(wide).distances.entries;

  for (const PathMethod method : {PathMethod::dijkstra, PathMethod::elimination}) {
    Context small(context().device(), {.threads = 1, .host_budget = {.limit = 400'000}});
    std::vector<std::int64_t> all;
    std::vector<WeightType> types;
    const auto take = [&](const GraphPaths& band, Index first_row) {
      EXPECT_EQ(first_row * (kOrder + 2), std::ssize(all));
      EXPECT_EQ(band.predecessors.size(), band.distances.size());
      types.push_back(band.distances.type());
      std::visit(
          [&]<class U>(const std::vector<U>& values) {
            for (const U value : values)
              all.push_back(value == kNoPath<U> ? kNoPath<std::int64_t> : std::int64_t(value));
          },
          band.distances.values);
    };
    const GraphPaths answer =
        shortest_paths(small, graph, {.predecessors = true, .take_band = take}, {method});
    ASSERT_EQ(answer.status, Status::ok);
    EXPECT_TRUE(answer.is_in_bands);
    EXPECT_EQ(all, expected);
    // The factors show at once what a search meets only in the last rows.
    EXPECT_EQ(types.front(), method == PathMethod::dijkstra ? WeightType::i32 : WeightType::i64);
    EXPECT_EQ(types.back(), WeightType::i64);
  }
}

TEST(PathLimit, LeavesOutThePairsThatAreFartherApart) {
  Context context = context_with(2);
  for_each_weight([&]<class U> {
    const Edges<U> edges = mesh<U>(kSide, {.least = 0, .greatest = 9, .whole = true});
    const Square<U> all = plain_loop(matrix_of(kOrder, edges)).distances;
    for (const double limit : {0.0, 7.0, 7.5, 1e300}) {
      Found<U> found(kOrder, kOrder);
      const auto result = shortest_paths<U>(context, edges, found.with_tree(), {.limit = limit});
      ASSERT_EQ(result.status, Status::ok);
      for (Index at = 0; at < kOrder * kOrder; ++at) {
        const bool is_near = static_cast<double>(all.entries[at]) <= limit;
        ASSERT_EQ(found.lengths[at], is_near ? all.entries[at] : kNoPath<U>);
        ASSERT_EQ(found.vertices[at] != kNoVertex, is_near && at % (kOrder + 1) != 0);
      }
    }
  });
}

TEST(PathTablesMisuse, IsRefusedByName) {
  Context context = context_with(1);
  const Found<T> found(kOrder, kOrder);
  const auto refuses = [&](const char* cause, const ShortestPathOptions& options) {
    expect_error<UsageError>(cause, [&] {
      return shortest_paths<T>(context, kOrder, roads(), found.tables(), options);
    });
  };
  refuses("no negative weight", {.limit = 5});
  refuses("at least 0", {.limit = -1});
  refuses("needs Dijkstra's search", {.method = PathMethod::elimination, .limit = 5});
  refuses("must be 256 by 3", {.targets = drawn(3)});
  refuses("the target 256", {.targets = Vertices(kOrder, kOrder)});
}

TEST(WrongRoute, FindsLoopsMissingEdgesAndDetours) {
  const Edges<T> edges = {{0, 1, 2}, {1, 2, 0}, {2, 1, 0}, {0, 2, 3}};
  const auto wrong = [&](const Vertices& predecessors) {
    return paths::wrong_route<T>(edges, 0, std::vector<T>{0, 2, 2, kNoPath<T>}, predecessors, 0);
  };
  EXPECT_EQ(wrong({-1, 0, 1, -1}), kNoVertex);
  EXPECT_EQ(wrong({-1, 2, 1, -1}), 1);
  EXPECT_EQ(wrong({-1, 0, 0, -1}), 2);
  EXPECT_EQ(wrong({-1, 0, -1, -1}), 2);
  EXPECT_EQ(wrong({-1, 0, 1, 2}), 3);
  EXPECT_EQ(wrong({-1, 0, 77, -1}), 2);
  EXPECT_EQ(wrong({1, 0, 1, -1}), 0);
}

}  // namespace
}  // namespace pivotry::test
