// A round's min-plus product, where nearly all the time goes. A block keeps a tile's shortest paths
// in registers while the round's packed snapshots stream through shared memory, and only then meets
// the matrix. So the matrix is read once a round, and written only where it improves.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "cuda/launch.cuh"
#include "paths/floyd/cuda/packed.cuh"
#include "paths/floyd/cuda/tiles.cuh"

namespace pivotry::paths::gpu {

/// A tile in groups. Two blocks share a multiprocessor, so that one computes while the other waits
/// for the matrix. That leaves a thread 64 registers for its entries.
template <class Algebra>
struct TileShape {
  using Word = Algebra::Word;
  static constexpr bool kPlaceApart =
      Algebra::kRecords && !std::is_same_v<typename Algebra::Best, Word>;
  static constexpr int kEntryBytes = sizeof(Word) + (kPlaceApart ? 4 : 0);
  static constexpr int kGroupsDown = kEntryBytes == 4 ? 2 : 1;
  static constexpr int kGroupsAcross = kEntryBytes <= 8 ? 2 : 1;
  static constexpr int kGroups = kGroupsDown + kGroupsAcross;
  /// A thread's entries.
  static constexpr int kRows = kGroupsDown * kOwnedInGroup;
  static constexpr int kColumns = kGroupsAcross * kOwnedInGroup;
};

/// Rows and columns here are the matrix's as it is stored.
template <class Algebra>
class TileProduct : TileShape<Algebra> {
  using Shape = TileShape<Algebra>;
  using Shape::kColumns, Shape::kGroups, Shape::kGroupsAcross, Shape::kGroupsDown, Shape::kRows;
  using T = Algebra::Weight;
  using Word = Algebra::Word;

 public:
  /// A chunk of each of the tile's groups, those of its rows first.
  using Stage = Chunk<Word>[kGroups];

  __device__ TileProduct(const Packed& packed, Tile tile)
      : packed_(packed),
        tile_(tile),
        first_down_(tile.row * kGroupsDown),
        first_across_(packed.groups + tile.column * kGroupsAcross) {
    for_each_entry([&](int r, int c) { best_[r][c] = Algebra::start(); });
  }

  /// The chunks that can shorten a path of this tile.
  [[nodiscard]] __device__ ChunkMask needed_chunks() const {
    const ChunkMask* const down = packed_.masks + first_down_;
    const ChunkMask* const across = packed_.masks + first_across_;
    return (down[0] | down[kGroupsDown - 1]) & (across[0] | across[kGroupsAcross - 1]);
  }

  /// Starts to copy a chunk. For a whole block.
  __device__ void fetch(int chunk, Stage& stage) const {
#pragma unroll
    for (int g = 0; g < kGroups; ++g) {
      const auto* const from =
          reinterpret_cast<const uint4*>(&group(g).pairs[chunk * kChunkLines / 2]);
      auto* const to = reinterpret_cast<uint4*>(&stage[g]);
#pragma unroll
      for (unsigned i = 0; i < sizeof(Chunk<Word>) / sizeof(uint4); i += kProductThreads) {
        __pipeline_memcpy_async(to + i + threadIdx.x, from + i + threadIdx.x, sizeof(uint4));
      }
    }
    __pipeline_commit();
  }

