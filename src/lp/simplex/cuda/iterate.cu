// A run of iterations as one cooperative kernel.
#include <algorithm>
#include <array>

#include "cuda/launch.cuh"
#include "lp/crossover/pushes.hpp"
#include "lp/simplex/cuda/executor.cuh"
#include "lp/simplex/iterations.hpp"

namespace pivotry::lp::gpu {
namespace {

template <Iteration kKind, bool kVectorsAreShared>
__global__ void __launch_bounds__(kMostThreads, 1)
    iterate_simplex(const __grid_constant__ Arrays arrays, const __grid_constant__ State state,
                    const __grid_constant__ Rules rules) {
  BlockShared& shared = *cuda::dynamic_shared<BlockShared>();
  std::byte* const vectors =
      kVectorsAreShared ? reinterpret_cast<std::byte*>(&shared + 1)
                        : arrays.block_vectors + blockIdx.x * BlockVectors::bytes(state.rows);
  Executor executor(arrays, state, shared, reinterpret_cast<double*>(vectors));
  if constexpr (!is_push(kKind)) {
    executor.report(Iterations(executor, state, rules).template run<kKind>());
  } else {
    executor.report(Pushes(executor, state, rules).run(is_dual(kKind)));
  }
}

template <Iteration kKind>
auto kernel_for(const Grid& grid) {
  return grid.vectors_are_shared ? iterate_simplex<kKind, true> : iterate_simplex<kKind, false>;
}

}  // namespace

Grid plan_grid(const cuda::Backend& backend, const ColumnsView& a, const Tuning& tuning) {
  const cuda::Limits& limits = backend.limits();
  const int useful_blocks =
      std::clamp(std::max(a.rows / 4, a.columns / 32), 1, limits.multiprocessors);
  const std::size_t bytes = BlockVectors::bytes(a.rows);
  const bool fits =
      bytes + sizeof(BlockShared) <= static_cast<std::size_t>(limits.shared_bytes_per_block);
  return {.blocks = tuning.blocks != 0 ? tuning.blocks : useful_blocks,
          .threads = tuning.threads_per_block != 0 ? tuning.threads_per_block : kMostThreads,
          .vector_bytes = bytes,
          .vectors_are_shared = fits && !tuning.no_shared_vectors};
}

void iterate(cuda::Backend& backend, const Grid& grid, Iteration kind, const Arrays& arrays,
             const State& state, const Rules& rules) {
  cuda::check(cudaMemsetAsync(arrays.reductions, 0, kReductionBuffers * sizeof(Reduction),
                              backend.stream()),
              "clearing memory");
  const std::array kernels = {
      kernel_for<Iteration::dual>(grid), kernel_for<Iteration::primal>(grid),
      kernel_for<Iteration::dual_push>(grid), kernel_for<Iteration::primal_push>(grid)};
  cuda::launch(backend, "iterate_simplex", kernels.at(static_cast<std::size_t>(kind)),
               {grid.blocks, grid.threads,
                sizeof(BlockShared) + (grid.vectors_are_shared ? grid.vector_bytes : 0),
                cuda::Grouping::cooperative},
               arrays, state, rules);
}

}  // namespace pivotry::lp::gpu
