// Snapshots in the order in which the product kernel reads them.
//
// Vertices come in groups of 64, and a group's lines in chunks of 16. A chunk is contiguous, and is
// the unit both of copying to shared memory and of skipping. Both are padded with "no path", so the
// product has no ragged edge.
#pragma once

#include <cstdint>

#include "paths/floyd/cuda/algebras.cuh"
#include "paths/floyd/cuda/kernels.hpp"

namespace pivotry::paths::gpu {

/// A block is 16 × 16 threads. A thread owns every 16th vertex on each side, so that its warp's
/// accesses to the matrix coalesce at any alignment.
inline constexpr int kThreadsAcross = 16;
inline constexpr int kProductThreads = kThreadsAcross * kThreadsAcross;
inline constexpr int kOwnedInGroup = kGroupSize / kThreadsAcross;
inline constexpr int kChunkLines = 16;
inline constexpr int kChunks = kMaxRoundWidth / kChunkLines;
static_assert(kChunks == sizeof(ChunkMask));

/// Two lines of a group, arranged so that a thread reads its words 16 bytes at a time.
///
/// The side that runs across the matrix keeps each pair backwards. The two words of every sum then
/// land in registers of different parity, which are different banks of the register file.
template <class Word>
struct LinePair {
  static constexpr int kInVector = 16 / sizeof(Pair<Word>);
  struct alignas(16) Vector {
    Pair<Word> pairs[kInVector];
  };
  Vector vectors[kOwnedInGroup / kInVector][kThreadsAcross];

  /// The pair of vertex thread + 16·owned.
  __device__ Pair<Word>& of(int thread, int owned) {
    return vectors[owned / kInVector][thread].pairs[owned % kInVector];
  }

  /// pairs[owned] ← of(thread, owned).
  __device__ void read(int thread, Pair<Word>* pairs) const {
#pragma unroll
    for (int v = 0; v < kOwnedInGroup / kInVector; ++v) {
      const Vector vector = vectors[v][thread];
#pragma unroll
      for (int i = 0; i < kInVector; ++i) pairs[v * kInVector + i] = vector.pairs[i];
    }
  }
};

template <class Word>
struct Chunk {
  LinePair<Word> pairs[kChunkLines / 2];
};

template <class Word>
struct Group {
  LinePair<Word> pairs[kMaxRoundWidth / 2];
};

/// One block packs one chunk of one group of one side.
template <class Algebra, class T = Algebra::Weight>
__global__ void __launch_bounds__(kProductThreads)
    pack_snapshots(const Algebra algebra, const Snapshots<T> snapshots, const Packed packed,
                   const bool transposed, const bool skip) {
  constexpr int kLinesAtOnce = 2 * kProductThreads / kGroupSize;
  const int group = static_cast<int>(blockIdx.x) / kChunks;
  const int chunk = static_cast<int>(blockIdx.x) % kChunks;
  const bool across = group >= packed.groups;
  const Side side = across == transposed ? Side::columns : Side::rows;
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
  using Word = Algebra::Word;
#pragma unroll
  for (int first = 0; first < kChunkLines; first += kLinesAtOnce) {
    const int line = chunk * kChunkLines + first + 2 * (static_cast<int>(threadIdx.x) / kGroupSize);
    const Pair<Word> pair{algebra.pack(at, side, line), algebra.pack(at, side, line + 1)};
    LinePair<Word>& lines = static_cast<Group<Word>*>(packed.words)[group].pairs[line / 2];
    lines.of(member % kThreadsAcross, member / kThreadsAcross) = across ? pair.backwards() : pair;
  }
  const bool any = __syncthreads_or(static_cast<int>(needed)) != 0;
  if (threadIdx.x == 0) reinterpret_cast<std::uint8_t*>(packed.masks + group)[chunk] = any ? 1 : 0;
}

}  // namespace pivotry::paths::gpu
