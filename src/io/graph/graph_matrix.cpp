// Graphs from Matrix Market and .npy files.
#include <fmt/format.h>

#include <utility>

#include "io/graph/formats.hpp"
#include "io/matrix/matrix_market_reader.hpp"
#include "io/matrix/npy_entries.hpp"

namespace pivotry::io {
namespace {

template <class Stored>
bool is_edge(Stored stored) {
  if constexpr (std::is_same_v<Stored, Boolean>) return value_of(stored) != 0;
  if constexpr (Weight<Stored>) return stored != kNoPath<Stored>;
  return true;
}

template <class Stored>
WeightList::Refusal append_entry(WeightList& weights, Stored stored) {
  [[maybe_unused]] const auto value = value_of(stored);
  if (!is_edge(stored)) {
    weights.append_no_edge();
    return {};
  }
  if constexpr (core::kIsComplex<Stored>) {
    return "is complex, and a weight must be real";
  } else if constexpr (std::is_integral_v<decltype(value)>) {
    if (std::in_range<std::int64_t>(value)) {
      return weights.append(Decimal{static_cast<std::int64_t>(value)});
    }
    return "is outside the range of i64; convert the array with astype(float)";
  } else {
    return weights.append(static_cast<double>(value));
  }
}

}  // namespace

Graph read_matrix_market_graph(TextScanner& scanner, const GraphOptions& options) {
  MatrixMarketReader reader(scanner);
  const MatrixMarketHeader& header = reader.header();
  if (header.value_fields == 2) scanner.fail("the matrix is complex, and a weight must be real");
  if (header.symmetry == Symmetry::skew_symmetric) {
    scanner.fail("a skew-symmetric matrix is not read as a graph; list each edge, as 'general'");
  }
  const Index n = header.rows;
  if (header.columns != n) {
    scanner.fail(fmt::format("the matrix is {} by {}, and must be square", n, header.columns));
  }

  Graph graph{numbered_labels(scanner.stream(), n, 1), {}};
  graph.may_mark_by_zero = !header.is_coordinate;
  graph.is_undirected = header.symmetry != Symmetry::general;
  WeightList weights(scanner.stream().source(), options.type);
  if (!header.is_coordinate && !graph.is_undirected) {
    graph.layout = Layout::column_major;
    weights.reserve(n * n);
  }
  for (MatrixMarketEntry<std::string_view> entry; reader.next_as_text(entry);) {
    weights.append(scanner, entry.value);
    if (graph.layout) continue;
    graph.arcs.push_back({static_cast<Vertex>(entry.row), static_cast<Vertex>(entry.column)});
  }
  graph.weights = weights.take();
  return graph;
}

Graph read_npy_graph(InputStream& stream, const GraphOptions& options) {
  const NpyHeader header = read_npy_header(stream);
  if (header.shape.size() != 2 || header.shape[0] != header.shape[1]) {
    stream.fail(fmt::format("holds an array of shape {}, and must hold a square matrix",
                            format_shape(header.shape)));
  }
  NpyEntries entries(stream, header);
  std::optional<WeightType> type = options.type;
  if (!type && header.type.starts_with('f')) {
    type = header.type == "f8" ? WeightType::f64 : WeightType::f32;
  }
  const Index n = header.shape[0];

  WeightList weights(stream.source(), type);
  weights.reserve(n * n);
  entries.for_each_chunk([&]<class Stored>(std::span<const Stored> chunk) {
    if constexpr (Weight<Stored>) {
      if (weights.append_unchanged(chunk)) return;
    }
    for (const Stored stored : chunk) {
      const WeightList::Refusal refusal = append_entry(weights, stored);
      if (!refusal.empty()) entries.reject(weights.size(), refusal);
    }
  });
  return {.labels = numbered_labels(stream, n, 0),
          .weights = weights.take(),
          .layout = header.layout,
          .may_mark_by_zero = true};
}

}  // namespace pivotry::io
