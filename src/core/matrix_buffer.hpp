// An owned row-major matrix in a back end's memory.
#pragma once

#include "core/block.hpp"
#include "core/buffer.hpp"

namespace pivotry::core {

/// Move-only and uninitialised.
template <class T>
class MatrixBuffer {
 public:
  MatrixBuffer() = default;
  MatrixBuffer(Backend& backend, Index rows, Index columns)
      : entries_(backend, rows * stride_for(columns)),
        block_{entries_.data(), rows, columns, stride_for(columns)} {}

  [[nodiscard]] static double bytes(Index rows, Index columns) {
    return static_cast<double>(rows) * static_cast<double>(stride_for(columns)) * sizeof(T);
  }

  [[nodiscard]] Block<T> block() const { return block_; }

 private:
  // Long rows start on a cache line, which BLAS's widest loads need.
  static Index stride_for(Index columns) {
    constexpr Index kLine = 128 / sizeof(T);
    return columns > 8 * kLine ? round_up(columns, kLine) : columns;
  }

  Buffer<T> entries_;
  Block<T> block_;
};

}  // namespace pivotry::core
