// What eliminating a graph's vertices in some order fills in, without doing so.
#pragma once

#include <span>
#include <vector>

#include "ordering/graph.hpp"

namespace pivotry::ordering {

/// Its lists go by the steps of the elimination.
struct EliminationTree {
  EliminationTree() = default;
  /// It takes the steps in a postorder, which fills in as the given order does.
  EliminationTree(const Graph& graph, std::span<const int> given);

  /// Of the Cholesky factor, and the operations that make it.
  [[nodiscard]] double entries() const;
  [[nodiscard]] double flops() const;
  /// The most steps that must follow one another.
  [[nodiscard]] int height() const;

  /// The vertex that each step eliminates.
  std::vector<int> order;
  /// The first later step that it changes, or −1.
  std::vector<int> parents;
  /// The entries of its column of the factor, with the diagonal.
  std::vector<int> counts;
};

/// The place of each number in a permutation.
[[nodiscard]] std::vector<int> inverse_of(std::span<const int> order);
/// The nodes of a forest, each straight after its descendants. A parent's number is above its
/// children's, which keep their order.
[[nodiscard]] std::vector<int> postorder(std::span<const int> parents);

}  // namespace pivotry::ordering
