// Unblocked elimination of a few columns on the CPU.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "core/blas.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense::cpu {

/// Steps::eliminate_leaf. It works on a transposed copy in `storage`, where each column is one
/// contiguous vector and all of them stay in cache.
template <class T>
void eliminate_leaf(Form form, Block<T> a, Range leaf, Pivot<T>* pivots, std::vector<T>& storage) {
  const Index top = form == Form::lu ? leaf.first : 0;
  const Block<T> tall = a({top, a.rows}, leaf);
  const Index rows = tall.rows;
  const Index width = tall.columns;
  const Index stride =
      core::round_up(rows, 16) | 16;  // Off the powers of two, which share cache sets.
  storage.resize(width * stride);
  const Block<T> columns{storage.data(), width, rows, stride};
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < width; ++j) columns(j, i) = tall(i, j);
  }

  for (Index step = 0; step < width; ++step) {
    const Index k = leaf.first + step - top;
    T* const column = &columns(step, 0);
    const Index found = core::blas::index_of_largest(rows - k, column + k);
    const Index best = std::min(k + found, rows - 1);  // BLAS promises nothing about NaN.
    for (Index j = 0; j < width; ++j) std::swap(columns(j, k), columns(j, best));
    pivots[top + k] = {column[k], static_cast<int>(top + best)};
    const T inverse = core::reciprocal_or_zero(column[k]);

    if (form == Form::lu) {
      for (Index i = k + 1; i < rows; ++i) column[i] = core::multiply(column[i], inverse);
      for (Index j = step + 1; j < width; ++j) {
        core::blas::add_multiple(rows - k - 1, -columns(j, k), column + k + 1, &columns(j, k) + 1);
      }
    } else {
      for (Index i = 0; i < rows; ++i) column[i] = core::multiply(column[i], -inverse);
      column[k] = inverse;
      for (Index j = 0; j < width; ++j) {
        if (j == step) continue;
        core::blas::add_multiple(rows, std::exchange(columns(j, k), T(0)), column, &columns(j, 0));
      }
    }
  }

  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < width; ++j) tall(i, j) = columns(j, i);
  }
}

}  // namespace pivotry::dense::cpu
