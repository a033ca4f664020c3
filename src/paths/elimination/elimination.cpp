#include "paths/elimination/elimination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/for_each_task.hpp"
#include "core/host_memory.hpp"
#include "paths/check/samples.hpp"
#include "paths/check/wrong_route.hpp"
#include "paths/elimination/selection.hpp"
#include "paths/elimination/sweeper.hpp"
#include "paths/graph/matrices.hpp"
#include "paths/search/dijkstra.hpp"

namespace pivotry::paths::elimination {
namespace {

// A target whose claim is not the searched distance, or kNoVertex.
template <class T>
Vertex wrong_target(const Pairs& pairs, std::span<const T> claims, const T* searched,
                    double depth) {
  for (Index column = 0; column < pairs.columns(); ++column) {
    const Vertex target = pairs.target(column);
    if (!agrees(claims[column], widened(searched[target]), pairs.vertices, depth)) return target;
  }
  return kNoVertex;
}

}  // namespace

// All that depends on the weights.
template <class T>
struct Elimination<T>::Weighted {
  Weighted(Vertex n, std::span<const Edge<T>> edges, const Progress& progress)
      : graph(n, edges), reweighting(graph, progress), obstacle(reweighting.obstacle) {}

  std::unique_ptr<Sweeper<T>>& sweeper_on(bool is_gpu) { return sweepers[is_gpu ? 1 : 0]; }

