// Graphs in edge lists, square tables, DIMACS, Matrix Market, TSPLIB and .npy, and their distances.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pivotry/graph.hpp"
#include "pivotry/io/source.hpp"

namespace pivotry::io {

/// Whatever is left empty, the file itself must settle.
struct GraphOptions {
  /// By default decimals are scaled to i32 or i64 where they fit, and are otherwise f64. A
  /// floating-point .npy keeps its own type.
  std::optional<WeightType> type = {};
  /// An edge list's two ends and perhaps its weight, each a name or a number counted from 1.
  std::vector<std::string> columns = {};
  /// Likewise, or "none".
  std::optional<std::string> weight_column = {};
  std::optional<bool> is_undirected = {};
  /// Whether a weight of 0 between two vertices is an edge, or marks that there is none.
  std::optional<bool> zeros_are_edges = {};
  /// NA and its like are labels, and not missing vertices.
  bool keeps_na = false;

  /// From what a user types: "FROM,TO[,WEIGHT]", and "edge" or "none". They throw UsageError.
  void set_columns(std::string_view text);
  void set_zeros(std::string_view text);
};

/// Throws InputError with the file, line and cause, or MemoryError before allocating.
[[nodiscard]] Graph read_graph(Source source, const GraphOptions& options = {});

/// The vertices that a file lists by their labels, in its order. Messages call them by their
/// `role`, such as "sources". Throws InputError with the line of one that the graph lacks.
[[nodiscard]] std::vector<Vertex> read_vertices(const Source& source,
                                                std::span<const std::string> labels,
                                                std::string_view role = "vertices");

/// A borrowed matrix, with a row for each source and a column for each target.
struct PairMatrix {
  const Weights& values;
  Layout layout;
  std::span<const std::string> labels;
  /// The values are i32 vertices, and are written as integers. Distances need room for infinity.
  bool holds_vertices = false;
  /// By default they are all the vertices.
  std::optional<std::span<const Vertex>> sources = {};
  std::optional<std::span<const Vertex>> targets = {};
  /// The values may be only a band of the rows, from this one on.
  Index first_row = 0;

  [[nodiscard]] Index rows() const { return sources ? std::ssize(*sources) : std::ssize(labels); }
  [[nodiscard]] Index columns() const {
    return targets ? std::ssize(*targets) : std::ssize(labels);
  }
  [[nodiscard]] Index source(Index row) const { return sources ? (*sources)[row] : row; }
  [[nodiscard]] Index target(Index column) const { return targets ? (*targets)[column] : column; }

  /// Of the values. T must be their type.
  template <Weight T>
  [[nodiscard]] MatrixView<const T> view() const {
    const auto& all = std::get<std::vector<T>>(values.values);
    return {all.data(), columns() > 0 ? std::ssize(all) / columns() : rows(), columns(), layout};
  }
};

using PairFiles = std::vector<std::pair<std::string, PairMatrix>>;

/// Text has every digit, and the labels. In .npy, distances are f32 if they were, and otherwise the
/// nearest f64. If one of the files cannot be written, none appears.
void write_pairs(const PairFiles& files);

class OutputFile;

/// The same a row-major band at a time, for any format but Matrix Market's, which goes by columns.
class PairWriter {
 public:
  PairWriter();
  PairWriter(const PairWriter&) = delete;
  PairWriter& operator=(const PairWriter&) = delete;
  ~PairWriter();

  /// The next band of each file. They are the same files each time.
  void append(const PairFiles& bands);
  /// Until then, none appears.
  void commit();

 private:
  std::vector<std::unique_ptr<OutputFile>> files_;
};

/// Reads what write_pairs writes, and tables without labels, as a graph with an edge for each pair.
/// Throws InputError if its size or its headings do not match `labels`.
[[nodiscard]] Graph read_pairs(const Source& source, std::span<const std::string> labels,
                               std::optional<WeightType> type = {});

/// The same for supposed distances of `graph`. Where they stand for exact decimals in the units of
/// its weights, they become those.
[[nodiscard]] Graph read_distances(const Source& source, const Graph& graph,
                                   std::optional<WeightType> type = {});

/// The same for i32 vertices. SciPy's −9999 becomes kNoVertex.
[[nodiscard]] Graph read_predecessors(const Source& source, std::span<const std::string> labels);

/// Appends every digit of units · 10^−places, without an exponent or zeros at the fraction's end.
void append_decimal(std::string& text, Int128 units, int places);

}  // namespace pivotry::io
