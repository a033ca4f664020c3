#include "paths/elimination/order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>

#include "core/background.hpp"
#include "core/host_memory.hpp"
#include "ordering/elimination_tree.hpp"
#include "ordering/orders.hpp"
#include "pivotry/error.hpp"

namespace pivotry::paths::elimination {
namespace {

using ordering::EliminationTree;
using ordering::Graph;

struct BreadthFirst {
  explicit BreadthFirst(const Graph& graph) {
    std::vector<std::uint8_t> is_seen(graph.vertices(), 0);
    const auto see = [&](int vertex) {
      if (std::exchange(is_seen[vertex], 1) == 0) vertices.push_back(vertex);
    };
    vertices.reserve(graph.vertices());
    for (Index root = 0, next = 0; root < graph.vertices(); ++root) {
      see(static_cast<int>(root));
      for (Index end = std::ssize(vertices); next < end; end = std::ssize(vertices)) {
        widest_level = std::max(widest_level, end - next);
        for (; next < end; ++next) std::ranges::for_each(graph[vertices[next]], see);
      }
    }
  }

  std::vector<int> vertices;
  Index widest_level = 0;
};

// Numbering neighbours alike halves the time of ordering a graph that outgrows the cache.
Graph renumbered(const Graph& graph, std::span<const int> vertices) {
  const std::vector<int> numbers = ordering::inverse_of(vertices);
  Graph result;
  std::vector<int>& all = result.neighbours;
  all.reserve(graph.neighbours.size());
  for (const int vertex : vertices) {
    for (const int neighbour : graph[vertex]) all.push_back(numbers[neighbour]);
    const auto first = all.begin() + result.offsets.back();
    std::sort(first, all.end());
    all.erase(std::unique(first, all.end()), all.end());
    result.offsets.push_back(static_cast<int>(all.size()));
  }
  return result;
}

// A tree, and how it is best divided. A step's grade rises with the longest column in its subtree,
// by one for each factor of √2, and the core is the steps above some grade. So it holds all their
// ancestors.
class Division {
 public:
  explicit Division(EliminationTree given) : tree(std::move(given)), grades_(tree.order.size(), 0) {
    const std::array<cost::Elimination, kGrades> changes = tally();
    cost::Elimination below{.vertices = std::ssize(grades_)};
    below.core = static_cast<double>(below.vertices);
    work = below;
    for (int grade = 1; grade < kGrades; ++grade) {
      below.core += changes[grade].core;
      below.entries += changes[grade].entries;
      below.access += changes[grade].access;
      below.products += changes[grade].products;
      below.scatters += changes[grade].scatters;
      if (below.weight() >= work.weight()) continue;
      work = below;
      last_grade_ = grade;
    }
  }

  [[nodiscard]] bool is_in_core(int step) const { return grades_[step] > last_grade_; }

  EliminationTree tree;
  cost::Elimination work;

 private:
  static constexpr int kGrades = 64;

  // What taking each grade out of the core changes.
  std::array<cost::Elimination, kGrades> tally() {
    const int n = static_cast<int>(grades_.size());
    std::vector<int> sizes(n, 1);
    for (int step = 0; step < n; ++step) {
      const auto count = static_cast<std::uint64_t>(tree.counts[step]);
      grades_[step] = std::max(grades_[step], static_cast<int>(std::bit_width(count * count)));
      if (const int parent = tree.parents[step]; parent >= 0) {
        grades_[parent] = std::max(grades_[parent], grades_[step]);
        sizes[parent] += sizes[step];
      }
    }
    std::array<cost::Elimination, kGrades> changes{};
    for (int step = 0; step < n; ++step) {
      const double degree = tree.counts[step] - 1;
      const bool is_new = step == 0 || tree.parents[step - 1] != step ||
                          tree.counts[step - 1] != tree.counts[step] + 1;
      cost::Elimination& change = changes[grades_[step]];
      change.core -= 1;
      change.entries += degree;
      change.products += degree * degree;
      change.scatters += is_new ? degree * degree : 0;
      // Until its parent leaves the core too, its subtree enters the core by its column.
      if (tree.parents[step] < 0) continue;
      change.access += degree * sizes[step] / n;
      changes[grades_[tree.parents[step]]].access -= degree * sizes[step] / n;
    }
    return changes;
  }

  std::vector<int> grades_;
  int last_grade_ = 0;
};

// The libraries cannot be interrupted, so they run on a thread that need not be waited for.
Division divide_by(std::vector<int> (*method)(const Graph&),
                   const std::shared_ptr<const Graph>& graph, const Progress& progress) {
  core::Background<std::vector<int>> ordering(
      [method, graph](const std::atomic<bool>& /*is_unwanted*/) { return method(*graph); });
  const auto order = ordering.take([&] { return progress && !progress(0); });
  if (!order) throw Cancelled();
  return Division(EliminationTree(*graph, *order));
}

// Moves the core's steps to the end, which keeps every step before its parent.
Order with_core_last(const Division& division, const Graph& graph, std::span<const int> vertices) {
  const EliminationTree& tree = division.tree;
  std::vector<int> moved(tree.order.size());
  std::iota(moved.begin(), moved.end(), 0);
  const auto core =
      std::ranges::stable_partition(moved, [&](int step) { return !division.is_in_core(step); });
  const std::vector<int> new_steps = ordering::inverse_of(moved);

  Order order{.work = division.work};
  for (const int step : std::span(moved.begin(), core.begin())) {
    order.parents.push_back(tree.parents[step] < 0 ? kNoVertex : new_steps[tree.parents[step]]);
    order.degrees.push_back(tree.counts[step] - 1);
  }
  for (int& step : moved) step = tree.order[step];
  const std::vector<int> steps = ordering::inverse_of(moved);
  order.earlier.neighbours.reserve(graph.neighbours.size() / 2);
  for (const int node : moved) {
    order.vertices.push_back(vertices[node]);
    for (const int neighbour : graph[node]) {
      if (steps[neighbour] < std::min(steps[node], order.first_core()))
        order.earlier.neighbours.push_back(steps[neighbour]);
    }
    order.earlier.offsets.push_back(static_cast<int>(order.earlier.neighbours.size()));
  }
  order.steps = ordering::inverse_of(order.vertices);
  return order;
}

}  // namespace

void require_orderable(const core::Backend& backend, Index vertices, Index edges) {
  if (2 * edges > std::numeric_limits<int>::max())
    throw UsageError(fmt::format("the method elimination cannot order {} edges", edges));
  core::require_host_memory(backend, fmt::format("ordering {} vertices", vertices),
                            static_cast<double>(80 * vertices + 24 * edges));
}

std::optional<Order> find_order(const Graph& neighbours, double most_seconds,
                                const Progress& progress) {
  const BreadthFirst search(neighbours);
  const auto ends = std::ssize(neighbours.neighbours);
  if (cost::ordering_seconds(neighbours.vertices(), ends / 2, search.widest_level) > most_seconds)
    return std::nullopt;

  const auto graph = std::make_shared<const Graph>(renumbered(neighbours, search.vertices));
  Division best = divide_by(ordering::minimum_degree, graph, progress);
  // Dissection takes ten times as long. It repays that in a large mesh, but not where the core is
  // much of the graph.
  if (3 * best.work.core < graph->vertices() &&
      best.work.least_seconds() >
          ordering::nested_dissection_seconds(graph->vertices(), graph->offsets.back())) {
    Division other = divide_by(ordering::nested_dissection, graph, progress);
    if (other.work.weight() < best.work.weight()) best = std::move(other);
  }
  return with_core_last(best, *graph, search.vertices);
}

}  // namespace pivotry::paths::elimination
