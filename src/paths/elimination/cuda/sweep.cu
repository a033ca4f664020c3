// The sweep on a GPU. A block takes a batch from start to end, so blocks never wait for each other.
// A warp's lanes are the batch's sources, and the warps share the work of each phase.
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

  // Calls body<run.size>().
  template <int kSize = kLongestRun<T>, class Body>
  __device__ static void with_size(Run run, Body body) {
    if (kSize == 1 || run.size == kSize) {
      body.template operator()<kSize>();
    } else if constexpr (kSize > 1) {
      with_size<kSize / 2>(run, body);
    }
  }

  // The shortcut between two steps of a run, of which k is the earlier.
  __device__ T within(const T* factor, Run run, int k, int later) const {
    return factor[sweep.first_entries[run.first + k] + (later - k - 1)];
  }

  // Calls body(slot, length, weight) for the run's heads from `first` on, in groups of 32 that are
  // `stride` apart. slot() is the head's, and weight(k) joins the head to step k. The warp reads
  // the entries at once, and then the heads' lengths in eights, for which the lanes past the end
  // repeat the first entry.
  template <int kSize, class Body>
  __device__ void for_each_head(const T* factor, Run run, Vertex first, Vertex stride,
                                Body body) const {
    constexpr int kAtOnce = 8;
    const Column column = sweep.column(run.first + kSize - 1);
    for (; first < column.size; first += stride) {
      const Vertex size = column.size - first < kLanes ? column.size - first : kLanes;
      const Vertex entry = first + (lane < size ? lane : 0);
      const Vertex slot = sweep.slots[column.heads[entry]];
      T weights[kSize];
      Index start = column.first_entry;
#pragma unroll
      for (int k = kSize - 1; k >= 0; --k) {
        weights[k] = factor[start + entry];
        start -= column.size + (kSize - 1 - k);
      }
      for (int next = 0; next < size; next += kAtOnce) {
        T found[kAtOnce];
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i) found[i] = of_slot(cuda::shuffle(slot, next + i));
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i) {
          body([&] { return cuda::shuffle(slot, next + i); }, found[i],
               [&](int k) { return cuda::shuffle(weights[k], next + i); });
        }
      }
    }
  }

  // Every warp finds the run's own lengths, and lowers its share of the heads.
  template <int kSize>
  __device__ void ascend_from(Run run) const {
    const Index first_slot = sweep.slots[run.first];
    T own[kSize];
#pragma unroll
    for (int j = 0; j < kSize; ++j) {
      own[j] = of_slot(first_slot + j);
#pragma unroll
      for (int k = 0; k < j; ++k) own[j] = relax(own[j], own[k], within(sweep.upward, run, k, j));
    }
    for_each_head<kSize>(sweep.upward, run, warp * kLanes, kThreads,
                         [&](auto slot, T length, auto weight) {
#pragma unroll
                           for (int k = 0; k < kSize; ++k)
                             length = relax(length, own[k], weight(k));
                           of_slot(slot()) = length;
                         });
    __syncthreads();
#pragma unroll
    for (int j = 1; j < kSize; ++j) {
      if (warp == j) of_slot(first_slot + j) = own[j];
    }
  }

  __device__ void ascend() const {
    sweep.template ascend<kLongestRun<T>>(lanes, count, [&](Run run) {
      with_size(run, [&]<int kSize>() { ascend_from<kSize>(run); });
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

  template <int kSize>
  __device__ void descend_to(Run run) const {
    const Index first_slot = sweep.slots[run.first];
    T own[kSize];
#pragma unroll
    for (int k = 0; k < kSize; ++k) own[k] = of_slot(first_slot + k);
    for_each_head<kSize>(sweep.downward, run, 0, kLanes, [&](auto /*slot*/, T length, auto weight) {
#pragma unroll
      for (int k = 0; k < kSize; ++k) own[k] = relax(own[k], length, weight(k));
    });
#pragma unroll
    for (int k = kSize - 1; k >= 0; --k) {
#pragma unroll
      for (int j = k + 1; j < kSize; ++j)
        own[k] = relax(own[k], own[j], within(sweep.downward, run, k, j));
      of_slot(first_slot + k) = own[k];
    }
  }

  __device__ void descend() const {
    for (Index level = 0; level < sweep.level_count; ++level) {
      for (Index i = sweep.levels[level] + warp; i < sweep.levels[level + 1]; i += kWarps) {
        const Run run = sweep.descent[i];
        with_size(run, [&]<int kSize>() { descend_to<kSize>(run); });
      }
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
