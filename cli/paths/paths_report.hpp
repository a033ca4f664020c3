// What the report says of a graph's distances, its routes and its cycles.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "pivotry/io/graph.hpp"
#include "pivotry/shortest_paths.hpp"
#include "shell/report.hpp"

namespace pivotry::cli {

/// Of the pairs of two different vertices, a band of distances at a time.
class Totals {
 public:
  void add(const io::PairMatrix& band);

  /// `reachable_pairs`, `distance_sum` and `diameter`.
  void report(Report& report) const;

  /// Whether f64 would round one of the distances.
  [[nodiscard]] bool has_long_integers() const { return has_long_integers_; }

 private:
  template <class T>
  void add_lines(std::span<const T> distances, Index width);

  Index pairs_ = 0;
  Index reachable_ = 0;
  // Integers add exactly. A job that overflows them goes on in floating point.
  int places_ = 0;
  Int128 units_ = 0;
  std::int64_t most_units_ = 0;
  std::optional<WeightType> real_type_;
  long double sum_ = 0;
  double most_ = 0;
  bool has_long_integers_ = false;
};

[[nodiscard]] json::List labels_of(std::span<const Vertex> vertices,
                                   std::span<const std::string> labels);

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
