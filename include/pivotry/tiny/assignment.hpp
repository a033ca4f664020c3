// The assignment problem, by Kuhn's Hungarian method in the form of shortest augmenting paths:
// O(n³) steps and O(n) memory.
#pragma once

#include "pivotry/tiny/portability.hpp"

namespace pivotry::tiny::detail {

/// A matching of least total cost(row, column), of an order up to kN.
///
/// The columns join one by one. Potentials keep cost − u[column] − v[row] nonnegative, and 0 for
/// matched pairs, so Dijkstra's search finds the cheapest path that ends in a free row.
template <int kN>
class Assignment {
 public:
  template <class Cost>
  PIVOTRY_TINY_INLINE Assignment(int order, const Cost& cost) : order_(order) {
    for (int& column : column_of_) column = kFree;
    PIVOTRY_TINY_ROLLED
    for (int joining = 0; joining < order; ++joining) {
      for (std::int64_t& distance : distance_) distance = kFar;
      reached_ = 0;
      column_of_[kStart] = joining;
      int row = kStart;
      while (column_of_[row] != kFree) {
        row = nearest_beyond(row, cost);
        move_potentials(distance_[row]);
      }
      for (; row != kStart; row = previous_[row]) column_of_[row] = column_of_[previous_[row]];
    }
  }

  [[nodiscard]] PIVOTRY_TINY_INLINE int row_of(int column) const {
    int row = 0;
    while (column_of_[row] != column) ++row;
    return row;
  }

 private:
  static constexpr std::int64_t kFar = std::int64_t{1} << 62;
  static constexpr int kFree = -1;
  static constexpr int kStart = kN;  ///< A row of its own for the column that is joining.

  [[nodiscard]] PIVOTRY_TINY_INLINE bool is_reached(int row) const {
    return (reached_ >> row & 1) != 0;
  }

  /// Extends the search through the column of `row`, and returns the nearest row not yet reached.
  template <class Cost>
  PIVOTRY_TINY_INLINE int nearest_beyond(int row, const Cost& cost) {
    reached_ |= 1U << row;
    const int column = column_of_[row];
    int nearest = 0;
    std::int64_t least = kFar;
    PIVOTRY_TINY_ROLLED
    for (int i = 0; i < order_; ++i) {
      if (is_reached(i)) continue;
      if (const std::int64_t slack = cost(i, column) - u_[column] - v_[i]; slack < distance_[i]) {
        distance_[i] = slack;
        previous_[i] = row;
      }
      if (distance_[i] < least) {
        least = distance_[i];
        nearest = i;
      }
    }
    return nearest;
  }

  /// Brings each row that is not yet reached nearer by `step`.
  PIVOTRY_TINY_INLINE void move_potentials(std::int64_t step) {
    u_[column_of_[kStart]] += step;
    PIVOTRY_TINY_ROLLED
    for (int i = 0; i < order_; ++i) {
      if (is_reached(i)) {
        u_[column_of_[i]] += step;
        v_[i] -= step;
      } else {
        distance_[i] -= step;
      }
    }
  }

  int order_;
  std::uint32_t reached_ = 0;
  std::int64_t u_[kN] = {};
  std::int64_t v_[kN] = {};
  std::int64_t distance_[kN] = {};
  int column_of_[kN + 1] = {};
  int previous_[kN] = {};
};

}  // namespace pivotry::tiny::detail
