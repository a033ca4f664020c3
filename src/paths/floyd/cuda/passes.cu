// Single passes over a matrix, a block for each row.
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "paths/floyd/cuda/kernels.hpp"

namespace pivotry::paths::gpu {
namespace {

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / cuda::kWarpSize;

// Lane 0 gets the extent of the first `lanes` lanes. For a whole warp.
template <class T>
__device__ Extent<T> merge_lanes(Extent<T> extent, int lanes) {
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    extent.merge(cuda::shuffle_down(extent, distance));
  }
  return extent;
}

template <class T>
__global__ void __launch_bounds__(kThreads)
    survey_rows(const Block<const T> block, Extent<T>* extents) {
  alignas(Extent<T>) __shared__ std::byte storage[kWarps * sizeof(Extent<T>)];
  auto* const of_warps = reinterpret_cast<Extent<T>*>(storage);
  Extent<T> extent;
#pragma unroll 8
  for (Index j = threadIdx.x; j < block.columns; j += kThreads) extent.add(block(blockIdx.x, j));
  extent = merge_lanes(extent, cuda::kWarpSize);
  if (cuda::lane_id() == 0) of_warps[cuda::warp_id()] = extent;
  __syncthreads();
  if (cuda::warp_id() != 0) return;
  extent = merge_lanes(of_warps[cuda::lane_id() % kWarps], kWarps);
  if (cuda::lane_id() == 0) extents[blockIdx.x] = extent;
}

template <class T>
__global__ void __launch_bounds__(kThreads) start_tables(const Tables<T> tables) {
  const Index line = blockIdx.x;
  if (threadIdx.x == 0) tables.distances(line, line) = 0;
  for (Index place = threadIdx.x; place < tables.vertices.stored.columns; place += kThreads) {
    const Index i = tables.vertices.transposed ? place : line;
    const Index j = tables.vertices.transposed ? line : place;
    const bool edge =
        tables.record == Record::predecessors && i != j && tables.distances(i, j) != kNoPath<T>;
    tables.vertices(i, j) = edge ? static_cast<Vertex>(i) : kNoVertex;
  }
}

}  // namespace

template <class T>
void survey(cuda::Backend& backend, Block<const T> block, Extent<T>* extents) {
  cuda::launch(backend, "survey_rows", survey_rows<T>, {block.rows, kThreads}, block, extents);
}

template <class T>
void start(cuda::Backend& backend, const Tables<T>& tables) {
  cuda::launch(backend, "start_tables", start_tables<T>, {tables.distances.rows(), kThreads},
               tables);
}

#define PIVOTRY_INSTANTIATE(T)                                      \
  template void survey(cuda::Backend&, Block<const T>, Extent<T>*); \
  template void start(cuda::Backend&, const Tables<T>&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::gpu
