#include "paths/repair/via_loops.hpp"

#include <cstdint>
#include <utility>
#include <vector>

namespace pivotry::paths {

// A depth-first search over the pairs.
bool via_loops(MatrixView<const Vertex> via) {
  enum class State : std::uint8_t { unseen, open, done };
  const Index n = via.rows();
  std::vector<State> entries(n * n, State::unseen);
  const MatrixView states(entries.data(), n, n);
  std::vector<std::pair<Index, Index>> stack;
  for (Index first = 0; first < n * n; ++first) {
    stack.emplace_back(first / n, first % n);
    while (!stack.empty()) {
      const auto [from, to] = stack.back();
      const Vertex pivot = via(from, to);
      if (states(from, to) != State::unseen || pivot == kNoVertex) {
        states(from, to) = State::done;
        stack.pop_back();
        continue;
      }
      states(from, to) = State::open;
      if (states(from, pivot) == State::open || states(pivot, to) == State::open) return true;
      stack.emplace_back(from, pivot);
      stack.emplace_back(pivot, to);
    }
  }
  return false;
}

}  // namespace pivotry::paths
