// The passes of a checked call: a few lanes for each matrix, on copies in shared memory, or past a
// warp's width a block.
#include <cuda_pipeline_primitives.h>

#include <algorithm>
#include <bit>

#include "batched/cuda/kernels.hpp"
#include "batched/cuda/teams.cuh"
#include "batched/equilibrate.hpp"
#include "batched/verify.hpp"
#include "core/scalar_types.hpp"
#include "cuda/complex.cuh"
#include "cuda/launch.cuh"

namespace pivotry::batched::gpu {
namespace {

// A warp's share of a stack, copied to shared memory with lines of odd length. So lanes that read
// along a column, or in neighbouring matrices, meet different banks.
template <class U>
class SharedCopy {
 public:
  __host__ __device__ static int size(int rows, int columns) { return rows * (columns | 1); }

  // The stack must be square or row-major.
  __device__ SharedCopy(U* shared, const Stack<U>& stack, Index first, int matrices)
      : copy_{shared, stack.rows, stack.columns, stack.column_major, 1 - stack.columns % 2},
        start_(first * stack.size()),
        entries_(matrices * stack.size()),
        line_reciprocal_((1U << kShift) / max(stack.columns, 1) + 1) {}

  __device__ Item<U> operator[](int matrix) const { return copy_[matrix]; }

  // wait_for_loads() completes it.
  __device__ void load(const U* global) const {
    for_each_entry(
        [&](U* shared, Index e) { __pipeline_memcpy_async(shared, global + e, sizeof(U)); });
  }

  __device__ void store(U* global) const {
    for_each_entry([&](const U* shared, Index e) { global[e] = *shared; });
  }

 private:
  // A product and a shift divide exactly, for the few thousand entries that a warp has.
  static constexpr int kShift = 19;

  template <class Body>
  __device__ void for_each_entry(Body body) const {
#pragma unroll 4
    for (int e = cuda::lane_id(); e < entries_; e += cuda::kWarpSize) {
      body(copy_.data + e + (e * line_reciprocal_ >> kShift) * copy_.padding, start_ + e);
    }
  }

  Stack<U> copy_;
  Index start_;
  int entries_;
  unsigned line_reciprocal_;
};

__device__ void wait_for_loads() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncwarp();
}

// How a warp's shared memory is divided: Â, Â⁻¹ if it verifies, and the scales.
template <class T, Pass kPass>
struct WarpMemory {
  __host__ __device__ WarpMemory(int order, int matrices)
      : tile(matrices * SharedCopy<T>::size(order, order)),
        scales(tile * (kPass == Pass::verify ? 2 : 1)),
        entries(scales +
                static_cast<int>(core::divide_up(
                    matrices * SharedCopy<int>::size(1, 2 * order) * sizeof(int), sizeof(T)))) {}

  int tile;
  int scales;
  int entries;
};

template <class T, Pass kPass>
__global__ void __launch_bounds__(kMostLaneThreads)
    check_in_lanes(const Task<T> task, const EquilibratedCopy<T> equilibrated, int lanes) {
  const int capacity = cuda::kWarpSize / lanes;
  const Index first =
      (Index{blockIdx.x} * (blockDim.x / cuda::kWarpSize) + cuda::warp_id()) * capacity;
  if (first >= task.count) return;
  const int matrices =
      static_cast<int>(task.count - first < capacity ? task.count - first : capacity);
  const WarpMemory<T, kPass> memory(task.order(), capacity);
  T* const shared = cuda::dynamic_shared<T>() + cuda::warp_id() * memory.entries;
  const SharedCopy<T> a(shared, equilibrated.a, first, matrices);
  const SharedCopy<T> inverse(shared + memory.tile, equilibrated.inverse, first, matrices);
  const SharedCopy<int> scales(reinterpret_cast<int*>(shared + memory.scales), equilibrated.scales,
                               first, matrices);

  const int own = cuda::lane_id() / lanes;
  const Index item = first + own;
  const bool inverting = task.operation == Operation::inverse;
  Places<T> places = places_of(task, equilibrated, item);
  places.scaled = a[own];
  places.a = {a[own].data, a[own].row_step, a[own].column_step};
  if (kPass == Pass::verify) places.inverse = inverse[own];
  if (inverting) places.x = inverse[own];
  places.row_scales = scales[own].data;
  places.column_scales = places.row_scales + task.order();

  if constexpr (kPass == Pass::equilibrate) {
    a.load(task.a.data);
    wait_for_loads();
    if (own < matrices) Equilibrator(LaneTeam(lanes), task, places).run();
    __syncwarp();
    a.store(equilibrated.a.data);
    scales.store(equilibrated.scales.data);
  } else {
    a.load(equilibrated.a.data);
    inverse.load(equilibrated.inverse.data);
    scales.load(equilibrated.scales.data);
    wait_for_loads();
    if (own < matrices) Verifier(LaneTeam(lanes), task, item, places).run();
    __syncwarp();
    if (inverting) inverse.store(task.x.data);
  }
}

template <class T, Pass kPass>
__global__ void __launch_bounds__(kLargestBlockTeam)
    check_in_blocks(const Task<T> task, const EquilibratedCopy<T> equilibrated) {
  const Places<T> places = places_of(task, equilibrated, blockIdx.x);
  if constexpr (kPass == Pass::equilibrate) {
    Equilibrator(BlockTeam(), task, places).run();
  } else {
    Verifier(BlockTeam(), task, Index{blockIdx.x}, places).run();
  }
}

template <class T, Pass kPass>
void launch_pass(cuda::Backend& backend, const Task<T>& task,
                 const EquilibratedCopy<T>& equilibrated) {
  const int n = task.order();
  if (n > kWarpOrder) {
    cuda::launch(backend, "check_in_blocks", check_in_blocks<T, kPass>,
                 {task.count, block_team_size(n)}, task, equilibrated);
    return;
  }
  // Few lanes for a matrix waste the fewest instructions, but need the most shared memory.
  constexpr int kEntriesPerLane = sizeof(T) == 4 ? 16 : 8;
  const int lanes = static_cast<int>(
      std::bit_ceil(std::clamp<unsigned>(n * n / kEntriesPerLane, 1, std::max(n, 1))));
  const WarpMemory<T, kPass> memory(n, cuda::kWarpSize / lanes);
  const int threads = threads_for(memory.entries * sizeof(T));
  cuda::launch(backend, "check_in_lanes", check_in_lanes<T, kPass>,
               {core::divide_up(task.count, threads / lanes), threads,
                threads / cuda::kWarpSize * memory.entries * sizeof(T)},
               task, equilibrated, lanes);
}

}  // namespace

template <class T>
void check(cuda::Backend& backend, Pass pass, const Task<T>& task,
           const EquilibratedCopy<T>& equilibrated) {
  using Native = cuda::Native<T>;
  const auto launch = pass == Pass::equilibrate ? launch_pass<Native, Pass::equilibrate>
                                                : launch_pass<Native, Pass::verify>;
  launch(backend, std::bit_cast<Task<Native>>(task),
         std::bit_cast<EquilibratedCopy<Native>>(equilibrated));
}

#define PIVOTRY_INSTANTIATE(T) \
  template void check(cuda::Backend&, Pass, const Task<T>&, const EquilibratedCopy<T>&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched::gpu
