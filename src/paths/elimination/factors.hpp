// Elimination in the min-plus algebra, on the host's threads. Eliminating step k joins its heads:
//
//     w(i, j) = min(w(i, j), w(i, k) + w(k, j))
//
// So a shortcut is the shortest path between its ends whose other vertices come before both.
#pragma once

#include <vector>

#include "core/block.hpp"
#include "paths/elimination/reweighting.hpp"
#include "paths/elimination/structure.hpp"

namespace pivotry::paths::elimination {

/// It borrows what it is made from.
template <class T>
class Factors {
 public:
  Factors(const Order& order, const Structure& structure, const SparseGraph<T>& graph,
          const Reweighting<T>& reweighting, int threads, const Progress& progress);

  /// The shortcuts and edges among the core's steps, with kNoPath for none.
  void write_core(core::Block<T> core, int threads, const Progress& progress) const;

  [[nodiscard]] const Order& order() const { return order_; }
  [[nodiscard]] const Structure& structure() const { return structure_; }
  [[nodiscard]] const SparseGraph<T>& graph() const { return graph_; }
  [[nodiscard]] const Reweighting<T>& reweighting() const { return reweighting_; }
  /// For each entry of the structure, from its step to its head, and from its head to its step.
  [[nodiscard]] const std::vector<T>& upward() const { return upward_; }
  [[nodiscard]] const std::vector<T>& downward() const { return downward_; }

 private:
  void enter_arcs(Vertex from);
  void update_column(Vertex step, std::vector<Vertex>& places, std::vector<T>& scratch);

  const Order& order_;
  const Structure& structure_;
  const SparseGraph<T>& graph_;
  const Reweighting<T>& reweighting_;
  void (*lower_)(T*, T, const T*, Index);
  std::vector<T> upward_;
  std::vector<T> downward_;
};

}  // namespace pivotry::paths::elimination
