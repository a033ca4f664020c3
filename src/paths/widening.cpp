// The driver for a graph of any type: it runs in the narrowest type that holds the distances, and
// in the graph's own memory where it can.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/backend.hpp"
#include "paths/driver.hpp"
#include "paths/graph/matrices.hpp"
#include "paths/graph/min_plus.hpp"
#include "paths/graph/weights.hpp"

namespace pivotry {
namespace paths {
namespace {

// Makes a rounded weight no less than the exact one. Zero was not rounded.
template <class T>
void step_up(T& weight) {
  if constexpr (std::is_floating_point_v<T>) {
    if (weight != 0) weight = std::nextafter(weight, kNoPath<T>);
  }
}

class Widening {
 public:
  /// `writable` is null, or the graph itself.
  Widening(Context& context, const Graph& graph, Graph* writable, const GraphRequest& request,
           const ShortestPathOptions& options, const std::function<Graph()>& read_again)
      : context_(context),
        placement_(context),
        graph_(graph),
        writable_(writable),
        read_again_(read_again),
        request_(request),
        options_(options),
        n_(graph.vertices()),
        columns_(options.targets ? std::ssize(*options.targets) : n_),
        are_chosen_(options.sources || options.targets) {}

  GraphPaths run() {
    require_valid(graph_);
    const HostBudget budget = placement_.budget();
    const WeightType own_type = graph_.weights.type();
    for (WeightType type = own_type;;
         type = type == WeightType::i32 ? WeightType::i64 : WeightType::f64) {
      placement_.budget() = budget;
      attempt(type);
      if (answer_.status != Status::out_of_range || !can_widen(type)) break;
    }
    // The integers had no negative cycle, so rounding them to f64 has made this one.
    if (answer_.status == Status::negative_cycle && answer_.distances.type() != own_type) {
      rounds_up_ = true;
      placement_.budget() = budget;
      attempt(WeightType::f64);
    }
    answer_.notes = placement_.finish();
    return std::move(answer_);
  }

 private:
  [[nodiscard]] bool can_widen(WeightType type) const { return request_.widen && is_integer(type); }

  // No shortest path has as many as n edges.
  [[nodiscard]] bool may_overflow(WeightType type) const {
    const double bound = static_cast<double>(n_) * largest_magnitude(graph_.weights);
    return type == WeightType::i32 ? !safely_in_range<std::int32_t>(bound)
                                   : !safely_in_range<std::int64_t>(bound);
  }

  // A whole matrix is overwritten, unless it may be needed again and cannot be had.
  [[nodiscard]] bool may_overwrite(WeightType type) const {
    if (writable_ == nullptr || !graph_.layout || graph_.weights.type() != type) return false;
    return read_again_ || !can_widen(type) || !may_overflow(type);
  }

  void attempt(WeightType type) {
    const int places = graph_.weights.places;
    answer_.distances = answer_.predecessors = answer_.via = {};
    if (std::exchange(is_graph_spent_, false)) {
      writable_->weights = {};
      writable_->weights = read_again_().weights;
    }
    is_graph_spent_ = may_overwrite(type);
    answer_.distances = empty_weights(type, places);
    std::visit([&](auto& distances) { solve(distances); }, answer_.distances.values);
  }

  [[nodiscard]] std::size_t vertex_bytes() const {
    return sizeof(Vertex) * ((request_.predecessors ? 1 : 0) + (request_.via ? 1 : 0));
  }

  // A named GPU would refuse too, but only after the matrices were made on the host.
  void reserve(Index rows, PathMethod method, std::size_t new_bytes, std::size_t weight_bytes) {
    const std::string what = fmt::format("finding the shortest paths among the {} vertices", n_);
    const auto n = static_cast<double>(n_);
    placement_.budget().take(what, static_cast<double>(rows) * static_cast<double>(columns_) *
                                       static_cast<double>(new_bytes + vertex_bytes()));
    if (!context_.device().is_cuda() || method != PathMethod::floyd) return;
    const auto entry_bytes =
        static_cast<double>(weight_bytes + std::min(vertex_bytes(), sizeof(Vertex)));
    core::Backend& backend = core::Backend::of(context_);
    backend.run([&] { backend.require_memory(what, n * n * entry_bytes); });
  }

  template <Weight T>
  GraphForms<T> forms() {
    if (is_graph_spent_) return forms_of(context_, matrix_in_place<T>(*writable_));
    return {.vertices = n_,
            .is_dense = graph_.layout.has_value(),
            .count_edges = [this] { return count_edges(graph_); },
            .list_edges =
                [this] {
                  std::vector<Edge<T>> edges = edges_of<T>(graph_);
                  if (rounds_up_) {
                    for (Edge<T>& edge : edges) step_up(edge.weight);
                  }
                  return edges;
                },
            .fill =
                [this](MatrixView<T> least) {
                  std::fill_n(least.data(), n_ * n_, kNoPath<T>);
                  lower_to_weights(graph_, least);
                  if (rounds_up_) std::for_each_n(least.data(), n_ * n_, step_up<T>);
                }};
  }

