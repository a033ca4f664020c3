// Liu, "The role of elimination trees in sparse factorization", 1990.
// Gilbert, Ng and Peyton, "An efficient algorithm to compute row and column counts for sparse
// Cholesky factorization", 1994.
#include "ordering/elimination_tree.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace pivotry::ordering {
namespace {

// A step becomes the parent of the roots above its earlier neighbours.
std::vector<int> parents_of(const Graph& graph, std::span<const int> order) {
  const std::vector<int> steps = inverse_of(order);
  std::vector<int> parents(order.size(), -1);
  std::vector<int> shortcuts(order.size(), -1);
  for (int step = 0; step < graph.vertices(); ++step) {
    for (const int neighbour : graph[order[step]]) {
      for (int node = steps[neighbour]; node >= 0 && node < step;) {
        if (shortcuts[node] < 0) parents[node] = step;
        node = std::exchange(shortcuts[node], step);
      }
    }
  }
  return parents;
}

// A row of the factor is a subtree, and a column's count is the number of those that hold it. So
// each row puts 1 on its entries, and −1 where the paths from consecutive ones meet and above its
// own step, and the counts are the sums over the descendants.
std::vector<int> counts_of(const Graph& graph, std::span<const int> order,
                           std::span<const int> parents) {
  const int n = graph.vertices();
  const std::vector<int> steps = inverse_of(order);
  std::vector<int> counts(n);
  std::vector<int> last_entries(n, -1);
  std::vector<int> links(n);
  std::iota(links.begin(), links.end(), 0);
  const auto add_entry = [&](int row, int step) {
    ++counts[step];
    int meeting = std::exchange(last_entries[row], step);
    if (meeting < 0) return;
    while (links[meeting] != meeting) meeting = links[meeting] = links[links[meeting]];
    --counts[meeting];
  };
  for (int step = 0; step < n; ++step) {
    add_entry(step, step);
    for (const int neighbour : graph[order[step]]) {
      if (steps[neighbour] > step) add_entry(steps[neighbour], step);
    }
    if (const int parent = parents[step]; parent >= 0) {
      links[step] = parent;
      counts[parent] += counts[step] - 1;
    }
  }
  return counts;
}

}  // namespace

std::vector<int> inverse_of(std::span<const int> order) {
  std::vector<int> places(order.size());
  for (int place = 0; const int number : order) places[number] = place++;
  return places;
}

std::vector<int> postorder(std::span<const int> parents) {
  const auto n = static_cast<int>(parents.size());
  std::vector<int> sizes(n, 1);
  for (int node = 0; node < n; ++node) {
    if (parents[node] >= 0) sizes[parents[node]] += sizes[node];
  }
  // Each subtree takes the last places that are left in its parent's.
  std::vector<int> ends(n);
  std::vector<int> order(n);
  for (int node = n - 1, end_of_roots = n; node >= 0; --node) {
    int& end = parents[node] >= 0 ? ends[parents[node]] : end_of_roots;
    ends[node] = end - 1;
    order[end - 1] = node;
    end -= sizes[node];
  }
  return order;
}

EliminationTree::EliminationTree(const Graph& graph, std::span<const int> given) {
  const std::vector<int> given_parents = parents_of(graph, given);
  const std::vector<int> nodes = postorder(given_parents);
  const std::vector<int> steps = inverse_of(nodes);
  for (const int node : nodes) {
    order.push_back(given[node]);
    parents.push_back(given_parents[node] < 0 ? -1 : steps[given_parents[node]]);
  }
  counts = counts_of(graph, order, parents);
}

double EliminationTree::entries() const {
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

double EliminationTree::flops() const {
  return std::accumulate(counts.begin(), counts.end(), 0.0,
                         [](double sum, double count) { return sum + count * count; });
}

int EliminationTree::height() const {
  std::vector<int> depths(parents.size());
  for (Index step = std::ssize(parents) - 1; step >= 0; --step)
    depths[step] = 1 + (parents[step] < 0 ? 0 : depths[parents[step]]);
  return depths.empty() ? 0 : std::ranges::max(depths);
}

}  // namespace pivotry::ordering
