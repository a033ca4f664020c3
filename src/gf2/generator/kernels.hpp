// The generator's inner loops. Each call runs on one thread.
#pragma once

#include <span>

#include "gf2/generator/polynomial_matrix.hpp"

namespace pivotry::gf2::generator {

/// The words of a row that add_combinations() takes at once.
inline constexpr Index kStripWords = 16;

/// Row `targets[i]` gains each row `sources[j]` for which bit j of row i of `choices` is set.
struct Combinations {
  std::span<Word* const> targets;
  std::span<Word* const> sources;
  const Word* choices;
};

struct Kernels {
  /// `matrix` holds word 0 of every row, then word 1, and so on. Sets pivots[c] to the row whose
  /// pivot is in column c, or to −1; earlier rows are preferred. Each row without a pivot is left
  /// with the bits c for which it was the sum of the rows pivots[c].
  void (*eliminate)(Word* matrix, Index rows, std::span<Index> pivots);
  /// Acts on the strip that starts at word `first` of each row.
  void (*add_combinations)(const Combinations& sums, Index first);
};

[[nodiscard]] const Kernels& best_kernels();

}  // namespace pivotry::gf2::generator
