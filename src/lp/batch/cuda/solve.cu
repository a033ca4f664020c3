// A block takes one model after another. Its vectors, and as many rows of its tableau as fit, are
// in shared memory.
#include <algorithm>
#include <array>
#include <bit>

#include "core/buffer.hpp"
#include "cuda/launch.cuh"
#include "lp/batch/cuda/block.cuh"
#include "lp/batch/solve_item.hpp"
#include "lp/batch/steps.hpp"

namespace pivotry::lp::batch::gpu {
namespace {

// Where a block's memory is. Shared memory has the team's scratch, the vectors if they fit, and the
// fast rows. Its share of the global memory has the rest.
struct Plan {
  Plan(const Task& task, int most_shared_bytes)
      : threads(static_cast<int>(std::clamp<unsigned>(
            std::bit_ceil(static_cast<unsigned>(task.rows * task.columns / 32)), cuda::kWarpSize,
            kMostThreads))),
        stride(stride_of(task)),
        vector_bytes(static_cast<int>(Vectors(nullptr, task.rows, task.columns, stride).bytes())) {
    const int room = most_shared_bytes - Block::scratch_bytes(threads);
    const int row_bytes = stride * static_cast<int>(sizeof(double));
    has_shared_vectors = vector_bytes <= room;
    const int in_shared = has_shared_vectors ? vector_bytes : 0;
    fast_rows = std::min(task.rows, (room - in_shared) / row_bytes);
    shared_bytes = Block::scratch_bytes(threads) + in_shared + fast_rows * row_bytes;
    global_bytes =
        core::round_up(vector_bytes - in_shared + Index{task.rows - fast_rows} * row_bytes, 128);
  }

  // Odd, so that a column spreads over the banks.
  static int stride_of(const Task& task) { return task.columns | 1; }

  int threads;
  int stride;
  int vector_bytes;
  bool has_shared_vectors = false;
  int fast_rows = 0;
  int shared_bytes = 0;
  Index global_bytes = 0;
};

template <bool kHasSharedVectors>
__global__ void __launch_bounds__(kMostThreads)
    solve_items(const __grid_constant__ Task task, const __grid_constant__ Plan plan,
                std::byte* global, unsigned* taken) {
  auto* shared = cuda::dynamic_shared<std::byte>();
  Block team(shared);
  shared += Block::scratch_bytes(plan.threads);
  global += blockIdx.x * plan.global_bytes;
  std::byte* const vectors = kHasSharedVectors ? shared : global;
  (kHasSharedVectors ? shared : global) += plan.vector_bytes;
  Workspace w(vectors, {task.rows, task.columns, plan.stride, plan.fast_rows,
                        reinterpret_cast<double*>(shared), reinterpret_cast<double*>(global)});
  for (Index index = blockIdx.x; index < task.count;) {
    const Item item(task, index);
    ItemSolver(team, item, w).run();
    index =
        gridDim.x + static_cast<Index>(team.largest(threadIdx.x == 0 ? atomicAdd(taken, 1) : 0));
  }
}

}  // namespace

void solve(cuda::Backend& backend, const Task& task) {
  // Tests take the 64 KiB of the oldest cards.
  const Plan plan(task,
                  backend.portable_kernels() ? 64 << 10 : backend.limits().shared_bytes_per_block);
  const auto kernel = plan.has_shared_vectors ? solve_items<true> : solve_items<false>;
  const int resident = std::min(kMostThreads / plan.threads,
                                backend.limits().shared_bytes_per_block / plan.shared_bytes);
  Index blocks = std::min(task.count, Index{backend.limits().multiprocessors} * resident);
  if (plan.global_bytes > 0)
    blocks = std::clamp<Index>(static_cast<Index>(backend.allowed_bytes() / 2 / plan.global_bytes),
                               1, blocks);
  backend.require_memory("solving a batch of linear programs",
                         static_cast<double>(blocks * plan.global_bytes));
  const core::Buffer<std::byte> global(backend, blocks * plan.global_bytes);
  const core::Buffer<unsigned> taken(backend, std::array{0U});
  cuda::launch(backend, "solve_items", kernel,
               {blocks, plan.threads, static_cast<std::size_t>(plan.shared_bytes)}, task, plan,
               global.data(), taken.data());
}

}  // namespace pivotry::lp::batch::gpu
