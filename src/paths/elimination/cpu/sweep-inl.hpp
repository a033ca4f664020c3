// The sweep on one thread, with a lane of its vectors for each source. A run is one step.
#if defined(PIVOTRY_ELIMINATION_SWEEP) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_ELIMINATION_SWEEP
#undef PIVOTRY_ELIMINATION_SWEEP
#else
#define PIVOTRY_ELIMINATION_SWEEP
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "paths/elimination/cpu/write_rows.hpp"
#include "paths/elimination/sweep.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::paths::elimination::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
void lower_row(T* HWY_RESTRICT least, T length, const T* HWY_RESTRICT row, Index count) {
  for (Index i = 0; i < count; ++i) least[i] = relax(least[i], length, row[i]);
}

template <class T>
class Batch {
  using Tag = hn::ScalableTag<Sum<T>>;
  using Vector = hn::Vec<Tag>;
  static constexpr int kWidth = hn::MaxLanes(Tag());

  // A step's lengths. Two vectors share the cost of finding each head.
  struct Lengths {
    static HWY_INLINE Lengths load(const T* row) {
      const auto* const sums = reinterpret_cast<const Sum<T>*>(row);
      return {hn::Load(Tag(), sums), hn::Load(Tag(), sums + kWidth)};
    }
    HWY_INLINE void store(T* row) const {
      auto* const sums = reinterpret_cast<Sum<T>*>(row);
      hn::Store(low, Tag(), sums);
      hn::Store(high, Tag(), sums + kWidth);
    }
    HWY_INLINE void lower(const Lengths& from, T length) {
      const Vector more = hn::Set(Tag(), static_cast<Sum<T>>(length));
      low = hn::Min(low, hn::Add(from.low, more));
      high = hn::Min(high, hn::Add(from.high, more));
    }
    [[nodiscard]] HWY_INLINE bool has_path() const {
      const Vector none = hn::Set(Tag(), static_cast<Sum<T>>(kNoPath<T>));
      return !hn::AllTrue(Tag(), hn::Eq(hn::Min(low, high), none));
    }

    Vector low;
    Vector high;
  };

 public:
  static constexpr int kLanes = 2 * kWidth;

  Batch(const Sweep<T>& sweep, const Lane<T>* lanes, int count, T* lengths, Vertex* vertices)
      : sweep_(sweep), lanes_(lanes), count_(count), lengths_(lengths), vertices_(vertices) {}

  void run() const {
    std::fill_n(lengths_, sweep_.slot_count * kLanes, kNoPath<T>);
    for (int lane = 0; lane < count_; ++lane) of_step(lanes_[lane].step)[lane] = 0;
    ascend();
    cross_core();
    descend();
    if (sweep_.may_be_long) mark_if_long();
    const std::span<const Lane<T>> lanes(lanes_, count_);
    write_distances(sweep_, lanes, lengths_, kLanes);
    if (sweep_.first_arcs == nullptr) return;
    for (int first = 0; first < count_; first += kWidth) find_predecessors(first);
    write_rows(lanes, vertices_, kLanes, sweep_.end_slots, sweep_.predecessors);
  }

 private:
  [[nodiscard]] HWY_INLINE T* of_slot(Index slot) const { return lengths_ + slot * kLanes; }
  [[nodiscard]] HWY_INLINE T* of_step(Vertex step) const { return of_slot(sweep_.slots[step]); }

  // A lambda would not be compiled for the target.
  struct Climb {
    void operator()(Run run) const {
      const Column column = batch.sweep_.column(run.first);
      const Lengths own = Lengths::load(batch.of_step(run.first));
      const T* const lengths = batch.sweep_.upward + column.first_entry;
      for (Vertex i = 0; i < column.size; ++i) {
        T* const row = batch.of_step(column.heads[i]);
        Lengths head = Lengths::load(row);
        head.lower(own, lengths[i]);
        head.store(row);
      }
    }

    const Batch& batch;
  };

  void ascend() const { sweep_.template ascend<1>(lanes_, count_, Climb{*this}); }

