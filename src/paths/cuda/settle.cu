// Bellman-Ford on a dense matrix, in one cooperative launch. Each sweep relaxes the edges out of
// the frontier, the vertices whose distances the sweep before it lowered.
#include <cooperative_groups.h>

#include <vector>

#include "core/buffer.hpp"
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "paths/cuda/kernels.hpp"

namespace pivotry::paths::gpu {
namespace {

constexpr int kThreads = 1024;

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
};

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

// The least offer to `vertex` from every `step`-th member of the frontier.
template <class T, class W>
__device__ W best_offer(Operand<const T> weights, const Member<W>* frontier, int first, int size,
                        int step, Index vertex) {
  W best = kNoPath<W>;
#pragma unroll 8
  for (int i = first; i < size; i += step) {
    const Member<W> member = frontier[i];
    const T weight = __ldg(&weights(member.vertex, vertex));
    // Fewer than 2³¹ narrow weights cannot overflow W.
    const W offer =
        sizeof(T) < sizeof(W) ? member.distance + weight : join<W>(member.distance, weight);
    if (weight != kNoPath<T> && offer < best) best = offer;
  }
  return best;
}

// Neighbouring lanes read neighbouring weights: those to neighbouring vertices, or in a transposed
// matrix those from neighbouring members.
template <class T, class W>
__device__ void make_offers(Operand<const T> weights, const Search<W>& search, int size,
                            Index thread, Index threads) {
  const Index n = weights.rows();
  const Index padded = core::round_up(n, cuda::kWarpSize);
  const int shares =
      weights.transposed ? cuda::kWarpSize : static_cast<int>(max(threads / padded, Index{1}));
  for (Index task = thread; task < shares * padded; task += threads) {
    const Index vertex = weights.transposed ? task / cuda::kWarpSize : task % padded;
    const auto share =
        static_cast<int>(weights.transposed ? task % cuda::kWarpSize : task / padded);
    if (vertex >= n) continue;
    const W offer = best_offer(weights, search.frontier, share, size, shares, vertex);
    if (offer < search.distances[vertex]) atomicMin(&search.offers[vertex], key_of(offer));
  }
}

template <class T, class W>
__global__ void __launch_bounds__(kThreads, 1)
    sweep_until_settled(const Operand<const T> weights, const Search<W> search,
                        const Index sweeps) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const auto thread = static_cast<Index>(grid.thread_rank());
  const auto threads = static_cast<Index>(grid.num_threads());
  for (Index sweep = 0;; ++sweep) {
    int& size = search.sizes[sweep % 2];
    for (Index vertex = thread; vertex < weights.rows(); vertex += threads) {
      // The first frontier is every vertex that has a distance.
      const W old = sweep == 0 ? kNoPath<W> : search.distances[vertex];
      if (sweep == 0) search.offers[vertex] = key_of(search.distances[vertex]);
      const W offer = distance_of<W>(search.offers[vertex]);
      if (offer < old) {
        search.distances[vertex] = offer;
        search.frontier[atomicAdd(&size, 1)] = {offer, static_cast<Vertex>(vertex)};
      }
    }
    grid.sync();
    if (thread == 0) search.sizes[1 - sweep % 2] = 0;
    if (size == 0 || sweep == sweeps) return;
    make_offers(weights, search, size, thread, threads);
    grid.sync();
  }
}

}  // namespace

template <class T>
bool settle(cuda::Backend& backend, Operand<const T> weights, std::vector<Wide<T>>& distances,
            Index sweeps) {
  using W = Wide<T>;
  static_assert(sizeof(W) + sizeof(long long) + sizeof(Member<W>) == kSettleBytesPerVertex);
  const core::Buffer<W> current(backend, distances);
  const core::Buffer<long long> offers(backend, weights.rows());
  const core::Buffer<Member<W>> frontier(backend, weights.rows());
  const core::Buffer<int> sizes(backend, std::vector<int>(2));
  cuda::launch(backend, "sweep_until_settled", sweep_until_settled<T, W>,
               {backend.limits().multiprocessors, kThreads, 0, cuda::Grouping::cooperative},
               weights, Search<W>{current.data(), offers.data(), frontier.data(), sizes.data()},
               sweeps);
  distances = current.to_host();
  return sizes.to_host() == std::vector<int>(2);
}

#define PIVOTRY_INSTANTIATE(T) \
  template bool settle(cuda::Backend&, Operand<const T>, std::vector<Wide<T>>&, Index);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::gpu
