#include "paths/elimination/sweeper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "core/dispatch.hpp"
#include "core/for_each_task.hpp"
#include "core/host_memory.hpp"
#include "paths/elimination/selection.hpp"
#include "paths/elimination/tree.hpp"
#include "paths/floyd/steps.hpp"
#include "paths/graph/matrices.hpp"

namespace pivotry::paths::elimination {
namespace {

// The most batches, up to `wanted`, that there is memory for.
Index batches_that_fit(const core::Backend& backend, Index wanted, double bytes_each) {
  for (Index batches = wanted;; batches /= 2) {
    try {
      backend.require_memory("sweeping the factors of a graph",
                             static_cast<double>(batches) * bytes_each);
      return batches;
    } catch (const MemoryError&) {
      if (batches == 1) throw;
    }
  }
}

// One call's sweeps. A row of its tables is a lane, and a column an end.
template <class T>
class Query {
 public:
  Query(core::Backend& backend, const Factors<T>& factors, const Sweep<T>& sweep,
        const Pairs& pairs, bool is_reversed)
      : backend_(backend),
        order_(factors.order()),
        potentials_(factors.reweighting().potentials),
        sign_(is_reversed ? -1 : 1),
        starts_(list_of(pairs.sources, pairs.vertices)),
        sweep_(sweep) {
    const std::vector<Vertex> ends = list_of(pairs.targets, pairs.vertices);
    const bool is_on_gpu = backend.device().is_cuda();
    selection_.emplace(order_, factors.structure(), starts_, ends,
                       is_on_gpu ? gpu::kLongestRun<T> : 1);
    if (is_on_gpu) selection_->divide_into_levels(order_);
    if (!potentials_.empty()) {
      for (const Vertex end : ends) end_shifts_.push_back(sign_ * potentials_[end]);
    }
    if (is_reversed) {
      std::swap(sweep_.upward, sweep_.downward);
      sweep_.core = sweep_.core.transpose();
    }
    sweep_.slots = uploads_(backend, selection_->slots);
    sweep_.slot_count = selection_->slot_count;
    sweep_.descent = uploads_(backend, selection_->descent);
    sweep_.levels = uploads_(backend, selection_->levels);
    sweep_.level_count = std::ssize(selection_->levels) - 1;
    sweep_.wanted_core = uploads_(backend, selection_->wanted_core);
    sweep_.wanted_core_count = std::ssize(selection_->wanted_core);
    sweep_.end_slots = uploads_(backend, selection_->end_slots);
    sweep_.end_shifts = uploads_(backend, end_shifts_);
  }

  // Returns each row's marks.
  std::vector<int> run(MatrixView<T> distances, MatrixView<Vertex> predecessors,
                       const Progress& progress) {
    const std::vector<int> none(starts_.size(), 0);
    const core::Buffer<int> marks(backend_, none);
    sweep_.marks = marks.data();
    core::dispatch(
        backend_, [&] { run_on_cpu(distances, predecessors, progress); },
        [&](auto& gpu) { run_on_gpu(gpu, distances, predecessors, progress); });
    return marks.to_host();
  }

 private:
  // Lanes that are near in the order share most of their ascent. But where the table keeps a
  // column together, a batch keeps its neighbouring rows.
  [[nodiscard]] std::vector<Lane<T>> lanes_of(Range rows, Index batch, Layout layout) const {
    std::vector<Lane<T>> lanes;
    for (Index row = rows.first; row < rows.last; ++row) {
      const Vertex start = starts_[row];
      lanes.push_back({order_.steps[start], static_cast<Vertex>(row - rows.first),
                       potentials_.empty() ? 0 : -sign_ * potentials_[start]});
    }
    const Index run = layout == Layout::row_major ? rows.size() : batch;
    for (Index first = 0; first < rows.size(); first += run) {
      std::ranges::sort(std::span(lanes).subspan(first, std::min(run, rows.size() - first)), {},
                        &Lane<T>::step);
    }
    return lanes;
  }

  [[nodiscard]] double scratch_bytes(int lanes) const {
    return core::matrix_bytes<T>(sweep_.length_rows(), lanes) +
           core::matrix_bytes<Vertex>(sweep_.vertex_rows(lanes), lanes);
  }

