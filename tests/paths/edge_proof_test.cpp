// The default check of a search accepts a right row, and names any one entry that is wrong.
#include "paths/check/edge_proof.hpp"

#include "paths/edge_lists.hpp"

namespace pivotry::test {
namespace {

TEST(EdgeProof, NamesAnyWrongDistanceOrPredecessor) {
  for_each_weight([]<class T>() {
    for (const GraphRecipe& recipe : kWholeRecipes) {
      constexpr Vertex kOrder = 40;
      const Square<T> weights = random_graph<T>(kOrder, recipe);
      const Edges<T> edges = edges_of(weights);
      Answer<T> answer = plain_loop(weights);
      const std::span distances(answer.distances.entries.data(), kOrder);
      const std::span predecessors(answer.predecessors.entries.data(), kOrder);
      const auto wrong_vertex = [&] {
        return paths::EdgeProof<T>(edges, 0, distances, predecessors, 0).wrong_vertex();
      };
      ASSERT_EQ(wrong_vertex(), kNoVertex);

      for (Vertex vertex = 0; vertex < kOrder; ++vertex) {
        const T right = distances[vertex];
        const T near = right == kNoPath<T> ? 0 : right;
        for (const T wrong : {near - 1, near + 1, right == kNoPath<T> ? 0 : kNoPath<T>}) {
          distances[vertex] = wrong;
          EXPECT_EQ(wrong_vertex(), vertex);
        }
        distances[vertex] = right;
        const Vertex before = std::exchange(predecessors[vertex], vertex);
        EXPECT_NE(wrong_vertex(), kNoVertex);
        predecessors[vertex] = before;
      }
    }
  });
}

TEST(EdgeProof, AnUnreachedVertexLendsNoSupport) {
  const Edges<double> edges = {{0, 1, 5}, {0, 2, kNoPath<double>}, {2, 3, 1}};
  const auto wrong_vertex = [&](const std::vector<double>& distances) {
    return paths::EdgeProof<double>(edges, 0, distances, {}, 0).wrong_vertex();
  };
  EXPECT_EQ(wrong_vertex({0, 5, kNoPath<double>, kNoPath<double>}), kNoVertex);
  EXPECT_EQ(wrong_vertex({0, 5, 7, 8}), 2);
}

// Each of the two has a tight edge from the other.
TEST(EdgeProof, AZeroCycleDoesNotSupportItself) {
  const Edges<double> edges = {{0, 1, 5}, {1, 2, 0}, {2, 1, 0}};
  const auto wrong_vertex = [&](const std::vector<double>& distances,
                                const std::vector<Vertex>& predecessors) {
    return paths::EdgeProof<double>(edges, 0, distances, predecessors, 0).wrong_vertex();
  };
  EXPECT_EQ(wrong_vertex({0, 5, 5}, {}), kNoVertex);
  EXPECT_EQ(wrong_vertex({0, 4, 4}, {}), 1);
  EXPECT_EQ(wrong_vertex({0, 5, 5}, {kNoVertex, 2, 1}), 1);
  EXPECT_EQ(wrong_vertex({0, 5, NAN}, {}), 2);
}

}  // namespace
}  // namespace pivotry::test
