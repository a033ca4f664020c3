#include "paths/driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/for_each_task.hpp"
#include "paths/choice.hpp"
#include "paths/elimination/reweighting.hpp"
#include "paths/floyd/tables.hpp"
#include "paths/graph/through_host.hpp"
#include "paths/graph/validation.hpp"
#include "paths/search/dijkstra.hpp"

namespace pivotry::paths {
namespace {

using elimination::Outcome;

void require_vertices(const Chosen& chosen, std::string_view role, Index n) {
  for (const Vertex vertex : chosen.value_or(std::span<const Vertex>())) {
    if (vertex >= 0 && vertex < n) continue;
    throw UsageError(
        fmt::format("the {} {}, counted from 0, is not among the {} vertices", role, vertex, n));
  }
}

void require_valid(const ShortestPathOptions& options, Index n, bool has_via) {
  const bool names_other = options.method != PathMethod::automatic;
  if (has_via && names_other && options.method != PathMethod::floyd) {
    throw UsageError(fmt::format("via needs the method floyd, since {} records no pivots",
                                 to_string(options.method)));
  }
  if (options.limit && !(*options.limit >= 0)) throw UsageError("the limit must be at least 0");
  if (options.limit && (has_via || (names_other && options.method != PathMethod::dijkstra)))
    throw UsageError("a limit needs Dijkstra's search, so name no other method");
  require_vertices(options.sources, "source", n);
  require_vertices(options.targets, "target", n);
}

template <class T>
class Driver {
 public:
  Driver(Context& home, core::Placement& placement, const GraphForms<T>& graph,
         const Destination<T>& destination, const ShortestPathOptions& options, Kept<T>& kept)
      : home_(home),
        placement_(placement),
        graph_(graph),
        destination_(destination),
        options_(options),
        kept_(kept),
        pairs_{graph.vertices, options.sources, options.targets},
        at_home_(core::Placement::processor_of(home)),
        on_cpu_(cost::Processor::cpu(home.threads())) {
    require_valid(options, graph.vertices, destination.has_via);
    choice_.work = {.vertices = graph.vertices,
                    .weight_bytes = sizeof(T),
                    .is_integer = std::is_integral_v<T>,
                    .sources = pairs_.rows(),
                    .targets = pairs_.columns(),
                    .has_predecessors = destination.has_predecessors,
                    .is_on_device = destination.memory == Memory::device,
                    .host_threads = home.threads()};
    choice_.allows_floyd = allows(PathMethod::floyd);
    choice_.allows_search = allows(PathMethod::dijkstra);
  }

  // Ordering may not pay, so it is tried only where it would lose little.
  void order_if_promising() {
    constexpr double kShareAtRisk = 0.35;
    if (kept_ || !allows(PathMethod::elimination) || is_empty()) return;
    double most_seconds = std::numeric_limits<double>::infinity();
    if (options_.method == PathMethod::automatic) {
      const double listing = graph_.is_dense ? choice_.work.listing_seconds() : 0;
      if (listing > kShareAtRisk * choice_.best_seconds(at_home_) && at_home_.is_gpu) return;
      count_edges();
      const double best = std::min(choice_.best_seconds(at_home_), choice_.best_seconds(on_cpu_));
      most_seconds = kShareAtRisk * best;
      if (cost::ordering_seconds(graph_.vertices, choice_.work.edges, 0) > most_seconds) return;
    }
    const bool had_room = has_room_for([&] {
      elimination::require_orderable(core::Backend::of(home_), graph_.vertices,
                                     std::ssize(edges()));
    });
    if (!had_room) return;
    const auto neighbours =
        elimination::neighbours_of(static_cast<Vertex>(graph_.vertices), edges());
    if (auto order = elimination::find_order(neighbours, most_seconds, options_.progress))
      kept_ = std::make_unique<elimination::Elimination<T>>(std::move(*order));
  }

  void factor_if_best() {
    weigh_elimination();
    const auto job = [&](Context& context) {
      if (best_in(context) != PathMethod::elimination) return kept_.reset();
      std::ignore = kept_->factor(context, edges(), options_.progress);
    };
    if (!has_room_for([&] { placement_.run(best_seconds(), job); })) kept_.reset();
  }

  ShortestPathResult run() {
    weigh_elimination();
    make_tables();
    const auto search = [&](Context& context) { run_by(PathMethod::dijkstra, context); };
    if (options_.method == PathMethod::dijkstra || options_.limit) {
      placement_.run_on_cpu("the method dijkstra", search);
    } else if (leaves_gpu()) {
      placement_.run_on_cpu("a search from few sources", search);
    } else if (!runs_best()) {
      const std::string_view obstacle = obstacle_;
      placement_.run_on_cpu("a search", search);
      if (options_.method == PathMethod::elimination && result_.status == Status::ok) {
        placement_.warn(
            Warning::Kind::speed,
            fmt::format("the graph is searched, and not eliminated, since {}", obstacle));
      }
    }
    return result_;
  }

