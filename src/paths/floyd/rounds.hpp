// The rounds of pivots that make up Floyd-Warshall.
//
// The plain loop reads row k and column k only at pivot k. Given snapshots of them for a round of
// pivots, the whole round is one min-plus product, whose terms are the very sums that the plain
// loop forms. So tiles can be updated in any order, and the bits are the plain loop's.
#pragma once

#include <array>
#include <optional>

#include "core/matrix_buffer.hpp"
#include "paths/floyd/steps.hpp"

namespace pivotry::paths {

template <class T>
class Rounds {
 public:
  /// `weights` is the extent of the distances as they stand.
  Rounds(core::Backend& backend, Steps<T>& steps, const Tables<T>& tables, const Extent<T>& weights,
         Index width, bool narrow);

  [[nodiscard]] static double bytes(Index n, Index width, Record record);

  /// Returns false, and stops early, if some distance is below kTooLow.
  [[nodiscard]] bool run(const Progress& progress);

 private:
  struct Round {
    Snapshots<T> snapshots;
    Plan<T> plan;
  };

  /// Takes, surveys and packs the snapshots. Nothing if a sum of them is too low.
  std::optional<Round> prepare(Range pivots, int slot);

  core::Backend& backend_;
  Steps<T>& steps_;
  Tables<T> tables_;
  Index width_;
  bool narrow_;
  bool signed_entries_;
  double longest_;               // No distance so far, other than kNoPath, is greater.
  core::MatrixBuffer<T> lines_;  // A round's columns, and then its rows.
  std::array<core::MatrixBuffer<Vertex>, 2> predecessors_;
};

}  // namespace pivotry::paths
