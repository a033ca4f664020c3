// Snapshots in the order in which the product kernel reads them.
//
// Vertices come in groups of 64, and a group's lines in chunks of 16. A chunk is contiguous, and is
// the unit both of copying to shared memory and of skipping. Both are padded with "no path", so the
// product has no ragged edge.
#pragma once

#include <cstdint>

#include "paths/cuda/algebras.cuh"
#include "paths/cuda/kernels.hpp"

namespace pivotry::paths::gpu {

/// A block is 16 × 16 threads. A thread owns every 16th vertex on each side, so that its warp's
/// accesses to the matrix coalesce at any alignment.
inline constexpr int kThreadsAcross = 16;
inline constexpr int kProductThreads = kThreadsAcross * kThreadsAcross;
inline constexpr int kOwnedInGroup = kGroupSize / kThreadsAcross;
inline constexpr int kChunkLines = 16;
inline constexpr int kChunks = kMaxRoundWidth / kChunkLines;
static_assert(kChunks == sizeof(ChunkMask));

/// What one thread reads in one instruction.
template <class Word>
struct alignas(16) Vector {
  static constexpr int kSize = 16 / sizeof(Word);
  Word words[kSize];
};

/// A line of a group, arranged so that a thread's words are in whole vectors.
template <class Word>
struct Line {
  static constexpr int kSize = Vector<Word>::kSize;
  Vector<Word> vectors[kOwnedInGroup / kSize][kThreadsAcross];

  __device__ Word& operator[](int vertex) {
    const int owned = vertex / kThreadsAcross;
    return vectors[owned / kSize][vertex % kThreadsAcross].words[owned % kSize];
  }

  /// The word of vertex thread + 16·owned.
  [[nodiscard]] __device__ const Word& of(int thread, int owned) const {
    return vectors[owned / kSize][thread].words[owned % kSize];
  }

  /// words[i] ← the word of vertex thread + 16·i.
  __device__ void read(int thread, Word* words) const {
#pragma unroll
    for (int v = 0; v < kOwnedInGroup / kSize; ++v) {
      const Vector<Word> vector = vectors[v][thread];
#pragma unroll
      for (int w = 0; w < kSize; ++w) words[v * kSize + w] = vector.words[w];
    }
  }
};

template <class Word>
struct Chunk {
  Line<Word> lines[kChunkLines];
};

template <class Word>
struct Group {
  Line<Word> lines[kMaxRoundWidth];
};

/// One block packs one chunk of one group of one side.
template <class Algebra, class T = Algebra::Weight>
__global__ void __launch_bounds__(kProductThreads)
    pack_snapshots(const Algebra algebra, const Snapshots<T> snapshots, const Packed packed,
                   const bool skip) {
  constexpr int kLinesAtOnce = kProductThreads / kGroupSize;
  const int group = static_cast<int>(blockIdx.x) / kChunks;
  const int chunk = static_cast<int>(blockIdx.x) % kChunks;
  const Side side = group < packed.groups ? Side::columns : Side::rows;
  const Block<T> source = side == Side::rows ? snapshots.rows : snapshots.columns;
  const int member = static_cast<int>(threadIdx.x) % kGroupSize;
  const Index vertex = Index{group % packed.groups} * kGroupSize + member;

  bool needed = false;
  const auto at = [&](int place) {
    const bool inside = place < source.rows && vertex < source.columns;
    const T entry = inside ? __ldg(&source(place, vertex)) : kNoPath<T>;
    needed |= entry != kNoPath<T> || (!skip && place < source.rows);
    return entry;
  };
  Line<typename Algebra::Word>* const lines =
      static_cast<Group<typename Algebra::Word>*>(packed.words)[group].lines;
#pragma unroll
  for (int first = 0; first < kChunkLines; first += kLinesAtOnce) {
    const int line = chunk * kChunkLines + first + static_cast<int>(threadIdx.x) / kGroupSize;
    lines[line][member] = algebra.pack(at, side, line);
  }
  const bool any = __syncthreads_or(static_cast<int>(needed)) != 0;
  if (threadIdx.x == 0) reinterpret_cast<std::uint8_t*>(packed.masks + group)[chunk] = any ? 1 : 0;
}

}  // namespace pivotry::paths::gpu
