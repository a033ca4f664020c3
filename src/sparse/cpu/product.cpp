// A thread takes whole slices. Their 32 sums are independent, so many gathers are in flight, and no
// branch depends on where a short row ends.
#include "sparse/product.hpp"

#include <array>
#include <span>

#include "core/parallel.hpp"

namespace pivotry::sparse {
namespace {

constexpr Index kSlicesPerTask = 32;

template <class T>
using LaneSums = std::array<T, kLanes>;

// Leaves the sum of each row in its first lane.
template <class T>
void add_lanes(LaneSums<T>& sums, int lanes_per_row) {
  for (int half = lanes_per_row / 2; half > 0; half /= 2) {
    for (int lane = 0; lane + half < kLanes; ++lane) sums[lane] += sums[lane + half];
  }
}

template <class T>
LaneSums<T> sum_slice(const Sliced<T>& a, const Slice& slice, Column<const T> x) {
  LaneSums<T> sums{};
  const std::uint32_t* indices = a.indices + slice.first_slot;
  const T* values = a.values + slice.first_slot;
  for (int step = 0; step < slice.steps; ++step, indices += kLanes, values += kLanes) {
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane) {
      if (indices[lane] != kNone) sums[lane] += values[lane] * x[indices[lane]];
    }
  }
  add_lanes(sums, slice.lanes_per_row);
  return sums;
}

template <class T>
T sum_pieces(core::Range pieces, const T* piece_sums) {
  LaneSums<T> sums{};
  for (Index i = 0; i < pieces.size(); ++i) sums[i % kLanes] += piece_sums[pieces.first + i];
  add_lanes(sums, kLanes);
  return sums[0];
}

}  // namespace

template <class T>
void product_on_cpu(const Sliced<T>& a, Column<const T> x, Column<T> y, T* piece_sums) {
  const Index work = a.slices[a.slice_count - 1].first_slot + a.slice_count * kLanes;
  core::for_each_part(a.slice_count, kSlicesPerTask, work, [&](core::Range slices) {
    for (Index slice = slices.first; slice < slices.last; ++slice) {
      const LaneSums<T> sums = sum_slice(a, a.slices[slice], x);
      if (slice < a.piece_count) piece_sums[slice] = sums[0];
      for (int lane = 0; lane < kLanes; ++lane) {
        const std::uint32_t row = a.rows[slice * kLanes + lane];
        if (row != kNone) y[row] = sums[lane];
      }
    }
  });
  core::for_each_part(a.split_row_count, 256, a.piece_count, [&](core::Range part) {
    for (const SplitRow& split : std::span(a.split_rows + part.first, part.size())) {
      y[split.row] = sum_pieces(split.pieces, piece_sums);
    }
  });
}

template void product_on_cpu(const Sliced<float>&, Column<const float>, Column<float>, float*);
template void product_on_cpu(const Sliced<double>&, Column<const double>, Column<double>, double*);

}  // namespace pivotry::sparse
