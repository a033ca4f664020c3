// The sweep on a GPU. A block takes a batch from start to end, so blocks never wait for each other.
// A warp's lanes are the batch's sources, and the warps share the steps of each phase.
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "paths/elimination/sweep.hpp"

namespace pivotry::paths::elimination::gpu {
namespace {

constexpr int kThreads = 512;
constexpr int kWarps = kThreads / kLanes;
constexpr int kBlocksOnMultiprocessor = 2;
static_assert(kLanes == cuda::kWarpSize);

// What a thread reads in one instruction.
template <class T>
struct alignas(16) Piece {
  static constexpr int kSize = 16 / sizeof(T);

  __device__ static Piece* at(T* first) { return reinterpret_cast<Piece*>(first); }
  __device__ static const Piece* at(const T* first) {
    return reinterpret_cast<const Piece*>(first);
  }

  T entries[kSize];
};

// Every thread of the block calls each phase, with a barrier between them.
template <class T>
struct Batch {
  __device__ T& of_slot(Index slot) const { return lengths[slot * kLanes + lane]; }
  __device__ T& of_step(Vertex step) const { return of_slot(sweep.slots[step]); }

  __device__ void start() const {
    for (Index slot = warp; slot < sweep.slot_count; slot += kWarps) of_slot(slot) = kNoPath<T>;
    __syncthreads();
    if (warp == 0 && lane < count) of_step(lanes[lane].step) = 0;
  }

  __device__ void ascend() const {
    sweep.ascend(lanes, count, [&](Vertex step, const Column& column) {
      const T own = of_step(step);
      for (Vertex i = warp; i < column.size; i += kWarps) {
        T& head = of_step(column.heads[i]);
        head = relax(head, own, sweep.upward[column.first_entry + i]);
      }
      __syncthreads();
    });
  }

  __device__ Index first_core_slot() const { return sweep.slot_count - sweep.core.rows(); }
  __device__ Vertex* reached() const { return vertices + sweep.predecessor_rows() * kLanes; }

  __device__ void list_reached(int* listed) const {
    for (Vertex place = warp; place < sweep.core.rows(); place += kWarps) {
      const T own = of_slot(first_core_slot() + place);
      if (cuda::ballot(own != kNoPath<T>) == 0) continue;
      const int next = cuda::shuffle(lane == 0 ? atomicAdd(listed, 1) : 0, 0);
      of_slot(sweep.slot_count + next) = own;
      if (lane == 0) reached()[next] = place;
    }
  }

  // Here a thread takes one step of the core for some of the sources, so that a warp reads along
  // the core's rows, and all its threads read the same lengths.
  __device__ void cross_core(int listed) const {
    constexpr int kSources = 64 / sizeof(T);
    for (Index next = threadIdx.x; next < sweep.wanted_core_count; next += kThreads) {
      const Vertex place = sweep.wanted_core[next];
      for (int first = 0; first < kLanes; first += kSources) {
        Piece<T> sums[kSources / Piece<T>::kSize];
        for (Piece<T>& piece : sums) {
          for (T& sum : piece.entries) sum = kNoPath<T>;
        }
#pragma unroll 2
        for (int i = 0; i < listed; ++i) {
          const T length = sweep.core(reached()[i], place);
          const Piece<T>* from = Piece<T>::at(lengths + (sweep.slot_count + i) * kLanes + first);
          for (Piece<T>& piece : sums) {
            const Piece<T> starts = *from++;
            for (int k = 0; k < Piece<T>::kSize; ++k)
              piece.entries[k] = relax(piece.entries[k], starts.entries[k], length);
          }
        }
        Piece<T>* to = Piece<T>::at(lengths + (first_core_slot() + place) * kLanes + first);
        for (const Piece<T>& piece : sums) *to++ = piece;
      }
    }
  }

  // The warp reads 32 entries of a column at once, and then their heads' lengths.
  __device__ void descend_to(Vertex step) const {
    const Column column = sweep.column(step);
    T own = of_step(step);
    for (Vertex first = 0; first < column.size; first += kLanes) {
      const Vertex size = column.size - first < kLanes ? column.size - first : kLanes;
      const Vertex entry = first + (lane < size ? lane : 0);
      const Vertex slot = sweep.slots[column.heads[entry]];
      const T length = sweep.downward[column.first_entry + entry];
      // The lanes past the end repeat the first entry, so that the loads can go in eights.
      for (int next = 0; next < size; next += 8) {
#pragma unroll
        for (int i = next; i < next + 8; ++i) {
          own = relax(own, of_slot(cuda::shuffle(slot, i)), cuda::shuffle(length, i));
        }
      }
    }
    of_step(step) = own;
  }

  __device__ void descend() const {
    for (Index level = 0; level < sweep.level_count; ++level) {
      for (Index i = sweep.levels[level] + warp; i < sweep.levels[level + 1]; i += kWarps)
        descend_to(sweep.descent[i]);
      __syncthreads();
    }
  }

