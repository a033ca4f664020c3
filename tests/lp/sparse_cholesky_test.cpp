// The barrier method's factor alone, by the residuals that plain loops find.
#include <cmath>
#include <functional>

#include "core/dispatch.hpp"
#include "lp/barrier/cholesky/factor.hpp"
#include "lp/barrier/steps.hpp"
#include "lp/fixture.hpp"
#include "ordering/graphs.hpp"
#include "ordering/orders.hpp"

namespace pivotry::test {
namespace {

using ordering::Graph;
using Entry = std::function<double(int, int)>;

// Returns x with A·x = b, by the vertices.
Numbers solve(Context& context, const Graph& graph, int positive, const Entry& entry,
              const Numbers& b, int cpu_width) {
  namespace barrier = lp::barrier;
  const bool is_gpu = context.device().is_cuda();
  const barrier::Fronts fronts(graph, {graph, ordering::minimum_degree(graph)}, positive, is_gpu);
  const barrier::Schedule schedule(fronts, is_gpu ? barrier::kGpuTileWidth : cpu_width);
  const std::vector<int> unknowns = ordering::inverse_of(fronts.vertices);
  Numbers matrix(fronts.factor_size);
  Numbers side;
  for (int k = 0; const int v : fronts.vertices) {
    matrix[fronts.place_of(k, k)] = entry(v, v);
    for (const int w : graph[v]) {
      if (unknowns[w] > k) matrix[fronts.place_of(unknowns[w], k)] = entry(v, w);
    }
    side.push_back(b[v]);
    ++k;
  }
  Numbers x(b.size());
  core::Backend& backend = core::Backend::of(context);
  backend.run([&] {
    barrier::Resident memory(backend);
    const barrier::FactorView view = barrier::make_factor(memory, fronts, schedule);
    const auto steps = core::dispatch(
        backend, [&] { return barrier::make_cpu_steps(backend.threads(), [] { return false; }); },
        [](auto& gpu) { return barrier::make_cuda_steps(gpu); });
    memory.copy(view.factor, matrix.data(), fronts.factor_size);
    steps->factor(view);
    auto* const solved = memory.allocate<double>(view.unknowns);
    steps->solve(view, memory.copy(side), solved);
    for (int k = 0; const double value : memory.fetch(solved, view.unknowns))
      x[fronts.vertices[k++]] = value;
  });
  return x;
}

Numbers times(const Graph& graph, const Entry& entry, const Numbers& x) {
  Numbers b(x.size());
  for (int v = 0; v < graph.vertices(); ++v) {
    b[v] = entry(v, v) * x[v];
    for (const int w : graph[v]) b[v] += entry(v, w) * x[w];
  }
  return b;
}

Numbers some_unknowns(const Graph& graph) {
  Numbers x(graph.vertices());
  for (int v = 0; v < graph.vertices(); ++v) x[v] = std::cos(v);
  return x;
}

using SparseCholesky = OnTarget;
PIVOTRY_TEST_ON(SparseCholesky, Target::cpu, Target::cuda);

// The fronts reach several tiles, of both signs and with hundreds of children.
TEST_P(SparseCholesky, ItSolvesQuasiDefiniteSystemsToTheSameBitsOnAnyThreads) {
  Context one = make_context(GetParam(), {.threads = 1});
  Context three = make_context(GetParam(), {.threads = 3});
  for (const Graph& graph : {grid_graph(1), grid_graph(8, 0, 64), grid_graph(12, 0, 129),
                             grid_graph(45, 0, 2), grid_graph(35, 1500)}) {
    for (const int positive : {graph.vertices(), graph.vertices() * 2 / 3}) {
      const Entry entry = [&](int v, int w) {
        if (v != w) return std::sin(v + w + 1.0 * v * w);
        return (v < positive ? 1 : -1) * (1 + static_cast<double>(graph[v].size()));
      };
      const Numbers x = some_unknowns(graph);
      const Numbers b = times(graph, entry, x);
      const int width = positive == graph.vertices() ? 128 : 24;
      const Numbers found = solve(three, graph, positive, entry, b, width);
      expect_near(found, x, 1e-12);
      EXPECT_TRUE(same_bits(solve(one, graph, positive, entry, b, width), found));
    }
  }
}

// A graph's Laplacian has the constants for its null space.
TEST_P(SparseCholesky, ASingularSystemThatHasASolutionGetsOne) {
  const Graph graph = grid_graph(20, 300);
  const Entry laplacian = [&](int v, int w) {
    return v == w ? static_cast<double>(graph[v].size()) : -1.0;
  };
  const Numbers b = times(graph, laplacian, some_unknowns(graph));
  const Numbers found = solve(context(), graph, graph.vertices(), laplacian, b, 32);
  expect_near(times(graph, laplacian, found), b, 1e-10);
}

}  // namespace
}  // namespace pivotry::test
