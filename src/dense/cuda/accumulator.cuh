// Products on Hopper's double-precision tensor cores, for all four scalar types.
#pragma once

#include "core/scalar.hpp"
#include "cuda/hopper.cuh"

namespace pivotry::dense::gpu {

/// A tensor-core accumulator for 8 rows and 16 columns. The product is formed transposed, so that
/// neighbouring lanes hold neighbouring columns. Single precision is widened, which on these cores
/// is as fast.
template <class T>
class Accumulator {
 public:
  using Wide = core::Wide<T>;
  /// With g = lane / 4 and t = lane % 4, entry e is in row 2t + e % 2 and column g + 8·(e / 2).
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

  /// Adds four terms. `left` is the strip's entry (g, t), and
  /// `near` and `far` are the pivot rows' entries (t, g) and (t, g + 8).
  __device__ void multiply_add(Wide left, Wide near, Wide far) {
    if constexpr (core::kIsComplex<T>) {
      cuda::tensor_multiply_add(near.real(), far.real(), left.real(), parts_[0]);
      cuda::tensor_multiply_add(near.real(), far.real(), left.imag(), parts_[1]);
      cuda::tensor_multiply_add(near.imag(), far.imag(), -left.imag(), parts_[0]);
      cuda::tensor_multiply_add(near.imag(), far.imag(), left.real(), parts_[1]);
    } else {
      cuda::tensor_multiply_add(near, far, left, parts_[0]);
    }
  }

 private:
  double parts_[core::kIsComplex<T> ? 2 : 1][kEntries];
};

}  // namespace pivotry::dense::gpu