  void run_on_cpu(MatrixView<T> distances, MatrixView<Vertex> predecessors,
                  const Progress& progress) {
    const cpu::Kernels<T> kernels = cpu::best_kernels<T>();
    const Range rows{0, distances.rows()};
    const Index batches = core::divide_up(rows.size(), kernels.lanes);
    const Index threads = batches_that_fit(backend_, std::min<Index>(backend_.threads(), batches),
                                           scratch_bytes(kernels.lanes));
    const Index length_count = sweep_.length_rows() * kernels.lanes;
    const Index vertex_count = sweep_.vertex_rows(kernels.lanes) * kernels.lanes;
    const core::Buffer<T> lengths(backend_, threads * length_count);
    const core::Buffer<Vertex> vertices(backend_, threads * vertex_count);
    const std::vector<Lane<T>> lanes = lanes_of(rows, kernels.lanes, distances.layout());
    sweep_.distances = core::operand_of(distances);
    sweep_.predecessors = core::operand_of(predecessors);
    core::for_each_task(static_cast<int>(threads), batches, progress, [&](int thread, Index batch) {
      const Range own = Range{batch * kernels.lanes, rows.last}.head(kernels.lanes);
      kernels.sweep(sweep_, &lanes[own.first], static_cast<int>(own.size()),
                    lengths.data() + thread * length_count,
                    vertices.data() + thread * vertex_count);
      return true;
    });
  }

  // A band of rows at a time, so that the card need not hold tables that are the host's.
  template <class Gpu>
  void run_on_gpu(Gpu& gpu, MatrixView<T> distances, MatrixView<Vertex> predecessors,
                  const Progress& progress) {
    constexpr int kLanes = gpu::kLanes;
    const Index rows = distances.rows();
    const bool is_staged = distances.memory() == Memory::host;
    const double staged_bytes = core::matrix_bytes<T>(kLanes, distances.columns()) +
                                core::matrix_bytes<Vertex>(kLanes, predecessors.columns());
    const Index band =
        kLanes * batches_that_fit(
                     backend_, std::min(gpu::batches_at_once(gpu), core::divide_up(rows, kLanes)),
                     scratch_bytes(kLanes) + kLanes * sizeof(Lane<T>) + is_staged * staged_bytes);
    const core::Buffer<T> lengths(backend_, band * sweep_.length_rows());
    const core::Buffer<Vertex> vertices(backend_, band * sweep_.vertex_rows(kLanes));
    // Tables on the card can take their rows in any order.
    const Index part_size = is_staged ? band : rows;
    for (Index first = 0; first < rows; first += part_size, sweep_.marks += part_size) {
      const Range part = Range{first, rows}.head(part_size);
      const core::Staged<T> own_distances(backend_, rows_of(distances, part),
                                          core::Contents::discarded);
      const core::Staged<Vertex> own_predecessors(backend_, rows_of(predecessors, part),
                                                  core::Contents::discarded);
      sweep_.distances = own_distances.operand();
      sweep_.predecessors = own_predecessors.operand();
      const core::Buffer<Lane<T>> lanes(backend_, lanes_of(part, kLanes, distances.layout()));
      for (Index next = 0; next < part.size(); next += band) {
        backend_.report(progress, static_cast<double>(first + next) / static_cast<double>(rows));
        gpu::sweep(gpu, sweep_, lanes.data() + next, std::min(band, part.size() - next),
                   lengths.data(), vertices.data());
      }
      own_distances.write_back();
      own_predecessors.write_back();
    }
  }

