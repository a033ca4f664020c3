#include "paths_job.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/backend.hpp"
#include "paths/min_plus.hpp"
#include "paths/steps.hpp"
#include "run_job.hpp"

namespace pivotry::cli {
namespace {

using io::WeightType;
using paths::Method;
using paths::Record;

// One call of the library.
struct Attempt {
  WeightType type;
  Record record;
  bool is_in_place;
};

template <Weight T>
PathResult run_floyd(Context& context, MatrixView<T> distances, Record record,
                     MatrixView<Vertex> vertices, const PathOptions& options) {
  if (record == Record::nothing) return floyd_warshall(context, distances, options);
  if (record == Record::via) return floyd_warshall(context, distances, Via{vertices}, options);
  return floyd_warshall(context, distances, Predecessors{vertices}, options);
}

template <Weight T>
PathResult run_dijkstra(Context& context, std::span<const Edge<T>> edges, MatrixView<T> distances,
                        Record record, MatrixView<Vertex> vertices, const PathOptions& options) {
  if (record == Record::nothing) return dijkstra(context, edges, distances, options);
  return dijkstra(context, edges, distances, Predecessors{vertices}, options);
}

class PathsJob {
 public:
  PathsJob(const GraphInput& input, io::Graph& graph, const PathsRequest& request,
           const Options& options, Report& report)
      : input_(input),
        graph_(graph),
        request_(request),
        options_(options),
        report_(report),
        n_(graph.vertices()),
        edges_(io::count_edges(graph)),
        what_(fmt::format("finding the shortest paths among the {} vertices of {}", n_,
                          input.name())) {}

  PathsAnswer run() {
    // A call records one kind of vertex, so both kinds take two.
    const bool runs_twice = request_.wants_via && request_.wants_predecessors;
    Record record = request_.wants_predecessors ? Record::predecessors : Record::nothing;
    if (request_.wants_via) record = Record::via;

    WeightType type = graph_.weights.type();
    attempt(type, record, runs_twice);
    while (answer_.result.status == Status::out_of_range && can_widen(type)) {
      type = type == WeightType::i32 ? WeightType::i64 : WeightType::f64;
      attempt(type, record, runs_twice);
    }
    if (runs_twice && answer_.result.status == Status::ok) {
      attempt(type, Record::predecessors, /*has_sequel=*/false);
    }
    return std::move(answer_);
  }

 private:
  [[nodiscard]] bool can_widen(WeightType type) const {
    return io::is_integer(type) && !input_.forced_type();
  }

  // No shortest path has as many as n edges.
  [[nodiscard]] bool may_overflow(WeightType type) const {
    const double bound = static_cast<double>(n_) * io::largest_magnitude(graph_.weights);
    return type == WeightType::i32 ? !paths::safely_in_range<std::int32_t>(bound)
                                   : !paths::safely_in_range<std::int64_t>(bound);
  }

  // A whole matrix is overwritten, unless it may be needed again and came from a pipe.
  [[nodiscard]] bool may_work_in_place(WeightType type, bool has_sequel) const {
    if (!graph_.layout || graph_.weights.type() != type) return false;
    return input_.can_read_again() || !(has_sequel || (can_widen(type) && may_overflow(type)));
  }

  [[nodiscard]] double matrix_bytes(std::size_t entry_bytes) const {
    return static_cast<double>(n_ * n_) * static_cast<double>(entry_bytes);
  }

  void attempt(WeightType type, Record record, bool has_sequel) {
    answer_.distances = {};
    vertices_for(record) = {};
    if (std::exchange(is_graph_spent_, false)) input_.read_again(options_, graph_);
    answer_.distances = io::empty_weights(type, graph_.weights.places);
    const Attempt call{type, record, may_work_in_place(type, has_sequel)};

    const int vertex_matrices = (record == Record::nothing ? 0 : 1) + (has_sequel ? 1 : 0);
    const double more = matrix_bytes((call.is_in_place ? 0 : io::bytes_of(type)) +
                                     (vertex_matrices * sizeof(Vertex)));
    const std::size_t held = graph_.bytes() + answer_.via.bytes();
    require_host_room(options_, what_, held, more);

    const paths::GraphSize size{n_, edges_, io::bytes_of(type)};
    const auto estimate = [&](int threads) {
      return paths::estimate(size, threads, request_.method);
    };
    const Workload work{.activity = "finding paths",
                        .input_bytes = held + static_cast<std::size_t>(more),
                        .repays_gpu = [&](int threads) { return estimate(threads).gpu_is_faster; }};
    run_job(options_, work, report_, [&](Context& context, const Progress& progress) {
      answer_.method =
          context.device().is_cuda() ? Method::floyd : estimate(context.threads()).on_cpu;
      const PathOptions path_options{request_.check, request_.seed, progress};
      std::visit([&](auto& distances) { solve(context, call, path_options, distances); },
                 answer_.distances.values);
    });
  }

  // The library would refuse too, but only after the matrices were made on the host.
  template <Weight T>
  void require_room(Context& context, Record record) const {
    double bytes = 0;
    if (context.device().is_cuda()) {
      bytes = matrix_bytes(sizeof(T) + (record == Record::nothing ? 0 : sizeof(Vertex)));
    } else if (answer_.method == Method::dijkstra) {
      bytes = static_cast<double>(edges_) * sizeof(Edge<T>);
    }
    core::Backend& backend = core::Backend::of(context);
    backend.run([&] { backend.require_memory(what_, bytes); });
  }

  // Leaves the graph whole if the library refuses the job, which may then run on another device.
  template <Weight T>
  void solve(Context& context, const Attempt& call, const PathOptions& options,
             std::vector<T>& result) {
    require_room<T>(context, call.record);
    const bool is_floyd = answer_.method == Method::floyd;
    const std::vector<Edge<T>> edges = is_floyd ? std::vector<Edge<T>>() : io::edges_of<T>(graph_);
    std::vector<T> own;
    if (!call.is_in_place) own = is_floyd ? io::matrix_of<T>(graph_) : std::vector<T>(n_ * n_);
    const MatrixView<T> distances = call.is_in_place
                                        ? io::matrix_in_place<T>(graph_)
                                        : MatrixView<T>(own.data(), n_, n_, graph_.matrix_layout());
    std::vector<Vertex> recorded(call.record == Record::nothing ? 0 : n_ * n_);
    const MatrixView<Vertex> vertices(recorded.data(), n_, n_, distances.layout());

    answer_.result =
        is_floyd ? run_floyd(context, distances, call.record, vertices, options)
                 : run_dijkstra<T>(context, edges, distances, call.record, vertices, options);

    is_graph_spent_ = call.is_in_place;
    result = std::move(call.is_in_place ? std::get<std::vector<T>>(graph_.weights.values) : own);
    answer_.layout = distances.layout();
    vertices_for(call.record) = {std::move(recorded)};
  }

  io::Weights& vertices_for(Record record) {
    return record == Record::via ? answer_.via : answer_.predecessors;
  }

  const GraphInput& input_;
  io::Graph& graph_;
  const PathsRequest& request_;
  const Options& options_;
  Report& report_;
  Index n_;
  Index edges_;
  std::string what_;
  bool is_graph_spent_ = false;
  PathsAnswer answer_;
};

}  // namespace

PathsAnswer find_paths(const GraphInput& input, io::Graph& graph, const PathsRequest& request,
                       const Options& options, Report& report) {
  const Options placed =
      request.method == Method::dijkstra ? on_cpu(options, "--method dijkstra", report) : options;
  return PathsJob(input, graph, request, placed, report).run();
}

}  // namespace pivotry::cli
