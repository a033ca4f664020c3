// Single-precision products on half-precision tensor cores.
//
// Each operand is scaled by a power of two, and split as hi + lo in f16, which keeps 22 bits. Then
// A·B ≈ [A_lo | A_hi | A_hi]·[B_hi; B_lo; B_hi], summed in f32. Tensor cores truncate their sums,
// so the two small products go first.
//
// Markidis et al., "NVIDIA tensor core programmability, performance & precision", 2018.
#pragma once

#include <cstddef>

#include "core/block.hpp"
#include "core/buffer.hpp"
#include "cuda/backend.hpp"

namespace pivotry::dense::gpu {

/// A is rows × depth, and B is depth × columns.
struct ProductShape {
  Index rows;
  Index depth;
  Index columns;
};

/// Whether splitting costs little beside the product. It moves 14 bytes for each entry of A and B,
/// in five more launches.
[[nodiscard]] inline bool repays_splitting(ProductShape shape) {
  constexpr Index kLeastSide = 256;
  constexpr Index kLeastVolume = Index{1} << 31;  // About 90 µs of an H100's plain product.
  const auto [rows, depth, columns] = shape;
  return rows >= kLeastSide && depth >= kLeastSide && columns >= kLeastSide &&
         rows * columns >= kLeastVolume / depth;
}

/// Room for the halves of one product at a time, so for one stream. T is float or complex float.
template <class T>
class SplitProduct {
 public:
  SplitProduct(cuda::Backend& backend, ProductShape largest);
  [[nodiscard]] static Index bytes(ProductShape shape);
  [[nodiscard]] bool has_room_for(ProductShape shape) const { return bytes(shape) <= capacity_; }

  /// C += A·B, with no wait for the device. An entry of A or B is kept to 2⁻²² of itself or 2⁻³⁹ of
  /// its matrix's largest, whichever is more, so the accuracy is normwise only. A NaN or an
  /// infinity makes NaNs of the entries that it reaches. If the two largest entries have a product
  /// beyond 2¹⁵⁵, none of C may be finite.
  void multiply_add(core::Block<const T> a, core::Block<const T> b, core::Block<T> c);

 private:
  cuda::Backend& backend_;
  Index capacity_;
  core::Buffer<std::byte> room_;
};

}  // namespace pivotry::dense::gpu
