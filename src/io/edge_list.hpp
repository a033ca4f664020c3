// Graphs from text with one edge to a line.
#pragma once

#include <optional>
#include <string>

#include "io/graph.hpp"
#include "io/text_scanner.hpp"

namespace pivotry::io {

/// `weight_column` is as in GraphOptions.
[[nodiscard]] Graph read_edge_list(TextScanner& scanner,
                                   const std::optional<std::string>& weight_column,
                                   const WeightOptions& options);

}  // namespace pivotry::io
