// A round's update as a product of packed panels, tile by tile.
#if defined(PIVOTRY_PATHS_CPU_UPDATE) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_PATHS_CPU_UPDATE
#undef PIVOTRY_PATHS_CPU_UPDATE
#else
#define PIVOTRY_PATHS_CPU_UPDATE
#endif

#include <hwy/cache_control.h>

#include "paths/floyd/cpu/copy.hpp"
#include "paths/floyd/cpu/kernels.hpp"
#include "paths/floyd/cpu/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::paths::cpu::HWY_NAMESPACE {

// A tile's minima, with their places if those are tracked, fill half of the registers.
inline constexpr int kRegisters = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64 ? 32 : 16;
inline constexpr int kTileVectors = 2;

template <class T, class Encoding, bool Tracked>
class PanelProduct {
 public:
  PanelProduct(const Update<T>& update, Encoding encoding) : update_(update), encoding_(encoding) {}

  void pack(Range vertices) const {
    if (update_.tables.distances.transposed) {
      pack_side<Side::rows, Factor<Lane>, kRows>(update_.down, vertices);
      pack_side<Side::columns, Lane, kColumns>(update_.across, vertices);
    } else {
      pack_side<Side::columns, Factor<Lane>, kRows>(update_.down, vertices);
      pack_side<Side::rows, Lane, kColumns>(update_.across, vertices);
    }
  }

  // A panel that runs down stays in the first cache, while those across stream from the second.
  void update(Range rows, Range columns) const {
    for (Index i = rows.first; i < rows.last; i += kRows) {
      for (Index j = columns.first; j < columns.last; j += kColumns) {
        const PivotSet pivots = update_.down.live[i / kRows] & update_.across.live[j / kColumns];
        if (pivots.empty()) continue;
        update_tile(Range{i, rows.last}.head(kRows), Range{j, columns.last}.head(kColumns), pivots);
      }
    }
  }

 private:
  using Lane = typename Encoding::Lane;
  static constexpr int kRows = kRegisters / 2 / kTileVectors / (Tracked ? 2 : 1);
  using RegisterTile = Tile<typename Encoding::Sum, kRows, kTileVectors, Tracked>;
  static constexpr Index kColumns = RegisterTile::kColumns;
  static_assert(kGrain % kRows == 0 && kGrain % kColumns == 0);
  static_assert(kRows >= kLeastTileEdge && kColumns >= kLeastTileEdge);

  enum class Side : std::uint8_t { columns, rows };

  template <class Entry>
  Entry* panel(Panels panels, Index first_vertex) const {
    return reinterpret_cast<Entry*>(panels.entries) +
           first_vertex * update_.snapshots.pivots.size();
  }

  template <Side Which, class Entry, Index Width>
  void pack_side(Panels panels, Range vertices) const {
    const Encoding encoding = encoding_;
    const Block<T> lines = Which == Side::rows ? update_.snapshots.rows : update_.snapshots.columns;
    for (Index first = vertices.first; first < vertices.last; first += Width) {
      const Index size = std::min(Width, vertices.last - first);
      auto* packed = panel<Entry>(panels, first);
      PivotSet live;
      T padded[Width];
      std::fill_n(padded, Width, kNoPath<T>);
      for (int k = 0; k < lines.rows; ++k, packed += Width) {
        const T* line = &lines(k, first);
        if (size < Width) line = std::copy_n(line, size, padded) - size;
        int paths = 0;
#pragma omp simd reduction(+ : paths)
        for (Index j = 0; j < Width; ++j) {
          const Lane lane =
              Which == Side::rows ? encoding.of_row(line[j]) : encoding.of_column(line[j], k);
          packed[j] = static_cast<Entry>(as_factor(lane));
          paths += line[j] != kNoPath<T> ? 1 : 0;
        }
        if (paths > 0 || !update_.skip) live.insert(k);
      }
      panels.live[first / Width] = live;
    }
  }

