// The fronts of a sparse Cholesky factor: its supernodes, merged where zeros cost less than
// updates.
#pragma once

#include <vector>

#include "lp/barrier/cholesky/view.hpp"
#include "ordering/elimination_tree.hpp"

namespace pivotry::lp::barrier {

/// The side of a GPU's tiles.
inline constexpr int kGpuTileWidth = 64;

struct Fronts {
  /// The vertices from `positive` on have negative pivots.
  Fronts(const ordering::Graph& graph, const ordering::EliminationTree& tree, int positive,
         bool is_for_gpu);
  /// Of a full, positive definite matrix.
  explicit Fronts(int unknowns);

  /// Where entry (row, column) of the lower triangle is in the factor.
  [[nodiscard]] Index place_of(int row, int column) const;
  /// The row of a front that has this unknown.
  [[nodiscard]] int row_in(const Front& front, int unknown) const;

  /// In postorder.
  std::vector<Front> list;
  /// The ascending unknowns of each one's update.
  std::vector<int> rows;
  /// For each unknown: its vertex, and the front that eliminates it.
  std::vector<int> vertices;
  std::vector<int> owners;
  Index factor_size = 0;

 private:
  void find_rows(const ordering::Graph& graph);
};

}  // namespace pivotry::lp::barrier
