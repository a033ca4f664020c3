// A leaf on one cluster. Blocks write their candidates straight into each other's shared memory,
// and the kernel goes from strip to strip by itself.
#include <algorithm>
#include <bit>

#include "core/scalar_types.hpp"
#include "cuda/hopper.cuh"
#include "cuda/launch.cuh"
#include "dense/cuda/leaf.hpp"
#include "dense/cuda/leaf_update.cuh"
#include "dense/cuda/native.cuh"
#include "dense/cuda/strip.cuh"

namespace pivotry::dense::gpu {
namespace {

constexpr int kMinBlocks = 2;  // Messages are undefined in a cluster of one.
constexpr int kMaxBlocks = 16;
constexpr int kMaxRowsPerThread = 4;

// A thread has 128 registers for its rows. More than 256 bytes a row would only lengthen each step.
template <class T, int kRows>
constexpr int kStripWidth = std::min<int>(32, std::min(256, 512 / kRows) / sizeof(T));

template <class Candidate>
class ClusterTeam {
 public:
  // A block reads round r's pivot until after it has sent for r + 1, so others may by then be
  // sending for r + 2, but no further. Four inboxes cost less arithmetic than three.
  struct Shared {
    Candidate inboxes[4][kMaxBlocks];
    cuda::Doorbell doorbells[2];
  };

  __device__ ClusterTeam(Shared& shared, Index rounds_done)
      : shared_(shared), round_(static_cast<unsigned>(rounds_done)) {}

  __device__ void send(const Candidate& ours) {
    cuda::Doorbell& doorbell = shared_.doorbells[round_ % 2];
    if (const int lane = cuda::lane_id(); lane < Candidate::kPackets) {
      const uint4 packet = ours.packets()[lane];
      uint4* const place = shared_.inboxes[round_ % 4][blockIdx.x].packets() + lane;
#pragma unroll
      for (int i = 0; i < kMaxBlocks; i += kLeafWarps) {
        const int block = i + cuda::warp_id();
        if (block < gridDim.x) doorbell.send(packet, block, place);
      }
    }
    if (threadIdx.x == kLeafThreads - 1) doorbell.expect(gridDim.x * sizeof(Candidate));
  }

  __device__ const Candidate& receive() {
    shared_.doorbells[round_ % 2].wait(round_ / 2);
    const Candidate* const inbox = shared_.inboxes[round_++ % 4];
    const Key key = cuda::lane_id() < gridDim.x ? inbox[cuda::lane_id()].key : 0;
    return inbox[lane_of(largest_with_lane(key))];
  }

 private:
  Shared& shared_;
  unsigned round_;
};

template <class T, int kWidth>
struct LeafShared {
  typename ClusterTeam<Candidate<T, kWidth>>::Shared team;
  StripShared<T, kWidth> strip;
  union {  // A leaf of one strip needs, and is given, only the tiles.
    WarpTile<T, kWidth> tiles[kLeafWarps];
    UpdateShared<T, kWidth> update;
  };

