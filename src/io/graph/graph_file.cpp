#include "pivotry/io/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/graph/formats.hpp"
#include "io/text/format_signs.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

FileGraph read_any_format(InputStream& stream, const GraphOptions& options) {
  TextScanner scanner(stream);
  std::string format = format_of(stream, scanner);
  const bool names_columns = options.weight_column || !options.columns.empty();
  std::optional<Table> table;
  if (format.empty() || format == "edges" || format == "matrix") {
    stream.note("format", "table");
    table.emplace(scanner, names_both_ends);
    if (format.empty()) format = !names_columns && is_weight_table(*table) ? "matrix" : "edges";
  }
  stream.note("format", format);
  if (names_columns && format != "edges") {
    throw UsageError(fmt::format(
        "--columns and --weight-column are for edge lists, and {} is not one", stream.name()));
  }
  if (table)
    return format == "edges" ? read_edge_list(*table, options) : read_weight_table(*table, options);
  if (format == "npy") return read_npy_graph(stream, options);
  if (format == "mtx") return read_matrix_market_graph(scanner, options);
  return format == "dimacs" ? read_dimacs(scanner, options) : read_tsplib(scanner, options);
}

// C programs and NumPy's nan_to_num mark a missing edge by the largest float. SciPy and NetworkX
// mark it by zero, which an array without any other mark may therefore mean.
template <class T>
void mark_missing_edges(const InputStream& stream, const FileGraph& graph, std::vector<T>& weights,
                        std::optional<bool> zeros_are_edges) {
  if (std::is_floating_point_v<T>)
    std::ranges::replace(weights, std::numeric_limits<T>::max(), kNoPath<T>);
  if (!graph.may_mark_by_zero && zeros_are_edges != false) return;
  Index zeros = 0;
  Index marks = 0;
  for (std::size_t at = 0, diagonal = 0; at < weights.size(); ++at) {
    if (graph.layout ? at == diagonal : graph.arcs[at].from == graph.arcs[at].to) {
      diagonal += graph.vertices() + 1;
      continue;
    }
    zeros += weights[at] == 0 ? 1 : 0;
    marks += weights[at] == kNoPath<T> ? 1 : 0;
    if (weights[at] == 0 && zeros_are_edges == false) weights[at] = kNoPath<T>;
  }
  if (zeros == 0) return;
  if (marks == 0 && !zeros_are_edges) {
    stream.fail(
        "has {} off the diagonal, and no inf; give --zeros edge if 0 is an edge of no length, or "
        "--zeros none if it means no edge",
        count_of(zeros, "zero", "zeros"));
  }
  stream.note("zeros", zeros_are_edges == false ? "none" : "edge");
}

}  // namespace

void GraphOptions::set_columns(std::string_view text) {
  Fields cells;
  split_fields(text, ',', cells);
  if (cells.size() != 2 && cells.size() != 3)
    throw UsageError("expected FROM,TO or FROM,TO,WEIGHT, not " + excerpt(text));
  columns.resize(cells.size());
  std::ranges::transform(cells, columns.begin(), text_of_cell);
}

void GraphOptions::set_zeros(std::string_view text) {
  if (text != "edge" && text != "none")
    throw UsageError("expected edge or none for zeros, not " + excerpt(text));
  zeros_are_edges = text == "edge";
}

Graph read_graph(Source source, const GraphOptions& options) {
  const auto is_name = [](const std::string& column) { return value_of_digits(column) < 1; };
  if (!source.has_header && std::ranges::any_of(options.columns, is_name)) source.has_header = true;
  InputStream stream(std::move(source));
  stream.require_format_among({"edges", "matrix", "dimacs", "mtx", "tsplib", "npy"});
  FileGraph graph = read_any_format(stream, options);
  if (graph.vertices() == 0) stream.fail("the graph has no vertices");
  std::visit(
      [&](auto& weights) { mark_missing_edges(stream, graph, weights, options.zeros_are_edges); },
      graph.weights.values);
  graph.is_undirected = graph.is_undirected || options.is_undirected == true;
  stream.note("direction", graph.is_undirected ? "undirected"
                           : graph.is_mixed    ? "mixed"
                                               : "directed");
  return graph;
}

}  // namespace pivotry::io
