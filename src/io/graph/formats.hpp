// A reader for each format of graph. Entry (i, j) of a matrix is the weight from i to j.
// docs/files.md states the rules.
#pragma once

#include <optional>

#include "io/graph/weight_list.hpp"
#include "io/text/table.hpp"
#include "pivotry/io/graph.hpp"

namespace pivotry::io {

/// A graph, with what read_graph() must know of the file that it came from.
struct FileGraph : Graph {
  /// It is a dense array, in which some programs write 0 for a missing edge.
  bool may_mark_by_zero = false;
  /// Some edges were declared undirected, and are listed both ways.
  bool is_mixed = false;
};

/// "p sp" with arcs, or "p edge" with undirected edges.
[[nodiscard]] FileGraph read_dimacs(TextScanner& scanner, const GraphOptions& options);

[[nodiscard]] FileGraph read_tsplib(TextScanner& scanner, const GraphOptions& options);

/// Every listed entry is an edge, a repeated one too. Vertices count from 1.
[[nodiscard]] FileGraph read_matrix_market_graph(TextScanner& scanner, const GraphOptions& options);

/// Keeps the file's layout. Infinity, False and the largest int32 or int64 are no edge. Vertices
/// count from 0.
[[nodiscard]] FileGraph read_npy_graph(InputStream& stream, const GraphOptions& options);

/// The labels are the headings, or else count from 0.
[[nodiscard]] FileGraph read_weight_table(Table& table, const GraphOptions& options);
/// Whether the table is a square matrix of weights. Throws if it could be that or an edge list.
[[nodiscard]] bool is_weight_table(const Table& table);
/// Whether these are what pandas and R write for no labels: 0, 1, 2 or 1, 2, 3 or V1, V2, V3.
[[nodiscard]] bool are_default_labels(Names headings);

[[nodiscard]] FileGraph read_edge_list(Table& table, const GraphOptions& options);

/// Counted from 0.
struct EdgeColumns {
  Index from = 0;
  Index to = 1;
  std::optional<Index> weight = {};
  /// An option or the format named the ends.
  bool are_given = false;
};

/// Throws InputError if neither the options nor the table settle them.
[[nodiscard]] EdgeColumns choose_edge_columns(const Table& table, const GraphOptions& options);
/// Whether two of these name the ends of an edge, as "source" and "target" do.
[[nodiscard]] bool names_both_ends(const Names& header);
/// Whether the heading names a weight or its unit, and nothing else.
[[nodiscard]] bool names_weight(std::string_view heading);

}  // namespace pivotry::io
