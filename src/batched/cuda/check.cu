// The passes of a checked call: a lane for each column, or past a warp's width a block.
#include <algorithm>
#include <bit>

#include "batched/cuda/kernels.hpp"
#include "batched/cuda/teams.cuh"
#include "core/scalar_types.hpp"
#include "cuda/complex.cuh"
#include "cuda/launch.cuh"

namespace pivotry::batched::gpu {
namespace {

constexpr int kThreads = 128;

template <class T, class Team>
__device__ void run_pass(Pass pass, const Checker<T, Team>& checker) {
  if (pass == Pass::equilibrate) {
    checker.equilibrate();
  } else {
    checker.judge();
  }
}

template <class T>
__global__ void __launch_bounds__(kThreads)
    check_in_lanes(Pass pass, const Task<T> task, const Twin<T> twin, int lanes) {
  const Index item = Index{blockIdx.x} * (kThreads / lanes) + threadIdx.x / lanes;
  if (item < task.count) run_pass(pass, Checker(LaneTeam(lanes), task, twin, item));
}

template <class T>
__global__ void __launch_bounds__(kLargestBlockTeam)
    check_in_blocks(Pass pass, const Task<T> task, const Twin<T> twin) {
  run_pass(pass, Checker(BlockTeam(), task, twin, blockIdx.x));
}

}  // namespace

template <class T>
void check(cuda::Backend& backend, Pass pass, const Task<T>& task, const Twin<T>& twin) {
  using Native = cuda::Native<T>;
  const auto native_task = std::bit_cast<Task<Native>>(task);
  const auto native_twin = std::bit_cast<Twin<Native>>(twin);
  if (task.order() <= kWarpOrder) {
    int lanes = static_cast<int>(std::bit_ceil(static_cast<unsigned>(task.order())));
    if (const char* t = getenv("CL")) lanes = atoi(t);
    cuda::launch(backend, "check_in_lanes", check_in_lanes<Native>,
                 {core::divide_up(task.count, kThreads / lanes), kThreads}, pass, native_task,
                 native_twin, lanes);
  } else {
    cuda::launch(backend, "check_in_blocks", check_in_blocks<Native>,
                 {task.count, block_team_size(task.order())}, pass, native_task, native_twin);
  }
}

#define PIVOTRY_INSTANTIATE(T) \
  template void check(cuda::Backend&, Pass, const Task<T>&, const Twin<T>&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched::gpu
