// What the reader of edge lists asks of a table. docs/files.md states the rules.
#pragma once

#include <optional>

#include "io/graph/weight_list.hpp"
#include "io/text/table.hpp"
#include "pivotry/io/graph.hpp"

namespace pivotry::io {

/// Counted from 0.
struct EdgeColumns {
  Index from = 0;
  Index to = 1;
  std::optional<Index> weight = {};
  /// An option or the format named the ends.
  bool are_given = false;
};

/// Throws InputError if neither the options nor the table settle them. KONECT's format
/// `fixes_order`.
[[nodiscard]] EdgeColumns choose_edge_columns(const Table& table, const GraphOptions& options,
                                              bool fixes_order);

/// Each throws InputError if the table has another reading: the first by its sample, and the second
/// by all its edges, with the vertices in order of appearance.
void require_sure_cells(const Table& table);
void require_sure_edges(const Table& table, const EdgeColumns& columns, const Graph& graph);

/// Whether two of these name the ends of an edge, as "source" and "target" do.
[[nodiscard]] bool names_both_ends(const Names& header);
/// Whether the heading names a weight or its unit, and nothing else.
[[nodiscard]] bool names_weight(std::string_view heading);

/// The text of the number under `key` in NetworkX's "{'weight': 3}", but not in a dictionary
/// within.
[[nodiscard]] std::optional<std::string_view> find_attribute(std::string_view dictionary,
                                                             std::string_view key);

}  // namespace pivotry::io