  template <class Entry>
  static HWY_INLINE void prefetch(Block<Entry> block) {
    constexpr Index kCacheLine = 64 / sizeof(Entry);
    for (Index i = 0; i < block.rows; ++i) {
      for (Index j = 0; j < block.columns; j += kCacheLine) hwy::Prefetch(&block(i, j));
      hwy::Prefetch(&block(i, block.columns - 1));  // A row need not start on a cache line.
    }
  }

  Marks marks_from(Index row, Index column) const {
    const Snapshots<T>& snapshots = update_.snapshots;
    const Record record = update_.tables.record;
    if (record != Record::predecessors)
      return {record, static_cast<Vertex>(snapshots.pivots.first)};
    const bool transposed = update_.tables.distances.transposed;
    return {.record = record,
            .predecessors = &snapshots.predecessors(0, transposed ? row : column),
            .pivot_step = static_cast<std::int32_t>(snapshots.predecessors.stride),
            .row_step = transposed ? 1 : 0,
            .column_step = transposed ? 0 : 1};
  }

  HWY_INLINE void update_tile(Range rows, Range columns, const PivotSet& pivots) const {
    const Tables<T>& tables = update_.tables;
    const Marks marks = marks_from(rows.first, columns.first);
    const Block<T> distances = tables.distances.stored(rows, columns);
    Operand<Vertex> vertices;
    if (tables.record != Record::nothing) {
      vertices =
          part_of(tables.distances.transposed ? tables.vertices.transpose() : tables.vertices, rows,
                  columns);
    }
    prefetch(distances);
    prefetch(vertices.stored);
    RegisterTile tile;
    tile.multiply(panel<Factor<Lane>>(update_.down, rows.first), kRows,
                  panel<Lane>(update_.across, columns.first), pivots);

    if (rows.size() == kRows && columns.size() == kColumns && !vertices.transposed) {
      merge(encoding_, tile, distances, vertices.stored, marks);
      return;
    }
    // A tile at the edge, or with vertices in the other layout, goes through a copy.
    T distance_entries[kRows * kColumns] = {};
    Vertex vertex_entries[kRows * kColumns] = {};
    const Operand<T> distance_copy{{distance_entries, rows.size(), columns.size(), kColumns}};
    const Operand<Vertex> vertex_copy{
        {vertex_entries, vertices.rows(), vertices.columns(), kColumns}};
    copy(Operand<T>{distances}, distance_copy);
    copy(vertices, vertex_copy);
    merge(encoding_, tile, distance_copy.stored, vertex_copy.stored, marks);
    copy(distance_copy, Operand<T>{distances});
    copy(vertex_copy, vertices);
  }

  const Update<T>& update_;
  Encoding encoding_;
};

/// Calls body(product) with the PanelProduct that the plan asks for.
template <class T, class Body>
void with_product(const Update<T>& update, Body body) {
  const bool tracked = update.tables.record != Record::nothing;
  switch (update.plan.arithmetic) {
    case Arithmetic::code16:
      return body(PanelProduct<T, Coded<T, std::uint16_t>, false>(update, {update.plan.codes}));
    case Arithmetic::code32:
      return body(PanelProduct<T, Coded<T, std::uint32_t>, false>(update, {update.plan.codes}));
    case Arithmetic::positive:
      return tracked ? body(PanelProduct<T, Positive<T>, true>(update, {}))
                     : body(PanelProduct<T, Positive<T>, false>(update, {}));
    case Arithmetic::plain:
      return tracked ? body(PanelProduct<T, Plain<T>, true>(update, {}))
                     : body(PanelProduct<T, Plain<T>, false>(update, {}));
    case Arithmetic::careful:
      return tracked ? body(PanelProduct<T, Careful<T>, true>(update, {}))
                     : body(PanelProduct<T, Careful<T>, false>(update, {}));
  }
}

template <class T>
void pack_panels(const Update<T>& update, Range vertices) {
  with_product(update, [=](const auto& product) { product.pack(vertices); });
}

template <class T>
void update_tiles(const Update<T>& update, Range rows, Range columns) {
  with_product(update, [=](const auto& product) { product.update(rows, columns); });
}

}  // namespace pivotry::paths::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
