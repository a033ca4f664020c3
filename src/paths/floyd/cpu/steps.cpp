// The steps of Floyd-Warshall on the CPU: OpenMP shares them out, and the kernels do the work.
#include "paths/floyd/steps.hpp"

#include <algorithm>

#include "core/buffer.hpp"
#include "core/parallel.hpp"
#include "paths/floyd/cpu/copy.hpp"
#include "paths/floyd/cpu/kernels.hpp"
#include "paths/floyd/cpu/settle.hpp"

namespace pivotry::paths {
namespace {

using core::for_each_part;
using cpu::kGrain;

// A thread updates kGrain rows of this many columns at a time. Their panels take at most 512 KB.
constexpr Index kColumnsPerPart = 8 * kGrain;
// What for_each_part counts as one entry, in terms of a product and in entries of a vectorised
// pass. With these a graph of fewer than 256 vertices, a millisecond's work, wakes no thread.
constexpr Index kTermsPerEntry = 128;
constexpr Index kLanesPerEntry = 2;

template <class T>
class PanelBuffer {
 public:
  PanelBuffer() = default;
  PanelBuffer(core::Backend& backend, Index n, Index width)
      : entries_(backend, entry_bytes(n, width)), live_(backend, most_panels(n)) {}

  [[nodiscard]] static Index bytes(Index n, Index width) {
    return entry_bytes(n, width) + most_panels(n) * Index{sizeof(cpu::PivotSet)};
  }

  [[nodiscard]] cpu::Panels panels() const { return {entries_.data(), live_.data()}; }

 private:
  static Index entry_bytes(Index n, Index width) {
    return core::round_up(n, kGrain) * width * Index{sizeof(T)};
  }
  static Index most_panels(Index n) { return core::divide_up(n, cpu::kLeastTileEdge); }

  core::Buffer<std::byte> entries_;
  core::Buffer<cpu::PivotSet> live_;
};

template <class T>
class CpuSteps final : public Steps<T> {
 public:
  CpuSteps(core::Backend& backend, const Tuning& tuning) : backend_(backend), skip_(tuning.skip) {}

  // Snapshots cost width / n of the work, while each round costs a pass over the tables.
  [[nodiscard]] Index round_width(Index n) const override {
    return std::min<Index>(n, n < 1024 ? 64 : kMaxRoundWidth);
  }

  [[nodiscard]] double scratch_bytes(Index n, Index width) const override {
    return static_cast<double>(2 * PanelBuffer<T>::bytes(n, width) +
                               corner_size(width) * Index{sizeof(T)});
  }

  void reserve(Index n, Index width) override {
    down_ = {backend_, n, width};
    across_ = {backend_, n, width};
    corner_ = {backend_, corner_size(width)};
    std::fill_n(corner_.data(), corner_size(width), kNoPath<T>);
  }

  std::vector<Extent<T>> survey(Block<const T> block) override {
    std::vector<Extent<T>> extents(block.rows);
    for_each_part(block.rows, 8, block.rows * block.columns / kLanesPerEntry, [&](Range rows) {
      for (Index i = rows.first; i < rows.last; ++i) {
        extents[i] = kernels_.survey({&block(i, 0), static_cast<std::size_t>(block.columns)});
      }
    });
    return extents;
  }

  bool settle(Block<const T> weights, std::vector<Wide<T>>& distances, Index sweeps,
              Wide<T> toll) override {
    return cpu::settle(weights, distances, sweeps, toll);
  }

  void start(const Tables<T>& tables) override {
    const Index n = tables.distances.rows();
    for (Index i = 0; i < n; ++i) tables.distances(i, i) = 0;
    if (tables.record == Record::nothing) return;
    for_each_part(n, 16, n * n / kLanesPerEntry, [&](Range lines) {
      for (Index line = lines.first; line < lines.last; ++line) start_vertices(tables, line);
    });
  }

  void take_snapshots(const Tables<T>& tables, const Snapshots<T>& snapshots,
                      Arithmetic arithmetic) override {
    const Range pivots = snapshots.pivots;
    const Range all{0, tables.distances.rows()};
    const Index count = pivots.size();
    const Operand<T> corner{{corner_.data(), count, count, count + kGrain}};
    cpu::copy(cpu::part_of(tables.distances, pivots, pivots), corner);
    kernels_.factor(corner.stored, arithmetic);

    const cpu::Substitution<T> columns{cpu::part_of(tables.distances.transpose(), pivots, all),
                                       corner.transpose(), snapshots.columns};
    cpu::Substitution<T> rows{cpu::part_of(tables.distances, pivots, all), corner, snapshots.rows};
    if (tables.record == Record::predecessors) {
      rows.source_predecessors = cpu::part_of(tables.vertices, pivots, all);
      rows.predecessors = snapshots.predecessors;
    }
    for_each_part(all.size(), kGrain, all.size() * count * 2, [&](Range vertices) {
      kernels_.substitute(columns, arithmetic, vertices);
      kernels_.substitute(rows, arithmetic, vertices);
    });
  }

  // Nothing overwrites the snapshots before update(), which packs them itself.
  void pack(const Tables<T>& /*tables*/, const Snapshots<T>& /*snapshots*/,
            const Plan<T>& /*plan*/) override {}

  // Nothing runs beside the rest on the CPU, so the cross is the whole matrix.
  void update(const Tables<T>& tables, const Snapshots<T>& snapshots, const Plan<T>& plan,
              Range /*next*/, Part part) override {
    if (part == Part::rest) return;
    const Index n = tables.distances.rows();
    const Index count = snapshots.pivots.size();
    const cpu::Update<T> round{tables, snapshots, plan, skip_, down_.panels(), across_.panels()};
    for_each_part(n, kGrain, n * count, [&](Range vertices) { kernels_.pack(round, vertices); });

    // Consecutive parts share their columns, whose panels then stay in each thread's cache.
    const Index bands = core::divide_up(n, kGrain);
    const Index parts = bands * core::divide_up(n, kColumnsPerPart);
    for_each_part(parts, 1, n * n * count / kTermsPerEntry, [&](Range one) {
      kernels_.update(round, Range{one.first % bands * kGrain, n}.head(kGrain),
                      Range{one.first / bands * kColumnsPerPart, n}.head(kColumnsPerPart));
    });
  }

 private:
  static Index corner_size(Index width) { return width * (width + kGrain); }

  // One line of the vertices as they are stored.
  static void start_vertices(const Tables<T>& tables, Index line) {
    const auto n = static_cast<Vertex>(tables.distances.rows());
    Vertex* const vertices = &tables.vertices.stored(line, 0);
    if (tables.record == Record::via) {
      std::fill_n(vertices, n, kNoVertex);
      return;
    }
    const bool is_column = tables.vertices.transposed;
    const Operand<T> weights = is_column ? tables.distances.transpose() : tables.distances;
    for (Vertex at = 0; at < n; ++at) {
      const Vertex from = is_column ? at : static_cast<Vertex>(line);
      vertices[at] = weights(line, at) == kNoPath<T> ? kNoVertex : from;
    }
    vertices[line] = kNoVertex;
  }

  core::Backend& backend_;
  bool skip_;
  cpu::Kernels<T> kernels_ = cpu::best_kernels<T>();
  PanelBuffer<T> down_;
  PanelBuffer<T> across_;
  core::Buffer<T> corner_;
};

}  // namespace

template <class T>
std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend& backend, const Tuning& tuning) {
  return std::make_unique<CpuSteps<T>>(backend, tuning);
}

#define PIVOTRY_INSTANTIATE(T) \
  template std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend&, const Tuning&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths
