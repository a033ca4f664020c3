// A round's update as a product of packed panels, tile by tile.
#if defined(PIVOTRY_PATHS_CPU_UPDATE) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_PATHS_CPU_UPDATE
#undef PIVOTRY_PATHS_CPU_UPDATE
#else
#define PIVOTRY_PATHS_CPU_UPDATE
#endif

#include <hwy/cache_control.h>

#include "paths/cpu/copy.hpp"
#include "paths/cpu/kernels.hpp"
#include "paths/cpu/tile-inl.hpp"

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
    RegisterTile tile;
    for (Index i = rows.first; i < rows.last; i += kRows) {
      const PivotSet live = update_.down.live[i / kRows];
      if (live.empty()) continue;
      for (Index j = columns.first; j < columns.last; j += kColumns) {
        const PivotSet pivots = live & update_.across.live[j / kColumns];
        if (pivots.empty()) continue;
        const Range tile_rows = Range{i, rows.last}.head(kRows);
        const Range tile_columns = Range{j, columns.last}.head(kColumns);
        prefetch(update_.tables.distances.stored(tile_rows, tile_columns));
        tile.multiply(panel<Factor<Lane>>(update_.down, i), kRows, panel<Lane>(update_.across, j),
                      pivots);
        store(tile, tile_rows, tile_columns);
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
      Entry* packed = panel<Entry>(panels, first);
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

  static HWY_INLINE void prefetch(Block<T> block) {
    constexpr Index kCacheLine = 64 / sizeof(T);
    for (Index i = 0; i < block.rows; ++i) {
      for (Index j = 0; j < block.columns; j += kCacheLine) hwy::Prefetch(&block(i, j));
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

  void store(const RegisterTile& tile, Range rows, Range columns) const {
    const Tables<T>& tables = update_.tables;
    const Marks marks = marks_from(rows.first, columns.first);
    const Block<T> distances = tables.distances.stored(rows, columns);
    Operand<Vertex> vertices;
    if (tables.record != Record::nothing) {
      vertices =
          part_of(tables.distances.transposed ? tables.vertices.transpose() : tables.vertices, rows,
                  columns);
    }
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
    case Arithmetic::plain:
      return tracked ? body(PanelProduct<T, Unchecked<T>, true>(update, {}))
                     : body(PanelProduct<T, Unchecked<T>, false>(update, {}));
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
