// Blocked elimination on packed bits. For each panel of 512 columns:
//
//   choose rows G, below the earlier pivots, that span the panel, and T that reduces them there;
//   U = T·G takes the next places, and each row below takes its own bits of the panel times U.
//
// The same products then clear the rows above, from the last panel to the first, but only from the
// first strip on that has a column without a pivot. So a square of full rank costs n³/3 products of
// bits. The reduced form is unique, and so is the same on every device.
#pragma once

#include <vector>

#include "core/backend.hpp"
#include "core/cost_model.hpp"
#include "gf2/dense/bits.hpp"

namespace pivotry::gf2::dense {

/// The rows of the reduced echelon form of [A | B] that have pivots in A, without those columns.
struct Reduced {
  /// A's columns with and without a pivot, both ascending.
  std::vector<Index> pivots;
  std::vector<Index> free;
  /// The rows, in the free columns and in B. Where A·x = b has no solution, b's part means nothing.
  BitMatrix free_part;
  BitMatrix sides;

  /// The form of A in full, with rows of zeros up to `rows`.
  [[nodiscard]] BitMatrix expanded(Index rows) const;
};

/// Call it inside the back end's run(). B fills whole words. Throws MemoryError before it starts if
/// the device has no room, and takes the result from the budget once its size is known.
[[nodiscard]] Reduced eliminate(core::Backend& backend, BitView a, BitView b, HostBudget& budget,
                                const Progress& progress);

[[nodiscard]] double elimination_seconds(Index rows, Index columns, Index sides,
                                         const cost::Processor& processor);

}  // namespace pivotry::gf2::dense
