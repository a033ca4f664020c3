// Shortest paths.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <sys/mman.h>

#include <memory>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::python {
namespace {

// The tails, the heads, and weights of the distances' type.
using EdgeArrays = std::tuple<HostVector<Vertex>, HostVector<Vertex>, Input>;

// As NumPy does for its own arrays. Small pages' faults take a fifth of a search from one source.
void ask_for_huge_pages(void* data, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, data, bytes) != nullptr)
    madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

// Returns the status and the negative cycle.
nb::tuple find_paths(const Settings& settings, const std::variant<EdgeArrays, Output>& graph,
                     std::uint8_t method, bool check, const Output& distances,
                     const std::optional<Output>& predecessors,
                     const std::optional<HostVector<Vertex>>& sources) {
  Call call(settings);
  ShortestPathOptions options{
      .method = static_cast<PathMethod>(method), .check = check, .progress = call.progress()};
  if (sources) options.sources = span_of(*sources);
  const auto run_as = [&]<class T>(Context& context, T /*type*/) {
    PathTables<T> tables{matrix_of<T>(distances)};
    if (predecessors) tables.predecessors = matrix_of<Vertex>(*predecessors);
    if (const auto* const matrix = std::get_if<Output>(&graph))
      return shortest_paths(context, matrix_of<T>(*matrix), tables, options);
    const auto& [tails, heads, weights] = std::get<EdgeArrays>(graph);
    const auto edges = std::make_unique_for_overwrite<Edge<T>[]>(tails.size());
    ask_for_huge_pages(edges.get(), tails.size() * sizeof(Edge<T>));
    for (std::size_t i = 0; i < tails.size(); ++i) {
      edges[i] = {tails(i), heads(i), static_cast<const T*>(weights.data())[i]};
    }
    return shortest_paths<T>(context, {edges.get(), tails.size()}, tables, options);
  };
  ShortestPathResult result = call.run([&](Context& context) {
    return with_type<double, float>(distances, [&](auto type) { return run_as(context, type); });
  });
  return nb::make_tuple(to_string(result.status), to_numpy(std::move(result.cycle)));
}

nb::object find_route(const HostVector<Vertex>& row, Vertex from, Vertex to) {
  return to_numpy(route({row.data(), 1, static_cast<Index>(row.size())}, from, to));
}

}  // namespace

void bind_paths(nb::module_& module) {
  const nb::arg any;
  module.def("shortest_paths", find_paths, any, any, any, any, any, nb::arg().none(),
             nb::arg().none());
  module.def("route", find_route);
}

}  // namespace pivotry::python
