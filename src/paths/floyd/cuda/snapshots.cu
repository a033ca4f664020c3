// A round's snapshots, a band of pivots at a time. In min-plus terms, a band is the LU
// factorisation of its diagonal block and then a triangular solve for each vertex. Columns are the
// rows of the transpose, so one kernel takes both.
#include "cuda/launch.cuh"
#include "paths/floyd/cuda/kernels.hpp"
#include "paths/floyd/cuda/relax.cuh"

namespace pivotry::paths::gpu {
namespace {

constexpr int kThreads = 256;

// One side's view. own(k, v) = min(source(k, v), other(m, k) + own(m, v)) over the pivots m < k.
template <class T>
struct Side {
  Operand<T> source;
  Block<T> own;
  Block<T> other;
  bool has_predecessors;
};

// The steps from each pivot m of the round to the band's pivots a, as they stand at m.
template <class T>
struct Factors {
  static constexpr int kBand = 128 / sizeof(T);  // A thread keeps as many lengths in registers.

  alignas(16) T earlier[kMaxRoundWidth - kBand][kBand];
  T earlier_own[kMaxRoundWidth - kBand][kBand];  // The same steps the other way.
  // Of the band's own pivots, where a > m. Only entries that are never stored meet the padding.
  T within[kBand][2 * kBand];
};

// Every block works the factors out for itself, which is sooner done than another launch. For a
// whole block.
template <Arithmetic kArithmetic, class T>
__device__ void find_factors(const Side<T>& side, Range band, int done, Factors<T>& factors) {
  constexpr int kBand = Factors<T>::kBand;
  constexpr int kStep = kThreads / kBand;
  constexpr int kOwned = kBand / kStep;
  const int a = static_cast<int>(threadIdx.x) % kBand;
  const int first_b = static_cast<int>(threadIdx.x) / kBand;
  const auto entry = [&](auto table, Index line, int member) {
    const T nearest = table(line, min(band.first + member, band.last - 1));
    return member < band.size() ? nearest : kNoPath<T>;
  };
#pragma unroll 4
  for (int m = first_b; m < done; m += kStep) {
    factors.earlier[m][a] = entry(side.other, m, a);
    factors.earlier_own[m][a] = entry(side.own, m, a);
  }
  T block[kOwned];  // Of the diagonal block's entries (a, b).
#pragma unroll
  for (int i = 0; i < kOwned; ++i) {
    block[i] =
        a < band.size() ? entry(side.source, band.first + a, first_b + i * kStep) : kNoPath<T>;
  }
  __syncthreads();

#pragma unroll 4
  for (int m = 0; m < done; ++m) {
#pragma unroll
    for (int i = 0; i < kOwned; ++i) {
      relax<kArithmetic>(block[i], factors.earlier[m][a],
                         factors.earlier_own[m][first_b + i * kStep]);
    }
  }
#pragma unroll
  for (int i = 0; i < kOwned; ++i) {
    factors.within[first_b + i * kStep][a] = block[i];
    factors.within[first_b + i * kStep][kBand + a] = kNoPath<T>;
  }

  for (int m = 0; m + 1 < band.size(); ++m) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kOwned; ++i) {
      const int b = first_b + i * kStep;
      if (a <= m || b <= m) continue;
      relax<kArithmetic>(block[i], factors.within[m][a], factors.within[b][m]);
      factors.within[b][a] = block[i];
    }
  }
  __syncthreads();
}

// A thread takes one vertex of one side. `done` of the round's pivots come before the band.
template <Arithmetic kArithmetic, bool kPredecessors, class T>
__global__ void __launch_bounds__(kThreads, 2)
    snapshot_band(const Tables<T> tables, const Snapshots<T> snapshots, const int done) {
  constexpr int kBand = Factors<T>::kBand;
  __shared__ Factors<T> factors;
  const Operand<T> transpose{tables.distances.stored, !tables.distances.transposed};
  const Side<T> side =
      blockIdx.x % 2 == 0
          ? Side<T>{tables.distances, snapshots.rows, snapshots.columns, kPredecessors}
          : Side<T>{transpose, snapshots.columns, snapshots.rows, false};
  const Range band = Range{snapshots.pivots.first + done, snapshots.pivots.last}.head(kBand);
  find_factors<kArithmetic>(side, band, done, factors);
  const Index vertex = Index{blockIdx.x / 2} * kThreads + threadIdx.x;
  if (vertex >= side.own.columns) return;

  T lengths[kBand];
  Vertex predecessors[kBand];
#pragma unroll
  for (int a = 0; a < kBand; ++a) {
    const Index pivot = min(band.first + a, band.last - 1);
    lengths[a] = side.source(pivot, vertex);
    predecessors[a] = side.has_predecessors ? tables.vertices(pivot, vertex) : kNoVertex;
  }

  constexpr int kInFlight = kArithmetic == Arithmetic::careful ? 1 : kPredecessors ? 4 : 8;
#pragma unroll 1
  for (int m = 0; m < done; m += kInFlight) {
    T length[kInFlight];
    Vertex predecessor[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      length[i] = side.own(m + i, vertex);
      predecessor[i] = side.has_predecessors ? snapshots.predecessors(m + i, vertex) : kNoVertex;
    }
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
#pragma unroll
      for (int a = 0; a < kBand; ++a) {
        if (relax<kArithmetic>(lengths[a], factors.earlier[m + i][a], length[i]))
          predecessors[a] = predecessor[i];
      }
    }
  }

  // Registers cannot be indexed at run time, so each step shifts the pivot out at the front.
#pragma unroll 1
  for (int m = 0; m < band.size(); ++m) {
    const T length = lengths[0];
    const Vertex predecessor = predecessors[0];
    side.own(done + m, vertex) = length;
    if (side.has_predecessors) snapshots.predecessors(done + m, vertex) = predecessor;
#pragma unroll
    for (int a = 1; a < kBand; ++a) {
      lengths[a - 1] = lengths[a];
      const bool shorter = relax<kArithmetic>(lengths[a - 1], factors.within[m][m + a], length);
      predecessors[a - 1] = shorter ? predecessor : predecessors[a];
    }
  }
}

template <Arithmetic kArithmetic, class T>
auto kernel_for(Record record) {
  return record == Record::predecessors ? snapshot_band<kArithmetic, true, T>
                                        : snapshot_band<kArithmetic, false, T>;
}

}  // namespace

template <class T>
void take_snapshots(cuda::Backend& backend, const Tables<T>& tables, const Snapshots<T>& snapshots,
                    Arithmetic arithmetic) {
  const auto kernel = arithmetic == Arithmetic::positive
                          ? kernel_for<Arithmetic::positive, T>(tables.record)
                          : kernel_for<Arithmetic::careful, T>(tables.record);
  const Index blocks = 2 * core::divide_up(tables.distances.rows(), kThreads);
  for (int done = 0; done < snapshots.pivots.size(); done += Factors<T>::kBand) {
    cuda::launch(backend, "snapshot_band", kernel, {blocks, kThreads}, tables, snapshots, done);
  }
}

#define PIVOTRY_INSTANTIATE(T) \
  template void take_snapshots(cuda::Backend&, const Tables<T>&, const Snapshots<T>&, Arithmetic);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::gpu
