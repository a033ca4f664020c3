// The pivots of one panel, found on the host.
#pragma once

#include <array>
#include <span>

#include "gf2/dense/steps.hpp"

namespace pivotry::gf2::dense {

using StripRow = std::array<Word, kStripWords>;
using StripSquare = std::array<StripRow, kStripBits>;

/// Gauss-Jordan elimination in place. Call G the chosen rows, each at its pivot's column, and T·G
/// their reduced echelon form. That is the identity in the pivots' columns, so rows[p] holds T
/// there and T·G in the others.
struct alignas(64) Panel {
  /// Rows are inserted one at a time only among a batch. Products do the rest.
  static constexpr int kBatch = 128;

  /// Starts again, on a panel whose first `columns` belong to the matrix.
  void reset(Index columns);
  /// Takes each of the `listed` candidates that is independent of those before it. Candidate i is
  /// the matrix's row `first_row` + i.
  void offer(std::span<const StripRow> candidates, std::span<const Index> listed, Index first_row);

  StripSquare rows;
  /// The columns with a pivot, those among them of the current batch, and those still without.
  StripRow pivots;
  StripRow recent;
  StripRow open;
  /// The pivots' columns and the matrix's rows that were chosen for them, in the order of finding.
  std::array<int, kStripBits> found;
  std::array<Index, kStripBits> chosen;
  int rank;
  /// The rank before the current batch.
  int settled;

 private:
  void substitute(std::span<StripRow> targets, const StripRow& columns);

  alignas(64) StripSquare batch_;
  StripSquare multipliers_;
};

}  // namespace pivotry::gf2::dense