  static constexpr std::size_t bytes(bool one_strip) {
    return one_strip ? sizeof(team) + sizeof(strip) + sizeof(tiles) : sizeof(LeafShared);
  }
};

// The two phases are not inlined. Each needs every register, and inlined it would lose some to the
// other's addresses, which the compiler hoists out of the loop over strips.
template <class T, int kRows, int kWidth>
__device__ __noinline__ void eliminate_in_registers(const Leaf<T> leaf, const Range strip) {
  __builtin_assume(__isGlobal(leaf.a.data));
  auto& shared = *cuda::dynamic_shared<LeafShared<T, kWidth>>();
  WarpTile<T, kWidth>& tile = shared.tiles[cuda::warp_id()];
  StripRows<T, kRows, kWidth> rows(leaf.a, leaf.block_rows(), leaf.top(strip), strip, tile);
  if (strip.first == leaf.columns.first) cuda::cluster_wait();  // For the doorbells.

  // Rows are about to move between blocks, which must all have updated and loaded theirs by then.
  // The steps hide this barrier.
  cuda::cluster_arrive();
  ClusterTeam<Candidate<T, kWidth>> team(shared.team, strip.first - leaf.columns.first);
  eliminate_strip(leaf.form, strip, rows, leaf.busy_warps(), team, shared.strip, leaf.pivots);
  cuda::cluster_wait();
  if (cuda::warp_id() < leaf.busy_warps()) {
    rows.store(leaf.form, leaf.a, strip, shared.strip.steps, tile);
  }
}

template <class T, int kWidth>
__device__ __noinline__ void apply_to_other_columns(const Leaf<T> leaf, const Range strip) {
  __builtin_assume(__isGlobal(leaf.a.data));
  __builtin_assume(__isGlobal(leaf.scratch.data));
  auto& shared = *cuda::dynamic_shared<LeafShared<T, kWidth>>();
  extract_strip_rows(leaf, strip, shared.strip.steps);
  cuda::cluster_arrive();
  cuda::cluster_wait();
  share_pivot_rows(leaf, strip, shared.update);
  update_other_columns(leaf, strip, shared.update);
  __syncthreads();
}

template <class T, int kRows>
__global__ void __launch_bounds__(kLeafThreads, 1) eliminate_leaf_on_cluster(const Leaf<T> leaf) {
  constexpr int kWidth = kStripWidth<T, kRows>;
  if (threadIdx.x < 2) {
    cuda::dynamic_shared<LeafShared<T, kWidth>>()->team.doorbells[threadIdx.x].initialize();
  }
  cuda::cluster_arrive();
  for (Index first = leaf.columns.first; first < leaf.columns.last; first += kWidth) {
    const Range strip = Range{first, leaf.columns.last}.head(kWidth);
    eliminate_in_registers<T, kRows, kWidth>(leaf, strip);
    if (leaf.columns.size() > kWidth) apply_to_other_columns<T, kWidth>(leaf, strip);
  }
}

template <class T, int kRows>
void launch_leaf(cuda::Backend& backend, const Leaf<T>& leaf, Index blocks) {
  constexpr int kWidth = kStripWidth<T, kRows>;
  cuda::launch(backend, "eliminate_leaf_on_cluster", eliminate_leaf_on_cluster<T, kRows>,
               {blocks, kLeafThreads, LeafShared<T, kWidth>::bytes(leaf.columns.size() <= kWidth),
                cuda::Grouping::one_cluster},
               leaf);
}

}  // namespace

// Every variant takes a whole multiprocessor, so one answers for all.
template <class T>
ClusterLeaf<T>::ClusterLeaf(cuda::Backend& backend) : backend_(backend) {
  const int fit = cuda::max_cluster_blocks(
      backend, "eliminate_leaf_on_cluster", eliminate_leaf_on_cluster<Native<T>, 2>, kLeafThreads,
      LeafShared<Native<T>, kStripWidth<Native<T>, 2>>::bytes(true));
  max_blocks_ =
      fit < kMinBlocks ? 0 : std::min(kMaxBlocks, static_cast<int>(std::bit_floor<unsigned>(fit)));
}

// Each strip reads and writes the whole leaf, so past four strips cuBLAS, which has every
// multiprocessor, is the better. Without fast double precision it is so at once.
template <class T>
Index ClusterLeaf<T>::max_width(Index rows) const {
  using Largest = LeafShared<Native<T>, kStripWidth<T, 1>>;
  const cuda::Limits& limits = backend_.limits();
  const Index threads = Index{max_blocks_} * kLeafThreads;
  if (rows > threads * kMaxRowsPerThread) return 0;
  if (!limits.fast_double ||
      Largest::bytes(false) > static_cast<std::size_t>(limits.shared_bytes_per_block)) {
    return kStripWidth<T, kMaxRowsPerThread>;
  }
  if (rows <= threads) return kMaxLeafWidth;
  return 4 * (rows <= 2 * threads ? kStripWidth<T, 2> : kStripWidth<T, kMaxRowsPerThread>);
}

template <class T>
void ClusterLeaf<T>::eliminate(Form form, Block<T> a, Range leaf, Pivot<T>* pivots,
                               Block<T> scratch, Index rows_per_block) const {
  Leaf<Native<T>> work{form, native(a), leaf, native(pivots), native(scratch), 0};
  const Index rows = a.rows - work.top(leaf);
  const auto wanted = static_cast<unsigned>(core::divide_up(rows, rows_per_block));
  const Index blocks = std::clamp<Index>(std::bit_ceil(wanted), kMinBlocks, max_blocks_);
  work.rows_per_block = core::round_up(core::divide_up(rows, blocks), cuda::kWarpSize);
  if (work.rows_per_block <= kLeafThreads) {
    launch_leaf<Native<T>, 1>(backend_, work, blocks);
  } else if (work.rows_per_block <= 2 * kLeafThreads) {
    launch_leaf<Native<T>, 2>(backend_, work, blocks);
  } else {
    launch_leaf<Native<T>, kMaxRowsPerThread>(backend_, work, blocks);
  }
}

#define PIVOTRY_INSTANTIATE(T) template class ClusterLeaf<T>;
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::gpu
