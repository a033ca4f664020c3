// A matrix spread over a grid of processes. For y = A·x, those in a column of the grid gather their
// parts of x, each multiplies by its block, and those in a row sum the results into their parts of
// y. For Aᵀ, rows and columns change places.
#pragma once

#include <memory>

#include "gf2/grid/team.hpp"
#include "pivotry/grid.hpp"

namespace pivotry::gf2 {

/// A process's place in the grid.
struct GridMember {
  const Grid& grid;
  Group& row;
  Group& column;
  /// Products add to it.
  Index& received_bytes;
};

/// As Team::prepare().
[[nodiscard]] std::unique_ptr<Operator> make_grid_operator(core::Backend& backend,
                                                           const GridMember& self,
                                                           const SparsePattern& pattern,
                                                           const Purpose& purpose,
                                                           const Tuning& tuning);

}  // namespace pivotry::gf2
