// Applies an eliminated strip to the other columns of its leaf, without leaving the kernel. A
// separate product would cost two launches for each strip, and each would queue behind the large
// update that runs beside the leaf.
#pragma once

#include "core/scalar.hpp"
#include "dense/cuda/accumulator.cuh"
#include "dense/cuda/leaf.hpp"
#include "dense/cuda/row_move.cuh"
#include "dense/cuda/strip.cuh"

namespace pivotry::dense::gpu {

/// The leaf's columns outside the strip, numbered from 0.
struct OtherColumns {
  int leaf_first;
  int before;  ///< How many lie to the left of the strip.
  int skipped;
  int count;

  __device__ OtherColumns(Range leaf, Range strip)
      : leaf_first(static_cast<int>(leaf.first)),
        before(static_cast<int>(strip.first - leaf.first)),
        skipped(static_cast<int>(strip.size())),
        count(static_cast<int>(leaf.size() - strip.size())) {}

  __device__ int operator()(int other) const {
    return leaf_first + other + (other < before ? 0 : skipped);
  }
};

template <class T, int kWidth>
struct UpdateShared {
  // The padding puts the 4 × 4 entries that half a warp reads in different banks.
  core::Wide<T> pivot_rows[kWidth][kMaxLeafWidth + 4];
  T lower[kWidth][kWidth];
};

/// Exchanges the strip's rows in the other columns, and moves the pivot rows to the scratch. For
/// all threads of the cluster: each warp takes a step.
template <class T>
__device__ void extract_strip_rows(const Leaf<T>& leaf, Range strip, const Step<T>* steps) {
  const OtherColumns others(leaf.columns, strip);
  const int width = static_cast<int>(strip.size());
  const int blocks = static_cast<int>(gridDim.x);
  for (int step = cuda::warp_id() * blocks + static_cast<int>(blockIdx.x); step < width;
       step += blocks * kLeafWarps) {
    const RowMove move = trace_move(steps, static_cast<int>(strip.first), width, step);
    make_move<kMaxLeafWidth / cuda::kWarpSize>(leaf.a, move, &leaf.scratch(step, 0), others.count,
                                               others);
  }
}

/// Brings the pivot rows to shared memory as the product needs them, a column for each thread. For
/// LU that is −U₁₂ = −L₁₁⁻¹·A₁₂, which every block solves for itself. For a whole block.
template <class T, int kWidth>
__device__ void share_pivot_rows(const Leaf<T>& leaf, Range strip,
                                 UpdateShared<T, kWidth>& shared) {
  static_assert(kMaxLeafWidth <= kLeafThreads);
  const OtherColumns others(leaf.columns, strip);
  const int other = static_cast<int>(threadIdx.x);
  const int width = static_cast<int>(strip.size());
  const int height = other < others.count ? width : 0;
  T column[kWidth];
  const T* from = &leaf.scratch(0, others(other));
#pragma unroll
  for (int k = 0; k < kWidth; ++k, from += leaf.scratch.stride)
    column[k] = k < height ? *from : T(0);

  if (leaf.form == Form::lu) {
    const Block<T> diagonal = leaf.a(strip, strip);
#pragma unroll
    for (int i = 0; i < kWidth * kWidth; i += kLeafThreads) {
      const int row = (i + other) / kWidth;
      const int k = other % kWidth;
      const T entry = diagonal(min(row, width - 1), min(k, width - 1));
      if (row < kWidth) shared.lower[row][k] = row < width ? entry : T(0);
    }
    __syncthreads();
    if (other >= others.before && other < others.count) {
#pragma unroll
      for (int row = 1; row < kWidth; ++row) {
#pragma unroll
        for (int k = 0; k < row; ++k) {
          column[row] =
              core::multiply_add(core::negate(shared.lower[row][k]), column[k], column[row]);
        }
      }
    }
    if (blockIdx.x == gridDim.x - 1) {
      T* to = &leaf.a(strip.first, others(other));
#pragma unroll
      for (int k = 0; k < kWidth; ++k, to += leaf.a.stride) {
        if (k < height) *to = column[k];
      }
    }
  }

  if (other < kMaxLeafWidth) {
#pragma unroll
    for (int k = 0; k < kWidth; ++k) {
      shared.pivot_rows[k][other] =
          core::convert<core::Wide<T>>(leaf.form == Form::lu ? core::negate(column[k]) : column[k]);
    }
  }
  __syncthreads();
}

/// A warp's share of the update: 16 rows and up to kPatchColumns<T> columns, which fill 96
/// registers.
inline constexpr int kPatchRows = 16;
template <class T>
inline constexpr int kPatchColumns = core::kIsComplex<T> ? 48 : 96;

/// patch += left · right, where `left` has the patch's rows and `right` is in shared memory. All
/// loads are issued before the first product, since only eight warps are there to hide their
/// latency. The product is formed transposed, so that neighbouring lanes hold neighbouring columns.
template <class T, int kWidth>
__device__ void update_patch(T* rows, Index stride, int row_count, Range strip, OtherColumns others,
                             int first_other, const UpdateShared<T, kWidth>& shared) {
  constexpr int kDown = kPatchRows / 8;
  constexpr int kAcross = kPatchColumns<T> / 16;
  const int g = cuda::lane_id() / 4;
  const int t = cuda::lane_id() % 4;
  const auto for_each_entry = [&](auto visit) {
#pragma unroll
    for (int across = 0; across < kAcross; ++across) {
#pragma unroll
      for (int down = 0; down < kDown; ++down) {
#pragma unroll
        for (int entry = 0; entry < Accumulator<T>::kEntries; ++entry) {
          const int row = 8 * down + 2 * t + entry % 2;
          // A group of columns never straddles the strip, so its entries share one address.
          constexpr int kGroup = kWidth < 16 ? 8 : 16;
          const int other = 16 * across + 8 * (entry / 2);
          T* const group = rows + row * stride + g + others(first_other + other / kGroup * kGroup);
          visit(down, across, entry, row < row_count && first_other + other + g < others.count,
                group + other % kGroup);
        }
      }
    }
  };

  T left[kDown][kWidth / 4];
#pragma unroll
  for (int down = 0; down < kDown; ++down) {
#pragma unroll
    for (int k = 0; k < kWidth; k += 4) {
      const bool inside = 8 * down + g < row_count && k + t < others.skipped;
      left[down][k / 4] = inside ? rows[(8 * down + g) * stride + strip.first + k + t] : T(0);
    }
  }
  Accumulator<T> sums[kDown][kAcross];
  for_each_entry([&](int down, int across, int entry, bool inside, const T* place) {
    sums[down][across].set(entry, inside ? *place : T(0));
  });

#pragma unroll
  for (int across = 0; across < kAcross; ++across) {
    if (first_other + 16 * across >= others.count) break;
#pragma unroll
    for (int k = 0; k < kWidth; k += 4) {
      const core::Wide<T>* right = &shared.pivot_rows[k + t][first_other + 16 * across + g];
#pragma unroll
      for (int down = 0; down < kDown; ++down) {
        sums[down][across].multiply_add(right[0], right[8],
                                        core::convert<core::Wide<T>>(left[down][k / 4]));
      }
    }
  }

  for_each_entry([&](int down, int across, int entry, bool inside, T* place) {
    if (inside) *place = sums[down][across].get(entry);
  });
}

/// Adds strip · pivot rows to this block's rows of the other columns; for LU, only below and to the
/// right of the strip. For a whole block.
template <class T, int kWidth>
__device__ void update_other_columns(const Leaf<T>& leaf, Range strip,
                                     const UpdateShared<T, kWidth>& shared) {
  const OtherColumns others(leaf.columns, strip);
  const Range rows = leaf.block_rows();
  const Index top = leaf.form == Form::lu ? max(rows.first, strip.last) : rows.first;
  for (Index row = top + kPatchRows * cuda::warp_id(); row < rows.last;
       row += kPatchRows * kLeafWarps) {
    for (int other = leaf.form == Form::lu ? others.before : 0; other < others.count;
         other += kPatchColumns<T>) {
      update_patch(&leaf.a(row, 0), leaf.a.stride, static_cast<int>(rows.last - row), strip, others,
                   other, shared);
    }
  }
}

}  // namespace pivotry::dense::gpu
