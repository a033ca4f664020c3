// Index ranges and row-major blocks, as host code and kernels pass them around.
#pragma once

#include <concepts>

#include "core/host_device.hpp"
#include "pivotry/view.hpp"

namespace pivotry::core {

/// The indices from `first` up to, but without, `last`.
struct Range {
  Index first = 0;
  Index last = 0;

  [[nodiscard]] PIVOTRY_HOST_DEVICE Index size() const { return last - first; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool empty() const { return last <= first; }
  /// The first `count` indices, or all if there are fewer.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Range head(Index count) const {
    return {first, count < size() ? first + count : last};
  }
};

PIVOTRY_HOST_DEVICE constexpr Index divide_up(Index count, Index divisor) {
  return (count + divisor - 1) / divisor;
}

PIVOTRY_HOST_DEVICE constexpr Index round_up(Index count, Index multiple) {
  return divide_up(count, multiple) * multiple;
}

/// A borrowed row-major matrix in a back end's memory.
template <class T>
struct Block {
  T* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 0;

  PIVOTRY_HOST_DEVICE T& operator()(Index row, Index column) const {
    return data[row * stride + column];
  }
  /// The part at the given rows and columns.
  PIVOTRY_HOST_DEVICE Block operator()(Range row_range, Range column_range) const {
    return {data + row_range.first * stride + column_range.first, row_range.size(),
            column_range.size(), stride};
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool empty() const { return rows == 0 || columns == 0; }
  template <std::same_as<const T> ReadOnly>
  // NOLINTNEXTLINE(google-explicit-constructor): as T* to const T*.
  PIVOTRY_HOST_DEVICE operator Block<ReadOnly>() const {
    return {data, rows, columns, stride};
  }
};

}  // namespace pivotry::core
