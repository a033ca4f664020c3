// What the report says of a graph's distances, its routes and its cycles.
#pragma once

#include <span>
#include <string>

#include "pivotry/io/graph.hpp"
#include "pivotry/shortest_paths.hpp"
#include "shell/report.hpp"

namespace pivotry::cli {

/// `reachable_pairs`, `distance_sum` and `diameter`.
void report_totals(const Weights& distances, Index vertices, Report& report);

/// `path` and `distance`, and the route as the answer. The answer has predecessors, in every row or
/// in that of `from` alone.
void report_route(const GraphPaths& answer, std::span<const std::string> labels, Vertex from,
                  Vertex to, Report& report);

/// `name` is the graph's.
void report_negative_cycle(const std::string& name, std::span<const std::string> labels,
                           std::span<const Vertex> cycle, Report& report);

/// The matrix under its labels: integers in full, and floating point to six digits.
[[nodiscard]] std::string format_distances(const io::PairMatrix& distances);

/// "from 'a' to 'b'", for the first pair that a check found wrong.
[[nodiscard]] std::string describe_wrong_pair(const PathCheck& check,
                                              std::span<const std::string> labels);

}  // namespace pivotry::cli