  /// Starts to bring the tile's distances to the L2 cache. For a whole block.
  __device__ void prefetch(Block<T> distances) const {
    constexpr int kPerLine = 128 / sizeof(T);
    constexpr int kLinesAcross = kGroupsAcross * kGroupSize / kPerLine;
#pragma unroll
    for (int i = 0; i < kGroupsDown * kGroupSize * kLinesAcross; i += kProductThreads) {
      const int line = i + static_cast<int>(threadIdx.x);
      const int row = top() + line / kLinesAcross;
      const int column = left() + line % kLinesAcross * kPerLine;
      if (row < distances.rows && column < distances.columns) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(&distances(row, column)));
      }
    }
  }

  __device__ void relax(const Algebra& algebra, int chunk, const Stage& stage) {
    constexpr int kUnroll = Algebra::kBulky ? 1 : kChunkLines / 2;
#pragma unroll kUnroll
    for (int line = 0; line < kChunkLines; line += 2) {
      Pair<Word> down[kRows];
      Pair<Word> across[kColumns];
#pragma unroll
      for (int g = 0; g < kGroupsDown; ++g) {
        stage[g].pairs[line / 2].read(thread_row(), &down[g * kOwnedInGroup]);
      }
#pragma unroll
      for (int g = 0; g < kGroupsAcross; ++g) {
        stage[kGroupsDown + g].pairs[line / 2].read(thread_column(), &across[g * kOwnedInGroup]);
      }
      for_each_entry([&](int r, int c) {
        algebra.relax(best_[r][c], down[r], across[c].backwards(), chunk * kChunkLines + line, c);
      });
    }
  }

  /// Stores the paths that are shorter than the matrix's. Entries past its edge have no path. A
  /// row's loads are all issued before its first store.
  __device__ void store(const Algebra& algebra, const Tables<T>& tables,
                        const Snapshots<T>& snapshots) const {
    const int first_column = left() + thread_column();
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const int row = top() + thread_row() + r * kThreadsAcross;
      T* const distances = &tables.distances.stored(row, first_column);
      Found<T> found[kColumns];
      T old[kColumns];
#pragma unroll
      for (int c = 0; c < kColumns; ++c) {
        found[c] = algebra.unpack(best_[r][c]);
        old[c] = found[c].exists ? distances[c * kThreadsAcross] : found[c].length;
      }
      bool shorter[kColumns];
#pragma unroll
      for (int c = 0; c < kColumns; ++c) {
        shorter[c] = found[c].length < old[c];
        if (shorter[c]) distances[c * kThreadsAcross] = found[c].length;
      }
      if constexpr (Algebra::kPlacesPairs) tell_pairs_apart(r, found, shorter);
      if constexpr (Algebra::kRecords) record(tables, snapshots, row, first_column, found, shorter);
    }
  }

 private:
  // Moves a place to the second of its pair if the first does not give the length.
  __device__ void tell_pairs_apart(int r, Found<T> (&found)[kColumns],
                                   const bool (&shorter)[kColumns]) const {
#pragma unroll
    for (int c = 0; c < kColumns; ++c) {
      const int pair = shorter[c] ? found[c].place / 2 : 0;
      auto& down = group(r / kOwnedInGroup).pairs[pair].of(thread_row(), r % kOwnedInGroup);
      auto& across =
          group(kGroupsDown + c / kOwnedInGroup).pairs[pair].of(thread_column(), c % kOwnedInGroup);
      if (__ldg(&down.first) + __ldg(&across.second) != found[c].length) ++found[c].place;
    }
  }

  // The tile's groups, those of its rows first.
  [[nodiscard]] __device__ Group<Word>& group(int g) const {
    auto* const groups = static_cast<Group<Word>*>(packed_.words);
    return groups[g < kGroupsDown ? first_down_ + g : first_across_ + g - kGroupsDown];
  }

  __device__ static void record(const Tables<T>& tables, const Snapshots<T>& snapshots, int row,
                                int first_column, const Found<T> (&found)[kColumns],
                                const bool (&shorter)[kColumns]) {
    const bool transposed = tables.distances.transposed;
    Vertex vertices[kColumns];
    if (tables.record == Record::via) {
#pragma unroll
      for (int c = 0; c < kColumns; ++c) {
        vertices[c] = static_cast<Vertex>(snapshots.pivots.first) + found[c].place;
      }
    } else {
      const Vertex* const first = snapshots.predecessors.data + (transposed ? row : first_column);
      const int step = transposed ? 0 : kThreadsAcross;
      const auto stride = static_cast<int>(snapshots.predecessors.stride);
#pragma unroll
      for (int c = 0; c < kColumns; ++c) {
        vertices[c] = shorter[c] ? __ldg(first + (found[c].place * stride + c * step)) : kNoVertex;
      }
    }
    const Operand<Vertex> table{tables.vertices.stored, tables.vertices.transposed != transposed};
    Vertex* place = &table(row, first_column);
    const Index step = kThreadsAcross * (table.transposed ? table.stored.stride : 1);
#pragma unroll
    for (int c = 0; c < kColumns; ++c, place += step) {
      if (shorter[c]) *place = vertices[c];
    }
  }

  template <class Visit>
  __device__ static void for_each_entry(Visit visit) {
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
#pragma unroll
      for (int c = 0; c < kColumns; ++c) visit(r, c);
    }
  }

  __device__ static int thread_row() { return static_cast<int>(threadIdx.x / kThreadsAcross); }
  __device__ static int thread_column() { return static_cast<int>(threadIdx.x % kThreadsAcross); }
  [[nodiscard]] __device__ int top() const { return tile_.row * kGroupsDown * kGroupSize; }
  [[nodiscard]] __device__ int left() const { return tile_.column * kGroupsAcross * kGroupSize; }

  Packed packed_;
  Tile tile_;
  int first_down_;
  int first_across_;
  Algebra::Best best_[kRows][kColumns];
};

template <class Algebra, class T = Algebra::Weight>
__global__ void __launch_bounds__(kProductThreads, 2)
    multiply_min_plus(const Algebra algebra, const Tables<T> tables, const Snapshots<T> snapshots,
                      const Packed packed, const TileSet tiles) {
  __shared__ typename TileProduct<Algebra>::Stage stages[2];
  TileProduct<Algebra> product(packed, tiles[static_cast<int>(blockIdx.x)]);
  ChunkMask chunks = product.needed_chunks();
  if (chunks == 0) return;
  const auto lowest = [](ChunkMask mask) { return __ffsll(static_cast<long long>(mask)) / 8; };

  product.fetch(lowest(chunks), stages[0]);
  product.prefetch(tables.distances.stored);
  for (int stage = 0; chunks != 0; stage = 1 - stage) {
    const int chunk = lowest(chunks);
    chunks &= chunks - 1;
    __pipeline_wait_prior(0);
    __syncthreads();  // This stage has arrived, and all threads are done with the other.
    if (chunks != 0) product.fetch(lowest(chunks), stages[1 - stage]);
    product.relax(algebra, chunk, stages[stage]);
  }
  product.store(algebra, tables, snapshots);
}

template <class Algebra, class T>
void launch_product(cuda::Backend& backend, const Algebra& algebra, const Tables<T>& tables,
                    const Snapshots<T>& snapshots, const Packed& packed, Range next, Part part) {
  using Shape = TileShape<Algebra>;
  const Index n = tables.distances.rows();
  const TileSet tiles{part, Axis(n, next, Shape::kGroupsDown * kGroupSize),
                      Axis(n, next, Shape::kGroupsAcross * kGroupSize)};
  cuda::launch(backend, "multiply_min_plus", multiply_min_plus<Algebra>,
               {tiles.size(), kProductThreads}, algebra, tables, snapshots, packed, tiles);
}

}  // namespace pivotry::paths::gpu
