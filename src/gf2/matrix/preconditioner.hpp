// Sparse random invertible preconditioners L and R, for a run on L·A·R after a poor one on A.
#pragma once

#include <cstdint>
#include <vector>

#include "gf2/grid/team.hpp"

namespace pivotry::gf2 {

/// A unit lower triangular matrix that adds `weight` earlier rows of A to each row. They are drawn
/// from the nonzero rows that repeat no earlier one, since the others might outnumber them and mix
/// nothing. For A's columns, give the transpose. Checkpoints depend on the draws.
class Preconditioner {
 public:
  /// `a` has this process's entries alone. Each process gets the whole of the same matrix.
  Preconditioner(Team& team, const SparsePattern& a, Index weight, const RandomWords& random);

  [[nodiscard]] SparsePattern pattern() const { return {order_, order_, offsets_, indices_}; }

 private:
  Index order_;
  std::vector<Index> offsets_ = {0};
  std::vector<std::uint32_t> indices_;
};

}  // namespace pivotry::gf2
