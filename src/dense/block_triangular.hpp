// The order of columns that makes a matrix block upper triangular. Row exchanges then stay within
// the blocks, so the rounding errors of one do not reach the zeros below another.
//
// The blocks are the strong components of the graph with an edge j → k where the row that is
// matched to column j has an entry in column k. Duff and Reid, "An implementation of Tarjan's
// algorithm for the block triangularization of a matrix", 1978.
#pragma once

#include <algorithm>
#include <climits>
#include <vector>

namespace pivotry::dense {

/// Every edge leads to the same component or a later one. Within each, the vertices ascend.
template <class HasEdge>
std::vector<int> order_by_components(int n, HasEdge has_edge) {
  constexpr int kUnseen = -1;
  constexpr int kDone = INT_MAX;
  std::vector<int> place(n, kUnseen);  // In `open`.
  std::vector<int> low(n);
  std::vector<int> next(n);
  std::vector<int> open;
  std::vector<int> path;
  std::vector<int> order(n);
  auto unfilled = order.end();
  const auto enter = [&](int vertex) {
    place[vertex] = low[vertex] = static_cast<int>(open.size());
    open.push_back(vertex);
    path.push_back(vertex);
  };
  // The component of `root` is all that is open from there on.
  const auto close = [&](int root) {
    const auto first = open.begin() + place[root];
    std::sort(first, open.end());
    unfilled = std::copy_backward(first, open.end(), unfilled);
    std::for_each(first, open.end(), [&](int vertex) { low[vertex] = kDone; });
    open.erase(first, open.end());
  };
  for (int start = n - 1; start >= 0; --start) {
    if (place[start] == kUnseen) enter(start);
    while (!path.empty()) {
      const int from = path.back();
      int& to = next[from];
      if (to == n) {
        path.pop_back();
        if (low[from] == place[from]) close(from);
      } else if (!has_edge(from, to)) {
        ++to;
      } else if (place[to] == kUnseen) {
        enter(to);
      } else {
        low[from] = std::min(low[from], low[to++]);
      }
    }
  }
  return order;
}

}  // namespace pivotry::dense
