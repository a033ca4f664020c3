// A leaf of one strip on a cooperative grid. Blocks post their candidates in global memory.
#include <cooperative_groups.h>

#include <algorithm>

#include "core/scalar_types.hpp"
#include "cuda/launch.cuh"
#include "dense/cuda/leaf.hpp"
#include "dense/cuda/native.cuh"
#include "dense/cuda/strip.cuh"

namespace pivotry::dense::gpu {
namespace {

// With the tall shape a multiprocessor holds 4096 rows, so every GPU runs out of memory first.
constexpr int kWideRows = 4;
constexpr int kTallRows = 16;

// A thread has 128 registers for its rows, and the tiles fit the 64 KiB that sm_75 shares.
template <class T, int kRows>
constexpr int kStripWidth = 512 / kRows / sizeof(T);

template <class Candidate>
class GridTeam {
 public:
  /// `buffers` has room for two candidates of each block, as one round is read while the next is
  /// posted.
  __device__ GridTeam(Candidate* buffers, Candidate& winner) : buffers_(buffers), winner_(winner) {}

  __device__ void send(const Candidate& ours) {
    if (threadIdx.x >= Candidate::kPackets) return;
    buffers_[round_ % 2 * gridDim.x + blockIdx.x].packets()[threadIdx.x] =
        ours.packets()[threadIdx.x];
  }

  __device__ const Candidate& receive() {
    const Candidate* const posted = buffers_ + round_++ % 2 * gridDim.x;
    const int thread = static_cast<int>(threadIdx.x);
    cooperative_groups::this_grid().sync();

    if (cuda::warp_id() == 0) {
      Key key = 0;
      unsigned best = 0;
      for (unsigned block = thread; block < gridDim.x; block += cuda::kWarpSize) {
        if (const Key other = posted[block].key; other > key) {
          key = other;
          best = block;
        }
      }
      best = __shfl_sync(cuda::kAllLanes, best, lane_of(largest_with_lane(key)));
      if (thread < Candidate::kPackets) winner_.packets()[thread] = posted[best].packets()[thread];
    }
    __syncthreads();
    return winner_;
  }

 private:
  Candidate* buffers_;
  Candidate& winner_;
  unsigned round_ = 0;
};

template <class T, int kRows>
__global__ void __launch_bounds__(kLeafThreads, 1)
    eliminate_leaf_on_grid(const Leaf<T> leaf, Candidate<T, kStripWidth<T, kRows>>* buffers) {
  constexpr int kWidth = kStripWidth<T, kRows>;
  __shared__ StripShared<T, kWidth> shared;
  __shared__ Candidate<T, kWidth> winner;
  __shared__ WarpTile<T, kWidth> tiles[kLeafWarps];
  WarpTile<T, kWidth>& tile = tiles[cuda::warp_id()];
  GridTeam team(buffers, winner);

  StripRows<T, kRows, kWidth> rows(leaf.a, leaf.block_rows(), 0, leaf.columns, tile);
  eliminate_strip(leaf.form, leaf.columns, rows, leaf.busy_warps(), team, shared, leaf.pivots);
  rows.store(leaf.form, leaf.a, leaf.columns, shared.steps, tile);
}

template <class T, int kRows>
void launch_leaf(cuda::Backend& backend, const Leaf<T>& leaf, Index blocks, std::byte* buffers) {
  cuda::launch(backend, "eliminate_leaf_on_grid", eliminate_leaf_on_grid<T, kRows>,
               {blocks, kLeafThreads, 0, cuda::Grouping::cooperative}, leaf,
               reinterpret_cast<Candidate<T, kStripWidth<T, kRows>>*>(buffers));
}

// The rows that each block takes: as asked, or more if the multiprocessors would not suffice.
Index share_of(const cuda::Backend& backend, Index rows, Index asked) {
  return std::max(std::min(rows, asked), core::divide_up(rows, backend.limits().multiprocessors));
}

}  // namespace

template <class T>
GridLeaf<T>::GridLeaf(cuda::Backend& backend)
    : backend_(backend),
      candidates_(backend, 2 * sizeof(Candidate<Native<T>, kStripWidth<T, kWideRows>>) *
                               backend.limits().multiprocessors) {}

template <class T>
Index GridLeaf<T>::max_width(Index rows, Index rows_per_block) const {
  const Index share = share_of(backend_, rows, rows_per_block);
  if (share > kTallRows * kLeafThreads) {
    throw UsageError(std::to_string(rows) + " rows are more than this GPU can eliminate");
  }
  return share <= kWideRows * kLeafThreads ? kStripWidth<T, kWideRows> : kStripWidth<T, kTallRows>;
}

template <class T>
void GridLeaf<T>::eliminate(Form form, Block<T> a, Range leaf, Pivot<T>* pivots,
                            Index rows_per_block) const {
  Leaf<Native<T>> work{form, native(a), leaf, native(pivots), {}, 0};
  const Index rows = a.rows - work.top(leaf);
  work.rows_per_block = share_of(backend_, rows, rows_per_block);
  const Index blocks = core::divide_up(rows, work.rows_per_block);
  if (work.rows_per_block <= kWideRows * kLeafThreads) {
    launch_leaf<Native<T>, kWideRows>(backend_, work, blocks, candidates_.data());
  } else {
    launch_leaf<Native<T>, kTallRows>(backend_, work, blocks, candidates_.data());
  }
}

#define PIVOTRY_INSTANTIATE(T) template class GridLeaf<T>;
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
