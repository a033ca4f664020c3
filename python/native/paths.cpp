// All-pairs shortest paths.
#include "pivotry/paths.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <omp.h>

#include <optional>
#include <vector>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "paths/chosen_sources.hpp"
#include "paths/method.hpp"

namespace pivotry::python {
namespace {

using Recorded = std::optional<MatrixView<Vertex>>;

// Runs method(context, distances, predecessors, options), and returns the status and the negative
// cycle.
template <class Method>
nb::tuple find_paths(const Settings& settings, const Output& distances,
                     const std::optional<Output>& predecessors, bool check, Method method) {
  Call call(settings);
  const PathOptions options{.check = check, .progress = call.progress()};
  Recorded recorded;
  if (predecessors) recorded = matrix_of<Vertex>(*predecessors);
  PathResult result = with_type<double, float>(distances, [&]<class T>(T /*type*/) {
    return call.run([&](Context& context) {
      return method(context, matrix_of<T>(distances), recorded, options);
    });
  });
  return nb::make_tuple(to_string(result.status), to_numpy(std::move(result.cycle)));
}

nb::tuple run_floyd(const Settings& settings, const Output& distances,
                    const std::optional<Output>& predecessors, bool check) {
  const auto method = [](Context& context, auto view, const Recorded& recorded,
                         const PathOptions& options) {
    if (!recorded) return floyd_warshall(context, view, options);
    return floyd_warshall(context, view, Predecessors{*recorded}, options);
  };
  return find_paths(settings, distances, predecessors, check, method);
}

// The weights have the type of the distances, which have a row for each source or else each vertex.
nb::tuple run_dijkstra(const Settings& settings, const Output& distances,
                       const std::optional<Output>& predecessors, bool check,
                       const HostVector<Vertex>& tails, const HostVector<Vertex>& heads,
                       const Input& weights, const std::optional<HostVector<Vertex>>& sources) {
  const auto method = [&]<class T>(Context& context, MatrixView<T> view, const Recorded& recorded,
                                   const PathOptions& options) {
    std::vector<Edge<T>> edges(tails.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i] = {tails(i), heads(i), static_cast<const T*>(weights.data())[i]};
    }
    if (sources)
      return paths::search_from<T>(context, edges, span_of(*sources), view, recorded, options);
    if (!recorded) return dijkstra<T>(context, edges, view, options);
    return dijkstra<T>(context, edges, view, Predecessors{*recorded}, options);
  };
  return find_paths(settings, distances, predecessors, check, method);
}

bool dijkstra_is_faster(Index vertices, Index edges, std::size_t weight_bytes) {
  const paths::GraphSize size{vertices, edges, weight_bytes};
  return paths::estimate(size, omp_get_max_threads()).on_cpu == paths::Method::dijkstra;
}

}  // namespace

void bind_paths(nb::module_& module) {
  const nb::arg any;
  module.def("floyd_warshall", run_floyd, any, any, nb::arg().none(), any);
  module.def("dijkstra", run_dijkstra, any, any, nb::arg().none(), any, any, any, any,
             nb::arg().none());
  module.def("dijkstra_is_faster", dijkstra_is_faster);
}

}  // namespace pivotry::python
