// Either triangle of LU as a unit lower one.
//
// An upper triangle is read backwards, which makes it a lower one, and as U = Ũ·D with a unit Ũ, so
// that no division is on the chain from one unknown to the next.
#pragma once

#include "dense/steps.hpp"

namespace pivotry::dense::gpu {

template <class T>
class UnitLower {
 public:
  __device__ UnitLower(core::Triangle triangle, Block<const T> a)
      : a_(a), size_(static_cast<int>(a.rows)), upper_(triangle == core::Triangle::upper) {}

  [[nodiscard]] __device__ int size() const { return size_; }
  /// Where unknown i lies in memory.
  [[nodiscard]] __device__ int place(int i) const { return upper_ ? size_ - 1 - i : i; }
  [[nodiscard]] __device__ T below_diagonal(int i, int j) const {
    return i > j && i < size_ ? a_(place(i), place(j)) : T(0);
  }
  [[nodiscard]] __device__ T diagonal(int i) const {
    return upper_ && i < size_ ? a_(place(i), place(i)) : T(1);
  }

 private:
  Block<const T> a_;
  int size_;
  bool upper_;
};

}  // namespace pivotry::dense::gpu