  SparseGraph<T> graph;
  Reweighting<T> reweighting;
  std::string_view obstacle;
  std::optional<Factors<T>> factors = {};
  std::array<std::unique_ptr<Sweeper<T>>, 2> sweepers = {};
  // A row that a check has searched.
  Vertex kept_source = kNoVertex;
  std::vector<T> kept_row = {};
};

template <class T>
Elimination<T>::Elimination(Order order) : order_(std::move(order)) {}

template <class T>
Elimination<T>::~Elimination() = default;

template <class T>
cost::Elimination Elimination<T>::work_for(const Pairs& pairs, bool has_predecessors) const {
  cost::Elimination work = order_.work;
  const Chosen& ends = pairs.suit_reversal() ? pairs.sources : pairs.targets;
  if (!ends || has_predecessors) return work;
  const std::vector<Vertex> steps = steps_above(order_, *ends);
  double entries = 0;
  for (const Vertex step : steps) entries += order_.degrees[step];
  work.share_of_entries = entries / std::max(work.entries, 1.0);
  work.share_of_steps = static_cast<double>(steps.size()) / std::max(order_.first_core(), 1);
  return work;
}

template <class T>
bool Elimination<T>::is_factored_on(const cost::Processor& processor) const {
  return weighted_ && weighted_->sweeper_on(processor.is_gpu);
}

template <class T>
void Elimination<T>::forget_weights() {
  weighted_.reset();
}

template <class T>
Outcome Elimination<T>::factor(Context& context, std::span<const Edge<T>> edges,
                               const Progress& progress) {
  constexpr double kDoneWhenEliminated = 0.2;
  const core::Backend& backend = core::Backend::of(context);
  const auto require = [&](double bytes) {
    core::require_host_memory(backend, fmt::format("eliminating {} vertices", order_.size()),
                              bytes);
  };
  if (!weighted_) {
    require(3 * SparseGraph<T>::bytes(order_.size(), std::ssize(edges)));
    weighted_ = std::make_unique<Weighted>(order_.size(), edges, progress);
  }
  Weighted& own = *weighted_;
  if (!own.reweighting.negative_cycle.empty())
    return {{Status::negative_cycle, own.reweighting.negative_cycle}};

  if (own.obstacle.empty() && !own.factors) {
    require((structure_ ? 0 : Structure::bytes(order_)) + 2 * order_.work.entries * sizeof(T) +
            core::matrix_bytes<Vertex>(backend.threads(), order_.size()));
    if (!structure_) structure_ = std::make_unique<Structure>(order_);
    const Factors<T>& factors =
        own.factors.emplace(order_, *structure_, own.graph, own.reweighting, backend.threads(),
                            core::part_of(progress, 0, kDoneWhenEliminated));
    if (own.reweighting.may_be_long && (std::ranges::any_of(factors.upward(), is_long<T>) ||
                                        std::ranges::any_of(factors.downward(), is_long<T>)))
      own.obstacle = kTooLong;
  }
  std::unique_ptr<Sweeper<T>>& sweeper = own.sweeper_on(context.device().is_cuda());
  if (own.factors && own.obstacle.empty() && (!sweeper || sweeper->device() != context.device())) {
    sweeper.reset();
    sweeper = std::make_unique<Sweeper<T>>(context, *own.factors,
                                           core::part_of(progress, kDoneWhenEliminated, 1));
    if (sweeper->has_long_core()) own.obstacle = kTooLong;
  }
  return {{}, own.obstacle};
}

template <class T>
Outcome Elimination<T>::fill(Context& context, std::span<const Edge<T>> edges, const Pairs& pairs,
                             const PathTables<T>& tables, const PathOptions& options,
                             bool spares_search) {
  Sweeper<T>& sweeper = *weighted_->sweeper_on(context.device().is_cuda());
  if (!sweeper.fill(core::Backend::of(context), pairs, tables, options.progress))
    return {{}, kTooLong};
  if (!options.check) return {};
  if (spares_search && weighted_->kept_source != kNoVertex && !tables.predecessors)
    return check_kept_row(context, pairs);
  return check(context, edges, pairs, tables, options.seed);
}

// The search shares nothing with the elimination, not even its graph.
template <class T>
Outcome Elimination<T>::check(Context& context, std::span<const Edge<T>> edges, const Pairs& pairs,
                              const PathTables<T>& tables, std::uint64_t seed) {
  core::Backend& backend = core::Backend::of(context);
  const Index n = pairs.vertices;
  std::vector<Vertex> rows = sample_sources(pairs.rows(), seed);
  if (pairs.sources) rows.resize(1);
  const Index count = std::ssize(rows);
  std::vector<Vertex> sources(count);
  std::ranges::transform(rows, sources.begin(), [&](Vertex row) { return pairs.source(row); });
  std::vector<T> searched(count * n);
  const PathResult search =
      search_from<T>(context, edges, {n, sources}, {{searched.data(), count, n}}, {.check = false});
  if (search.status != Status::ok) return {{}, kTooLong};

  const double depth = weighted_->reweighting.depth;
  std::vector<T> claims(pairs.columns());
  std::vector<Vertex> tree(tables.predecessors ? n : 0);
  for (Index k = 0; k < count; ++k) {
    backend.run([&] {
      read_row<T>(backend, tables.distances, rows[k], claims.data());
      if (tables.predecessors)
        read_row<Vertex>(backend, *tables.predecessors, rows[k], tree.data());
    });
    Vertex wrong = wrong_target<T>(pairs, claims, &searched[k * n], depth);
    if (wrong == kNoVertex && tables.predecessors)
      wrong = wrong_route<T>(edges, sources[k], claims, tree, depth);
    if (wrong != kNoVertex) return {{Status::check_failed, {}, {false, count, sources[k], wrong}}};
  }
  searched.resize(n);
  weighted_->kept_row = std::move(searched);
  weighted_->kept_source = sources.front();
  return {{.check = {true, count}}};
}

template <class T>
Outcome Elimination<T>::check_kept_row(Context& context, const Pairs& pairs) {
  const Vertex source = weighted_->kept_source;
  const Pairs own{pairs.vertices, std::span(&source, 1), pairs.targets};
  std::vector<T> claims(own.columns());
  Sweeper<T>& sweeper = *weighted_->sweeper_on(context.device().is_cuda());
  if (!sweeper.fill(core::Backend::of(context), own, {{claims.data(), 1, own.columns()}}, {}))
    return {{}, kTooLong};
  const Vertex wrong =
      wrong_target<T>(own, claims, weighted_->kept_row.data(), weighted_->reweighting.depth);
  if (wrong != kNoVertex) return {{Status::check_failed, {}, {false, 1, source, wrong}}};
  return {{.check = {true, 1}}};
}

#define PIVOTRY_INSTANTIATE(T) template class Elimination<T>;
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::elimination
