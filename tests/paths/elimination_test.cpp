// Shortest paths by elimination, against the plain loop.
#include "core/vector_targets.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>

#include "paths/sparse_fixture.hpp"

namespace pivotry::test {
namespace {

const ShortestPathOptions kEliminate{.method = PathMethod::elimination};

template <class T>
void expect_plain_loop_by_elimination(Context& context, Index n, const Edges<T>& edges) {
  const Square<T> expected = plain_loop(matrix_of(n, edges)).distances;
  for (const Layout layout : {Layout::row_major, Layout::column_major}) {
    const Found<T> found(n, n, layout);
    const auto result = shortest_paths<T>(context, n, edges, found.with_tree(), kEliminate);
    ASSERT_EQ(result.status, Status::ok);
    ASSERT_EQ(result.method, PathMethod::elimination);
    EXPECT_TRUE(result.check.passed);
    EXPECT_TRUE(same_bits<T>(found.distances, expected));
    EXPECT_EQ(check_paths<T>(context, edges, found.distances, found.predecessors).status,
              Status::ok);
  }
}

using Elimination = OnTarget;
PIVOTRY_TEST_ON(Elimination, Target::cpu, Target::cuda);

TEST_P(Elimination, GivesThePlainLoopsDistancesWhereSumsAreExact) {
  for_each_weight([&]<class T> {
    for (const GraphRecipe& recipe : kWholeRecipes) {
      for (const Index n : {1, 2, 3, 31, 33, 70}) {
        SCOPED_TRACE(testing::Message() << n << " vertices, density " << recipe.density);
        expect_plain_loop_by_elimination<T>(context(), n, edges_of(random_graph<T>(n, recipe, n)));
      }
    }
  });
}

// They have deep trees and long supernodes, below a core.
TEST_P(Elimination, SolvesMeshes) {
  for_each_weight([&]<class T> {
    expect_plain_loop_by_elimination<T>(context(), 225,
                                        mesh<T>(15, {.greatest = 9, .whole = true}));
    expect_plain_loop_by_elimination<T>(
        context(), 196,
        mesh<T>(14, {.least = 0, .greatest = 2, .density = 0.7, .whole = true, .potential = 9}));
  });
}

TEST_P(Elimination, RoundedSumsHaveTheCpusBitsAndRoutesThatNeverLoop) {
  constexpr Index kSide = 18;
  const Index n = kSide * kSide;
  const auto check = [&]<class T>(Edges<T> edges, double share_of_zeros) {
    std::mt19937_64 engine(3);
    for (Edge<T>& edge : edges) {
      if (std::bernoulli_distribution(share_of_zeros)(engine)) edge.weight = 0;
    }
    const Found<T> found(n, n);
    const auto result = shortest_paths<T>(context(), n, edges, found.with_tree(), kEliminate);
    ASSERT_EQ(result.status, Status::ok);
    ASSERT_EQ(result.method, PathMethod::elimination);
    EXPECT_EQ(check_paths<T>(context(), edges, found.distances, found.predecessors).status,
              Status::ok);
    Context cpu = context_with(1);
    const Found<T> alone(n, n);
    ASSERT_EQ(shortest_paths<T>(cpu, n, edges, alone.with_tree(), kEliminate).status, Status::ok);
    EXPECT_EQ(found.lengths, alone.lengths);
    EXPECT_EQ(found.vertices, alone.vertices);
  };
  for (const double share_of_zeros : {0.0, 0.3}) {
    check(mesh<float>(kSide, {.density = 0.9}), share_of_zeros);
    check(mesh<double>(kSide, {.density = 0.9}), share_of_zeros);
  }
  check(mesh<double>(kSide, {.potential = 30'000}), 0);
}

TEST_P(Elimination, NamesANegativeCycleAndWritesNothing) {
  for_each_weight([&]<class T> {
    Edges<T> edges = mesh<T>(6, {.least = 5, .greatest = 9, .whole = true});
    edges.insert(edges.end(), {{3, 20, 1}, {20, 3, -2}});
    const Found<T> found(36, 36);
    const auto before = found.lengths;
    const auto result = shortest_paths<T>(context(), 36, edges, found.tables(), kEliminate);
    ASSERT_EQ(result.status, Status::negative_cycle);
    EXPECT_THAT(result.cycle,
                testing::AnyOf(testing::ElementsAre(3, 20, 3), testing::ElementsAre(20, 3, 20)));
    EXPECT_EQ(found.lengths, before);
  });
}

// A lap of 1 → 2 → 1 would round 0.3 away.
TEST_P(Elimination, LeavesALightCycleToASearchAndSaysSo) {
  const Edges<double> edges = {{0, 1, 0.3}, {1, 2, 1e20}, {2, 1, -1e20}, {1, 3, 0.1}};
  const Found<double> found(4, 4);
  const auto result = shortest_paths<double>(context(), 4, edges, found.tables(), kEliminate);
  ASSERT_EQ(result.status, Status::ok);
  EXPECT_EQ(result.method, PathMethod::dijkstra);
  EXPECT_THAT(result.notes.warnings.back().message, testing::HasSubstr("rounding"));
  EXPECT_EQ(found.distances(0, 1), 0.3);
  EXPECT_EQ(found.distances(0, 3), 0.3 + 0.1);
}

TEST_P(Elimination, NoOverflowPassesForAMissingPath) {
  constexpr Index kSide = 12;
  const Index n = kSide * kSide;
  using T = std::int32_t;
  int eliminated = 0;
  int refused = 0;
  for (int step = 0; step < 12; ++step) {
    const double weight = 1e7 * std::pow(1.6, step);
    for (const double potential : {0.0, 1e7}) {
      const GraphRecipe recipe{.least = weight / 2, .greatest = weight, .potential = potential};
      const Edges<T> edges = mesh<T>(kSide, recipe);
      const auto exact = plain_loop(matrix_of(n, mesh<std::int64_t>(kSide, recipe))).distances;
      const Found<T> found(n, n);
      const auto result = shortest_paths<T>(context(), n, edges, found.tables(), kEliminate);
      const bool fits = std::ranges::max(exact.entries) < kNoPath<T> - 1;
      ASSERT_EQ(result.status, fits ? Status::ok : Status::out_of_range) << weight;
      EXPECT_TRUE(!fits || std::ranges::equal(found.lengths, exact.entries)) << weight;
      eliminated += result.method == PathMethod::elimination ? 1 : 0;
      refused += fits ? 0 : 1;
    }
  }
  EXPECT_GE(eliminated, 6);
  EXPECT_GE(refused, 6);

  const Edges<float> far = {{0, 1, 3e38F}, {1, 2, 3e38F}};
  const Found<float> found(3, 3);
  EXPECT_EQ(shortest_paths<float>(context(), 3, far, found.tables(), kEliminate).status,
            Status::out_of_range);
}

TEST_P(Elimination, ReportsProgressAndCanBeCancelled) {
  const auto edges = mesh<float>(20, {});
  const Found<float> found(400, 400);
  expect_progress_that_cancels([&](const Progress& progress) {
    return shortest_paths<float>(context(), 400, edges, found.with_tree(),
                                 {.method = PathMethod::elimination, .progress = progress});
  });
}

TEST_P(Elimination, TakesFewerBatchesAtOnceInLittleMemory) {
  const Index n = 900;
  const auto edges = mesh<float>(30, {});
  const Found<float> found(n, n);
  const Found<float> cramped(n, n);
  Context small(context().device(), {.threads = 8, .memory_limit = 900'000});
  ASSERT_EQ(shortest_paths<float>(context(), n, edges, found.tables(), kEliminate).status,
            Status::ok);
  ASSERT_EQ(shortest_paths<float>(small, n, edges, cramped.tables(), kEliminate).status,
            Status::ok);
  EXPECT_EQ(cramped.lengths, found.lengths);
}

TEST(EliminationChoice, AutoEliminatesAMeshButNotADenseGraphOrForOneSource) {
  Context context = context_with(1);
  const auto method_for = [&](Index n, const Edges<float>& edges, Index sources) {
    const std::vector<Vertex> some(sources, 5);
    const Found<float> found(sources, n);
    const auto result = shortest_paths<float>(context, n, edges, found.tables(), {.sources = some});
    EXPECT_EQ(result.status, Status::ok);
    return result.method;
  };
  EXPECT_EQ(method_for(1600, mesh<float>(40, {}), 400), PathMethod::elimination);
  EXPECT_EQ(method_for(1600, mesh<float>(40, {}), 1), PathMethod::dijkstra);
  EXPECT_EQ(method_for(200, edges_of(random_graph<float>(200, {})), 200), PathMethod::floyd);
}

TEST(EliminationKernels, EveryInstructionSetGivesTheSameBits) {
  Context context = context_with(2);
  for_each_weight([&]<class T> {
    const Edges<T> edges = mesh<T>(17, {.density = 0.9});
    std::optional<Found<T>> first;
    for (const std::int64_t set : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(set);
      const Found<T> found(289, 289);
      EXPECT_EQ(shortest_paths<T>(context, 289, edges, found.with_tree(), kEliminate).status,
                Status::ok);
      hwy::SetSupportedTargetsForTest(0);
      EXPECT_TRUE(!first || (found.lengths == first->lengths && found.vertices == first->vertices))
          << hwy::TargetName(set);
      if (!first) first = std::move(found);
    }
  });
}

}  // namespace
}  // namespace pivotry::test
