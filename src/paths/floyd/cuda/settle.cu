// Bellman-Ford on a dense matrix, in one cooperative launch. A vertex is pending while it has had
// an offer below its distance. Each sweep accepts some of those offers, and makes new ones along
// the edges out of that frontier.
#include <cooperative_groups.h>

#include <vector>

#include "core/buffer.hpp"
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "paths/floyd/cuda/kernels.hpp"

namespace pivotry::paths::gpu {
namespace {

constexpr int kThreads = 1024;

// At first a sweep accepts only the least offer in each warp. That is near to Dijkstra's order, so
// most rows of a complete graph are read once instead of ten times. Afterwards it accepts them all,
// which bounds the sweeps. It does not pay in a small matrix.
constexpr int kChoosySweeps = 64;
constexpr Index kChoosyOrder = 2048;

template <class W>
struct alignas(16) Member {
  W distance;
  Vertex vertex;
};

template <class W>
struct Search {
  W* distances;
  long long* offers;  // The least offer that each vertex has had, as key_of() orders them.
  Member<W>* frontier;
  int* sizes;  // Of the frontiers of even and of odd sweeps. One is zero.
  W toll;      // What each offer is lowered by.
};

__device__ int grid_thread() {
  return static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
}

__device__ int grid_threads() {
  return static_cast<int>(gridDim.x * kThreads);
}

// An integer that orders as the distance does. The map is its own inverse.
__device__ long long flip_negative(long long bits) {
  return bits < 0 ? bits ^ kNoPath<std::int64_t> : bits;
}

template <class W>
__device__ long long key_of(W distance) {
  if constexpr (std::is_integral_v<W>)
    return distance;
  else
    return flip_negative(__double_as_longlong(distance));
}

template <class W>
__device__ W distance_of(long long key) {
  if constexpr (std::is_integral_v<W>)
    return key;
  else
    return __longlong_as_double(flip_negative(key));
}

// Every lane gets the least key. For a whole warp.
__device__ long long warp_least(long long key) {
  for (int distance = cuda::kWarpSize / 2; distance > 0; distance /= 2) {
    key = min(key, __shfl_xor_sync(cuda::kAllLanes, key, distance));
  }
  return key;
}

// Fills the frontier. For a whole grid.
template <class W>
__device__ void accept_offers(const Search<W>& search, Index n, bool choosy, int& size) {
  const long long none = key_of(kNoPath<W>);
  for (Index vertex = grid_thread(); vertex < core::round_up(n, cuda::kWarpSize);
       vertex += grid_threads()) {
    const bool pending = vertex < n && search.offers[vertex] < key_of(search.distances[vertex]);
    const long long key = pending ? search.offers[vertex] : none;
    const long long limit = choosy ? warp_least(key) : none;
    if (pending && key <= limit) {
      search.distances[vertex] = distance_of<W>(key);
      search.frontier[atomicAdd(&size, 1)] = {distance_of<W>(key) - search.toll,
                                              static_cast<Vertex>(vertex)};
    }
  }
}

// The least offer to `vertex` from every `step`-th member of the frontier.
template <class T, class W>
__device__ W best_offer(Block<const T> weights, const Member<W>* frontier, int first, int size,
                        int step, Index vertex) {
  constexpr int kInFlight = 8;
  W best = kNoPath<W>;
  for (; first < size; first += kInFlight * step) {
    W from[kInFlight];
    T weight[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      const Member<W> member = frontier[min(first + i * step, size - 1)];
      from[i] = member.distance;
      const T entry = __ldg(&weights(member.vertex, vertex));
      weight[i] = member.vertex == vertex ? kNoPath<T> : entry;
    }
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      // Fewer than 2³¹ narrow weights cannot overflow W.
      const W offer = sizeof(T) < sizeof(W) ? from[i] + weight[i] : join<W>(from[i], weight[i]);
      if (weight[i] != kNoPath<T> && offer < best) best = offer;
    }
  }
  return best;
}

// The frontier is dealt out in as many shares as keep the grid busy. For a whole grid.
template <class T, class W>
__device__ void make_offers(Block<const T> weights, const Search<W>& search, int size) {
  const auto n = static_cast<int>(weights.rows);
  const auto padded = static_cast<int>(core::round_up(n, cuda::kWarpSize));
  const int shares = min(size, max(grid_threads() / padded, 1));
  for (int task = grid_thread(); task < shares * padded; task += grid_threads()) {
    const int vertex = task % padded;
    if (vertex >= n) continue;
    atomicMin(&search.offers[vertex],
              key_of(best_offer(weights, search.frontier, task / padded, size, shares, vertex)));
  }
}

template <class T, class W>
__global__ void __launch_bounds__(kThreads, 1)
    sweep_until_settled(const Block<const T> weights, const Search<W> search, const Index sweeps) {
  const Index n = weights.rows;
  for (Index vertex = grid_thread(); vertex < n; vertex += grid_threads()) {
    search.offers[vertex] = key_of(search.distances[vertex]);
    search.distances[vertex] = kNoPath<W>;
  }
  for (Index sweep = n < kChoosyOrder ? 0 : -kChoosySweeps;; ++sweep) {
    int& size = search.sizes[sweep & 1];
    accept_offers(search, n, sweep < 0, size);
    cooperative_groups::this_grid().sync();
    if (grid_thread() == 0) search.sizes[~sweep & 1] = 0;
    if (size == 0 || sweep == sweeps) return;
    make_offers(weights, search, size);
    cooperative_groups::this_grid().sync();
  }
}

}  // namespace

template <class T>
bool settle(cuda::Backend& backend, Block<const T> weights, std::vector<Wide<T>>& distances,
            Index sweeps, Wide<T> toll) {
  using W = Wide<T>;
  static_assert(sizeof(W) + sizeof(long long) + sizeof(Member<W>) == kSettleBytesPerVertex);
  const core::Buffer<W> current(backend, distances);
  const core::Buffer<long long> offers(backend, weights.rows);
  const core::Buffer<Member<W>> frontier(backend, weights.rows);
  const core::Buffer<int> sizes(backend, std::vector<int>(2));
  cuda::launch(
      backend, "sweep_until_settled", sweep_until_settled<T, W>,
      {backend.limits().multiprocessors, kThreads, 0, cuda::Grouping::cooperative}, weights,
      Search<W>{current.data(), offers.data(), frontier.data(), sizes.data(), toll}, sweeps);
  distances = current.to_host();
  return sizes.to_host() == std::vector<int>(2);
}

#define PIVOTRY_INSTANTIATE(T) \
  template bool settle(cuda::Backend&, Block<const T>, std::vector<Wide<T>>&, Index, Wide<T>);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::gpu
