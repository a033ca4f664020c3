// A block for each matrix, which works in shared memory if the matrix fits there.
#include <algorithm>

#include "batched/any_order.hpp"
#include "batched/cuda/kernels.hpp"
#include "batched/cuda/teams.cuh"
#include "core/buffer.hpp"
#include "cuda/launch.cuh"

namespace pivotry::batched::gpu {
namespace {

template <class V, bool kShared>
__global__ void __launch_bounds__(kLargestBlockTeam)
    eliminate_in_blocks(const Task<V> task, V* workspaces) {
  V* const workspace = kShared ? cuda::dynamic_shared<V>()
                               : workspaces + blockIdx.x * workspace_entries(task.order());
  const Eliminator<V, BlockTeam> eliminator(BlockTeam(), task.order(), workspace);
  for (Index item = blockIdx.x; item < task.count; item += gridDim.x) eliminator.run(task, item);
}

}  // namespace

template <class V>
std::size_t block_workspace_bytes(const cuda::Backend& backend, int order) {
  const std::size_t bytes = workspace_entries(order) * sizeof(V);
  const std::size_t shared = backend.limits().shared_bytes_per_block - BlockTeam::kSharedBytes;
  return bytes <= shared ? 0 : bytes;
}

template <class V>
void eliminate_by_blocks(cuda::Backend& backend, const Task<V>& task) {
  const int threads = block_team_size(task.order());
  const Index entries = workspace_entries(task.order());
  if (block_workspace_bytes<V>(backend, task.order()) == 0) {
    constexpr Index kMostBlocks = Index{1} << 30;
    cuda::launch(backend, "eliminate_in_blocks", eliminate_in_blocks<V, true>,
                 {std::min(task.count, kMostBlocks), threads, entries * sizeof(V)}, task, nullptr);
    return;
  }
  const Index blocks = std::min<Index>(task.count, backend.limits().multiprocessors);
  const core::Buffer<V> workspaces(backend, blocks * entries);
  cuda::launch(backend, "eliminate_in_blocks", eliminate_in_blocks<V, false>, {blocks, threads},
               task, workspaces.data());
}

#define PIVOTRY_INSTANTIATE(V)                                              \
  template std::size_t block_workspace_bytes<V>(const cuda::Backend&, int); \
  template void eliminate_by_blocks(cuda::Backend&, const Task<V>&);
PIVOTRY_FOR_EACH_NUMBER(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched::gpu
