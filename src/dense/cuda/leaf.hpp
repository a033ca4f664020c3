// The kernels behind the leaves on the GPU.
#pragma once

#include <cstddef>

#include "core/buffer.hpp"
#include "cuda/backend.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense::gpu {

inline constexpr int kMaxLeafWidth = 128;

/// The fast kernel: one cluster of blocks, on Hopper and later, for up to 16,384 rows.
template <class T>
class ClusterLeaf {
 public:
  explicit ClusterLeaf(cuda::Backend& backend);

  /// The most columns it takes when `rows` rows take part. 0 if it cannot take those rows.
  [[nodiscard]] Index max_width(Index rows) const;
  void eliminate(Form form, Block<T> a, Range leaf, Pivot<T>* pivots, Block<T> scratch,
                 Index rows_per_block) const;

 private:
  cuda::Backend& backend_;
  int max_blocks_;
};

/// The kernel for any GPU and any size: up to a block on each multiprocessor, and one strip a
/// launch.
template <class T>
class GridLeaf {
 public:
  explicit GridLeaf(cuda::Backend& backend);

  [[nodiscard]] Index max_width(Index rows, Index rows_per_block) const;
  void eliminate(Form form, Block<T> a, Range leaf, Pivot<T>* pivots, Index rows_per_block) const;

 private:
  cuda::Backend& backend_;
  core::Buffer<std::byte> candidates_;
};

/// For up to kMaxLeafWidth columns.
template <class T>
void eliminate_hermitian_leaf(cuda::Backend& backend, Block<T> a, Range leaf, Pivot<T>* pivots,
                              T* reciprocals);

}  // namespace pivotry::dense::gpu