  core::Backend& backend_;
  const Order& order_;
  const std::vector<T>& potentials_;
  T sign_;
  std::vector<Vertex> starts_;
  std::optional<Selection> selection_;
  std::vector<T> end_shifts_;
  Uploads uploads_;
  Sweep<T> sweep_;
};

// On the host's threads, for tables in either memory.
template <class T>
void grow_trees(core::Backend& backend, const SparseGraph<T>& graph, const Pairs& pairs,
                std::span<const Index> rows, MatrixView<const T> distances,
                MatrixView<Vertex> predecessors, const Progress& progress) {
  const Index n = graph.order();
  const Index most = std::min<Index>(std::ssize(rows), 8 * Index{backend.threads()});
  core::require_host_memory(backend, "finding predecessors", core::matrix_bytes<T>(2 * most, n));
  std::vector<T> lengths(most * n);
  std::vector<Vertex> trees(most * n);
  for (Index first = 0; first < std::ssize(rows); first += most) {
    backend.report(progress, static_cast<double>(first) / static_cast<double>(rows.size()));
    const Index count = std::min(most, std::ssize(rows) - first);
    for (Index k = 0; k < count; ++k)
      read_row(backend, distances, rows[first + k], &lengths[k * n]);
    core::for_each_task(backend.threads(), count, {}, [&](int /*thread*/, Index k) {
      TreeGrower<T>(graph, std::span(lengths).subspan(k * n, n), std::span(trees).subspan(k * n, n))
          .grow(pairs.source(rows[first + k]));
      return true;
    });
    for (Index k = 0; k < count; ++k)
      write_row(backend, &trees[k * n], predecessors, rows[first + k]);
  }
}

}  // namespace

template <class T>
Sweeper<T>::Sweeper(Context& context, const Factors<T>& factors, const Progress& progress)
    : factors_(factors), device_(context.device()) {
  close_core(context, progress);
  core::Backend& backend = core::Backend::of(context);
  const Structure& structure = factors.structure();
  const Index size = factors.order().core_size();
  backend.run([&] {
    common_ = {.first_core = factors.order().first_core(),
               .first_entries = uploads_(backend, structure.first_entries),
               .first_heads = uploads_(backend, structure.first_heads),
               .members = uploads_(backend, structure.members),
               .heads = uploads_(backend, structure.heads),
               .upward = uploads_(backend, factors.upward()),
               .downward = uploads_(backend, factors.downward()),
               .core = {{core_.data(), size, size, size}},
               .may_be_long = factors.reweighting().may_be_long};
  });
}

template <class T>
void Sweeper<T>::close_core(Context& context, const Progress& progress) {
  constexpr double kDoneWhenWritten = 0.1;
  core::Backend& backend = core::Backend::of(context);
  const Index size = factors_.order().core_size();
  if (size == 0) return;
  const std::string what = fmt::format("the dense core of {} vertices", size);
  const auto block_at = [size](T* data) { return Block<T>{data, size, size, size}; };
  const auto write_at = [&](T* data) {
    factors_.write_core(block_at(data), backend.threads(),
                        core::part_of(progress, 0, kDoneWhenWritten));
  };
  backend.run([&] {
    backend.require_memory(what, core::matrix_bytes<T>(size, size));
    core_ = {backend, size * size};
    if (backend.memory() == Memory::host) return write_at(core_.data());
    core::require_host_memory(what, core::matrix_bytes<T>(size, size));
    const auto on_host = std::make_unique_for_overwrite<T[]>(size * size);
    core::ask_for_huge_pages(on_host.get(), size * size * sizeof(T));
    write_at(on_host.get());
    core::transfer<T>(backend, block_at(on_host.get()), block_at(core_.data()));
  });

  const MatrixView<T> view(core_.data(), size, size, Layout::row_major, backend.memory());
  const PathOptions unchecked{.check = false,
                              .progress = core::part_of(progress, kDoneWhenWritten, 1)};
  has_long_core_ = floyd_warshall(context, view, unchecked).status != Status::ok;
  if (has_long_core_ || !factors_.reweighting().may_be_long) return;
  backend.run([&] {
    const std::unique_ptr<Steps<T>> steps = core::dispatch(
        backend, [&] { return make_cpu_steps<T>(backend, {}); },
        [&](auto& gpu) { return make_cuda_steps<T>(gpu, {}); });
    steps->reserve(size, steps->round_width(size));
    has_long_core_ =
        std::ranges::any_of(steps->survey(block_at(core_.data())),
                            [](const Extent<T>& row) { return is_long(row.greatest); });
  });
}

template <class T>
void Sweeper<T>::add_arcs(core::Backend& backend, Sweep<T>& sweep) {
  const Order& order = factors_.order();
  if (!arcs_) {
    arcs_.emplace(order.size(), [&](auto take) {
      for (const Vertex from : order.vertices) {
        for (const Arc<T>& arc : factors_.graph().arcs(from))
          take(order.steps[arc.to], order.steps[from], factors_.reweighting().length(from, arc));
      }
    });
  }
  if (with_arcs_.first_arcs == nullptr) {
    sweep.vertices = uploads_(backend, order.vertices);
    sweep.arcs = uploads_(backend, arcs_->arcs());
    sweep.first_arcs = uploads_(backend, arcs_->starts());
    with_arcs_ = sweep;
  }
  sweep = with_arcs_;
}

template <class T>
bool Sweeper<T>::fill(core::Backend& backend, const Pairs& pairs, const PathTables<T>& tables,
                      const Progress& progress) {
  const double done_when_swept = tables.predecessors ? 0.5 : 1;
  bool is_in_range = true;
  backend.run([&] {
    Sweep<T> sweep = common_;
    if (tables.predecessors) add_arcs(backend, sweep);
    const bool is_reversed = !tables.predecessors && pairs.suit_reversal();
    const std::vector<int> marks =
        Query<T>(backend, factors_, sweep, is_reversed ? pairs.reversed() : pairs, is_reversed)
            .run(is_reversed ? transpose_of(tables.distances) : tables.distances,
                 tables.predecessors.value_or(MatrixView<Vertex>(nullptr, 0, 0)),
                 core::part_of(progress, 0, done_when_swept));
    std::vector<Index> lacking;
    for (Index row = 0; const int mark : marks) {
      is_in_range &= (mark & kIsLong) == 0;
      if ((mark & kLacksTree) != 0) lacking.push_back(row);
      ++row;
    }
    if (!is_in_range || !tables.predecessors) return;
    grow_trees<T>(backend, factors_.graph(), pairs, lacking, tables.distances, *tables.predecessors,
                  core::part_of(progress, done_when_swept, 1));
  });
  if (is_in_range && progress && !progress(1)) throw Cancelled();
  return is_in_range;
}

#define PIVOTRY_INSTANTIATE(T) template class Sweeper<T>;
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::elimination