  template <Weight T>
  void solve(std::vector<T>& distances) {
    const bool is_in_place = is_graph_spent_ && !are_chosen_;
    Destination<T> destination{Memory::host, request_.predecessors, request_.via};
    destination.has_wider_type =
        std::is_same_v<T, std::int32_t> && request_.widen && (!is_graph_spent_ || read_again_);
    destination.make = [&](Index rows, PathMethod method) -> PathTables<T> {
      const bool is_whole = !are_chosen_ && rows == n_;
      answer_.layout = is_whole ? graph_.matrix_layout() : Layout::row_major;
      reserve(rows, method, is_in_place ? 0 : sizeof(T), sizeof(T));
      if (is_in_place) distances = std::move(std::get<std::vector<T>>(writable_->weights.values));
      return {table_in(distances, rows),
              table_for(request_.predecessors, answer_.predecessors, rows),
              table_for(request_.via, answer_.via, rows)};
    };
    // The bands that a narrower type has given were right, and stand.
    ShortestPathOptions options = options_;
    const std::vector<Vertex> all =
        rows_given_ > 0 ? list_of(options.sources, n_) : std::vector<Vertex>();
    if (rows_given_ > 0) options.sources = std::span(all).subspan(rows_given_);
    const Index rows = options.sources ? std::ssize(*options.sources) : n_;
    if (request_.take_band && !is_in_place) allow_bands(destination, rows, distances);

    const GraphForms<T> graph = forms<T>();
    static_cast<ShortestPathResult&>(answer_) =
        drive(context_, placement_, graph, destination, options);
    if (rows_given_ > 0 && !distances.empty() && answer_.status == Status::ok &&
        rows_given_ < (options_.sources ? std::ssize(*options_.sources) : n_))
      destination.take_band(rows);
    answer_.is_in_bands = rows_given_ > 0;
    if (answer_.is_in_bands) shorten(distances, 0);
  }

  template <Weight T>
  void allow_bands(Destination<T>& destination, Index rows, std::vector<T>& distances) {
    const auto row_bytes = static_cast<double>(columns_ * (sizeof(T) + vertex_bytes()));
    destination.band_rows = rows_in_band(row_bytes, context_.threads(), placement_.budget());
    try {
      placement_.budget().require("the answer", static_cast<double>(rows) * row_bytes);
    } catch (const MemoryError&) {
      destination.has_room = false;
    }
    destination.take_band = [this, &distances](Index count) {
      shorten(distances, count);
      request_.take_band(answer_, std::exchange(rows_given_, rows_given_ + count));
    };
  }

  // No memory moves, since only the last band is short.
  template <Weight T>
  void shorten(std::vector<T>& distances, Index rows) {
    distances.resize(rows * columns_);
    if (request_.predecessors)
      std::get<std::vector<Vertex>>(answer_.predecessors.values).resize(rows * columns_);
  }

  template <class Entry>
  MatrixView<Entry> table_in(std::vector<Entry>& entries, Index rows) const {
    entries.reserve(rows * columns_);
    core::ask_for_huge_pages(entries.data(), entries.capacity() * sizeof(Entry));
    entries.resize(rows * columns_);
    return {entries.data(), rows, columns_, answer_.layout};
  }

  std::optional<MatrixView<Vertex>> table_for(bool is_wanted, Weights& owner, Index rows) const {
    if (!is_wanted) return std::nullopt;
    return table_in(owner.values.emplace<std::vector<Vertex>>(), rows);
  }

  Context& context_;
  core::Placement placement_;
  const Graph& graph_;
  Graph* writable_;
  const std::function<Graph()>& read_again_;
  const GraphRequest& request_;
  const ShortestPathOptions& options_;
  Index n_;
  Index columns_;
  bool are_chosen_;
  Index rows_given_ = 0;
  bool is_graph_spent_ = false;
  bool rounds_up_ = false;
  GraphPaths answer_;
};

}  // namespace
}  // namespace paths

GraphPaths shortest_paths(Context& context, const Graph& graph, const GraphRequest& request,
                          const ShortestPathOptions& options) {
  return paths::Widening(context, graph, nullptr, request, options, {}).run();
}

GraphPaths shortest_paths_in_place(Context& context, Graph& graph, const GraphRequest& request,
                                   const ShortestPathOptions& options,
                                   const std::function<Graph()>& read_again) {
  return paths::Widening(context, graph, &graph, request, options, read_again).run();
}

}  // namespace pivotry
