// A reader for each format of graph. Entry (i, j) of a matrix is the weight from i to j.
#pragma once

#include "io/graph/weight_list.hpp"
#include "io/text/table.hpp"
#include "pivotry/io/graph.hpp"

namespace pivotry::io {

/// "p sp" with arcs, or "p edge" with undirected edges.
[[nodiscard]] Graph read_dimacs(TextScanner& scanner, const GraphOptions& options);

[[nodiscard]] Graph read_tsplib(TextScanner& scanner, const GraphOptions& options);

/// Every listed entry is an edge, a repeated one too. Vertices count from 1.
[[nodiscard]] Graph read_matrix_market_graph(TextScanner& scanner, const GraphOptions& options);

/// Keeps the file's layout. Infinity, False and the largest int32 or int64 are no edge. Vertices
/// count from 0.
[[nodiscard]] Graph read_npy_graph(InputStream& stream, const GraphOptions& options);

[[nodiscard]] Graph read_edge_list(Table& table, const GraphOptions& options);

/// Whether these are what pandas and R write for no labels: 0, 1, 2 or 1, 2, 3 or V1, V2, V3.
[[nodiscard]] bool only_count(Names headings);
/// Whether the table is a square matrix of weights. Throws if it could be that or an edge list.
[[nodiscard]] bool is_weight_table(const Table& table);
/// The labels are the headings, or else count from 0.
[[nodiscard]] Graph read_weight_table(Table& table, const GraphOptions& options);

}  // namespace pivotry::io