 private:
  // A matrix on a GPU would have to come to the host even to be counted.
  [[nodiscard]] bool allows(PathMethod method) const {
    if (options_.method != PathMethod::automatic) return method == options_.method;
    if (options_.limit) return method == PathMethod::dijkstra;
    const bool is_on_gpu = graph_.matrix && graph_.matrix->memory() == Memory::device;
    return method == PathMethod::floyd || !(destination_.has_via || is_on_gpu);
  }

  [[nodiscard]] bool is_empty() const { return pairs_.rows() == 0 || pairs_.columns() == 0; }

  // If the method was not named, too little memory is a reason to take another.
  template <class Work>
  bool has_room_for(const Work& work) const {
    try {
      work();
    } catch (const MemoryError&) {
      if (options_.method != PathMethod::automatic) throw;
      return false;
    }
    return true;
  }

  // Counting a matrix's edges takes a pass over it, so it is done only for a real choice.
  void count_edges() {
    if (!std::exchange(is_counted_, true)) choice_.work.edges = graph_.count_edges();
  }

  std::span<const Edge<T>> edges() {
    if (!graph_.list_edges) return graph_.edges;
    if (!listed_) {
      count_edges();
      placement_.budget().require(
          fmt::format("listing the edges among {} vertices", graph_.vertices),
          static_cast<double>(choice_.work.edges) * sizeof(Edge<T>));
      listed_ = graph_.list_edges();
      require_edges<T>(*listed_, graph_.vertices);
    }
    return *listed_;
  }

  void weigh_elimination() {
    const bool has_one_way = at_home_.is_gpu && !options_.sources && !options_.targets && !kept_;
    if (choice_.allows_search && !has_one_way) count_edges();
    if (!kept_ || !allows(PathMethod::elimination)) return;
    choice_.elimination = kept_->work_for(pairs_, destination_.has_predecessors);
    choice_.is_factored_on_cpu = kept_->is_factored_on(on_cpu_);
    choice_.is_factored_on_gpu = kept_->is_factored_on(cost::Processor::fastest_gpu());
  }

  [[nodiscard]] PathMethod best_on(const cost::Processor& processor) const {
    if (options_.method != PathMethod::automatic) return options_.method;
    const bool must_search = !choice_.allows_floyd && !choice_.elimination;
    return must_search ? PathMethod::dijkstra : choice_.best_on(processor);
  }

  PathMethod best_in(Context& context) const {
    return best_on(core::Placement::processor_of(context));
  }

  [[nodiscard]] core::Placement::Seconds best_seconds() const {
    return [this](const cost::Processor& processor) { return choice_.best_seconds(processor); };
  }

  // A GPU that was named keeps the job while that is quick, or quicker than searching.
  [[nodiscard]] bool leaves_gpu() const {
    constexpr double kQuickSeconds = 0.1;
    if (!at_home_.is_gpu || !choice_.allows_search) return false;
    if (!options_.sources && !options_.targets && choice_.allows_floyd) return false;
    return choice_.best_seconds(at_home_) >
           std::max(kQuickSeconds, choice_.seconds(PathMethod::dijkstra, on_cpu_));
  }

  void make_tables() {
    const bool may_band = destination_.take_band && destination_.band_rows < pairs_.rows() &&
                          (choice_.allows_search || choice_.elimination);
    is_banded_ = may_band && (!destination_.has_room || best_on(at_home_) != PathMethod::floyd);
    choice_.allows_floyd &= !is_banded_;
    tables_ = destination_.make(is_banded_ ? destination_.band_rows : pairs_.rows(),
                                leaves_gpu() ? PathMethod::dijkstra : best_on(at_home_));
    if (is_banded_) sources_ = list_of(options_.sources, graph_.vertices);
  }

  // Returns false if elimination was chosen, and a search must do the rest in its place.
  bool runs_best() {
    try {
      placement_.run(best_seconds(), [&](Context& context) { run_by(best_in(context), context); });
    } catch (const MemoryError&) {
      if (result_.method != PathMethod::elimination || !choice_.allows_search) throw;
      kept_.reset();
      return false;
    }
    return obstacle_.empty();
  }

  // It goes on from the first row that is not done.
  void run_by(PathMethod method, Context& context) {
    result_.method = method;
    double done = 0;
    if (method == PathMethod::elimination && !is_empty()) {
      const cost::Processor processor = core::Placement::processor_of(context);
      done = choice_.factor_seconds(processor) / choice_.seconds(method, processor);
      if (!accepts(kept_->factor(context, edges(), core::part_of(options_.progress, 0, done))))
        return;
    }
    const auto share = [&](Index row) {
      return std::lerp(
          done, 1.0, static_cast<double>(row) / std::max(static_cast<double>(pairs_.rows()), 1.0));
    };
    do {
      const core::Range rows = core::Range{next_row_, pairs_.rows()}.head(tables_.distances.rows());
      Pairs pairs = pairs_;
      if (is_banded_) pairs.sources = std::span(sources_).subspan(rows.first, rows.size());
      const PathOptions options{
          options_.check, options_.seed,
          core::part_of(options_.progress, share(rows.first), share(rows.last))};
      if (!accepts(fill_by(method, context, pairs, rows_of(tables_, {0, rows.size()}), options)))
        return;
      if (is_banded_) destination_.take_band(rows.size());
      next_row_ = rows.last;
    } while (next_row_ < pairs_.rows());
  }

