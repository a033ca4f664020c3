// The elimination tree against elimination itself, and the orders.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "ordering/elimination_tree.hpp"
#include "ordering/graphs.hpp"
#include "ordering/orders.hpp"

namespace pivotry::test {
namespace {

using ordering::EliminationTree;
using ordering::Graph;

std::vector<int> natural_order(const Graph& graph) {
  std::vector<int> order(graph.vertices());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

// The later steps that each one changes.
std::vector<std::set<int>> eliminate(const Graph& graph, const std::vector<int>& order) {
  std::vector<std::set<int>> columns(order.size());
  for (int step = 0; step < graph.vertices(); ++step) {
    for (int later = step + 1; later < graph.vertices(); ++later) {
      if (std::ranges::binary_search(graph[order[step]], order[later])) columns[step].insert(later);
    }
    for (const int row : columns[step])
      columns[row].insert(columns[step].upper_bound(row), columns[step].end());
  }
  return columns;
}

TEST(EliminationTrees, TheyHaveTheParentsAndCountsThatEliminationFinds) {
  const Graph two_pieces{{0, 1, 1, 2}, {2, 0}};
  for (const Graph& graph :
       {Graph(), two_pieces, grid_graph(1), grid_graph(8), grid_graph(7, 20, 2)}) {
    std::vector<int> shuffled = natural_order(graph);
    std::ranges::shuffle(shuffled, std::minstd_rand(1));
    for (const std::vector<int>& order :
         {shuffled, ordering::minimum_degree(graph), ordering::nested_dissection(graph)}) {
      const EliminationTree tree(graph, order);
      ASSERT_TRUE(std::ranges::is_permutation(tree.order, shuffled));
      for (int step = 0; const std::set<int>& column : eliminate(graph, tree.order)) {
        EXPECT_EQ(tree.parents[step], column.empty() ? -1 : *column.begin());
        EXPECT_EQ(tree.counts[step++], 1 + std::ssize(column));
      }
      double entries = 0;
      for (const std::set<int>& column : eliminate(graph, order))
        entries += 1 + static_cast<double>(column.size());
      EXPECT_EQ(tree.entries(), entries);
    }
  }
}

TEST(Orders, BothFillAGridFarLessThanItsBandDoes) {
  const Graph grid = grid_graph(60);
  const EliminationTree band(grid, natural_order(grid));
  EXPECT_EQ(band.height(), 3600);
  EXPECT_LT(EliminationTree(grid, ordering::minimum_degree(grid)).flops(), band.flops() / 4);
  EXPECT_LT(EliminationTree(grid, ordering::nested_dissection(grid)).height(), 4 * 60);
}

// NOLINTBEGIN(misc-predictable-rand)
TEST(Orders, NestedDissectionNeitherFollowsNorDisturbsTheCallersRandomNumbers) {
  const Graph grid = grid_graph(30, 50);
  std::srand(7);
  const int first = std::rand();
  std::srand(7);
  const std::vector<int> order = ordering::nested_dissection(grid);
  EXPECT_EQ(std::rand(), first);
  EXPECT_EQ(ordering::nested_dissection(grid), order);
}
// NOLINTEND(misc-predictable-rand)

}  // namespace
}  // namespace pivotry::test
