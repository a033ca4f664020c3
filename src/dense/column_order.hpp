// Orders of the columns for elimination. Pivots grow under row exchanges only for a rare order of
// the columns. So a random order cures growth, and keeps the speed of the blocked elimination.
#pragma once

#include <numeric>
#include <random>
#include <vector>

#include "core/buffer.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense {

/// Column j of A·Q is column order[j] of A. No order stands for Q = I.
using ColumnOrder = std::vector<int>;

inline ColumnOrder random_order(Index n, int seed) {
  ColumnOrder order(n);
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 random(seed);  // std::shuffle's result differs between libraries.
  for (Index j = n - 1; j > 0; --j) std::swap(order[j], order[random() % (j + 1)]);
  return order;
}

/// Whether det Q = −1.
inline bool is_odd(ColumnOrder order) {
  bool odd = false;
  for (int j = 0; j < std::ssize(order); ++j) {
    for (; order[j] != j; odd = !odd) std::swap(order[j], order[order[j]]);
  }
  return odd;
}

/// The order that undoes this one.
inline std::vector<int> inverse_order(const std::vector<int>& order) {
  std::vector<int> inverse(order.size());
  for (int place = 0; const int index : order) inverse[index] = place++;
  return inverse;
}

/// Column j ← column order[j], if there is an order. `scratch` is as for Steps::reorder_columns.
template <class T>
void permute_columns(Steps<T>& steps, Block<T> a, const std::vector<int>& order, Block<T> scratch) {
  if (order.empty()) return;
  const core::Buffer<int> places(steps.backend(), order);
  const core::Buffer<int> overflowed(steps.backend(), 1);
  steps.reorder_columns(a, places.data(), {}, scratch, overflowed.data());
}

}  // namespace pivotry::dense