  bool accepts(Outcome outcome) {
    if (outcome.obstacle == elimination::kTooLong && destination_.has_wider_type)
      outcome = {{Status::out_of_range}};
    obstacle_ = outcome.obstacle;
    outcome.check.sources += result_.check.sources;
    static_cast<PathResult&>(result_) = std::move(outcome);
    return obstacle_.empty() && result_.status == Status::ok;
  }

  Outcome fill_by(PathMethod method, Context& context, const Pairs& pairs,
                  const PathTables<T>& tables, const PathOptions& options) {
    if (method == PathMethod::floyd)
      return {FloydTables<T>(context, placement_.budget(), graph_, pairs, tables, options).fill()};
    if (is_empty()) return {{.check = {.passed = options.check}}};
    const Fill<T, Outcome> fill = [&](const Pairs& part, const PathTables<T>& own,
                                      const PathOptions& for_part) {
      return method == PathMethod::dijkstra ? Outcome{search(context, part, own, for_part)}
                                            : sweep(context, part, own, for_part);
    };
    // A search writes only on the host, and a sweep finds predecessors only for whole rows.
    const bool is_direct = method == PathMethod::dijkstra ? destination_.memory == Memory::host
                                                          : !(tables.predecessors && pairs.targets);
    if (is_direct) return fill(pairs, tables, options);
    return through_host<T, Outcome>(core::Backend::of(home_), placement_.budget(), pairs, tables,
                                    options, method == PathMethod::elimination, fill);
  }

  PathResult search(Context& context, const Pairs& pairs, const PathTables<T>& tables,
                    const PathOptions& options) {
    if (pairs.sources || pairs.targets || options_.limit)
      return search_from<T>(context, edges(), pairs, tables, options, options_.limit);
    if (!tables.predecessors) return dijkstra<T>(context, edges(), tables.distances, options);
    return dijkstra<T>(context, edges(), tables.distances, Predecessors{*tables.predecessors},
                       options);
  }

  Outcome sweep(Context& context, const Pairs& pairs, const PathTables<T>& tables,
                const PathOptions& options) {
    cost::Paths one_search = choice_.work;
    one_search.sources = 1;
    one_search.edges = std::ssize(edges());
    const cost::Processor processor = core::Placement::processor_of(context);
    const double sweep_seconds =
        choice_.seconds(PathMethod::elimination, processor) - choice_.factor_seconds(processor);
    return kept_->fill(context, edges(), pairs, tables, options,
                       one_search.dijkstra_seconds(on_cpu_) > sweep_seconds);
  }

  Context& home_;
  core::Placement& placement_;
  const GraphForms<T>& graph_;
  const Destination<T>& destination_;
  const ShortestPathOptions& options_;
  Kept<T>& kept_;
  Pairs pairs_;
  cost::Processor at_home_;
  cost::Processor on_cpu_;
  Choice choice_;
  bool is_counted_ = false;
  std::optional<std::vector<Edge<T>>> listed_;

  PathTables<T> tables_{{nullptr, 0, 0}};
  bool is_banded_ = false;
  std::vector<Vertex> sources_;
  Index next_row_ = 0;
  ShortestPathResult result_;
  std::string_view obstacle_;
};

}  // namespace

template <class T>
ShortestPathResult drive(Context& context, core::Placement& placement, const GraphForms<T>& graph,
                         const Destination<T>& destination, const ShortestPathOptions& options,
                         Kept<T>* kept) {
  Kept<T> own;
  Driver<T> driver(context, placement, graph, destination, options, kept != nullptr ? *kept : own);
  if (kept == nullptr || options.method == PathMethod::elimination) driver.order_if_promising();
  return driver.run();
}

template <class T>
void prepare(Context& context, core::Placement& placement, const GraphForms<T>& graph,
             const PrepareOptions& options, Kept<T>& kept) {
  // It is judged as for all pairs.
  const ShortestPathOptions all{.method = options.method, .progress = options.progress};
  const Destination<T> nowhere{.memory = core::Backend::of(context).memory()};
  Driver<T> driver(context, placement, graph, nowhere, all, kept);
  driver.order_if_promising();
  if (kept) driver.factor_if_best();
}

#define PIVOTRY_INSTANTIATE(T)                                                                    \
  template ShortestPathResult drive(Context&, core::Placement&, const GraphForms<T>&,             \
                                    const Destination<T>&, const ShortestPathOptions&, Kept<T>*); \
  template void prepare(Context&, core::Placement&, const GraphForms<T>&, const PrepareOptions&,  \
                        Kept<T>&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths
