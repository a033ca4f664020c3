// Products on the double-precision tensor cores, for all four scalar types.
#pragma once

#include "core/scalar.hpp"
#include "cuda/tensor.cuh"

namespace pivotry::dense::gpu {

/// A warp's sums for 16 rows and 8 columns. Single precision is widened, which on these cores is as
/// fast.
template <class T>
class Accumulator {
 public:
  using Wide = core::Wide<T>;
  /// With g = lane / 4 and t = lane % 4, entry e is in row g + 8·(e / 2) and column 2t + e % 2.
  static constexpr int kEntries = 4;

  __device__ void set(int entry, T value) {
    if constexpr (core::kIsComplex<T>) {
      parts_[0][entry] = value.real();
      parts_[1][entry] = value.imag();
    } else {
      parts_[0][entry] = value;
    }
  }

  [[nodiscard]] __device__ T get(int entry) const {
    if constexpr (core::kIsComplex<T>) {
      return core::convert<T>(Wide(parts_[0][entry], parts_[1][entry]));
    } else {
      return core::convert<T>(parts_[0][entry]);
    }
  }

  /// Adds four terms, from the left factor's entries (g, t) and (g + 8, t), and the right's (t, g).
  __device__ void multiply_add(Wide upper, Wide lower, Wide right) {
    if constexpr (core::kIsComplex<T>) {
      cuda::tensor_multiply_add(upper.real(), lower.real(), right.real(), parts_[0]);
      cuda::tensor_multiply_add(upper.real(), lower.real(), right.imag(), parts_[1]);
      cuda::tensor_multiply_add(upper.imag(), lower.imag(), -right.imag(), parts_[0]);
      cuda::tensor_multiply_add(upper.imag(), lower.imag(), right.real(), parts_[1]);
    } else {
      cuda::tensor_multiply_add(upper, lower, right, parts_[0]);
    }
  }

 private:
  double parts_[core::kIsComplex<T> ? 2 : 1][kEntries];
};

}  // namespace pivotry::dense::gpu
