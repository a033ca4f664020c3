// Ashcraft and Grimes, "The influence of relaxed supernode partitions on the multifrontal method",
// 1989.
#include "lp/barrier/cholesky/fronts.hpp"

#include <algorithm>
#include <climits>
#include <numeric>
#include <tuple>
#include <utility>

#include "pivotry/error.hpp"

namespace pivotry::lp::barrier {
namespace {

// What a front costs in a factorisation and its few substitutions, in flops.
struct Prices {
  [[nodiscard]] double of(double pivots, double size) const {
    const double updated = size - pivots;
    return front + factor_entry * pivots * (size + updated) / 2 +
           update_entry * updated * updated / 2 +
           pivots * (size * size + size * updated + updated * updated) / 3;
  }

  double front;
  double factor_entry;
  double update_entry;
};

// For each step, the last step of its front. A front takes in each child for which that is cheaper,
// the largest first.
std::vector<int> amalgamate(const ordering::EliminationTree& tree, const Prices& prices) {
  const auto n = static_cast<int>(tree.parents.size());
  std::vector<int> pivots(n, 1);
  std::vector<int> sizes = tree.counts;
  std::vector<int> lasts(n);
  std::iota(lasts.begin(), lasts.end(), 0);
  std::vector<int> waiting;
  for (int step = 0; step < n; ++step) {
    auto children = waiting.end();
    while (children != waiting.begin() && tree.parents[children[-1]] == step) --children;
    std::sort(children, waiting.end(), [&](int a, int b) {
      return std::tie(tree.counts[a], sizes[a], a) > std::tie(tree.counts[b], sizes[b], b);
    });
    for (const int child : std::span(children, waiting.end())) {
      const int more = pivots[child];
      if (prices.of(pivots[step] + more, sizes[step] + more) >
          prices.of(pivots[step], sizes[step]) + prices.of(more, sizes[child]))
        continue;
      pivots[step] += more;
      sizes[step] += more;
      lasts[child] = step;
    }
    waiting.erase(children, waiting.end());
    waiting.push_back(step);
  }
  for (int step = n - 1; step >= 0; --step) lasts[step] = lasts[lasts[step]];
  return lasts;
}

}  // namespace

Fronts::Fronts(const ordering::Graph& graph, const ordering::EliminationTree& tree, int positive,
               bool is_for_gpu) {
  const int n = graph.vertices();
  const std::vector<int> lasts =
      amalgamate(tree, is_for_gpu ? Prices{5e5, 800, 250} : Prices{6e3, 250, 100});
  std::vector<int> fronts(n);
  for (int step = 0; step < n; ++step) {
    if (lasts[step] != step) continue;
    fronts[step] = static_cast<int>(list.size());
    list.emplace_back();
  }
  for (int step = 0; step < n; ++step) {
    Front& front = list[fronts[step] = fronts[lasts[step]]];
    ++front.pivots;
    front.negatives += int{tree.order[step] >= positive};
    if (const int parent = tree.parents[step]; lasts[step] == step && parent >= 0)
      front.parent = fronts[lasts[parent]];
  }

  // A front is dense, so its pivots may come in any order.
  std::vector<std::array<int, 2>> next;
  for (int first = 0; Front & front : list) {
    front.first = std::exchange(first, first + front.pivots);
    next.push_back({front.first, front.first + front.negatives});
  }
  vertices.resize(n);
  owners.resize(n);
  for (int step = 0; step < n; ++step) {
    const int unknown = next[fronts[step]][tree.order[step] < positive ? 1 : 0]++;
    vertices[unknown] = tree.order[step];
    owners[unknown] = fronts[step];
  }
  find_rows(graph);
}

Fronts::Fronts(int unknowns)
    : vertices(unknowns), owners(unknowns), factor_size(Index{unknowns} * unknowns) {
  if (unknowns > 0) list.push_back({.pivots = unknowns, .size = unknowns});
  std::iota(vertices.begin(), vertices.end(), 0);
}

// They are the later neighbours of its pivots, and the later rows of its children.
void Fronts::find_rows(const ordering::Graph& graph) {
  const std::vector<int> unknowns = ordering::inverse_of(vertices);
  std::vector<int> marks(vertices.size(), -1);
  std::vector<int> waiting;
  for (int number = 0; Front & front : list) {
    const std::size_t start = rows.size();
    const int end = front.first + front.pivots;
    const auto add = [&](int row) {
      if (row >= end && std::exchange(marks[row], number) != number) rows.push_back(row);
    };
    for (; !waiting.empty() && list[waiting.back()].parent == number; waiting.pop_back()) {
      const Front& child = list[waiting.back()];
      for (int i = 0; i < child.updated(); ++i) add(rows[child.rows_at + i]);
    }
    for (int unknown = front.first; unknown < end; ++unknown) {
      for (const int neighbour : graph[vertices[unknown]]) add(unknowns[neighbour]);
    }
    if (rows.size() + vertices.size() > INT_MAX)
      throw MemoryError("the Cholesky factor has more than 2^31 rows in its fronts");
    std::ranges::sort(std::span(rows).subspan(start));
    front.rows_at = static_cast<int>(start);
    front.size = front.pivots + static_cast<int>(rows.size() - start);
    front.factor_at = std::exchange(factor_size, factor_size + Index{front.pivots} * front.size);
    waiting.push_back(number++);
  }
}

int Fronts::row_in(const Front& front, int unknown) const {
  if (unknown < front.first + front.pivots) return unknown - front.first;
  const std::span own = std::span(rows).subspan(front.rows_at, front.updated());
  return front.pivots + static_cast<int>(std::ranges::lower_bound(own, unknown) - own.begin());
}

Index Fronts::place_of(int row, int column) const {
  const Front& front = list[owners[column]];
  return front.factor_at + Index{column - front.first} * front.size + row_in(front, row);
}

}  // namespace pivotry::lp::barrier
