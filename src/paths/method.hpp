// Which method, and on which device, finds a graph's distances soonest.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "pivotry/view.hpp"

namespace pivotry::paths {

enum class Method : std::uint8_t { floyd, dijkstra };

constexpr std::string_view to_string(Method method) {
  return method == Method::floyd ? "floyd" : "dijkstra";
}

struct GraphSize {
  Index vertices = 0;
  Index edges = 0;
  std::size_t weight_bytes = 4;
};

struct Estimate {
  Method on_cpu = Method::floyd;
  /// Floyd-Warshall on a GPU that has yet to be started would finish before that.
  bool gpu_is_faster = false;
};

/// With a `required` method, only the device is left to choose.
inline Estimate estimate(const GraphSize& graph, int cpu_threads,
                         std::optional<Method> required = {}) {
  // Relaxations a second: for each CPU thread, and for a whole GPU.
  const bool is_wide = graph.weight_bytes > 4;
  const double cpu_rate = is_wide ? 1.25e10 : 2.5e10;
  const double gpu_rate = is_wide ? 4e12 : 1.2e13;
  constexpr double kGpuStartSeconds = 1;
  // In one search: for each level of the heap that a vertex passes, and for each edge. These fit
  // random, road and airline graphs of 1,000 to 5,000 vertices to within a factor of three.
  constexpr double kHeapLevelSeconds = 3.5e-9;
  constexpr double kEdgeSeconds = 3e-9;

  const auto n = static_cast<double>(graph.vertices);
  const auto edges = static_cast<double>(graph.edges);
  const double search =
      (std::min(n, edges) * std::log2(n + 1) * kHeapLevelSeconds) + (edges * kEdgeSeconds);
  const double dijkstra = n * search / cpu_threads;
  const double floyd = n * n * n / (cpu_rate * cpu_threads);
  const double floyd_on_gpu = kGpuStartSeconds + (n * n * n / gpu_rate);

  const Method on_cpu = required.value_or(dijkstra < floyd ? Method::dijkstra : Method::floyd);
  const double on_cpu_seconds = on_cpu == Method::floyd ? floyd : dijkstra;
  return {on_cpu, required != Method::dijkstra && floyd_on_gpu < on_cpu_seconds};
}

}  // namespace pivotry::paths
