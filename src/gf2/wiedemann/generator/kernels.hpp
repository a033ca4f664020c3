// The generator's inner loops. Each call runs on one thread.
#pragma once

#include <span>

#include "gf2/wiedemann/generator/polynomial_matrix.hpp"

namespace pivotry::gf2::generator {

/// The words of a row that add_combinations() takes at once.
inline constexpr Index kStripWords = 16;

/// Row `targets[i]` gains each row `sources[j]` for which bit j of row i of `choices` is set.
struct Combinations {
  std::span<Word* const> targets;
  std::span<Word* const> sources;
  const Word* choices;
};

/// The elements of GF(2⁶⁴) in a tile: eight rows for each of 64 columns.
inline constexpr Index kTileWords = kPanelRows * kWordBits;

/// A tile's values at each point, `stride` words apart. The points are a power of two.
struct TileValues {
  Word* data;
  Index points;
  Index stride;
};

/// A block of 64 by 64 in a product of matrices over GF(2⁶⁴). Each is stored panel by panel, and
/// each panel column by column. The panels of `left` have `inner` columns, the others `columns`.
struct BlockProduct {
  const Word* left;
  const Word* right;
  Word* product;
  Index inner;
  Index columns;
};

/// Values, and the scratch for them, must be aligned for vectors.
struct Kernels {
  /// `matrix` holds word 0 of every row, then word 1, and so on. Sets pivots[c] to the row whose
  /// pivot is in column c, or to −1; earlier rows are preferred. Each row without a pivot is left
  /// with the bits c for which it was the sum of the rows pivots[c].
  void (*eliminate)(Word* matrix, Index rows, std::span<Index> pivots);
  /// Acts on the strip that starts at word `first` of each row.
  void (*add_combinations)(const Combinations& sums, Index first);
  /// `terms` has 64 terms of a tile for each point, which are zero from `length` on. It is spoilt.
  void (*evaluate)(Word* terms, Index length, const TileValues& values);
  /// The reverse, for polynomials known to have at most `length` terms. It spoils `values`.
  void (*interpolate)(const TileValues& values, Word* terms, Index length);
  /// `scratch` has room for a panel of the left factor.
  void (*multiply_block)(const BlockProduct& block, Word* scratch);
};

[[nodiscard]] const Kernels& best_kernels();

}  // namespace pivotry::gf2::generator
