// The pairs of vertices that a call asks about.
#pragma once

#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// Some vertices, or else all in order.
using Chosen = std::optional<std::span<const Vertex>>;

[[nodiscard]] inline std::vector<Vertex> list_of(const Chosen& chosen, Index n) {
  if (chosen) return {chosen->begin(), chosen->end()};
  std::vector<Vertex> all(n);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

struct Pairs {
  [[nodiscard]] Index rows() const { return sources ? std::ssize(*sources) : vertices; }
  [[nodiscard]] Index columns() const { return targets ? std::ssize(*targets) : vertices; }
  [[nodiscard]] Vertex source(Index row) const {
    return sources ? (*sources)[row] : static_cast<Vertex>(row);
  }
  [[nodiscard]] Vertex target(Index column) const {
    return targets ? (*targets)[column] : static_cast<Vertex>(column);
  }
  /// Whether it is less work to start from the targets, in the reversed graph. That would find
  /// successors, and so is not for a call that wants predecessors.
  [[nodiscard]] bool suit_reversal() const { return targets && columns() < rows(); }
  [[nodiscard]] Pairs reversed() const { return {vertices, targets, sources}; }

  Index vertices = 0;
  Chosen sources = {};
  Chosen targets = {};
};

}  // namespace pivotry::paths
