// Matrices on a GPU, as the driver makes and reads them. A block takes a row.
#include "cuda/launch.cuh"
#include "paths/graph/cuda/matrices.hpp"
#include "paths/graph/min_plus.hpp"

namespace pivotry::paths::gpu {
namespace {

constexpr int kThreads = 256;

template <class T>
__global__ void __launch_bounds__(kThreads)
    spread_rows(const Index* starts, const Arc<T>* arcs, const core::Block<T> matrix) {
  const Index row = blockIdx.x;
  for (Index j = threadIdx.x; j < matrix.columns; j += kThreads) matrix(row, j) = kNoPath<T>;
  __syncthreads();
  for (Index place = starts[row] + threadIdx.x; place < starts[row + 1]; place += kThreads)
    matrix(row, arcs[place].to) = arcs[place].weight;
}

template <class T>
__global__ void __launch_bounds__(kThreads)
    gather_rows(const core::Operand<const T> from, const Vertex* rows, const Vertex* columns,
                const core::Operand<T> to) {
  for (Index j = threadIdx.x; j < to.columns(); j += kThreads)
    to(blockIdx.x, j) = from(rows[blockIdx.x], columns[j]);
}

}  // namespace

template <class T>
void spread(cuda::Backend& backend, const Index* starts, const Arc<T>* arcs,
            core::Block<T> matrix) {
  cuda::launch(backend, "spread_rows", spread_rows<T>, {matrix.rows, kThreads}, starts, arcs,
               matrix);
}

template <class T>
void gather(cuda::Backend& backend, core::Operand<const T> from, const Vertex* rows,
            const Vertex* columns, core::Operand<T> to) {
  cuda::launch(backend, "gather_rows", gather_rows<T>, {to.rows(), kThreads}, from, rows, columns,
               to);
}

#define PIVOTRY_INSTANTIATE(T)                                                               \
  template void spread(cuda::Backend&, const Index*, const Arc<T>*, core::Block<T>);         \
  template void gather(cuda::Backend&, core::Operand<const T>, const Vertex*, const Vertex*, \
                       core::Operand<T>);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::gpu
