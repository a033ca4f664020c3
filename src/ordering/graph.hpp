// The pattern of a symmetric matrix, as the orderings take it.
#pragma once

#include <span>
#include <vector>

#include "pivotry/view.hpp"

namespace pivotry::ordering {

/// An edge is listed at both its ends, in ascending lists with no repeats and no loops. The offsets
/// have 32 bits, as the libraries' do.
struct Graph {
  [[nodiscard]] int vertices() const { return static_cast<int>(offsets.size()) - 1; }
  [[nodiscard]] std::span<const int> operator[](int vertex) const {
    return {neighbours.data() + offsets[vertex], neighbours.data() + offsets[vertex + 1]};
  }

  std::vector<int> offsets = {0};
  std::vector<int> neighbours = {};
};

}  // namespace pivotry::ordering
