#include "ordering/orders.hpp"

#include <amd.h>
#include <metis.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <numeric>

#include "core/host_memory.hpp"
#include "pivotry/error.hpp"

namespace pivotry::ordering {
namespace {

void require_room(const Graph& graph, double bytes_per_edge) {
  core::require_host_memory("ordering a sparse matrix",
                            bytes_per_edge * (graph.offsets.back() + 8.0 * graph.vertices()));
}

std::vector<int> natural_order(const Graph& graph) {
  std::vector<int> order(graph.vertices());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

std::vector<int> minimum_degree(const Graph& graph) {
  std::vector<int> order = natural_order(graph);
  if (graph.neighbours.empty()) return order;
  require_room(graph, 6);
  if (amd_order(graph.vertices(), graph.offsets.data(), graph.neighbours.data(), order.data(),
                nullptr, nullptr) != AMD_OK) {
    throw MemoryError("ordering a sparse matrix needs more memory than there is");
  }
  return order;
}

// METIS_NodeND would take over the process's SIGTERM and SIGABRT meanwhile, which this entry does
// not. METIS seeds rand() and draws from it, so that gets another state for the call.
std::vector<int> nested_dissection(const Graph& graph) {
  std::vector<int> order = natural_order(graph);
  if (graph.neighbours.empty()) return order;
  require_room(graph, 60);
  std::vector<idx_t> offsets(graph.offsets.begin(), graph.offsets.end());
  std::vector<idx_t> neighbours(graph.neighbours.begin(), graph.neighbours.end());
  std::vector<idx_t> vertices(order.size());
  std::vector<idx_t> steps(order.size());
  std::array<idx_t, 3> sizes{};

  static std::mutex mutex;
  alignas(int) static std::array<char, 128> state;
  const std::scoped_lock lock(mutex);
  char* const callers_state = initstate(1, state.data(), state.size());
  METIS_NodeNDP(graph.vertices(), offsets.data(), neighbours.data(), nullptr, 2, nullptr,
                vertices.data(), steps.data(), sizes.data());
  setstate(callers_state);
  std::ranges::copy(vertices, order.begin());
  return order;
}

}  // namespace pivotry::ordering
