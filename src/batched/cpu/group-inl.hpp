// A group of matrices with one in each lane, and its way from and to a batch.
#if defined(PIVOTRY_BATCHED_CPU_GROUP) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_BATCHED_CPU_GROUP
#undef PIVOTRY_BATCHED_CPU_GROUP
#else
#define PIVOTRY_BATCHED_CPU_GROUP
#endif

#include <hwy/cache_control.h>

#include <algorithm>

#include "batched/cpu/lanes-inl.hpp"
#include "batched/task.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::batched::cpu::HWY_NAMESPACE {

/// [A | B], row-major. Pass it by value: a store of a vector may alias anything, so the compiler
/// would read the members of a reference again after each one.
template <class T>
struct Group {
  Numbers<T>* entries;
  Index rows;
  Index columns;

  /// Rows of odd length spread a column over the sets of the cache.
  [[nodiscard]] HWY_INLINE Index stride() const { return columns | 1; }
  [[nodiscard]] Index size() const { return rows * stride(); }
  HWY_INLINE Numbers<T>& operator()(Index row, Index column) const {
    return entries[row * stride() + column];
  }
};

/// Each pass rotates the bits of the pair (vector, lane) by one place. So a square tile is
/// transposed, and so is a tile of half as many vectors that each hold two rows.
template <class T, int kVectors, int kLeft = kVectors>
HWY_INLINE void transpose(Reals<T> (&tile)[kVectors]) {
  if constexpr (kLeft > 1) {
    constexpr Index kHalf = kVectors / 2;
    Reals<T> next[kVectors];
    HWY_UNROLL(8)
    for (Index i = 0; i < kHalf; ++i) {
      // Found by their arguments, since the scalar target has neither.
      next[i] = ConcatEven(Tag<T>(), tile[2 * i + 1], tile[2 * i]);
      next[kHalf + i] = ConcatOdd(Tag<T>(), tile[2 * i + 1], tile[2 * i]);
    }
    HWY_UNROLL(16)
    for (Index i = 0; i < kVectors; ++i) tile[i] = next[i];
    transpose<T, kVectors, kLeft / 2>(tile);
  }
}

/// Moves matrices between a stack and some columns of a group. It sees a matrix as a run of reals,
/// which it cuts into tiles. The last tile overlaps the one before, so none leaves its matrix.
template <class T>
class Transposer {
  using R = core::Real<T>;

 public:
  /// `slots` is room for an int for each real of a matrix.
  Transposer(Stack<const T> stack, Group<T> group, Index first_column, int* slots)
      : reals_(stack.size() * kParts<T>),
        slots_(slots),
        vectors_(reinterpret_cast<Reals<T>*>(group.entries + first_column)) {
    const Item<const T> item = stack[0];
    for (int i = 0; i < stack.rows; ++i) {
      for (int j = 0; j < stack.columns; ++j) {
        const int from = (i * item.row_step + j * item.column_step) * kParts<T>;
        const int to = static_cast<int>(i * group.stride() + j) * kParts<T>;
        for (int part = 0; part < kParts<T>; ++part) slots[from + part] = to + part;
      }
    }
  }

  /// Lanes from `count` on repeat the last matrix.
  HWY_NOINLINE void load(const T* matrices, int count) const {
    // Loading half vectors does the first pass of the transposition with no shuffle.
    constexpr Index kTile = kLanes<T> / 2;
    const hn::Half<Tag<T>> half;
    const auto [reals, slots, vectors] = *this;
    const R* lanes[kLanes<T>];
    for (int lane = 0; lane < kLanes<T>; ++lane) {
      lanes[lane] = reinterpret_cast<const R*>(matrices) + std::min(lane, count - 1) * reals;
    }
    if (reals < kTile) {
      for (Index at = 0; at < reals; ++at) {
        for (int lane = 0; lane < kLanes<T>; ++lane) real(at, lane) = lanes[lane][at];
      }
      return;
    }
    for (Index next = 0; next < reals; next += kTile) {
      const Index first = std::min(next, reals - kTile);
      Reals<T> tile[kTile];
      HWY_UNROLL(8)
      for (Index i = 0; i < kTile; ++i) {
        tile[i] = Combine(Tag<T>(), hn::LoadU(half, lanes[2 * i + 1] + first),
                          hn::LoadU(half, lanes[2 * i] + first));
      }
      transpose<T>(tile);
      HWY_UNROLL(8)
      for (Index i = 0; i < kTile; ++i) vectors[slots[first + i]] = tile[i];
    }
  }

  /// Writes only the matrices of these lanes.
  HWY_NOINLINE void store(LaneSet lanes, T* matrices) const {
    constexpr Index kTile = kLanes<T>;
    const auto [reals, slots, vectors] = *this;
    R* const target = reinterpret_cast<R*>(matrices);
    if (reals < kTile) {
      for (int lane = 0; lane < kLanes<T>; ++lane) {
        if (!contains(lanes, lane)) continue;
        for (Index at = 0; at < reals; ++at) target[lane * reals + at] = real(at, lane);
      }
      return;
    }
    for (Index next = 0; next < reals; next += kTile) {
      const Index first = std::min(next, reals - kTile);
      Reals<T> tile[kTile];
      HWY_UNROLL(16)
      for (Index i = 0; i < kTile; ++i) tile[i] = vectors[slots[first + i]];
      transpose<T>(tile);
      HWY_UNROLL(16)
      for (int lane = 0; lane < kLanes<T>; ++lane) {
        if (contains(lanes, lane)) hn::StoreU(tile[lane], Tag<T>(), target + lane * reals + first);
      }
    }
  }

 private:
  // For matrices that are smaller than a tile.
  [[nodiscard]] R& real(Index at, int lane) const {
    return reinterpret_cast<R*>(vectors_ + slots_[at])[lane];
  }

  Index reals_;
  const int* slots_;  // For each real of a matrix, its vector.
  Reals<T>* vectors_;
};

/// Asks for the matrices of a later group, a share at each step of elimination. The hardware would
/// not, since memory is idle while a group is eliminated.
template <class T>
class Prefetcher {
 public:
  Prefetcher() = default;
  Prefetcher(const Task<T>& task, Index first)
      : a_{task.a[first].data, task.a.columns * kLanes<T>},
        x_{task.x[first].data, task.x.columns * kLanes<T>} {}

  HWY_INLINE void fetch_share(Index step) const {
    fetch(a_, step);
    fetch(x_, step);
  }

 private:
  struct Shares {
    const T* first = nullptr;
    Index size = 0;
  };

  HWY_INLINE static void fetch(Shares shares, Index step) {
    constexpr Index kCacheLine = 64 / sizeof(T);
    const T* const share = shares.first + step * shares.size;
    for (Index at = 0; at < shares.size; at += kCacheLine) hwy::Prefetch(share + at);
  }

  Shares a_;
  Shares x_;
};

}  // namespace pivotry::batched::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
