// Meshes, and tables for any number of sources and targets.
#pragma once

#include <cmath>
#include <numeric>

#include "paths/edge_lists.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::test {

/// A square grid with one diagonal in each cell, whose vertices are numbered at random. Each
/// direction of an edge is drawn by itself.
template <class T>
Edges<T> mesh(Index side, const GraphRecipe& recipe) {
  std::mt19937_64 engine(side);
  const auto uniform = [&] { return static_cast<double>(engine() >> 11) * 0x1p-53; };
  std::vector<Vertex> numbers(side * side);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, engine);
  std::vector<double> potentials(numbers.size());
  for (double& potential : potentials) potential = std::floor(uniform() * recipe.potential);

  const bool whole = recipe.whole || std::is_integral_v<T>;
  Edges<T> edges;
  const auto join = [&](Index from, Index to) {
    if (uniform() >= recipe.density) return;
    const double weight = recipe.least + uniform() * (recipe.greatest - recipe.least + whole);
    edges.push_back({numbers[from], numbers[to],
                     static_cast<T>((whole ? std::floor(weight) : weight) + potentials[to] -
                                    potentials[from])});
  };
  for (Index at = 0; at < side * side; ++at) {
    for (const Index step : {Index{1}, side, side + 1}) {
      if (at + step >= side * side || (step != side && at % side == side - 1)) continue;
      join(at, at + step);
      join(at + step, at);
    }
  }
  return edges;
}

template <class T>
Square<T> matrix_of(Index n, const Edges<T>& edges) {
  Square<T> weights(n, kNoPath<T>);
  for (const auto& [from, to, weight] : edges)
    weights(from, to) = std::min(weights(from, to), weight);
  return weights;
}

/// Room on the host for an answer.
template <class T>
struct Found {
  Found(Index rows, Index columns, Layout layout = Layout::row_major)
      : lengths(rows * columns, 12345),
        vertices(rows * columns, 12345),
        distances(lengths.data(), rows, columns, layout),
        predecessors(vertices.data(), rows, columns, layout) {}

  [[nodiscard]] PathTables<T> tables() const { return {distances}; }
  [[nodiscard]] PathTables<T> with_tree() const { return {distances, predecessors}; }

  std::vector<T> lengths;
  std::vector<Vertex> vertices;
  MatrixView<T> distances;
  MatrixView<Vertex> predecessors;
};

}  // namespace pivotry::test
