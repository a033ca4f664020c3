// A graph that owns its weights, in whichever type holds them exactly.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pivotry/paths.hpp"

namespace pivotry {

/// In the order of the alternatives in Weights.
enum class WeightType : std::uint8_t { i32, i64, f32, f64 };

[[nodiscard]] std::string_view to_string(WeightType type);
[[nodiscard]] bool is_integer(WeightType type);
[[nodiscard]] std::size_t bytes_of(WeightType type);

/// Weights or distances of any of the four types.
struct Weights {
  /// kNoPath stands for a missing edge or an unreachable pair.
  std::variant<std::vector<std::int32_t>, std::vector<std::int64_t>, std::vector<float>,
               std::vector<double>>
      values;
  /// Integers count units of 10^−places. With floating point it is 0.
  int places = 0;

  [[nodiscard]] WeightType type() const { return static_cast<WeightType>(values.index()); }
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t bytes() const { return size() * bytes_of(type()); }
};

/// None, of a type that std::visit then names.
[[nodiscard]] Weights empty_weights(WeightType type, int places = 0);

/// The largest magnitude other than kNoPath, in the weights' own units, or 0.
[[nodiscard]] double largest_magnitude(const Weights& weights);

/// Holds the sum of any matrix of 64-bit integers that fits in memory.
__extension__ using Int128 = __int128;

/// units · 10^−places, correctly rounded to float or double. Throws InputError if it underflows.
template <class Real>
[[nodiscard]] Real round_decimal(Int128 units, int places);

struct Arc {
  Vertex from;
  Vertex to;
};

struct Graph {
  /// A name for each vertex.
  std::vector<std::string> labels;
  Weights weights;
  /// Set if the weights are a whole matrix. Otherwise they go with the arcs, one each.
  std::optional<Layout> layout = {};
  std::vector<Arc> arcs = {};
  /// Every weight holds in both directions.
  bool is_undirected = false;

  [[nodiscard]] Index vertices() const { return std::ssize(labels); }
  [[nodiscard]] Layout matrix_layout() const { return layout.value_or(Layout::row_major); }
  [[nodiscard]] std::size_t bytes() const { return weights.bytes() + (arcs.size() * sizeof(Arc)); }
};

/// How many edges edges_of() gives.
[[nodiscard]] Index count_edges(const Graph& graph);

/// Parallel edges and loops are kept, and an undirected edge is listed both ways. An integer T
/// must be wide enough, and keeps the units. Throws InputError if a float cannot hold a weight.
template <Weight T>
[[nodiscard]] std::vector<Edge<T>> edges_of(const Graph& graph);

/// The least weight from each vertex to each, or kNoPath, in the graph's matrix_layout(). T is as
/// for edges_of().
template <Weight T>
[[nodiscard]] std::vector<T> matrix_of(const Graph& graph);

/// The same matrix without a copy. The graph must hold a whole one of this type.
template <Weight T>
[[nodiscard]] MatrixView<T> matrix_in_place(Graph& graph);

}  // namespace pivotry
