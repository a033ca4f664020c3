// The plain triple loop, which every back end must equal bit for bit, and seeded graphs to try.
#pragma once

#include <cstdint>
#include <random>
#include <type_traits>
#include <vector>

#include "pivotry/paths.hpp"

namespace pivotry::test {

/// An n × n table, row-major.
template <class T>
struct Square {
  Index n = 0;
  std::vector<T> entries = {};

  Square() = default;
  Square(Index order, T value) : n(order), entries(order * order, value) {}

  T& operator()(Index i, Index j) { return entries[i * n + j]; }
  T operator()(Index i, Index j) const { return entries[i * n + j]; }
  MatrixView<T> view() { return {entries.data(), n, n}; }
  MatrixView<const T> view() const { return {entries.data(), n, n}; }
};

template <class T>
Square<T> graph_of(Index n, std::initializer_list<Edge<T>> edges) {
  Square<T> weights(n, kNoPath<T>);
  for (const auto& [from, to, weight] : edges) weights(from, to) = weight;
  return weights;
}

template <class T>
struct Answer {
  Square<T> distances;
  Square<Vertex> predecessors;
  Square<Vertex> via;
};

/// For graphs without negative cycles, whose sums T can hold.
template <class T>
Answer<T> plain_loop(Square<T> d) {
  const Index n = d.n;
  Square<Vertex> predecessors(n, kNoVertex);
  Square<Vertex> via(n, kNoVertex);
  for (Vertex i = 0; i < n; ++i) {
    for (Vertex j = 0; j < n; ++j) {
      if (i != j && d(i, j) != kNoPath<T>) predecessors(i, j) = i;
    }
    d(i, i) = 0;
  }
  for (Vertex k = 0; k < n; ++k) {
    for (Vertex i = 0; i < n; ++i) {
      if (d(i, k) == kNoPath<T>) continue;
      for (Vertex j = 0; j < n; ++j) {
        if (d(k, j) != kNoPath<T> && d(i, k) + d(k, j) < d(i, j)) {
          d(i, j) = d(i, k) + d(k, j);
          predecessors(i, j) = predecessors(k, j);
          via(i, j) = k;
        }
      }
    }
  }
  return {std::move(d), std::move(predecessors), std::move(via)};
}

struct GraphRecipe {
  /// Weights are drawn evenly from this range.
  double least = 1;
  double greatest = 10'000;
  /// The chance of each edge.
  double density = 1;
  /// Whether floating-point weights are rounded to whole numbers.
  bool whole = false;
  /// Each vertex gets a whole potential up to this, which is added to the edges into it and taken
  /// from the edges out of it. That makes negative edges, and changes no cycle's weight.
  double potential = 0;
};

template <class T>
Square<T> random_graph(Index n, const GraphRecipe& recipe, std::uint64_t seed = 0) {
  std::mt19937_64 engine(seed);
  const auto uniform = [&] { return static_cast<double>(engine() >> 11) * 0x1p-53; };
  const auto round_down = [](double x) { return static_cast<T>(static_cast<std::int64_t>(x)); };
  std::vector<T> potentials(n);
  for (T& potential : potentials) potential = round_down(uniform() * recipe.potential);

  Square<T> weights(n, kNoPath<T>);
  const bool whole = recipe.whole || std::is_integral_v<T>;
  const double spread = recipe.greatest - recipe.least + (whole ? 1 : 0);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < n; ++j) {
      if (recipe.density < 1 && uniform() >= recipe.density) continue;
      const double weight = recipe.least + uniform() * spread;
      weights(i, j) =
          (whole ? round_down(weight) : static_cast<T>(weight)) + (potentials[j] - potentials[i]);
    }
  }
  return weights;
}

/// Calls body.template operator()<T>() for each type of weight.
template <class Body>
void for_each_weight(Body body) {
  body.template operator()<std::int32_t>();
  body.template operator()<std::int64_t>();
  body.template operator()<float>();
  body.template operator()<double>();
}

}  // namespace pivotry::test
