// The driver for a graph of any type: it runs in the narrowest type that holds the distances, and
// in the graph's own memory where it can.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/backend.hpp"
#include "paths/driver.hpp"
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
        rows_(options.sources ? std::ssize(*options.sources) : n_) {}

  GraphPaths run() {
    require_valid(graph_);
    answer_.layout = options_.sources ? Layout::row_major : graph_.matrix_layout();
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
    const bool is_in_place = is_graph_spent_ && !options_.sources;
    const std::size_t vertex_bytes =
        sizeof(Vertex) * ((request_.predecessors ? 1 : 0) + (request_.via ? 1 : 0));
    reserve(is_in_place ? 0 : bytes_of(type), bytes_of(type), vertex_bytes);
    answer_.distances = empty_weights(type, places);
    std::visit([&](auto& distances) { solve(distances, is_in_place); }, answer_.distances.values);
  }

  // A named GPU would refuse too, but only after the matrices were made on the host.
  void reserve(std::size_t new_bytes, std::size_t weight_bytes, std::size_t vertex_bytes) {
    const std::string what = fmt::format("finding the shortest paths among the {} vertices", n_);
    const auto n = static_cast<double>(n_);
    placement_.budget().take(
        what, static_cast<double>(rows_) * n * static_cast<double>(new_bytes + vertex_bytes));
    if (!context_.device().is_cuda() || options_.method == PathMethod::dijkstra || options_.sources)
      return;
    const auto entry_bytes =
        static_cast<double>(weight_bytes + std::min(vertex_bytes, sizeof(Vertex)));
    core::Backend& backend = core::Backend::of(context_);
    backend.run([&] { backend.require_memory(what, n * n * entry_bytes); });
  }

  template <Weight T>
  GraphForms<T> forms() {
    if (is_graph_spent_) return forms_of(context_, matrix_in_place<T>(*writable_));
    return {.vertices = n_,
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
  void solve(std::vector<T>& distances, bool is_in_place) {
    const GraphForms<T> graph = forms<T>();
    if (is_in_place) {
      distances = std::move(std::get<std::vector<T>>(writable_->weights.values));
    } else {
      distances.resize(rows_ * n_);
    }
    const PathTables<T> tables{{distances.data(), rows_, n_, answer_.layout},
                               table_for(request_.predecessors, answer_.predecessors),
                               table_for(request_.via, answer_.via)};
    static_cast<ShortestPathResult&>(answer_) =
        drive(context_, placement_, graph, tables, options_);
  }

  std::optional<MatrixView<Vertex>> table_for(bool is_wanted, Weights& owner) const {
    if (!is_wanted) return std::nullopt;
    Vertex* const data = owner.values.emplace<std::vector<Vertex>>(rows_ * n_).data();
    return MatrixView<Vertex>(data, rows_, n_, answer_.layout);
  }

  Context& context_;
  core::Placement placement_;
  const Graph& graph_;
  Graph* writable_;
  const std::function<Graph()>& read_again_;
  const GraphRequest& request_;
  const ShortestPathOptions& options_;
  Index n_;
  Index rows_;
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
