// Seeded programs with a known optimum, made in compressed form so that they may be large.
#pragma once

#include <cstdint>

#include "pivotry/io/lp.hpp"

namespace pivotry::test {

struct KnownSparse {
  io::LinearProgram program;
  /// The objective, x and the duals.
  lp::Solution answer;
};

/// The family of known_dense(), with twice as many columns as rows, and `per_column` entries of
/// ±[0.1, 1] in each column. The optimum is unique, and not degenerate.
KnownSparse known_sparse(Index rows, Index per_column, std::uint64_t seed = 1);

}  // namespace pivotry::test
