// A reduced cost within the tolerance can hide a real gain, if its variable can move very far.
#pragma once

#include <optional>

#include "lp/simplex/vertex.hpp"

namespace pivotry::lp {

/// The way from a vertex to the next.
struct Edge {
  int entering;
  /// The variable that ends it, which may be the entering one, or −1 if none does.
  int leaving = -1;
  Place leaves_for = Place::at_lower;
};

/// An edge from this nearly optimal vertex along which the objective falls by more than the check's
/// limit on the gap. Only the few largest reduced costs of the wrong sign are tried.
[[nodiscard]] std::optional<Edge> find_long_edge(const Program& program, Vertex& vertex);

}  // namespace pivotry::lp
