// The passes before and after an inversion. A warp takes a column or a row.
#include "cuda/launch.cuh"
#include "lp/simplex/cuda/kernels.hpp"
#include "lp/simplex/cuda/rows.cuh"

namespace pivotry::lp::gpu {
namespace {

constexpr int kWarps = 8;

cuda::Shape warp_for_each(Index count) {
  return {core::divide_up(count, kWarps), kWarps * cuda::kWarpSize};
}

__device__ Index own_index() {
  return Index{blockIdx.x} * kWarps + cuda::warp_id();
}

__global__ void gather_basic_columns(Arrays arrays, const int* basic,
                                     core::Block<double> inactive) {
  const Index position = own_index();
  const int active = arrays.slots.active;
  if (position >= active) return;
  const auto place = [&](int row, double value) {
    const int slot = arrays.slots.slot_of[row];
    (slot < active ? arrays.inverse(slot, position) : inactive(slot - active, position)) = value;
  };
  arrays.a.for_each(basic[position], place, cuda::lane_id(), cuda::kWarpSize);
}

__global__ void copy_active_entries(Arrays arrays) {
  const Index j = own_index();
  if (j >= arrays.active_columns.rows) return;
  const double* const column = arrays.a.values + arrays.a.start(j);
  for (int slot = cuda::lane_id(); slot < arrays.active_columns.stride; slot += cuda::kWarpSize) {
    arrays.active_columns(j, slot) =
        slot < arrays.slots.active ? column[arrays.slots.row_at[slot]] : 0;
  }
}

__global__ void weigh_inverse_rows(Arrays arrays) {
  const Index i = own_index();
  if (i >= arrays.inverse.rows) return;
  const double* const row = &arrays.inverse(i, 0);
  const double norm = dot(row, row, arrays.slots.active);
  if (cuda::lane_id() == 0) arrays.weights[i] = norm + (i < arrays.slots.active ? 0 : 1);
}

void clear(cuda::Backend& backend, core::Block<double> block) {
  if (block.empty()) return;
  const std::size_t bytes = block.rows * block.stride * sizeof(double);
  cuda::check(cudaMemsetAsync(block.data, 0, bytes, backend.stream()), "clearing memory");
}

}  // namespace

void gather(cuda::Backend& backend, const Arrays& arrays, const int* basic,
            core::Block<double> inactive) {
  clear(backend, arrays.inverse);
  clear(backend, inactive);
  cuda::launch(backend, "gather_basic_columns", gather_basic_columns,
               warp_for_each(arrays.slots.active), arrays, basic, inactive);
  cuda::launch(backend, "copy_active_entries", copy_active_entries,
               warp_for_each(arrays.active_columns.rows), arrays);
}

void weigh_rows(cuda::Backend& backend, const Arrays& arrays) {
  cuda::launch(backend, "weigh_inverse_rows", weigh_inverse_rows,
               warp_for_each(arrays.inverse.rows), arrays);
}

}  // namespace pivotry::lp::gpu