  __device__ void mark_if_long() const {
    bool found = false;
    for (Index slot = warp; slot < sweep.slot_count; slot += kWarps)
      found |= is_long(of_slot(slot));
    if (found) atomicOr(&sweep.marks[lanes[lane].row], kIsLong);
  }

  __device__ void find_predecessors() const {
    if (lane >= count) return;
    bool lacks_tree = false;
    for (Vertex step = warp; step < sweep.slot_count; step += kWarps) {
      const T own = of_slot(step);
      T least = kNoPath<T>;
      T best = kNoPath<T>;
      Vertex tail = kNoVertex;
      for (Index place = sweep.first_arcs[step]; place < sweep.first_arcs[step + 1]; ++place) {
        const Arc<T> arc = sweep.arcs[place];
        const T start = of_slot(arc.to);
        const T sum = relax(kNoPath<T>, start, arc.weight);
        least = sum < least ? sum : least;
        if (start < own && sum < best) {
          best = sum;
          tail = arc.to;
        }
      }
      const bool is_source = step == lanes[lane].step;
      lacks_tree |= least < best && !is_source;
      vertices[Index{step} * kLanes + lane] =
          is_source || tail == kNoVertex ? kNoVertex : sweep.vertices[tail];
    }
    if (lacks_tree) atomicOr(&sweep.marks[lanes[lane].row], kLacksTree);
  }

  // Neighbouring threads write whichever lie together in the table, ends or sources.
  template <class Entry, class Finish>
  __device__ void write(const Entry* scratch, core::Operand<Entry> table, Finish finish) const {
    if (table.transposed) {
      for (Index end = warp; end < table.columns() && lane < count; end += kWarps) {
        const Entry entry = scratch[Index{sweep.end_slots[end]} * kLanes + lane];
        table(lanes[lane].row, end) = finish(entry, lanes[lane], end);
      }
      return;
    }
    for (Index end = threadIdx.x; end < table.columns(); end += kThreads) {
      const Entry* const row = scratch + Index{sweep.end_slots[end]} * kLanes;
      for (int first = 0; first < count; first += Piece<Entry>::kSize) {
        const Piece<Entry> piece = *Piece<Entry>::at(row + first);
#pragma unroll
        for (int k = 0; k < Piece<Entry>::kSize; ++k) {
          if (first + k >= count) break;
          const Lane<T>& source = lanes[first + k];
          table.stored(source.row, end) = finish(piece.entries[k], source, end);
        }
      }
    }
  }

  const Sweep<T>& sweep;
  const Lane<T>* lanes;
  int count;
  T* lengths;
  Vertex* vertices;
  int warp;
  int lane;
};

template <class T>
__global__ void __launch_bounds__(kThreads, kBlocksOnMultiprocessor)
    sweep_batches(const __grid_constant__ Sweep<T> sweep, const Lane<T>* all_lanes, Index all_count,
                  T* lengths, Vertex* vertices) {  // NOLINT(readability-non-const-parameter)
  __shared__ Lane<T> lanes[kLanes];
  __shared__ int listed;
  const core::Range own = core::Range{Index{blockIdx.x} * kLanes, all_count}.head(kLanes);
  if (threadIdx.x < own.size()) lanes[threadIdx.x] = all_lanes[own.first + threadIdx.x];
  if (threadIdx.x == 0) listed = 0;
  const Batch<T> batch{sweep,
                       lanes,
                       static_cast<int>(own.size()),
                       lengths + own.first * sweep.length_rows(),
                       vertices + own.first * sweep.vertex_rows(kLanes),
                       cuda::warp_id(),
                       cuda::lane_id()};
  batch.start();
  __syncthreads();
  batch.ascend();
  batch.list_reached(&listed);
  __syncthreads();
  batch.cross_core(listed);
  __syncthreads();
  batch.descend();
  if (sweep.may_be_long) batch.mark_if_long();
  batch.write(batch.lengths, sweep.distances, [&](T length, const Lane<T>& lane, Index end) {
    return sweep.unshifted(length, lane, end);
  });
  if (sweep.first_arcs == nullptr) return;
  batch.find_predecessors();
  __syncthreads();
  batch.write(batch.vertices, sweep.predecessors,
              [](Vertex vertex, const Lane<T>& /*lane*/, Index /*end*/) { return vertex; });
}

}  // namespace

// Three turns of the resident blocks, so that the last leaves little idle.
Index batches_at_once(cuda::Backend& backend) {
  return Index{3} * kBlocksOnMultiprocessor * backend.limits().multiprocessors;
}

template <class T>
void sweep(cuda::Backend& backend, const Sweep<T>& sweep, const Lane<T>* lanes, Index count,
           T* lengths, Vertex* vertices) {
  cuda::launch(backend, "sweep_batches", sweep_batches<T>,
               {core::divide_up(count, kLanes), kThreads}, sweep, lanes, count, lengths, vertices);
}

#define PIVOTRY_INSTANTIATE(T) \
  template void sweep(cuda::Backend&, const Sweep<T>&, const Lane<T>*, Index, T*, Vertex*);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::elimination::gpu
