// The sweep of the factors for a batch of sources, a lane each, as both back ends take it.
//
// Some shortest path from s climbs by shortcuts to ever later steps, crosses the core, and comes
// down by shortcuts. So with x = ∞ but for x(s) = 0:
//
//     ascent:   for the steps k from s up the tree, and their heads h:  x(h) ← x(k) + w(k, h)
//     core:     for its steps j, and those a that the ascent reached:   x(j) ← x(a) + d(a, j)
//     descent:  for the steps k from the last, and their heads h:       x(k) ← x(h) + w(h, k)
//
// where ← keeps the lesser. Each sum is of two values that are final in their phase, and minima are
// exact, so neither the order within a phase nor the other lanes can change a bit.
//
// Delling, Goldberg, Nowatzyk and Werneck, "PHAST: hardware-accelerated shortest path trees", 2013.
// Dibbelt, Strasser and Wagner, "Customizable contraction hierarchies", 2016.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/operand.hpp"
#include "paths/elimination/run.hpp"
#include "paths/graph/min_plus.hpp"
#include "paths/graph/sparse_graph.hpp"

namespace pivotry::cuda {
class Backend;
}

namespace pivotry::paths::elimination {

/// What lengths are added and compared as. No integer is negative, so no sum wraps, and a sum with
/// kNoPath in it is never the lesser.
template <class T>
using Sum = std::conditional_t<std::is_floating_point_v<T>, T,
                               std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

/// The lesser of `best` and a + b.
template <class T>
PIVOTRY_HOST_DEVICE T relax(T best, T a, T b) {
  const Sum<T> sum = static_cast<Sum<T>>(a) + static_cast<Sum<T>>(b);
  return sum < static_cast<Sum<T>>(best) ? static_cast<T>(sum) : best;
}

/// A sum that overflows looks like no path. But the first to do so has a term this long, so where
/// no length is, none has.
template <class T>
PIVOTRY_HOST_DEVICE bool is_long(T length) {
  return length >= kTooFar<T> / 2 && length != kNoPath<T>;
}

template <class T>
struct Lane {
  Vertex step;
  /// Its row of the tables.
  Vertex row;
  /// What its distances gain when the reweighting is undone.
  T shift;
};

struct Column {
  const Vertex* heads;
  Index first_entry;
  Vertex size;
};

/// The pointers are to the back end's memory. In a reversed graph the lanes are targets.
template <class T>
struct Sweep {
  [[nodiscard]] PIVOTRY_HOST_DEVICE Column column(Vertex step) const {
    return {heads + first_heads[step], first_entries[step],
            static_cast<Vertex>(first_entries[step + 1] - first_entries[step])};
  }

  /// Calls visit(run) in order for the steps before the core that lie above any of the lanes, which
  /// are in order too. In a postorder, a lane's way has joined the next one's once it has passed
  /// that lane.
  template <int kLongest, class Visit>
  PIVOTRY_HOST_DEVICE void ascend(const Lane<T>* lanes, int count, Visit visit) const {
    for (int lane = 0; lane < count; ++lane) {
      const bool is_last = lane + 1 == count || lanes[lane + 1].step > first_core;
      const Vertex end = is_last ? first_core : lanes[lane + 1].step;
      for (Vertex step = lanes[lane].step; step < end;) {
        Run run{step, kLongest};
        while (run.size > 1 && (run.size > members[step] || run.size > end - step)) run.size /= 2;
        visit(run);
        const Column last = column(step + run.size - 1);
        step = last.size > 0 ? last.heads[0] : end;
      }
    }
  }

  /// A long length is of no use, and might overflow.
  [[nodiscard]] PIVOTRY_HOST_DEVICE T unshifted(T length, const Lane<T>& lane, Index end) const {
    if (end_shifts == nullptr || length >= kTooFar<T> / 2) return length;
    return length + lane.shift + end_shifts[end];
  }

  /// The rows of scratch that a batch takes, with an entry for each lane: the slots, and then a
  /// copy of what the ascent leaves in the core.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Index length_rows() const { return slot_count + core.rows(); }
  /// Likewise of vertices: the predecessors, and then the list of what the ascent reached.
  [[nodiscard]] PIVOTRY_HOST_DEVICE Index predecessor_rows() const {
    return first_arcs != nullptr ? slot_count : 0;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE Index vertex_rows(int lanes) const {
    return predecessor_rows() + core::divide_up(core.rows(), lanes);
  }

  // The factors, as in Structure.
  Vertex first_core = 0;
  const Index* first_entries = nullptr;
  const Index* first_heads = nullptr;
  const Vertex* members = nullptr;
  const Vertex* heads = nullptr;
  const T* upward = nullptr;
  const T* downward = nullptr;
  core::Operand<const T> core = {};
  /// Whether any length could be long.
  bool may_be_long = false;

  // The steps that are needed, as in Selection.
  const Vertex* slots = nullptr;
  Index slot_count = 0;
  const Run* descent = nullptr;
  const Index* levels = nullptr;
  Index level_count = 0;
  const Vertex* wanted_core = nullptr;
  Index wanted_core_count = 0;
  /// For each column of the tables, its slot, and its shift if the graph is reweighted.
  const Vertex* end_slots = nullptr;
  const T* end_shifts = nullptr;

  /// Null, or for predecessors the arcs into each step, which then is its own slot. A vertex takes
  /// the first arc that gives it the least sum from a strictly nearer vertex, so no chain loops. If
  /// another arc's sum is less, the row is marked as lacking a tree.
  const Index* first_arcs = nullptr;
  const Arc<T>* arcs = nullptr;
  const Vertex* vertices = nullptr;

  core::Operand<T> distances = {};
  core::Operand<Vertex> predecessors = {};
  /// For each row, the Marks that it has earned. They start as zero.
  int* marks = nullptr;
};

enum Mark : std::uint8_t { kIsLong = 1, kLacksTree = 2 };

namespace cpu {

template <class T>
struct Kernels {
  /// The lanes of a batch.
  int lanes;
  /// One batch, of up to that many.
  void (*sweep)(const Sweep<T>& sweep, const Lane<T>* lanes, int count, T* lengths,
                Vertex* vertices);
  /// least[i] ← length + row[i].
  void (*lower)(T* least, T length, const T* row, Index count);
};

template <class T>
Kernels<T> best_kernels();

}  // namespace cpu

namespace gpu {

inline constexpr int kLanes = 32;
/// A thread keeps a length and a weight for each step of a run.
template <class T>
inline constexpr int kLongestRun = 32 / sizeof(T);

/// How many batches keep the device busy.
Index batches_at_once(cuda::Backend& backend);

/// All the batches of these lanes at once, each with its own scratch.
template <class T>
void sweep(cuda::Backend& backend, const Sweep<T>& sweep, const Lane<T>* lanes, Index count,
           T* lengths, Vertex* vertices);

}  // namespace gpu

}  // namespace pivotry::paths::elimination
