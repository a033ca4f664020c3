// Shortest paths.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <sys/mman.h>

#include <memory>
#include <variant>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::python {
namespace {

// The tails, the heads, and weights of the distances' type.
using EdgeArrays = std::tuple<HostVector<Vertex>, HostVector<Vertex>, Input>;
using Chosen = std::optional<HostVector<Vertex>>;

// As NumPy does for its own arrays. Small pages' faults take a fifth of a search from one source.
void ask_for_huge_pages(void* data, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, data, bytes) != nullptr)
    madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

// Returns use(edges).
template <class T, class Use>
auto with_edges(const EdgeArrays& arrays, Use use) {
  const auto& [tails, heads, weights] = arrays;
  const auto edges = std::make_unique_for_overwrite<Edge<T>[]>(tails.size());
  ask_for_huge_pages(edges.get(), tails.size() * sizeof(Edge<T>));
  for (std::size_t i = 0; i < tails.size(); ++i)
    edges[i] = {tails(i), heads(i), static_cast<const T*>(weights.data())[i]};
  return use(Edges<T>(edges.get(), tails.size()));
}

class Prepared {
 public:
  Prepared(const Settings& settings, Index vertices, const EdgeArrays& arrays, std::uint8_t method)
      : graph_(prepare(settings, vertices, arrays, static_cast<PathMethod>(method))) {}

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): the generic lambda uses `this`.
  void set_weights(const Settings& settings, const Input& weights) {
    Call call(settings);
    call.run([&](Context& context) {
      return with_type<double, float>(weights, [&]<class T>(T /*type*/) {
        as<T>().set_weights(context, {static_cast<const T*>(weights.data()), weights.size()},
                            call.progress());
        return true;
      });
    });
  }

  template <class T>
  PreparedGraph<T>& as() {
    return std::get<PreparedGraph<T>>(graph_);
  }

 private:
  using Either = std::variant<PreparedGraph<double>, PreparedGraph<float>>;

  static Either prepare(const Settings& settings, Index vertices, const EdgeArrays& arrays,
                        PathMethod method) {
    Call call(settings);
    return call.run([&](Context& context) {
      return with_type<double, float>(std::get<Input>(arrays), [&]<class T>(T /*type*/) {
        return with_edges<T>(arrays, [&](Edges<T> edges) {
          return Either(PreparedGraph<T>(context, vertices, edges, {method, call.progress()}));
        });
      });
    });
  }

  Either graph_;
};

// Returns the status and the negative cycle.
nb::tuple find_paths(const Settings& settings, Index vertices,
                     const std::variant<Prepared*, EdgeArrays, Output>& graph, std::uint8_t method,
                     bool check, const Output& distances, const std::optional<Output>& predecessors,
                     const Chosen& sources, const Chosen& targets, std::optional<double> limit) {
  Call call(settings);
  ShortestPathOptions options{.method = static_cast<PathMethod>(method),
                              .check = check,
                              .progress = call.progress(),
                              .limit = limit};
  if (sources) options.sources = span_of(*sources);
  if (targets) options.targets = span_of(*targets);
  const auto run_as = [&]<class T>(Context& context, T /*type*/) {
    PathTables<T> tables{matrix_of<T>(distances)};
    if (predecessors) tables.predecessors = matrix_of<Vertex>(*predecessors);
    if (const auto* const prepared = std::get_if<Prepared*>(&graph))
      return (*prepared)->as<T>().shortest_paths(context, tables, options);
    if (const auto* const matrix = std::get_if<Output>(&graph))
      return shortest_paths(context, matrix_of<T>(*matrix), tables, options);
    return with_edges<T>(std::get<EdgeArrays>(graph), [&](Edges<T> edges) {
      return shortest_paths<T>(context, vertices, edges, tables, options);
    });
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
  const auto optional = nb::arg().none();
  nb::class_<Prepared>(module, "PreparedGraph")
      .def(nb::init<const Settings&, Index, const EdgeArrays&, std::uint8_t>())
      .def("set_weights", &Prepared::set_weights);
  module.def("shortest_paths", find_paths, any, any, any, any, any, any, optional, optional,
             optional, optional);
  module.def("route", find_route);
}

}  // namespace pivotry::python
