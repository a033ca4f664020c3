// Scaling by a maximum-product matching, for a team. It finds powers of two that bring one entry of
// each row and column into [1, 2) and leave none larger, whatever the units that A came in. They
// are the duals of an assignment problem on the entries' exponents, solved by shortest augmenting
// paths.
//
// Olschowka and Neumaier, "A new pivoting strategy for Gaussian elimination", 1996.
#pragma once

#include <climits>
#include <cstdint>

#include "batched/equilibrated_copy.hpp"

namespace pivotry::batched {

/// `exponent(i, j)` is core::exponent_of a finite entry.
template <class Team, class Exponent>
class Matching {
 public:
  /// The workspace has this many vectors of ints. The first gets the row of each column's match.
  static constexpr int kVectors = 4;

  PIVOTRY_HOST_DEVICE Matching(const Team& team, int order, Exponent exponent, int* row_scales,
                               int* column_scales, int* workspace)
      : team_(team),
        n_(order),
        exponent_(exponent),
        rows_(row_scales),
        columns_(column_scales),
        row_of_(workspace),
        distance_(row_of_ + order),
        previous_(distance_ + order),
        settled_(previous_ + order) {}

  /// Returns false if there is no matching. Every term of det A is then zero.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool run() const {
    team_.for_each(n_, [&](int i) {
      rows_[i] = balance(largest_exponent(n_, [&](int j) { return exponent_(i, j); }));
      row_of_[i] = kNone;
    });
    team_.for_each(n_, [&](int j) {
      columns_[j] =
          balance(largest_exponent(n_, [&](int i) { return exponent_(i, j) + rows_[i]; }));
    });
    for (int root = 0; root < n_; ++root) {
      if (!augment(root)) return false;
    }
    return true;
  }

 private:
  static constexpr int kNone = -1;

  // Dijkstra's method from an unmatched row to the nearest unmatched column.
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool augment(int root) const {
    team_.for_each(n_, [&](int j) {
      distance_[j] = INT_MAX;
      settled_[j] = 0;
    });
    int column = kNone;
    int reached = 0;
    for (int row = root; row != kNone; row = row_of_[column]) {
      const std::uint64_t nearest =
          team_.largest(n_, [&](int j) { return relax(row, column, reached, j); });
      if (nearest == 0) return false;
      column = INT_MAX - static_cast<int>(nearest & INT_MAX);
      reached = INT_MAX - static_cast<int>(nearest >> 32);
      team_.for_each(1, [&](int) { settled_[column] = 1; });
    }
    team_.for_each(n_, [&](int j) {
      if (settled_[j] == 0) return;
      columns_[j] -= reached - distance_[j];
      rows_[j == column ? root : row_of_[j]] += j == column ? reached : reached - distance_[j];
    });
    team_.for_each(1, [&](int) {
      for (int j = column; j != kNone; j = previous_[j]) {
        row_of_[j] = previous_[j] == kNone ? root : row_of_[previous_[j]];
      }
    });
    return true;
  }

  // Relaxes the edge from `row`, which was reached through the column `from`, to column j. The key
  // puts the nearest column on top, and among equals an unmatched one. It is 0 for no candidate.
  [[nodiscard]] PIVOTRY_HOST_DEVICE std::uint64_t relax(int row, int from, int reached,
                                                        int j) const {
    if (settled_[j] != 0) return 0;
    const int exponent = exponent_(row, j);
    const int distance = reached - (exponent + rows_[row] + columns_[j]);
    if (exponent != core::kZeroExponent && distance < distance_[j]) {
      distance_[j] = distance;
      previous_[j] = from;
    }
    if (distance_[j] == INT_MAX) return 0;
    return static_cast<std::uint64_t>(INT_MAX - distance_[j]) << 32 |
           (row_of_[j] == kNone ? 1U << 31 : 0) | static_cast<unsigned>(INT_MAX - j);
  }

  Team team_;
  int n_;
  Exponent exponent_;
  int* rows_;
  int* columns_;
  int* row_of_;
  int* distance_;
  int* previous_;
  int* settled_;
};

}  // namespace pivotry::batched