  // A product of the core by what the ascent reached. Enough rows to repay loading a few sums into
  // registers, and few enough for the prefetcher to follow, are taken at a time.
  void cross_core() const {
    constexpr Index kRows = 16;
    constexpr Index kColumns = 4;
    const Index first_slot = sweep_.slot_count - sweep_.core.rows();
    Vertex* const reached = vertices_ + sweep_.predecessor_rows() * kLanes;
    Index count = 0;
    for (Vertex place = 0; place < sweep_.core.rows(); ++place) {
      const Lengths own = Lengths::load(of_slot(first_slot + place));
      if (!own.has_path()) continue;
      own.store(of_slot(sweep_.slot_count + count));
      reached[count++] = place;
    }
    const core::Block<const T> core = sweep_.core.stored;
    const Index row_stride = sweep_.core.transposed ? 1 : core.stride;
    const Index column_stride = sweep_.core.transposed ? core.stride : 1;
    const Index wanted = sweep_.wanted_core_count;
    for (Index first = 0; first < count; first += kRows) {
      for (Index next = 0; next < wanted; next += kColumns) {
        std::array<Index, kColumns> places{};
        std::array<Lengths, kColumns> sums{};
        for (Index j = 0; j < kColumns; ++j) {
          places[j] = sweep_.wanted_core[std::min(next + j, wanted - 1)];
          sums[j] = Lengths::load(of_slot(first_slot + places[j]));
        }
        for (Index i = first; i < std::min(first + kRows, count); ++i) {
          const Lengths from = Lengths::load(of_slot(sweep_.slot_count + i));
          const T* const row = core.data + reached[i] * row_stride;
          for (Index j = 0; j < kColumns; ++j) sums[j].lower(from, row[places[j] * column_stride]);
        }
        for (Index j = 0; j < kColumns; ++j) sums[j].store(of_slot(first_slot + places[j]));
      }
    }
  }

  // The first head is the parent, which is often the step just done, so it comes last.
  void descend() const {
    const Vertex* const slots = sweep_.slots;
    T* const all = lengths_;
    for (const Run run : std::span(sweep_.descent, sweep_.levels[sweep_.level_count])) {
      const Vertex step = run.first;
      const Column column = sweep_.column(step);
      const T* const lengths = sweep_.downward + column.first_entry;
      T* const row = all + Index{slots[step]} * kLanes;
      Lengths own = Lengths::load(row);
      for (Index i = column.size - 1; i >= 0; --i)
        own.lower(Lengths::load(all + Index{slots[column.heads[i]]} * kLanes), lengths[i]);
      own.store(row);
    }
  }

  void mark_if_long() const {
    int found = 0;
    for (const T length : std::span(lengths_, sweep_.slot_count * kLanes))
      found |= static_cast<int>(is_long(length));
    if (found != 0) sweep_.marks[lanes_[0].row] |= kIsLong;
  }

  // For one vector of lanes. A vertex rides in a lane as wide as a length.
  void find_predecessors(int first) const {
    const Tag tag;
    const hn::RebindToUnsigned<Tag> bits;
    const auto* const lengths = reinterpret_cast<const Sum<T>*>(lengths_) + first;
    const Vector none = hn::Set(tag, static_cast<Sum<T>>(kNoPath<T>));
    const auto no_vertex = hn::Set(bits, static_cast<std::uint32_t>(kNoVertex));
    HWY_ALIGN std::array<hn::TFromD<decltype(bits)>, kWidth> found{};
    for (Index step = 0; step < sweep_.slot_count; ++step) {
      const Vector own = hn::Load(tag, lengths + step * kLanes);
      Vector least = none;
      Vector best = none;
      auto tails = no_vertex;
      for (Index place = sweep_.first_arcs[step]; place < sweep_.first_arcs[step + 1]; ++place) {
        const Arc<T> arc = sweep_.arcs[place];
        const Vector start = hn::Load(tag, lengths + Index{arc.to} * kLanes);
        const Vector sum = hn::Add(start, hn::Set(tag, static_cast<Sum<T>>(arc.weight)));
        const auto is_better = hn::And(hn::Lt(start, own), hn::Lt(sum, best));
        least = hn::Min(least, sum);
        best = hn::IfThenElse(is_better, sum, best);
        tails = hn::IfThenElse(hn::RebindMask(bits, is_better),
                               hn::Set(bits, sweep_.vertices[arc.to]), tails);
      }
      hn::Store(tails, bits, found.data());
      Vertex* const row = vertices_ + step * kLanes + first;
      for (int lane = 0; lane < kWidth; ++lane) row[lane] = static_cast<Vertex>(found[lane]);
      if (hn::AllTrue(tag, hn::Eq(least, best))) continue;
      hn::Store(hn::BitCast(bits, hn::VecFromMask(tag, hn::Lt(least, best))), bits, found.data());
      for (int lane = 0; lane < std::min(kWidth, count_ - first); ++lane) {
        const Lane<T>& source = lanes_[first + lane];
        if (found[lane] != 0 && source.step != step) sweep_.marks[source.row] |= kLacksTree;
      }
    }
    for (int lane = first; lane < std::min(first + kWidth, count_); ++lane)
      vertices_[Index{lanes_[lane].step} * kLanes + lane] = kNoVertex;
  }

  const Sweep<T>& sweep_;
  const Lane<T>* lanes_;
  int count_;
  T* lengths_;
  Vertex* vertices_;
};

template <class T>
void sweep_batch(const Sweep<T>& sweep, const Lane<T>* lanes, int count, T* lengths,
                 Vertex* vertices) {  // NOLINT(readability-non-const-parameter): Batch writes it.
  Batch<T>(sweep, lanes, count, lengths, vertices).run();
}

}  // namespace pivotry::paths::elimination::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
