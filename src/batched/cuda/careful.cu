// The careful method on a GPU. Blocks look through the statuses, and each takes the undecided
// matrices that it finds. So a call needs no word from the host, and few such matrices cost little.
#include <algorithm>
#include <bit>

#include "batched/careful/solver.hpp"
#include "batched/cuda/kernels.hpp"
#include "batched/cuda/teams.cuh"
#include "core/scalar_types.hpp"
#include "cuda/complex.cuh"
#include "cuda/launch.cuh"

namespace pivotry::batched::gpu {
namespace {

constexpr int kMostThreads = 256;
constexpr int kLongestRun = 1024;
constexpr int kWord = sizeof(uint4);
constexpr std::size_t kMostSharedBytes = 16 << 10;

template <class T>
using Solver = CarefulSolver<cuda::Native<T>, BlockTeam>;

// For the whole block. Nearly always there is none, which wide loads show soonest.
__device__ bool may_have_undecided(const Status* statuses, int size) {
  static_assert(static_cast<unsigned>(kUndecided) >= 0x80);
  if (size % kWord != 0 || reinterpret_cast<std::uintptr_t>(statuses) % kWord != 0) return true;
  unsigned bits = 0;
#pragma unroll
  for (int part = 0; part < kLongestRun / kWord / cuda::kWarpSize; ++part) {
    const int i = part * BlockTeam::size() + BlockTeam::rank();
    const uint4 word = i < size / kWord ? reinterpret_cast<const uint4*>(statuses)[i] : uint4{};
    bits |= word.x | word.y | word.z | word.w;
  }
  return __syncthreads_or(static_cast<int>(bits & 0x80808080U)) != 0;
}

// Without `workspaces`, a block's is its shared memory. A block takes `run` matrices at a time.
template <class T>
__global__ void __launch_bounds__(kMostThreads)
    decide_in_blocks(const Task<T> task, std::byte* workspaces, int run) {
  const BlockTeam team;
  void* const workspace = workspaces == nullptr
                              ? static_cast<void*>(cuda::dynamic_shared<core::Wide<T>>())
                              : workspaces + blockIdx.x * Solver<T>::workspace_bytes(task.order());
  for (Index first = Index{blockIdx.x} * run; first < task.count; first += Index{gridDim.x} * run) {
    const int size = static_cast<int>(min(Index{run}, task.count - first));
    if (!may_have_undecided(task.status + first, size)) continue;
    const auto key = [&](int i) { return is_undecided(task.status[first + i]) ? i + 1U : 0U; };
    while (const auto last = static_cast<Index>(team.largest(size, key))) {
      Solver<T>(team, task, first + last - 1, workspace).run();
    }
  }
}

}  // namespace

template <class T>
Workers careful_workers(const cuda::Backend& backend, int order) {
  constexpr std::size_t kMostGlobalBytes = 128 << 20;
  const std::size_t bytes = Solver<T>::workspace_bytes(order);
  const Index multiprocessors = backend.limits().multiprocessors;
  if (bytes <= kMostSharedBytes) return {16 * multiprocessors, 0};
  return {std::clamp<Index>(kMostGlobalBytes / bytes, 1, 8 * multiprocessors), bytes};
}

template <class T>
void decide(cuda::Backend& backend, const Task<T>& task, std::byte* workspaces) {
  using Native = cuda::Native<T>;
  const int n = task.order();
  const Workers workers = careful_workers<T>(backend, n);
  const Index blocks = std::min(task.count, workers.count);
  const Index share = core::divide_up(task.count, blocks);
  const auto run = static_cast<int>(
      std::min<Index>(share > kWord ? core::round_up(share, kWord) : share, kLongestRun));
  const int threads = n <= cuda::kWarpSize ? cuda::kWarpSize : n <= 64 ? 64 : kMostThreads;
  const bool is_shared = workers.bytes == 0;
  cuda::launch(backend, "decide_in_blocks", decide_in_blocks<Native>,
               {blocks, threads, is_shared ? Solver<T>::workspace_bytes(n) : 0},
               std::bit_cast<Task<Native>>(task), is_shared ? nullptr : workspaces, run);
}

#define PIVOTRY_INSTANTIATE(T)                                    \
  template Workers careful_workers<T>(const cuda::Backend&, int); \
  template void decide(cuda::Backend&, const Task<T>&, std::byte*);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched::gpu
